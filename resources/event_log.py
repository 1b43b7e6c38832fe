"""Dagster's run history in SQLite, as commands write it. benchmarks/event_log.py measures the gain."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage


class QuickEventLog(ConsolidatedSqliteEventLogStorage):
    """Dagster opens the database and compiles its SQL anew for every event, which is most of a small run."""

    @cached_property
    def _engine(self) -> sqlalchemy.Engine:
        engine = sqlalchemy.create_engine(self._conn_string, connect_args={"timeout": 60})
        # A power cut may then cost the last events, but not the database; paid answers are in the journal.
        sqlalchemy.event.listen(engine, "connect", lambda own, _: own.execute("PRAGMA synchronous = NORMAL"))
        return engine

    @cached_property
    def _tables(self) -> set[str]:
        return set(sqlalchemy.inspect(self._engine).get_table_names())

    def has_table(self, table_name: str) -> bool:
        return table_name in self._tables or super().has_table(table_name)

    @contextmanager
    def _connect(self) -> Iterator[Any]:
        with self._engine.begin() as connection:
            yield connection
