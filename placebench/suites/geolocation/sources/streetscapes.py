"""GSS: street photos from NUS Global Streetscapes that have all eight labels and a clear view.

The full tables have ten million rows. Their rows are first dealt into buckets by `uuid`, on disk, so that
the join needs one bucket in memory at a time.
"""

import glob
import logging
import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from placebench.errors import InputError, listing
from placebench.evaluation.suite import Dataset
from placebench.graph.step import Output
from placebench.output.progress import progress
from placebench.readers.files import DataFile
from placebench.readers.tables import MissingColumn, headers_of, read_table
from placebench.sources.download import Credit, Source, fetch
from placebench.sources.provenance import record
from placebench.suites.geolocation.sources.candidates import as_candidates, street_links
from placebench.suites.geolocation.sources.funnel import Funnel
from placebench.suites.geolocation.sources.tables import CANDIDATES

log = logging.getLogger(__name__)

ADDRESS = "https://huggingface.co/datasets/NUS-UAL/global-streetscapes/resolve/main"
CREDIT = Credit("NUS Global Streetscapes", "CC BY-SA 4.0", "Hou et al. (2024), Global Streetscapes")
LABELS = (
    "glare",
    "lighting_condition",
    "pano_status",
    "platform",
    "quality",
    "reflection",
    "view_direction",
    "weather",
)
FILES = {
    "manual": [f"manual_labels/{split}/{label}.csv" for split in ("train", "test") for label in LABELS],
    "predicted": ["data/contextual.csv", "data/simplemaps.csv", "data/metadata_common_attributes.csv"],
}
SMALL_BYTES = 20_000_000
"""Up to this size a table may have been through a spreadsheet, so the tolerant reader takes it."""
BUCKET_BYTES = 100_000_000

_TEXTS = ("city", "country", "source", "orig_id", "url", "datetime_local")
_COLUMNS = ("uuid", "lat", "lon", *LABELS, *_TEXTS)
_PACKED = (".parquet", ".gz")
_WORKBOOKS = (".xlsx", ".xls", ".ods")
_SUFFIXES = (".csv", ".tsv", ".parquet", ".csv.gz", *_WORKBOOKS)


def _named(condition: str) -> str:
    """SQL for the names of the labels that meet a condition; NULL if none does."""
    cases = ", ".join(f"CASE WHEN {condition.format(label)} THEN '{label}' END" for label in LABELS)
    return f"nullif(concat_ws(', ', {cases}), '')"


_JUDGE = f"""
WITH joined AS (
    SELECT
        uuid AS item_id,
        {", ".join(f"min({name}) AS {name}" for name in _COLUMNS[1:])},
        {_named("min({0}) <> max({0})")} AS disputed,
        greatest(max(lat) - min(lat), max(lon) - min(lon)) > 0.001 AS has_two_places
    FROM read_parquet($files)
    GROUP BY uuid
), judged AS (
    SELECT *, {_named("{0} IS NULL")} AS absent, CASE
        WHEN absent IS NOT NULL THEN ['labels', 'no label for ' || absent]
        WHEN disputed IS NOT NULL THEN ['labels', 'the tables disagree on ' || disputed]
        WHEN quality <> 'good' THEN ['quality', 'quality is ' || quality]
        WHEN glare NOT IN ('no', 'false') THEN ['quality', 'glare']
        WHEN reflection NOT IN ('no', 'false') THEN ['quality', 'reflection']
        WHEN NOT coalesce(abs(lat) <= 90 AND abs(lon) <= 180, false) THEN ['place', 'no possible coordinates']
        WHEN has_two_places THEN ['place', 'the tables disagree on its coordinates']
    END AS verdict
    FROM joined
)
SELECT
    * EXCLUDE (absent, disputed, has_two_places, verdict),
    verdict[1] AS stage,
    verdict[2] AS reason,
    md5($seed || ':' || item_id) AS ticket
FROM judged
ORDER BY item_id
"""


def run(dataset: Dataset[Any]) -> Output:
    settings, files = dataset.settings.streetscapes, _files(dataset)
    funnel = Funnel(dataset, ["readable", "labels", "quality", "place", "sample"])
    kept = pd.DataFrame()
    with tempfile.TemporaryDirectory(dir=dataset.home.state) as scratch, _connect(scratch) as database:
        buckets = _deal(database, [settings.file(path) for path in files], Path(scratch, "buckets"), funnel)
        with progress("Filtering", len(buckets)) as advance:
            for bucket in buckets:
                for rows in _judged(database, bucket, settings.seed):
                    passes = rows["stage"].isna()
                    funnel.drop_all(rows[~passes])
                    kept = pd.concat([kept, rows[passes]]).sort_values("ticket")
                    funnel.drop_all(
                        kept.iloc[settings.max_items :].assign(stage="sample", reason="not drawn")
                    )
                    kept = kept.iloc[: settings.max_items]
                advance(1)
    kept = kept.drop(columns=["stage", "reason", "ticket"]).sort_values("item_id", ignore_index=True)
    kept = kept.rename(columns={"datetime_local": "taken"})
    candidates = as_candidates(kept.assign(link=street_links(kept)))
    return Output({CANDIDATES: candidates, **funnel.close(len(kept))}, inputs=files)


