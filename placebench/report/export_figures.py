"""Writes the report's figures as pictures with no title, each with its caption in a text file beside it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
from duckdb import DuckDBPyConnection

from placebench.config.home import Home
from placebench.output.formatting import distinct_name
from placebench.output.section import Figure
from placebench.report import pictures
from placebench.report.boards import leaderboard_figure
from placebench.report.panels import read_panels
from placebench.report.selection import Selection, all_warnings

_LONGEST_STEM_BYTES = 200
_PLAIN_IF_STANDARD = ("cost", "distance")
"""Their files' names were released with no protocol in them."""


def write_figures(
    home: Home,
    connection: DuckDBPyConnection,
    selection: Selection,
    results: pd.DataFrame,
    out: Path,
    forms: Sequence[str],
) -> Iterator[Path]:
    taken: set[str] = set()
    for panel in read_panels(home, connection, selection.is_private):
        if (key := panel.scope.key) not in selection.keys(home):
            continue
        # A figure that is drawn for each model is drawn for the leader alone, unless some are named.
        own = results[results["dataset"] == key]
        models = selection.models or _leader(own)
        for figure in [
            leaderboard_figure(panel.section, panel.standings),
            *panel.section.figures(panel.scope),
        ]:
            for choice, rows in _choices(figure, models):
                is_plain = figure.name in _PLAIN_IF_STANDARD and choice == {"protocol": "standard"}
                stem = distinct_name(_stem([key, figure.name, *(() if is_plain else choice.values())]), taken)
                rows = pictures.with_thumbnails(rows, home.lake.images)
                for form in forms:
                    (path := out / f"{stem}.{form}").write_bytes(pictures.draw(figure, rows, form))
                    yield path
                caption = _caption(figure, key, choice, rows, own)
                (path := out / f"{stem}.txt").write_text(caption, encoding="utf-8")
                yield path


def _leader(results: pd.DataFrame) -> list[str]:
    """Where none is ranked, a lucky sample must not stand for the board."""
    doubt = results["place"].isna() * (1 + ~results["is_complete"] + (results["n_received"] == 0))
    return results.assign(doubt=doubt).sort_values("doubt", kind="stable")["model"][:1].tolist()


def _choices(figure: Figure, models: Sequence[str]) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    rows = figure.rows[figure.rows["model"].isin(models)] if "model" in figure.choose else figure.rows
    for (_, *values), own in rows.assign(_all="").groupby(["_all", *figure.choose]):
        yield dict(zip(figure.choose, map(str, values), strict=True)), own


def _stem(names: Sequence[str]) -> str:
    stem = re.sub(r"[^\w.-]+", "-", "_".join(filter(None, names)))
    return stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")


def _caption(
    figure: Figure, key: str, choice: dict[str, str], rows: pd.DataFrame, results: pd.DataFrame
) -> str:
    if "model" in choice:
        results = results[results["model"] == choice["model"]]
    facts = {"dataset": key, "protocol": "standard", **choice}
    credits = rows["credit"].dropna().unique() if "picture" in rows and "credit" in rows else ()
    lines = [
        figure.title,
        figure.caption,
        " ".join(f"{name.capitalize()}: {value}." for name, value in facts.items()),
        *all_warnings(results),
        *(f"Picture: {credit}" for credit in credits),
    ]
    return "".join(f"{line}\n" for line in lines)
