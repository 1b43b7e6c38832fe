"""Every setting that a message names exists, and where the message says."""

import ast
import re
import typing
import zipfile

import pytest

from placebench.config.loading import Config
from placebench.config.settings import FileSettings, Settings
from placebench.errors import InputError
from placebench.evaluation import views
from placebench.evaluation.registry import all_suites
from placebench.readers.tables import read_table
from placebench.suites.urban import baseline_settings
from placebench.suites.urban.datasets.settings_models import Indicator
from tests.needs import ROOT

ADVICE = re.compile(
    r"(?i)\b(?:set|drop|remove|raise|lower|check|loosen|under|beside)(?: its| the \w+'s| both)? "
    r"((?:`[a-z][^`]*`(?:,? or |,? and |, )?)+)"
)
PLACED = re.compile(
    r"(?i)(?:on the (indicator)|under `([a-z_.]+)`), set `([a-z_]+)|`([a-z_]+)[^`]*` on the (indicator)"
)


def parts(annotation):
    yield annotation
    for part in typing.get_args(annotation):
        yield from parts(part)


def inner(kind, name):
    found = parts(kind.model_fields[name].annotation) if name in kind.model_fields else ()
    return [part for part in found if isinstance(part, type) and issubclass(part, Settings)]


def within(*kinds):
    found = set(kinds)
    while more := {own for kind in found for name in kind.model_fields for own in inner(kind, name)} - found:
        found |= more
    return found


def blocks_for(file):
    """A suite's code may name its own settings and the home's, and no other suite's."""
    suites = all_suites()
    own = [suite for name, suite in suites.items() if name in file.parts] or suites.values()
    params = baseline_settings._PARAMS.values() if "urban" in file.parts or "suites" not in file.parts else ()
    return within(Config, *(suite.settings_type for suite in own), *params)


def exists(path, kinds):
    *above, name = path.split(".")
    for step in above:
        if step == "params":  # They are the host's.
            return True
        kinds = [own for kind in kinds for own in inner(kind, step)]
    return any(name in {field.alias or key for key, field in kind.model_fields.items()} for kind in kinds)


def messages(file):
    """Its strings, but for docstrings. What is filled in becomes an ellipsis."""
    tree = ast.parse(file.read_text("utf-8"))
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "…" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            yield node.value


def choices(kinds):
    annotations = (field.annotation for kind in kinds for field in kind.model_fields.values())
    return {part for annotation in annotations for part in parts(annotation) if isinstance(part, str)}


IN_OTHER_FILES = {"base_model_name_or_path", "items"}
"""Keys of an adapter's config and of a file of requests."""


def test_messages_name_only_settings_that_exist_where_they_say():
    tables, wrong, checked = {*views.sql_files(), *(table.name for table in views.all_tables())}, set(), 0
    for file in (file for top in ("placebench", "pipelines") for file in (ROOT / top).rglob("*.py")):
        if file.name in ("tables.py", "jobs.py"):  # They describe columns and run config.
            continue
        kinds = blocks_for(file.relative_to(ROOT))
        others = {*tables, *choices(kinds), *IN_OTHER_FILES}
        for text in messages(file):
            names = re.findall(r"`([a-z_.]+)(?::[^`]*)?`", " ".join(ADVICE.findall(text)))
            named = [(name, kinds) for name in names if name not in others]
            for on, under, name, first, after in PLACED.findall(text):
                blocks = [own for kind in kinds for own in inner(kind, under.rpartition(".")[2])]
                named.append((name or first, [Indicator] if on or after else blocks))
            wrong |= {(file.name, name) for name, blocks in named if not exists(name, blocks)}
            checked += len(named)
    assert not wrong
    assert checked > 150


FILE_BLOCKS = sorted(
    (kind for kind in blocks_for(ROOT / "any") if issubclass(kind, FileSettings)),
    key=lambda kind: kind.__name__,
)


@pytest.mark.parametrize("kind", FILE_BLOCKS, ids=lambda kind: kind.__name__)
def test_a_file_s_own_settings_are_where_its_errors_say(kind):
    file = kind.model_construct().file(ROOT)
    assert {"sheet", "encoding", "layer"} <= file.settings.keys() <= kind.model_fields.keys()
    if under := re.search(r"under `([a-z_.]+)`", file.place):
        name = under[1].rpartition(".")[2]
        assert any(kind in inner(other, name) for other in blocks_for(ROOT / "any"))
    else:
        assert kind is Indicator if file.place == "on the indicator" else "path" in kind.model_fields


@pytest.mark.parametrize("texts", [["id;v\n1;1,234\n"], ["id,v\n1,2\n"] * 2])
def test_a_file_with_no_settings_is_told_of_none(tmp_path, texts):
    with zipfile.ZipFile(path := tmp_path / "t.zip", "w") as file:
        for number, text in enumerate(texts):
            file.writestr(f"{number}.csv", text)
    with pytest.raises(InputError) as caught:
        read_table(path, {"id": "id", "v": "v"}).numbers("v")
    assert "`" not in str(caught.value)
    with pytest.raises(InputError, match=r"on the indicator, set `(decimal|layer)`"):
        read_table(Indicator().file(path), {"id": "id", "v": "v"}).numbers("v")
