"""Placebench measures how well language and vision models understand places."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

    from duckdb import DuckDBPyConnection

__all__ = ["connect"]


def connect(home: str | Path | None = None) -> DuckDBPyConnection:
    """Open a DuckDB connection with the views of a home: by default `PLACEBENCH_HOME`, else this folder."""
    from placebench import catalog
    from placebench.home import Home

    return catalog.connect(Home.open(home).lake)
