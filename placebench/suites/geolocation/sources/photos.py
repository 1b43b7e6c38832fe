"""From a source's candidates to a manifest: the exclusion list, then each photo's file."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from placebench.errors import InputError
from placebench.evaluation.suite import Dataset
from placebench.graph.step import Finding, Output
from placebench.sources.kartaview import KartaView
from placebench.sources.mapillary import Mapillary
from placebench.sources.pictures import Fetched, fetch_pictures, forget_miss
from placebench.sources.web import Client, Refused, Unavailable
from placebench.storage.hashing import digest
from placebench.suites.geolocation.photos import locate
from placebench.suites.geolocation.sources import imageo
from placebench.suites.geolocation.sources.exclusions import key_of, read_exclusions
from placebench.suites.geolocation.sources.funnel import Funnel
from placebench.suites.geolocation.sources.tables import CANDIDATES, UNSCREENED
from placebench.suites.geolocation.tables import MANIFEST

_THUMBNAIL = re.compile(r"=[swh][0-9]+[-\w]*$")


def run(dataset: Dataset[Any]) -> Output:
    settings, output = dataset.settings, Output()
    # A published set stays whole, so that scores on it compare.
    needs_photo = not settings.published and bool(settings.images or settings.images_from != "none")
    funnel = Funnel(dataset, ["exclusion"] * bool(settings.exclude) + ["photo"] * needs_photo)
    rows = dataset.tables.read(CANDIDATES)
    if settings.exclude:
        excluded, keys = (
            read_exclusions(settings.exclude.file(settings.exclude.path)),
            rows["item_id"].fillna("").map(key_of),
        )
        rows = _without(rows, keys.map(excluded), "exclusion", funnel)
        if strangers := sorted(excluded.keys() - set(keys)):
            message = f"{settings.exclude.path.name} lists ids that the dataset does not have; check them."
            output.findings.append(Finding("exclusions_match", message, strangers))

    fetched = _photos(dataset, rows.dropna(subset="item_id").set_index("item_id")["link"], output)
    output.unfinished = output.unfinished or fetched.unfinished
    if fetched.unavailable and dataset.retry == "none":
        output.put_off()
    output.inputs += fetched.paths.values()
    if settings.published and fetched.gone:
        cause = next(iter(fetched.gone.values()))
        message = f"Some photos are missing ({cause}); add them to `images`, or list them under `exclude`."
        output.findings.append(Finding("photos_are_obtained", message, list(fetched.gone)))
    if needs_photo:
        failed = {item_id: f"not downloaded yet ({cause})" for item_id, cause in fetched.failed.items()}
        rows = _without(rows, rows["item_id"].map(fetched.gone | failed), "photo", funnel)
    files = {item_id: str(path) for item_id, path in fetched.paths.items()}
    manifest = rows.drop(columns="link").assign(file=rows["item_id"].map(files))
    output.tables = {UNSCREENED if settings.screen else MANIFEST: manifest, **funnel.close(len(rows))}
    return output


def _without(rows: pd.DataFrame, reasons: pd.Series, stage: str, funnel: Funnel) -> pd.DataFrame:
    funnel.drop_all(rows.assign(stage=stage, reason=reasons)[reasons.notna()])
    return rows[reasons.isna()]


def _photos(dataset: Dataset[Any], links: pd.Series, output: Output) -> Fetched[str]:
    settings = dataset.settings
    if settings.images:
        return _from_folders([settings.images], links.index)
    if settings.images_from == "none":
        return Fetched()
    if settings.google_local:
        return _from_addresses(dataset, links)
    if settings.streetscapes or settings.images_from == "street_services":
        return _from_street_services(dataset, links)
    if not settings.published.startswith("imageo-"):
        return Fetched()
    if not dataset.needs_images:
        fetched = _from_folders(imageo.unpacked_folders(dataset.home), links.index)
        fetched.failed, fetched.gone = dict.fromkeys(fetched.gone, "they were not needed yet"), {}
        return fetched
    try:
        folders = imageo.photo_folders(dataset.home, settings.published.removeprefix("imageo-"))
    except InputError as error:
        output.unfinished = f"{error} Or set `images` to a folder of the photos, or `images_from` to `none`."
        return Fetched()
    return _from_folders(folders, links.index)


def _from_folders(folders: list[Path], item_ids: pd.Index) -> Fetched[str]:
    rows = pd.DataFrame({"item_id": item_ids, "file": None})
    paths: dict[str, Path] = {}
    for folder in folders:
        paths |= {name: path for name, path in zip(item_ids, locate(rows, folder, True), strict=True) if path}
    return Fetched(paths, {name: "no one image file has its name" for name in item_ids if name not in paths})


def _from_street_services(dataset: Dataset[Any], links: pd.Series) -> Fetched[str]:
    settings = dataset.settings
    fetched: Fetched[str] = Fetched(gone=dict.fromkeys(links.index, "it has no intact id at a known service"))
    for kind, options in ((Mapillary, settings.mapillary), (KartaView, settings.kartaview)):
        ids = links[links.str.startswith(f"{kind.name}/", na=False)].str.removeprefix(f"{kind.name}/")
        got = kind(dataset.home, options.base_url, rpm=options.rpm).fetch(ids, retry=dataset.retry)
        for item_id, view_id in ids.items():
            fetched.gone.pop(item_id, None)
            if view_id in got.unavailable:
                fetched.unavailable.add(item_id)
            if view_id in got.paths:
                fetched.paths[item_id] = got.paths[view_id]
            elif view_id in got.gone:
                fetched.gone[item_id] = f"dead link ({got.gone[view_id]})"
            else:
                fetched.failed[item_id] = got.failed[view_id]
    return fetched


def _from_addresses(dataset: Dataset[Any], links: pd.Series) -> Fetched[str]:
    home = dataset.home
    client, urls = Client("Google's photo host", per_minute=6000), links.to_dict()

    def get(item_id: str) -> bytes:
        # Reviews link to thumbnails; the address's last part sets the size.
        reply = client.get(_THUMBNAIL.sub("=s1024", urls[item_id]), accept=[400, 403])
        if not reply.ok:
            raise Unavailable(f"the host answered {reply.status_code}")
        return reply.content

    # The folder tells a business's photos apart, and the file's name is what an exclusion list needs.
    folder = home.raw / "google-local/photos"
    targets = {name: folder / digest(url)[:12] / f"{_file_stem(name)}.jpg" for name, url in urls.items()}
    fetched = fetch_pictures(home, targets, get, retry=dataset.retry)
    if (fetched.gone or fetched.unavailable) and not fetched.paths:
        for target in targets.values():
            forget_miss(home, target)
        cause = next(iter((fetched.gone or fetched.failed).values()))
        raise Refused(
            f"No photo could be downloaded ({cause}); check that this network may reach their host."
        )
    # The host serves others, and so many of these links lapse that the build does not wait for them.
    fetched.gone |= {name: fetched.failed.pop(name) for name in fetched.unavailable & fetched.failed.keys()}
    fetched.gone = {item_id: f"dead link ({cause})" for item_id, cause in fetched.gone.items()}
    return fetched


def _file_stem(item_id: str) -> str:
    return re.sub(r"[^\w-]", "_", item_id)[:100]
