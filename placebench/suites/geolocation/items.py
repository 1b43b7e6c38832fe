"""Builds the items: photos with their truth, checked, placed by the gazetteer and prepared for models."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from placebench.evaluation.suite import Dataset
from placebench.geo import gazetteer
from placebench.geo.geometry import cluster_points
from placebench.graph.step import Finding, Output
from placebench.readers import images
from placebench.suites.geolocation import manifest, photos
from placebench.suites.geolocation.addresses import Names
from placebench.suites.geolocation.analysis.attributes import distribution
from placebench.suites.geolocation.analysis.audit import audit_labels
from placebench.suites.geolocation.analysis.tables import ATTRIBUTES, AUDIT
from placebench.suites.geolocation.dates import with_dates
from placebench.suites.geolocation.settings import GeolocationSettings
from placebench.suites.geolocation.tables import ITEMS, MANIFEST

_LEVELS = list(Names._fields)


def build(dataset: Dataset[GeolocationSettings]) -> Output:
    settings, output, unscreened = dataset.settings, Output(), set()
    if settings.has_source or settings.path is None:
        rows, folder = dataset.tables.read(MANIFEST), None
        unscreened = set(rows.loc[rows["is_unscreened"].fillna(False), "item_id"])
        rows = rows[manifest.COLUMNS]
    elif settings.path.is_dir():
        rows, folder = manifest.read_folder(settings.path, output), settings.path
    else:
        rows = manifest.read_manifest(settings.file(settings.path), settings.columns)
        folder = settings.images or settings.path.parent
    rows = rows.astype(dict.fromkeys([*_LEVELS, "file"], "str"))
    rows = _with_paths(rows, folder, settings, output) if folder else _with_source_paths(rows, output)
    rows = _unique(_located(rows, output), output).sort_values("item_id", ignore_index=True)
    if rows.empty:
        output.tables[ITEMS] = pd.DataFrame()
        return output
    items = _with_images(_with_places(with_dates(rows, output)), dataset, output)
    is_held = items["item_id"].isin(unscreened) & items["image_id"].notna()
    items.loc[is_held, "image_error"] = f"Held back until '{settings.screen}' has screened it."
    # The gazetteer's own names are not the user's to mend.
    doubts, findings = audit_labels(items.assign(**rows[_LEVELS]))
    output.tables = {ITEMS: items, AUDIT: doubts, ATTRIBUTES: distribution(items["attributes"])}
    output.findings += findings
    return output


def _warn(output: Output, check: str, ids: Sequence[str] | pd.Series, message: str) -> None:
    if len(ids):
        output.findings.append(Finding(check, message, list(dict.fromkeys(ids))))


def _with_source_paths(rows: pd.DataFrame, output: Output) -> pd.DataFrame:
    """A source has found its own files, and has reported those that it lacks."""
    paths = rows["file"].dropna().astype(object).map(Path)
    output.inputs += paths.tolist()
    return rows.assign(path=paths, listed_as="The image of " + rows["item_id"])


def _with_paths(
    rows: pd.DataFrame, folder: Path, settings: GeolocationSettings, output: Output
) -> pd.DataFrame:
    paths = pd.Series(photos.locate(rows, folder, settings.images is not None), rows.index, object)
    found, absent = paths.dropna(), rows[paths.isna()]
    output.inputs += [*found, *(folder / file for file in absent["file"].dropna())]
    if (paths != [folder / str(file) for file in rows["file"]]).any():  # Some were searched for.
        output.picture_folders += [folder, *(folder / name for name in photos.USUAL_FOLDERS)]
    if len(found) or settings.images:
        names = absent["file"].fillna(absent["item_id"])
        _warn(
            output, "images_are_found", names, "Some rows have no image; add the files, or delete the rows."
        )
    elif rows["file"].notna().any():
        message = f"No listed image is in {folder}, so no model can be asked; set `images` to their folder."
        output.findings.append(Finding("images_are_found", message))
    if settings.path and settings.path.is_file():
        unlisted = sorted(set(photos.photos_in({path.parent for path in found})) - set(found))
        message = "Some images have no row in the manifest, and are left out; add rows to use them."
        _warn(output, "images_are_listed", [path.name for path in unlisted], message)
    return rows.assign(path=paths, listed_as=rows["file"].fillna("The image of " + rows["item_id"]))


def _located(rows: pd.DataFrame, output: Output) -> pd.DataFrame:
    lat, lon, ids = rows["lat"].abs(), rows["lon"].abs(), rows["item_id"]
    is_blank = lat.isna() | lon.isna() | ((lat == 0) & (lon == 0))
    is_impossible = ~is_blank & ((lat > 90) | (lon > 180))
    is_swapped = is_impossible & (lat <= 180) & (lon <= 90)
    is_named = rows[_LEVELS].notna().any(axis=1)
    for faulty, fault in (
        (
            is_blank & is_named,
            "have names but no coordinates, so they count in no distance; give `lat` and `lon` if you can",
        ),
        (
            is_blank & ~is_named,
            "have no coordinates, and are left out; geotag them, or give `lat` and `lon` in a manifest",
        ),
        (is_swapped, "have an impossible latitude, and are left out; it may be swapped with the longitude"),
        (
            is_impossible & ~is_swapped,
            "have impossible coordinates, and are left out; give them in decimal degrees",
        ),
    ):
        _warn(output, "photos_are_located", ids[faulty], f"Some photos {fault}.")
    rows = rows.assign(lat=rows["lat"].mask(is_blank), lon=rows["lon"].mask(is_blank))
    return rows[(is_named | ~is_blank) & ~is_impossible]


def _unique(rows: pd.DataFrame, output: Output) -> pd.DataFrame:
    is_repeat = rows.duplicated(["item_id", "file", "lat", "lon", *_LEVELS])
    _warn(
        output,
        "ids_are_unique",
        rows["item_id"][is_repeat],
        "Some rows are duplicates, and count once; delete them.",
    )
    rows = rows[~is_repeat]
    is_contested = rows["item_id"].duplicated(keep=False)
    message = "Some duplicate ids have rows that disagree, and are left out; give each photo its own id."
    _warn(output, "ids_are_unique", rows["item_id"][is_contested], message)
    return rows[~is_contested]


def _with_places(rows: pd.DataFrame) -> pd.DataFrame:
    """Codes from the labels, else from the towns around. Names come from there only if there is no label."""
    located = rows.dropna(subset="lat")
    around = gazetteer.places_at(located["lat"], located["lon"]).set_axis(located.index).reindex(rows.index)
    country_code = _looked_up(rows["country"], gazetteer.find_country, "code").fillna(around["country_code"])
    states = (rows["state"] + "|" + country_code.fillna("")).astype("str")
    state_code = _looked_up(states, lambda pair: gazetteer.find_state(*pair.rsplit("|", 1)), "code")
    state_code = state_code.fillna(around["state_code"].where(around["country_code"] == country_code))
    if not (is_labelled := bool(rows[_LEVELS].notna().any(axis=None))):
        rows = rows.assign(
            city=around["city"],
            state=_looked_up(state_code, lambda code: gazetteer.find_state(code, code[:2]), "name"),
            country=_looked_up(country_code, gazetteer.find_country, "name"),
        )
    return rows.assign(
        is_labelled=is_labelled,
        country_code=country_code,
        state_code=state_code,
        continent=_looked_up(country_code, gazetteer.find_country, "continent"),
        cluster=_clusters(located).reindex(rows.index).fillna("photo " + rows["item_id"]),
    )


def _clusters(located: pd.DataFrame) -> pd.Series:
    numbers = cluster_points(located["lat"], located["lon"]) if len(located) else None
    return pd.Series(numbers, located.index).astype("str")


def _looked_up(names: pd.Series, find: Callable[[str], object], field: str) -> pd.Series:
    return names.map({name: getattr(find(name), field, None) for name in names.dropna().unique()}).astype(
        "str"
    )


def _with_images(rows: pd.DataFrame, dataset: Dataset[GeolocationSettings], output: Output) -> pd.DataFrame:
    paths, root = rows["path"].dropna(), dataset.home.root
    outcomes = paths.map(images.prepare_all(paths, dataset.home.lake.images, dataset.settings.max_side).get)
    image_ids = outcomes[outcomes.map(lambda outcome: isinstance(outcome, str)).astype(bool)]
    output.images += image_ids.tolist()
    errors = outcomes.drop(image_ids.index).map(str)
    if len(errors):
        message = f"Some images cannot be read, and are not asked about. The first: {errors.iloc[0]}"
        _warn(output, "images_are_readable", [path.name for path in paths[errors.index]], message)
    tiny = image_ids.index[image_ids.isin(images.too_small(dataset.home.lake.images, image_ids))]
    message = (
        f"Some photos have too few source pixels to show anything (under {images.FEWEST_PIXELS} across); "
        "before buying answers, replace them with larger copies."
    )
    _warn(output, "images_are_readable", [path.name for path in paths[tiny]], message)
    items = rows.drop(columns=["path", "listed_as"]).assign(
        file=paths.map(
            lambda path: (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
        ),
        image_id=image_ids,
        image_error=errors,
    )
    items = items.astype(dict.fromkeys(["file", "image_id", "image_error"], "str"))
    items.loc[items["file"].isna(), "image_error"] = (
        rows["listed_as"] + " was not found; add the file, or delete its row."
    )
    return items