def _files(dataset: Dataset[Any]) -> list[Path]:
    home, settings = dataset.home, dataset.settings.streetscapes
    if not settings.tables:
        names = FILES[settings.labels]
        return [
            fetch(home, Source(f"global-streetscapes/{name}", f"{ADDRESS}/{name}", CREDIT)) for name in names
        ]
    record(home, "global-streetscapes", ADDRESS, CREDIT, "local copy")
    below = (file for given in settings.tables for file in given.rglob("[!.~]*"))
    tables = (file for file in below if file.name.lower().endswith(_SUFFIXES))
    return sorted(filter(Path.is_file, {*settings.tables, *tables}))


def _connect(scratch: str) -> duckdb.DuckDBPyConnection:
    threads = min(4, os.cpu_count() or 1)  # Each holds buffers of its own.
    database = duckdb.connect(
        config={
            "memory_limit": "1GB",
            "threads": threads,
            "temp_directory": scratch,
            "preserve_insertion_order": False,
        }
    )
    database.execute("SET enable_progress_bar = false; SET partitioned_write_flush_threshold = 200000")
    return database


def _deal(
    database: duckdb.DuckDBPyConnection, files: list[DataFile], folder: Path, funnel: Funnel
) -> list[Path]:
    """Write every table's rows, with the same columns, into a folder for each bucket."""
    count = sum(_weight(file.path) for file in files) // BUCKET_BYTES + 1
    found: set[str] = set()
    with progress("Reading tables", len(files)) as advance:
        for file in files:
            try:
                if (table := _open(database, file)) is not None:
                    present = {name.lower() for name in table.columns}
                    found |= present
                    rows = table.project(", ".join(_cleaned(name, present) for name in _COLUMNS))
                    rows.project(f"*, coalesce(md5_number(uuid) % {count}, -1)::INT AS bucket").create_view(
                        "dealt"
                    )
                    database.execute(
                        "COPY dealt TO $folder (FORMAT parquet, PARTITION_BY bucket, APPEND)",
                        {"folder": str(folder)},
                    )
            except (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException) as error:
                cause = str(error).partition("\n")[0]
                raise InputError(f"{file.path} cannot be read ({cause}); download it again.") from None
            for part in folder.glob("bucket=-1/*"):
                for _ in range(database.read_parquet(glob.escape(str(part))).shape[0]):
                    funnel.drop(file.name, "readable", "a row has no uuid")
                part.unlink()
            advance(1)
    if absent := [name for name in ("uuid", "lat", "lon", *LABELS) if name not in found]:
        raise InputError(
            f"No Global Streetscapes table has a column for {listing(absent, 11)}; "
            "put the label tables and the images' metadata under `tables`."
        )
    if not (buckets := sorted({part.parent for part in folder.glob("*/*")})):
        raise InputError("The Global Streetscapes tables have no rows; download them again.")
    return buckets


def _weight(file: Path) -> int:
    return file.stat().st_size * (5 if file.suffix.lower() in _PACKED else 1)


def _open(database: duckdb.DuckDBPyConnection, file: DataFile) -> duckdb.DuckDBPyRelation | None:
    """The table, unless it is not about images."""
    suffix = file.path.suffix.lower()
    if suffix not in _WORKBOOKS:  # A folder may hold workbooks beside other tables.
        file = replace(file, sheet=None)
    if _weight(file.path) > SMALL_BYTES and suffix not in _WORKBOOKS and not (file.encoding or file.layer):
        name = glob.escape(str(file.path))
        if suffix == ".parquet":
            table = database.read_parquet(name)
        else:
            table = database.read_csv(name, header=True, all_varchar=True, quotechar='"', escapechar='"')
        if "uuid" in map(str.lower, table.columns):
            return table
    elif _has_uuid(file):
        optional = {name: name for name in _COLUMNS[1:]} | {
            "lat": ["lat", "latitude"],
            "lon": ["lon", "longitude"],
        }
        sheet = read_table(file, {"uuid": "uuid"}, optional=optional)
        numbers = {name: sheet.numbers(name, is_small=True) for name in ("lat", "lon") if name in sheet.frame}
        return database.from_df(sheet.frame.assign(**numbers))
    log.info("%s has no `uuid` column, so it is left out.", file.name)
    return None


def _has_uuid(file: DataFile) -> bool:
    try:
        return bool(headers_of(file, {"uuid": "uuid"}))
    except MissingColumn:
        return False


def _cleaned(name: str, present: set[str]) -> str:
    text = f"nullif(trim({name if name in present else 'NULL'}::VARCHAR), '')"
    if name in ("lat", "lon"):
        return f"try_cast({text} AS DOUBLE) AS {name}"
    if name in LABELS:
        return f"CASE WHEN lower({text}) NOT IN ('na', 'n/a', 'nan', 'null') THEN lower({text}) END AS {name}"
    return f"{text} AS {name}"


def _judged(database: duckdb.DuckDBPyConnection, bucket: Path, seed: int) -> Iterator[pd.DataFrame]:
    """One row an image; those that fail have a `stage` and a `reason`."""
    result = database.sql(_JUDGE, params={"files": f"{glob.escape(str(bucket))}/*", "seed": str(seed)})
    for batch in result.to_arrow_reader(100_000):
        yield batch.to_pandas()
