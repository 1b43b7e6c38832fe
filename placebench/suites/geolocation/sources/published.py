"""Benchmarks' own tables of photos. Their truth is taken as it stands, faults included."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from placebench.errors import ConfigError
from placebench.evaluation.suite import Dataset
from placebench.graph.step import Output
from placebench.readers.tables import Sheet, scan_table
from placebench.sources.download import MIRROR, Credit, Source, fetch
from placebench.suites.geolocation.manifest import check_named, with_named
from placebench.suites.geolocation.sources import imageo
from placebench.suites.geolocation.sources.businesses import category_of
from placebench.suites.geolocation.sources.candidates import as_candidates, street_links
from placebench.suites.geolocation.sources.streetscapes import LABELS
from placebench.suites.geolocation.sources.tables import CANDIDATES

_NEEDED = {
    "item_id": ("image_id", "IMG_ID", "id", "name"),
    "lat": ("latitude", "LAT"),
    "lon": ("longitude", "LON"),
}


@dataclass(frozen=True)
class Published:
    source: Source | None
    columns: Mapping[str, str] = field(default_factory=dict)
    """What else to keep, with its name in the table."""
    finish: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows
    is_online: bool = True


def _same(*names: str) -> dict[str, str]:
    return {name: name for name in names}


def _with_links(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(link=street_links(rows))


def _as_businesses(rows: pd.DataFrame) -> pd.DataFrame:
    """The table has no country, and lists each business's categories as Python writes a list."""
    listed = rows.get("category", pd.Series("", rows.index)).fillna("").str.findall(r"(?<=')[^',]+(?='[,\]])")
    return rows.assign(country="USA", category=listed.map(category_of))


def _named_by_file(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(item_id=rows["item_id"].str.replace(r"(?i)\.jpe?g$", "", regex=True))


SETS = {
    "imageo-gss": Published(
        imageo.table("gss"),
        {"taken": "datetime_local", **_same("city", "country", "source", "orig_id", "url", *LABELS)},
        _with_links,
    ),
    "imageo-upc": Published(
        imageo.table("upc"), _same("city", "state", "name", "address", "category"), _as_businesses
    ),
    "imageo-pcw": Published(imageo.table("pcw"), _same("city", "state", "country", "address")),
    "im2gps3k": Published(
        Source(
            "im2gps3k/im2gps3k_places365.csv",
            "https://raw.githubusercontent.com/TIBHannover/GeoEstimation/original_tf/meta/im2gps3k_places365.csv",
            Credit(
                "Im2GPS3k",
                "Flickr photos, each under its owner's terms",
                "Vo, Jacobs and Hays (2017), Revisiting IM2GPS in the Deep Learning Era; "
                "table by TIB Hannover",
            ),
        ),
        finish=_named_by_file,
        is_online=False,
    ),
    "yfcc4k": Published(None, {"taken": "date_taken"}, finish=_named_by_file),
    "osv5m": Published(
        Source(
            "osv5m/test.csv",
            "https://huggingface.co/datasets/osv5m/osv5m/resolve/main/test.csv",
            Credit(
                "OpenStreetView-5M",
                "CC BY-SA 4.0",
                "Astruc et al. (2024), OpenStreetView-5M: The Many Roads to Global Visual Geolocation",
            ),
        ),
        {
            "state": "region",
            "taken": "captured_at",
            **_same("city", "country", "land_cover", "climate", "drive_side"),
        },
    ),
}


def run(dataset: Dataset[Any]) -> Output:
    settings, home = dataset.settings, dataset.home
    published, path = SETS[settings.published], settings.path
    if source := published.source:
        # Not a check of the settings, since a home that once downloaded the table needs no `path`.
        if not (published.is_online or path or home.secret(MIRROR) or (home.raw / source.file).is_file()):
            raise ConfigError(
                f"The publisher of {settings.published} has taken its table down; "
                f"set `path` to a copy of {Path(source.file).name}, or any table of IMG_ID, LAT and LON."
            )
        path = fetch(home, source, path)
    usual: dict[str, list[str]] = {name: [] for name in ("city", "state", "country", "taken")}
    usual |= {name: [header] for name, header in published.columns.items()}
    needed, optional = with_named(_NEEDED, settings.columns), with_named(usual, settings.columns)

    def candidates(sheet: Sheet) -> pd.DataFrame:
        check_named(sheet, settings.columns)
        points = {axis: sheet.numbers(axis, is_small=True) for axis in ("lat", "lon")}
        return as_candidates(published.finish(sheet.frame.assign(**points)))

    return Output(
        {CANDIDATES: map(candidates, scan_table(settings.file(path), needed, optional=optional))},
        inputs=[path],
    )
