"""A stamp records what a step made and from what, so that it can be skipped, or known to be stale."""

import contextlib
import hashlib
import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from placebench.common_tables import FINDINGS
from placebench.files import files_below
from placebench.hashing import digest
from placebench.home import Home
from placebench.inference.coordination import coordinate
from placebench.lake import Partition
from placebench.suites.base import Finding, Output

_PACKAGE = Path(__file__).parents[1]
# Shared code that shapes items, predictions or scores.
_SCORING_CODE = ("tabular", "gazetteer", "geometry.py", "replies.py", "stats.py")
_PRESENTATION = ("demo.py", "figures.py", "report.py")
_SMALL_BYTES = 50_000_000


@dataclass(frozen=True)
class Stamp:
    made_from: str
    """A hash of the step's settings, code and upstream stamps."""
    content: str
    """A hash of the tables that it wrote."""
    counts: dict[str, int]
    inputs: list[str]
    inputs_state: str
    unfinished: str | None
    facts: dict[str, Any] = field(default_factory=dict)

    def has_same_inputs(self) -> bool:
        return state_of(map(Path, self.inputs)) == self.inputs_state


def read_stamp(partition: Partition, step: str) -> Stamp | None:
    try:
        return Stamp(**json.loads(partition.store.read(f"{step}.json")))
    except (FileNotFoundError, ValueError, TypeError):
        return None


def save(
    partition: Partition, step: str, output: Output, made_from: str, facts: dict[str, Any] | None = None
) -> Stamp:
    """Write a step's tables, then its stamp. Lazy tables may add to `output` as they are read."""
    partition.store.delete(f"{step}.json")
    counts = partition.replace(step, {**output.tables, FINDINGS: _finding_rows(output)})
    del counts[FINDINGS.name]
    hashes = {}
    for table in counts:
        with partition.store.open(f"{step}.{table}.parquet") as file:
            hashes[table] = hashlib.file_digest(file, "sha256").hexdigest()
    inputs = list(dict.fromkeys(map(str, output.inputs)))
    stamp = Stamp(
        made_from, digest(hashes), counts, inputs, state_of(map(Path, inputs)), output.unfinished, facts or {}
    )
    partition.store.write(f"{step}.json", json.dumps(asdict(stamp)).encode())
    return stamp


def read_findings(partition: Partition, step: str) -> list[Finding]:
    rows = partition.read(FINDINGS, step=step)
    return [Finding(row.check_name, row.message, list(row.ids)) for row in rows.itertuples()]


def _finding_rows(output: Output) -> Iterator[pd.DataFrame]:
    yield pd.DataFrame(
        [(found.check, found.message, [str(name) for name in found.ids]) for found in output.findings],
        columns=["check_name", "message", "ids"],
    )


@contextlib.contextmanager
def locked(home: Home, partition: Partition) -> Iterator[None]:
    """One writer at a time for a partition. The holder may lock it again."""
    name = f"partitions/{partition.dataset}/{partition.model}"
    with FileLock(home.state / f"{name}.lock", is_singleton=True) as lock, contextlib.ExitStack() as stack:
        if home.config.cluster and lock.lock_counter == 1:
            claims = stack.enter_context(coordinate(home)).claims
            while not claims.take([name]):
                time.sleep(0.5)
        yield


def state_of(paths: Iterable[Path]) -> str:
    """A hash of files' names, sizes and times, with a folder standing for all below it."""
    state = hashlib.sha256()
    for path in paths:
        for file in files_below(path) if path.is_dir() else [path]:
            try:
                stat = file.stat()
                state.update(f"{file!r}{stat.st_size},{stat.st_mtime_ns},{stat.st_ctime_ns}".encode())
            except OSError:
                state.update(f"{file!r}absent".encode())
    return state.hexdigest()


def content_hash(paths: Iterable[Path]) -> str:
    """A hash of what the smaller files hold, so that an edit shows before any build, and a copy does not."""
    stats = ((path, path.stat()) for path in sorted(paths) if path.is_file())
    return digest(
        [
            _file_hash(path, stat.st_mtime_ns, stat.st_ctime_ns)
            for path, stat in stats
            if stat.st_size < _SMALL_BYTES
        ]
    )


@lru_cache(maxsize=1024)
def _file_hash(path: Path, *times: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def portable(home: Home, settings: object) -> str:
    """Settings as text that stays the same when the home moves."""

    def relative(path: Path) -> str:
        return (path.relative_to(home.root) if path.is_relative_to(home.root) else path).as_posix()

    return json.dumps(
        settings, default=lambda value: relative(value) if isinstance(value, Path) else str(value)
    )


@cache
def code_hash(suite: str) -> str:
    """A suite's prompts, parsers and metrics. A hash, unlike a version number, cannot be forgotten."""
    roots = [_PACKAGE / "suites" / suite, *(_PACKAGE / name for name in _SCORING_CODE)]
    files = [file for root in roots for file in (files_below(root) if root.is_dir() else [root])]
    texts = (file.read_bytes() for file in files if file.name not in _PRESENTATION and file.name[0] != ".")
    return hashlib.sha256(b"".join(texts).replace(b"\r\n", b"\n")).hexdigest()
