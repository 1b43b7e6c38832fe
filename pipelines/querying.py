"""`placebench sql`."""

import sys

import duckdb

from placebench.config.home import Home
from placebench.errors import ConfigError
from placebench.evaluation import views
from placebench.evaluation.summaries import WholeHome
from placebench.output.table_output import fetch_rows, print_json, print_table, write_csv


def print_query(home: Home, query: str, form: str) -> None:
    if (seen := WholeHome(home)).is_damaged:
        from pipelines.workflows import Workflow  # It imports pandas, which a query does not need.

        Workflow(home).summarize()  # Which rebuilds what is damaged.
        seen = WholeHome(home)
    with views.connect(home, query, seen=seen) as connection:
        try:
            cursor = connection.execute(query)
            if cursor is None or cursor.description is None:
                raise ConfigError("The query is empty; try `show tables`.")
            columns = [column[0] for column in cursor.description]
            if form == "csv":
                write_csv(sys.stdout, columns, fetch_rows(cursor))
            else:
                (print_json if form == "json" else print_table)(columns, fetch_rows(cursor))
        except duckdb.Error as error:
            cause = " ".join(str(error).partition("\n\nLINE")[0].split())
            raise ConfigError(
                f"{cause} (`show tables` lists the views, and `describe NAME` their columns.)"
            ) from None
