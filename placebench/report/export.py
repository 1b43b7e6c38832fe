"""`placebench export`: tables, places and figures as files, from one reading of the lake."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from placebench.config.home import Home
from placebench.errors import ConfigError, listing, suggest
from placebench.report import privacy
from placebench.report.export_figures import write_figures
from placebench.report.export_places import write_places
from placebench.report.export_rows import SUFFIXES, run_query, select_view, write_rows
from placebench.report.paper_tables import write_paper_tables
from placebench.report.selection import Selection

log = logging.getLogger(__name__)

MAPS, PICTURES = ("geojson", "gpkg"), ("png", "pdf")
FORMATS = (*SUFFIXES, *MAPS, *PICTURES)
USUAL_VIEWS = ("leaderboard", "metrics", "comparisons", "results")


def export(
    home: Home,
    out: Path,
    selection: Selection,
    formats: Sequence[str] = (),
    views: Sequence[str] = (),
    queries: Sequence[str] = (),
    has_intervals: bool = False,
) -> Iterator[Path]:
    """Yields each file once it is written. A bad format, view or query is refused before any is."""
    if unknown := next((form for form in formats if form not in FORMATS), None):
        raise ConfigError(f"There is no format '{unknown}'; {suggest(unknown, FORMATS)}")
    formats = list(dict.fromkeys(formats or (SUFFIXES if queries else FORMATS)))
    if queries and SUFFIXES.keys().isdisjoint(formats):
        raise ConfigError("A query gives a table; ask for --format csv, parquet, markdown or latex.")
    is_usual = not (views or queries)
    with privacy.connect(home, selection.is_private) as connection:
        tables = {
            view: select_view(connection, selection, view) for view in (USUAL_VIEWS if is_usual else views)
        }
        for query in queries:
            name, sql = run_query(connection, selection, query)
            if name.lower() in map(str.lower, tables):
                raise ConfigError(f"Two tables are named '{name}'; name each query, as in best=SELECT ...")
            tables[name] = sql
        results = selection.results(home, connection)

        def files() -> Iterator[Path]:
            for form in formats:
                if form == "latex" and is_usual:
                    yield from write_paper_tables(
                        connection, selection.of_models(results), out, has_intervals
                    )
                elif form in SUFFIXES:
                    yield from (write_rows(connection, sql, out, name, form) for name, sql in tables.items())
            if forms := [form for form in formats if form in MAPS]:
                yield from write_places(home, connection, selection, results, out, forms)
            if forms := [form for form in formats if form in PICTURES]:
                yield from write_figures(home, connection, selection, results, out, forms)

        out.mkdir(parents=True, exist_ok=True)
        earlier = set(out.iterdir())
        for file in files():
            earlier.discard(file)
            yield file
    if len(stale := selection.of_models(results).query("is_stale")):
        names = listing(stale["model"] + " on " + stale["dataset"])
        log.warning("These results are stale: %s. `placebench status` says how to mend them.", names)
    if selection.is_private and earlier:
        names = listing(sorted(file.name for file in earlier))
        log.warning("%s also holds earlier files, which may not be private: %s.", out, names)
