"""Gives each region its street views, from the user's files or from a service."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from placebench.config.home import Home
from placebench.errors import InputError
from placebench.journal.kept_files import is_kept, keep
from placebench.output.progress import progress
from placebench.readers import images
from placebench.sources.baidu import Baidu
from placebench.sources.google_street_view import GoogleStreetView
from placebench.sources.kartaview import KartaView
from placebench.sources.mapillary import Mapillary
from placebench.sources.pictures import GIVE_UP_AFTER, Fetched, Retry
from placebench.sources.street import View, ViewService
from placebench.sources.web import Failed
from placebench.storage.hashing import digest, draw
from placebench.suites.urban.datasets import panoramas
from placebench.suites.urban.datasets.image_collector import PENDING, ImageCollector, Picture
from placebench.suites.urban.datasets.own_views import read_views
from placebench.suites.urban.datasets.settings_models import StreetViews
from placebench.suites.urban.datasets.shapes import locate
from placebench.suites.urban.datasets.view_sampling import spread

MIN_GAP_M = 20
"""A service's views that are closer than this show the same scene."""
SPARES = 5
"""A search keeps this many views for each that is wanted, since some will be gone."""

_SERVICES: dict[str, type[ViewService]] = {
    "mapillary": Mapillary,
    "kartaview": KartaView,
    "google": GoogleStreetView,
    "baidu": Baidu,
}
Fetch = Callable[[Iterable[str]], Fetched[str]]


def service_for(home: Home, settings: StreetViews) -> ViewService:
    service = _SERVICES[settings.source or "mapillary"]
    return service(
        home, settings.base_url, settings.api_key_env, settings.rpm, settings.concurrency, settings.period
    )


def add_street_views(collector: ImageCollector, settings: StreetViews, shapes: pd.Series, seed: int) -> None:
    held: dict[str, str] = {}
    too_few: dict[str, int] = {}
    if settings.path:
        views, files = read_views(collector, settings.file(settings.path), settings.period)
        queues = {region: spread(found, seed) for region, found in _by_region(views, shapes).items()}
        source = "file"
        taken, _ = _take(
            collector, queues, lambda ids: Fetched({id_: files[id_] for id_ in ids}), settings, seed, held
        )
    else:
        service = service_for(collector.home, settings)
        listed = _search_all(service, shapes, settings, seed, held, collector.may_fetch)
        # Some services charge for each picture, so a region that is bound to be dropped gets none.
        too_few = {region: len(found) for region, found in listed.items() if len(found) < settings.fewest}
        enough = {region: found for region, found in listed.items() if region not in too_few}
        source, taken = service.name, _from_service(collector, service, enough, settings, seed, held)

    for region in shapes.index:
        found = taken.get(region, {})
        if region in held:
            collector.gaps.append((region, "street", f"street views {PENDING} ({held[region]})"))
        elif len(found) < settings.fewest:
            count = too_few.get(region, len(found))
            which = "street views of those dates" if settings.period else "street views"
            collector.gaps.append((region, "street", f"too few {which}: {count} of {settings.fewest}"))
        else:
            pictures = (
                Picture(image_id, view.id, view.lat, view.lon, source, view.credit or settings.credit)
                for image_id, view in found.items()
            )
            collector.add(region, "street", pictures)
    if held:
        cause = next(iter(held.values()))
        collector.output.unfinished = (
            f"{len(held):,} regions still lack street views ({cause}); build again to fetch them."
        )


def _from_service(
    collector: ImageCollector,
    service: ViewService,
    listed: Mapping[str, list[View]],
    settings: StreetViews,
    seed: int,
    held: dict[str, str],
) -> dict[str, dict[str, View]]:
    """Unless the build is forced, an unavailable view is asked for again only by a region that has too few.

    In any other region it would displace its stand-in, and answers would be bought again.
    """

    def take(regions: Iterable[str], retry: Retry) -> tuple[dict[str, dict[str, View]], list[str]]:
        queues = {region: iter(listed[region]) for region in regions}
        fetch = partial(service.fetch, may_download=collector.may_fetch, retry=retry)
        return _take(collector, queues, fetch, settings, seed, held)

    taken, short = take(listed, "all" if collector.retry == "all" else "none")
    if short and collector.retry == "unavailable":
        taken |= take(short, "unavailable")[0]
    elif short and collector.retry == "none":
        collector.output.put_off()
    return taken


def _by_region(views: list[View], shapes: pd.Series) -> dict[str, list[View]]:
    lon, lat = np.array([(view.lon, view.lat) for view in views]).reshape(-1, 2).T
    found = defaultdict(list)
    for point, region in zip(*locate(shapely.STRtree(shapes.to_numpy()), lon, lat), strict=True):
        found[shapes.index[region]].append(views[point])
    return found


