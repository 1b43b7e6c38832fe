"""Writes a view or a query's rows as CSV, Parquet, Markdown or LaTeX."""

import re
from contextlib import suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from placebench.errors import ConfigError, suggest
from placebench.evaluation.registry import all_tables
from placebench.output.formatting import latex_table, markdown_table
from placebench.output.table_output import fetch_rows, write_csv
from placebench.report.privacy import private_columns
from placebench.report.selection import Selection

SUFFIXES = {"csv": "csv", "parquet": "parquet", "markdown": "md", "latex": "tex"}

_SEAL = "SET enable_external_access = false; SET lock_configuration = true"
_PRIVATE = "A private export has no ids, texts or exact positions; `placebench sql` shows everything."


def select_view(connection: DuckDBPyConnection, selection: Selection, view: str) -> str:
    """SQL for the view's chosen rows."""
    if view not in (known := _views(connection)):
        raise ConfigError(f"There is no view '{view}'; {suggest(view, known)}")
    columns = connection.sql(f'FROM "{view}"').columns
    if selection.is_private and (table := next((own for own in all_tables() if own.name == view), None)):
        columns = [name for name in columns if name in private_columns(table)]
    if not columns:
        raise ConfigError(f"The view '{view}' is not for publishing. {_PRIVATE}")
    bare_names = [key.partition(".")[0] for key in selection.datasets]
    wishes = {"dataset": [*selection.datasets, *bare_names], "model": list(selection.models)}
    tests = [
        f"({name} IS NULL OR list_contains({wanted!r}, {name}))"  # Neither kind of name can hold a quote.
        for name, wanted in wishes.items()
        if wanted and name in columns
    ]
    names = ", ".join(f'"{name}"' for name in columns)
    return f'SELECT {names} FROM "{view}" WHERE {" AND ".join(tests) or "true"}'


def run_query(connection: DuckDBPyConnection, selection: Selection, given: str) -> tuple[str, str]:
    """Its name, and SQL for its rows. It runs on copies of the views, and can reach nothing else."""
    named = re.fullmatch(r"(?s)\s*([\w-]{1,60})\s*=(.*)", given)
    name, query = named.groups() if named else ("query", given)
    words = set(re.findall(r"\w+", query.lower()))
    with duckdb.connect() as sealed:
        for view in (own for own in _views(connection) if own.lower() in words):
            with suppress(ConfigError):  # The word may be only an alias; if not, the query fails below.
                sealed.register(
                    view, connection.sql(select_view(connection, selection, view)).to_arrow_table()
                )
        sealed.execute(_SEAL)
        try:
            if (rows := sealed.sql(query)) is None:
                raise ConfigError("The query gives no table; start it with SELECT or FROM.")
            connection.register(f"query {name}", rows.to_arrow_table())
        except duckdb.Error as error:
            cause = " ".join(str(error).partition("\n\nLINE")[0].split())
            hint = _PRIVATE if selection.is_private else "An export's query can read only the views."
            raise ConfigError(f"{cause} ({hint})") from None
    return name, f'FROM "query {name}"'


def write_rows(connection: DuckDBPyConnection, sql: str, out: Path, name: str, form: str) -> Path:
    path, rows = out / f"{name}.{SUFFIXES[form]}", connection.sql(sql)
    if form == "parquet":
        rows.write_parquet(str(path))
        return path
    columns, values = rows.columns, fetch_rows(connection.execute(sql))
    # Without its byte-order mark, Excel reads a CSV file in the local code page.
    with path.open("w", encoding="utf-8-sig" if form == "csv" else "utf-8", newline="") as file:
        if form == "csv":
            write_csv(file, columns, values)
        else:
            file.write((markdown_table if form == "markdown" else latex_table)(columns, values))
    return path


def _views(connection: DuckDBPyConnection) -> list[str]:
    return [name for (name,) in connection.sql("SHOW TABLES").fetchall()]
