"""The pictures that CityLens's task files name: from their archive, fetched by id, or replaced."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from placebench.evaluation.suite import Dataset
from placebench.graph.step import Finding, Output
from placebench.readers import images
from placebench.sources.pictures import Retry
from placebench.sources.street import place_id
from placebench.suites.urban.datasets.image_collector import PENDING, ImageCollector, Picture
from placebench.suites.urban.datasets.satellite import ESRI_CREDIT, add_satellite
from placebench.suites.urban.datasets.settings_models import StreetViews
from placebench.suites.urban.datasets.street_views import add_street_views, service_for
from placebench.suites.urban.datasets.task_files import files_under, read_tasks, tile_named, view_named

_BY_ID = ("google", "baidu")


def add_task_pictures(collector: ImageCollector, dataset: Dataset[Any], regions: pd.DataFrame) -> None:
    tasks, views = read_tasks(dataset, Output()), dataset.settings.street_views
    named = tasks.regions.loc[regions.index]
    files = {path.name: path for path in files_under(tasks.root)}
    collector.output.inputs += [tasks.root / "satellite_image", tasks.root / "street_view_image"]
    _add_satellites(collector, dataset, named["satellite"], files)
    if views and views.source not in _BY_ID:
        add_street_views(collector, views, regions["shape"].dropna(), dataset.settings.seed)
        collector.gaps += [
            (region, "street", "no place to look for views")
            for region in regions.index[regions["shape"].isna()]
        ]
    else:
        streets = named["streets"].map(lambda names: names[: views.per_region if views else None])
        _add_named_views(collector, views, streets, regions["country"], files)
    if lacking := list(dict.fromkeys(region for region, _, _ in collector.gaps)):
        message = (
            f"{len(lacking):,} regions lack pictures and serve imported answers only; to ask models about "
            "them, set `street_views` and, if its pictures are missing too, `satellite`."
        )
        collector.output.findings.append(Finding("regions_have_pictures", message, lacking))


def _prepared(collector: ImageCollector, files: Mapping[str, Path]) -> dict[str, str]:
    outcomes = images.prepare_all(files.values(), collector.home.lake.images)
    prepared = {name: image_id for name, path in files.items() if isinstance(image_id := outcomes[path], str)}
    collector.warn(
        "These files are not whole pictures; replace them.", sorted(files.keys() - prepared.keys())
    )
    return prepared


def _add_satellites(
    collector: ImageCollector, dataset: Dataset[Any], names: pd.Series, files: Mapping[str, Path]
) -> None:
    prepared = _prepared(collector, {name: files[name] for name in names if name in files})
    found = {
        name: Picture(image_id, name, None, None, "file", ESRI_CREDIT) for name, image_id in prepared.items()
    }
    absent = {name: tile for name in names if name not in found and (tile := tile_named(name))}
    if absent and dataset.settings.satellite:
        cuts = ImageCollector(collector.home, collector.output, collector.may_fetch, collector.retry)
        add_satellite(cuts, dataset.settings.satellite, pd.Series(absent))
        for row in cuts.rows:
            found[row["region_id"]] = Picture(*map(row.__getitem__, Picture._fields))._replace(
                name=row["region_id"]
            )
    for region, name in names.items():
        collector.add(region, "satellite", [found.get(name) or Picture(None, name, None, None, "file", None)])
        if name not in found:
            collector.gaps.append((region, "satellite", "its satellite picture"))


def _add_named_views(
    collector: ImageCollector,
    settings: StreetViews | None,
    streets: pd.Series,
    countries: pd.Series,
    files: Mapping[str, Path],
) -> None:
    owners = {
        name: "baidu" if countries[region] == "CN" else "google"
        for region, names in streets.items()
        for name in names
    }
    paths = {name: files[name] for name in owners if name in files}
    pending: set[str] = set()
    for source in _BY_ID if settings else ():
        absent = [name for name, owner in owners.items() if owner == source and name not in paths]
        paths |= _fetch_by_id(collector, settings, source, absent, pending)
    prepared = _prepared(collector, paths)
    for region, names in streets.items():
        pictures = [
            Picture(
                prepared.get(name), name, *view_named(name)[1:], owners[name], f"© {owners[name].title()}"
            )
            for name in names
        ]
        collector.add(region, "street", pictures)
        count = sum(name in prepared for name in names)
        if count < min(len(names), settings.fewest if settings else len(names)) or pending.intersection(
            names
        ):
            why = f", which {PENDING}" if pending.intersection(names) else ""
            collector.gaps.append(
                (region, "street", f"{len(names) - count} of its {len(names)} street views{why}")
            )


def _fetch_by_id(
    collector: ImageCollector, settings: Any, source: str, names: list[str], pending: set[str]
) -> dict[str, Path]:
    """Only the chosen service is asked. What the other gave in an earlier build is still used."""
    is_chosen = source == settings.source
    service = service_for(collector.home, settings.model_copy(update={"source": source}))
    views = {name: view_named(name) for name in names}
    ids = {name: view_id for name, (view_id, _, _) in views.items()}
    paths: dict[str, Path] = {}
    for _ in range(2):
        retry: Retry = "all" if collector.retry == "all" else "none"
        fetched = service.fetch(ids.values(), is_chosen and collector.may_fetch, retry)
        paths |= {name: fetched.paths[view_id] for name, view_id in ids.items() if view_id in fetched.paths}
        if is_chosen:
            pending.update(name for name, view_id in ids.items() if view_id in fetched.failed)
            collector.output.unfinished = collector.output.unfinished or fetched.unfinished
        # Panorama ids lapse; the panorama now nearest to the same place stands in.
        lapsed = {name: views[name][1:] for name, view_id in ids.items() if view_id in fetched.gone}
        ids = {
            name: place_id(lat, lon)
            for name, (lat, lon) in lapsed.items()
            if lat is not None and lon is not None
        }
    return paths
