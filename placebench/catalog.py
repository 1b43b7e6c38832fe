"""DuckDB views over the lake: one for each table, and one for each file in sql/."""

import glob
import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import duckdb

from placebench.automation.tables import PROVIDER_MODELS
from placebench.common_tables import COMMON_TABLES
from placebench.inference.tables import PURCHASES
from placebench.lake import Lake
from placebench.schema import Kind, Table
from placebench.suites import all_suites

_PACKAGE = Path(__file__).parent
SQL_FOLDER = _PACKAGE / "_project/sql" if (_PACKAGE / "_project").is_dir() else _PACKAGE.parent / "sql"

_SQL_TYPES: dict[Kind, str] = {
    "text": "VARCHAR",
    "int": "BIGINT",
    "float": "DOUBLE",
    "bool": "BOOLEAN",
    "time": "TIMESTAMP",
    "texts": "VARCHAR[]",
    "floats": "DOUBLE[]",
}


def all_tables() -> list[Table]:
    own = (table for suite in all_suites().values() for table in suite.tables)
    return list(dict.fromkeys([*COMMON_TABLES, PURCHASES, PROVIDER_MODELS, *own]))


def computed_views() -> dict[str, str]:
    """Each SQL file's text, after those of the views that it reads."""
    texts = {file.stem: file.read_text(encoding="utf-8") for file in sorted(SQL_FOLDER.glob("*.sql"))}
    reads = {
        name: (set(re.findall(r"(?i)\b(?:from|join)\s+(\w+)", re.sub(r"--.*", "", text))) & texts.keys())
        - {name}
        for name, text in texts.items()
    }
    return {name: texts[name] for name in TopologicalSorter(reads).static_order()}


def connect(lake: Lake) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect()
    connection.execute("CREATE SCHEMA lake")
    files = defaultdict(list)
    for name in lake.tables.sizes():
        files[Path(name).name.partition(".")[2].removesuffix(".parquet")].append(name)
    views = computed_views()
    for table in all_tables():
        # The typed, empty half gives an empty lake its columns, and older files their newer ones.
        columns = ", ".join(
            f'NULL::{_SQL_TYPES[kind]} AS "{name}"' for name, (kind, _) in table.columns.items()
        )
        query = f"SELECT {columns} WHERE false"
        if files[table.name]:
            query += f" UNION ALL BY NAME FROM {_source(connection, lake, table, files[table.name])}"
        connection.execute(f'CREATE VIEW lake."{table.name}" AS {query}')
        if table.is_view and table.name not in views:
            connection.execute(f'CREATE VIEW "{table.name}" AS FROM lake."{table.name}"')
    for name, query in views.items():
        connection.execute(f'CREATE VIEW "{name}" AS\n{query}')
    return connection


def _source(connection: duckdb.DuckDBPyConnection, lake: Lake, table: Table, files: list[str]) -> str:
    if lake.tables.folder:
        # A pattern, so that a notebook's connection also sees later results.
        pattern = f"{glob.escape(lake.tables.root)}/*/*/*.{table.name}.parquet".replace("'", "''")
        return f"read_parquet('{pattern}', union_by_name = true, hive_partitioning = false)"
    import pyarrow.dataset

    # DuckDB's own S3 reader is an extension that needs a download.
    paths = [lake.tables.path(name) for name in files]
    scan = pyarrow.dataset.dataset(paths, table.arrow, "parquet", lake.tables.filesystem)
    connection.register(f"_{table.name}_files", scan)
    return f"_{table.name}_files"
