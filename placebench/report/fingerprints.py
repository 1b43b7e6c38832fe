"""What each part of the report reads, as a hash. Finding it runs no query."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from placebench.config.home import Home
from placebench.config.registry import suite_entries
from placebench.evaluation.maps import maps_of, stale_maps
from placebench.evaluation.registry import sql_files
from placebench.evaluation.summaries import SPEND, WholeHome
from placebench.graph.code import code_hash
from placebench.graph.manifest import INPUTS
from placebench.graph.status import hash_settings
from placebench.report.kept import Kept
from placebench.storage.files import module_file
from placebench.storage.hashing import digest, hash_file
from placebench.storage.lake import NONE
from placebench.storage.manifests import Published, StoredFile


def report_code() -> tuple[str, ...]:
    """Where the page's code starts. A suite's section is found by its name, which `code_hash` cannot see."""
    modules = (f"{entry.module.rpartition('.')[0]}.report" for entry in suite_entries().values())
    return ("placebench.report.page:write", *(f"{own}:SECTION" for own in modules if module_file(own)))


def of_views() -> dict[str, str]:
    return {name: hash_file(file) for name, file in sql_files().items()}


def of_maps(home: Home, key: str) -> list[Any]:
    files = [[name, own.size, own.mtime_ns] for name, own in maps_of(home, key).listing().items()]
    return [*files, *stale_maps(home, key)]


def of_settings(home: Home, dataset: str) -> dict[str, str]:
    return hash_settings(home, home.config.datasets[dataset].model_dump())


@dataclass(frozen=True)
class Fingerprints:
    """Of the one look at the lake that the parts are built from."""

    seen: WholeHome
    kept: Kept

    @property
    def home(self) -> Home:
        return self.seen.home

    @cached_property
    def of_code(self) -> str:
        return digest([code_hash(report_code()), of_views()])

    @cached_property
    def of_everything(self) -> str:
        names = list(self.home.config.datasets)
        return digest([names, [of_settings(self.home, name) for name in names], self._of(self._files)])

    def has_anything(self, key: str) -> bool:
        return any(model != NONE for model, *_ in self._files[key]) or bool(of_maps(self.home, key))

    def of_key(self, key: str) -> str:
        """Its own results, and its dataset's items."""
        name = key.partition(".")[0]
        items = [own for own in self._files[name] if own[0] == NONE]
        return digest([self.of_code, of_settings(self.home, name), items, self._files[key]])

    def of_dataset(self, name: str) -> str:
        """The results of all its variants, with their rows in the tables that span the home."""
        keys = [key for key in self._files if key.partition(".")[0] == name]
        rows = {table: own.get(name) or own.get(NONE) for table, own in self._summary_rows.items()}
        return digest([of_settings(self.home, name), self._of(keys), rows])

    def _of(self, keys: Iterable[str]) -> list[Any]:
        files = {key: own for key in keys if (own := self._files[key])}
        statuses = [
            [pair, own.why_stale, own.is_removed]
            for pair, own in self.seen.results.items()
            if pair[1] in files
        ]
        return [self.of_code, files, statuses]

    @cached_property
    def _files(self) -> dict[str, list[Any]]:
        """By dataset key."""
        found = defaultdict(list)
        for (key, model, step), own in sorted(self.seen.published.items()):
            if (key, step) != (NONE, "report"):
                files = {table: _content(file) for table, file in _tables(own).items()}
                found[key].append([model, step, (own.record or {}).get("version"), files, own.damaged])
        return found

    @cached_property
    def _summary_rows(self) -> dict[str, dict[str, str]]:
        """A hash of each dataset's rows in each table that spans the home, whose file any result changes."""
        found = {}
        for (key, _, step), own in self.seen.published.items():
            if key != NONE or step == SPEND.name or own.damaged:
                continue
            for table, file in _tables(own).items():
                name = f"rows.{step}.{table}"
                found[name] = self.kept.get(name, _content(file), partial(self._hash_rows, file))
        return found

    def _hash_rows(self, file: StoredFile) -> dict[str, str]:
        import pyarrow.parquet as pq

        with self.home.lake.derived.open(file.name) as opened:
            rows = pq.ParquetFile(opened).read()
        if "dataset" not in rows.column_names:
            return {NONE: _content(file)}
        hashes: dict[str, Any] = defaultdict(hashlib.sha256)
        for row in zip(*(rows[name].to_pylist() for name in ["dataset", *rows.column_names]), strict=True):
            hashes[str(row[0]).partition(".")[0]].update(repr(row).encode())
        return {name: own.hexdigest() for name, own in hashes.items()}


def _tables(step: Published) -> dict[str, StoredFile]:
    return {name: file for name, file in step.files.items() if name != INPUTS}


def _content(file: StoredFile) -> str:
    """The first format kept no hashes."""
    return file.sha256 or digest([file.name, file.size])