def _search_all(
    service: ViewService,
    shapes: pd.Series,
    settings: StreetViews,
    seed: int,
    held: dict[str, str],
    may_fetch: bool,
) -> dict[str, list[View]]:
    stop, streak = threading.Event(), list[Failed]()
    if not may_fetch:
        stop.set()

    def attempt(shape: shapely.Geometry) -> list[View] | Failed:
        try:
            return _search(service, shape, max(settings.per_region, 10), seed, stop, streak.clear)
        except Failed as failure:
            streak.append(failure)
            if len(streak) >= GIVE_UP_AFTER:
                stop.set()
            return failure

    listed = {}
    with (
        ThreadPoolExecutor(settings.concurrency) as pool,
        progress("Finding street views", len(shapes)) as advance,
    ):
        try:
            for region, found in zip(shapes.index, pool.map(attempt, shapes), strict=True):
                if isinstance(found, Failed):
                    held[region] = str(found)
                else:
                    listed[region] = found
                advance(1)
        finally:
            stop.set()
    return listed


def _search(
    service: ViewService,
    shape: shapely.Geometry,
    wanted: int,
    seed: int,
    stop: threading.Event,
    succeeded: Callable[[], None],
) -> list[View]:
    """A search is kept, or each new upload to the service would change the views and buy answers again."""
    corners = shapely.get_coordinates(shape).round(6).tolist()
    query = [corners, wanted, seed, *map(str, service.period or ())]
    path = service.home.raw / service.name / "searches" / f"{digest(query)[:32]}.json"
    if is_kept(service.home, path):
        return [View(*fields) for fields in json.loads(path.read_bytes())]
    if stop.is_set():
        raise Failed("not searched for yet")
    near = [view for view in service.search(shape, wanted, seed) if view.is_from(service.period)]
    shapely.prepare(shape)
    is_inside = shapely.contains_xy(shape, [view.lon for view in near], [view.lat for view in near])
    inside = (view for view, is_in in zip(near, is_inside, strict=True) if is_in)
    views = list(islice(spread(inside, seed, MIN_GAP_M), SPARES * wanted))
    # The stored format has no date.
    keep(service.home, path, json.dumps([astuple(view)[:-1] for view in views]).encode())
    succeeded()
    return views


def _take(
    collector: ImageCollector,
    queues: Mapping[str, Iterator[View]],
    fetch: Fetch,
    settings: StreetViews,
    seed: int,
    held: dict[str, str],
) -> tuple[dict[str, dict[str, View]], list[str]]:
    """Each region's first usable views, by image id, and the regions that unavailable views leave short.

    A view that is gone or unavailable gives way to the next. One that only failed holds its region back,
    so that the choice never depends on the network's luck.
    """
    taken: dict[str, dict[str, View]] = {region: {} for region in queues}
    unusable, missed_before, missed_now = {}, set[str](), dict[str, str]()
    while due := [
        (region, view)
        for region, queue in queues.items()
        if region not in held
        for view in islice(queue, settings.per_region - len(taken[region]))
    ]:
        fetched = fetch(view.id for _, view in due)
        prepared = _prepare(
            collector, {view: fetched.paths[view.id] for _, view in due if view.id in fetched.paths}, seed
        )
        for region, view in due:
            if view.id in fetched.unavailable and view.id in fetched.failed:
                missed_now[region] = fetched.failed[view.id]
            elif view.id in fetched.unavailable:
                missed_before.add(region)
            elif view.id in fetched.failed:
                held.setdefault(region, fetched.failed[view.id])
            elif isinstance(outcome := prepared.get(view), str):
                taken[region].setdefault(outcome, view)
            elif outcome:
                unusable[view.id] = outcome
    collector.warn(f"These street views were passed over. {next(iter(unusable.values()), '')}", unusable)
    short = [region for region in queues if len(taken[region]) < settings.fewest and region not in held]
    held |= {region: missed_now[region] for region in short if region in missed_now}
    return taken, [region for region in short if region in missed_before and region not in held]


def _prepare(
    collector: ImageCollector, files: Mapping[View, Path], seed: int
) -> dict[View, str | InputError]:
    store = collector.home.lake.images
    prepared = images.prepare_all(files.values(), store)

    def finish(view: View) -> str | InputError:
        image_id = prepared[files[view]]
        if not isinstance(image_id, str) or view.is_panorama is False:
            return image_id
        if not (
            view.is_panorama
            or panoramas.looks_like_panorama(*images.dimensions(images.load(store, image_id)))
        ):
            return image_id
        source = images.source_hash(image_id)
        heading = draw(source, seed) % 4 * 90
        cut = collector.cut(
            ["panorama", source, heading],
            "jpeg",
            lambda: panoramas.crop(images.open_image(files[view]), heading),
        )
        return images.prepare(cut, store)

    with ThreadPoolExecutor(4) as pool:
        return dict(zip(files, pool.map(finish, files), strict=True))
