"""The manual's examples, run as they stand."""

import re
import shlex
import textwrap

import jsonschema
import orjson
import pytest
import typer.main
import yaml

from pipelines.cli import app
from pipelines.printing import print_leaderboard
from placebench.config.home import Home
from placebench.evaluation.summaries import WholeHome
from scripts.reference import DOCS, pages
from tests import cli
from tests.core.filled_home import write_filled_home
from tests.geolocation.helpers import photo
from tests.needs import ROOT

PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(language, *names):
    found = (
        textwrap.dedent(block)
        for page in PAGES
        if not names or page.name in names
        for block in re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text(), re.M | re.S)
    )
    return list(found)


def commands(*names):
    lines = (line for block in blocks("sh", *names) for line in block.replace("\\\n", "").splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("placebench ")]


def quoted_queries():
    """Those given to a command, in a block or in a sentence."""
    pattern = r'(?:placebench sql |--query )"(?:\w+=)?([^"]+)"'
    return list(dict.fromkeys(query for page in PAGES for query in re.findall(pattern, page.read_text())))


def first_words(text):
    return " ".join(text.split())[:40]


def test_the_generated_pages_are_current():
    assert [file.name for file, text in pages().items() if file.read_text() != text] == []


@pytest.mark.parametrize("config", blocks("yaml"), ids=first_words)
def test_every_config_is_valid(config, tmp_path):
    jsonschema.validate(
        given := yaml.safe_load(config), orjson.loads((DOCS / "placebench.schema.json").read_bytes())
    )
    (tmp_path / "placebench.yaml").write_text(
        re.sub(r"(?ms)^cluster:.*", "", config)
    )  # It would look for its bucket.
    assert set(Home.open(tmp_path).config.datasets) == set(given.get("datasets", ()))


@pytest.fixture(scope="module")
def filled_home(tmp_path_factory):
    return write_filled_home(tmp_path_factory.mktemp("filled"))


def test_every_kind_of_example_is_found():
    """A parametrized test with no cases passes, and so would a fence that is spelled another way."""
    assert all(map(blocks, ("sql", "yaml", "sh", "python"))) and commands() and quoted_queries()
    for page in PAGES:
        fenced = re.findall(r"(?ims)^ *``` *(\w*)\n\s*(?:SELECT|FROM|WITH|PIVOT)\b", page.read_text())
        assert set(fenced) <= {"sql", "python"}, page.name
        assert fenced.count("sql") <= len(blocks("sql", page.name)), page.name


@pytest.mark.slow
@pytest.mark.parametrize("query", blocks("sql") + quoted_queries(), ids=first_words)
def test_every_query_gives_rows(query, filled_home):
    assert cli.rows(filled_home, query)


@pytest.mark.slow
def test_a_dataset_prints_each_of_its_boards_once(filled_home, capsys):
    print_leaderboard(WholeHome(filled_home), ["leeds.direct", "leeds.alone"])
    assert re.findall(r"(?m)^leeds.*", capsys.readouterr().out) == [
        "leeds.alone: income",
        *("leeds.direct", "leeds.direct: income", "leeds.direct: shuffled"),
    ]


def test_every_command_has_the_flags_that_the_manual_shows():
    known = typer.main.get_command(app).commands
    for name, *arguments in commands():
        flags = {flag for parameter in known[name].params for flag in parameter.opts}
        assert {word for word in arguments if word.startswith("--")} <= flags, name


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target, _, anchor in (
            link.partition("#") for link in re.findall(r"\]\((?!http)(\S+?)\)", page.read_text())
        ):
            file = page.parent / (target or page.name)
            assert file.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", file.read_text().lower())
                assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pytest.mark.slow
def test_the_pages_on_photos_and_views_can_be_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "placebench.yaml").write_text(blocks("yaml", "own-photos.md")[0])
    (streets := tmp_path / "streets").mkdir()
    (streets / "manifest.csv").write_text(blocks("csv", "own-photos.md")[0])
    for number in range(2):
        (streets / f"p{number}.jpg").write_bytes(photo(number))
    for arguments in commands("own-photos.md", "views.md", "report.md"):
        outcome = cli.run(tmp_path, *arguments)
        assert (outcome.code, bool(outcome.out)) == (0, True), (arguments, outcome.err)
    exec(blocks("python", "views.md")[0], names := {})
    assert names["board"]["model"].tolist() == ["random-place"]
