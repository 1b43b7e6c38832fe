"""Answers recorded elsewhere. The log itself is kept in the journal, so its results can always be rebuilt."""

import json
import logging
import re
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from placebench.config.home import Home
from placebench.config.loading import MODEL_NAME, name_for_model
from placebench.errors import ConfigError, InputError, PlacebenchError, listing
from placebench.evaluation.prediction_table import REQUEST, with_repeats
from placebench.evaluation.registry import suite_of
from placebench.evaluation.suite import Dataset, Trial
from placebench.evaluation.tables import RESULTS
from placebench.evaluation.trials import dataset_keys, imports_of, open_dataset
from placebench.graph.step import Finding
from placebench.journal.messages import RECEIVED
from placebench.readers.files import AnyFile, DataFile
from placebench.storage.hashing import digest, hash_file
from placebench.storage.store import Store

log = logging.getLogger(__name__)

_DEFAULTS = {"part": "", "repeat": 0}


@dataclass(frozen=True)
class Import:
    model: str
    dataset_key: str
    is_whole: bool
    """Whether every line was read."""


@dataclass(frozen=True)
class _Options:
    """How a kept file is read. Its fields' names are stored."""

    columns: dict[str, str]
    """For a table, the header for each role."""
    adds_repeats: bool
    """Whether it came in one command with the file before it."""
    sheet: str | None = None
    encoding: str | None = None
    layer: str | None = None


def import_log(
    home: Home,
    file: AnyFile,
    wanted: str,
    model: str | None = None,
    columns: Mapping[str, str] | None = None,
    beside: Collection[tuple[str, str]] = (),
) -> Import:
    """Check a log or a table against a built dataset, and keep it.

    `beside` has the models and dataset keys that this command has imported so far.
    """
    dataset, file = open_dataset(home, wanted), DataFile.of(file)
    suite, path = suite_of(dataset), file.path
    recorded = suite.read_predictions(file, dataset, columns or {}) or suite.read_log(path, dataset)
    if recorded.columns:
        log.info("%s: reading %s.", path.name, ", ".join(map("=".join, recorded.columns.items())))
    for note in recorded.notes:
        log.warning("%s: %s", path.name, note)
    if "repeat" in recorded.answers and (n_further := int((recorded.answers["repeat"] > 0).sum())):
        log.info(
            "%s: %s answers are to items already answered, and count as repeats.", path.name, f"{n_further:,}"
        )
    for problem in recorded.unread[:10]:
        log.warning("%s", problem)
    if recorded.unread:
        log.warning(
            "%s: %d lines could not be read; mend them and import it again.", path.name, len(recorded.unread)
        )

    ids = pd.Index(recorded.answers["item_id"].unique())
    strangers = ids.difference(dataset.tables.read(suite.items_table, ["item_id"])["item_id"])
    if len(strangers) == len(ids):
        raise InputError(
            f"{path.name} answers no item of '{dataset.name}'; check --dataset and the items' ids."
        )
    if len(strangers):
        log.warning("%s: not in '%s', so not scored: %s.", path.name, dataset.name, listing(strangers))

    key = _dataset_key(home, path, wanted, recorded.variant)
    name = model or _model_name(path, recorded.model_id)
    if not MODEL_NAME.fullmatch(name):
        raise ConfigError(f"'{name}' cannot name a model; use lower-case letters, digits, '-', '_' and '.'.")
    results = home.lake.partition(key, name).read(RESULTS)
    if ((results["source"] != "imported") & (results["n_received"] > 0)).any():
        raise ConfigError(
            f"'{name}' already has its own answers on '{key}'; import under another name with --model."
        )

    adds_repeats = (name, key) in beside and "repeat" in recorded.answers
    options = _Options(dict(recorded.columns), adds_repeats, file.sheet, file.encoding, file.layer)
    _keep(home, path, imports_of(home, key, name), options)
    return Import(name, key, not recorded.unread)


def imported_answers(trial: Trial[Any], findings: list[Finding]) -> pd.DataFrame:
    """The trial's logs as one. Those that no longer read are added to `findings`."""
    rows = _merged(imports_of(trial.home, trial.key, trial.model_name), trial.dataset, findings)
    rows = rows if "answered_by" in rows else rows.assign(answered_by=trial.model_name)
    return rows.assign(run=rows["repeat"] if suite_of(trial.dataset).takes_repeats else 0)


def _keep(home: Home, path: Path, kept: Store, options: _Options) -> None:
    """The options are written first, and the file's folder names them, so neither is ever seen alone."""
    text = json.dumps({name: own for name, own in asdict(options).items() if own is not None}, sort_keys=True)
    folder, earlier = f"{hash_file(path)[:16]}-{digest(text)[:16]}", list(kept.sizes())
    _options_store(home).write(f"{digest(text)[:16]}.json", text.encode(), is_durable=True)
    if earlier and f"-{folder}/" in earlier[-1]:
        return
    if earlier and not options.adds_repeats:
        log.warning(
            "%s replaces any answers that were imported before for the same items; "
            "to count files as repeats, import them in one command.",
            path.name,
        )
    kept.write(f"{len(earlier):06}-{folder}/{path.name}", path.read_bytes(), is_durable=True)


def _merged(kept: Store, dataset: Dataset[Any], findings: list[Finding]) -> pd.DataFrame:
    """A later command's answers to a request replace the earlier ones, but an error replaces no answer."""
    commands: list[pd.DataFrame] = []
    for name in (names := list(kept.sizes())):
        options = _options_of(dataset.home, name)
        try:
            rows = _read_kept(kept, name, options, dataset)
        except PlacebenchError as error:  # The dataset has changed under it.
            if name == names[-1] and not commands:
                raise
            findings.append(Finding("imports_are_read", f"An earlier import is left out: {error}"))
            continue
        if options and options.adds_repeats and commands:
            rows = with_repeats(pd.concat([commands.pop(), rows], ignore_index=True))
        commands.append(rows)
    rows = pd.concat([own.assign(order=order) for order, own in enumerate(commands)], ignore_index=True)
    keys = [rows[name] for name in REQUEST]
    order = rows.pop("order")
    is_answered = rows["status"].isin(RECEIVED).groupby([*keys, order], dropna=False).transform("any")
    merit = order + is_answered * len(commands)
    return rows[merit == merit.groupby(keys, dropna=False).transform("max")]


def _read_kept(kept: Store, name: str, options: _Options | None, dataset: Dataset[Any]) -> pd.DataFrame:
    suite = suite_of(dataset)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, Path(name).name)
        copy.write_bytes(kept.read(name))
        table = None
        if options and options.columns:
            file = DataFile(copy, options.sheet, options.encoding, options.layer)
            table = suite.read_predictions(file, dataset, options.columns)
        rows = (table or suite.read_log(copy, dataset)).answers
    rows = rows.assign(**{column: value for column, value in _DEFAULTS.items() if column not in rows})
    if options is None and suite.name in ("geolocation", "urban"):
        # Release 0.1.0 scored their logs' last answers, and what it imported keeps that score.
        return rows.drop_duplicates(REQUEST, keep="last").assign(repeat=0)
    return rows


def _options_store(home: Home) -> Store:
    return home.lake.journal / "imports/options/v1"


def _options_of(home: Home, kept_name: str) -> _Options | None:
    if not (found := re.match(r"\d+-\w+-(\w+)/", kept_name)):
        return None
    try:
        return _Options(**json.loads(_options_store(home).read(f"{found[1]}.json")))
    except (FileNotFoundError, ValueError):
        raise InputError(
            f"{_options_store(home).path(f'{found[1]}.json')} is lost or damaged; "
            f"restore it, or import {Path(kept_name).name} again in the same way."
        ) from None


def _dataset_key(home: Home, path: Path, wanted: str, variant: str) -> str:
    keys = dataset_keys(home, wanted)
    if "." in wanted or wanted in keys:
        return wanted
    if (shown := f"{wanted}.{variant}") in keys:
        return shown
    if variant:
        raise ConfigError(
            f"{path.name} holds '{variant}' answers; add that variant to '{wanted}', or name another."
        )
    raise ConfigError(f"{path.name} does not show its variant; pass --dataset as one of {listing(keys)}.")


def _model_name(path: Path, model_id: str | None) -> str:
    if not model_id:
        raise ConfigError(f"{path.name} does not name its model; pass --model.")
    return name_for_model(model_id)
