"""Lists a dataset's photos and their truth, from a manifest or from the photos' own GPS tags."""

import logging
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from placebench.errors import InputError, listing, suggest
from placebench.geo.geometry import haversine_km
from placebench.graph.step import Finding, Output
from placebench.readers.files import AnyFile
from placebench.readers.photo_tags import read_tags
from placebench.readers.side_files import SideFiles, names_for
from placebench.readers.tables import Sheet, headers_of, read_table
from placebench.storage.files import PICTURE_SUFFIXES
from placebench.suites.geolocation.coordinates import Axis, read_degrees
from placebench.suites.geolocation.photos import photos_below
from placebench.suites.geolocation.tables import MANIFEST

log = logging.getLogger(__name__)

COLUMNS = [name for name in MANIFEST.columns if name not in ("dataset", "is_unscreened")]

_COORDINATES: dict[str, tuple[str, ...]] = {
    "lat": ("lat", "latitude", "gps_lat", "gps_latitude", "true_lat", "lat_deg", "y"),
    "lon": ("lon", "longitude", "lng", "long", "gps_lon", "gps_longitude", "true_lon", "lon_deg", "x"),
}
_OTHERS = {
    "item_id": ("item_id", "id", "image_id", "img_id", "photo_id", "uuid"),
    "file": (
        *("file", "filename", "path", "file_path", "image_path", "img_path", "image_file", "image", "img"),
        *("photo", "picture", "image_name", "photo_path", "source_file"),
    ),
    "city": ("city", "town", "locality", "city_name"),
    "state": ("state", "province", "region", "admin1"),
    "country": ("country", "country_code", "country_name", "iso2"),
    "taken": (
        *(
            "taken_on",
            "date_taken",
            "taken",
            "taken_at",
            "taken_date",
            "captured_at",
            "captured_on",
            "captured",
        ),
        *("capture_date", "capture_time", "date_captured", "datetime_original", "photo_date", "image_date"),
        *("date", "datetime_local", "datetime", "timestamp"),
    ),
}
_OUR_NAMES = {"id": "item_id", "date": "taken"}
_SAME_PLACE_KM = 1
_TOTAL = r"(?i)(?:grand )?totals?:?|sum|summe|gesamt|mean|average"


def read_manifest(file: AnyFile, columns: Mapping[Any, str]) -> pd.DataFrame:
    """`COLUMNS`, indexed by the file's row numbers."""
    sheet = _read_sheet(file, with_named(_COORDINATES, columns), with_named(_OTHERS, columns))
    path = sheet.path
    check_named(sheet, columns)
    names = sheet.frame.filter(["item_id", "file"]).tail(1).stack().dropna()
    if len(names) and names.str.fullmatch(_TOTAL).all():
        log.warning("%s: the last row was taken as a total, not as a photo.", path.name)
        sheet = sheet.only(sheet.frame.index != sheet.frame.index[-1])
    frame = sheet.frame
    if "item_id" not in frame and "file" not in frame:
        raise InputError(
            f"{path.name} has no column named file or id; say which of {listing(sheet.headers.values())} "
            "tells the photo, as in `columns: {id: name}`."
        )
    rows = frame.reindex(columns=list(_OTHERS)).astype("str")
    rows["file"] = rows["file"].str.replace("\\", "/")
    if "file" not in frame:  # Some lists give a file's name as its id.
        rows["file"] = rows["item_id"].where(rows["item_id"].str.lower().str.endswith(PICTURE_SUFFIXES))
    rows["item_id"] = rows["item_id"].fillna(ids_of(rows["file"].dropna()))
    if len(nameless := rows.index[rows["item_id"].isna()]):
        raise sheet.error(nameless[0], "it has neither a file nor an id; fill one in, or delete the row.")
    rest = frame.drop(columns=[*_COORDINATES, *_OTHERS], errors="ignore")
    if "taken" in frame:  # It stays an attribute too.
        rest[sheet.headers["taken"]] = frame["taken"]
    return rows.assign(lat=_degrees(sheet, "lat"), lon=_degrees(sheet, "lon"), attributes=_as_json(rest))[
        COLUMNS
    ]


def _read_sheet(
    file: AnyFile, coordinates: dict[str, Sequence[str]], others: dict[str, Sequence[str]]
) -> Sheet:
    """A table with no coordinates at all will do if it names places."""
    try:
        return read_table(file, coordinates, optional=others, keep_rest=True)
    except InputError:
        for level in ("city", "country", "state"):
            with suppress(InputError):
                sheet = read_table(
                    file, {level: others[level]}, optional=coordinates | others, keep_rest=True
                )
                if sheet.frame.columns.intersection(list(_COORDINATES)).empty:
                    return sheet
        raise


def with_named(usual: Mapping[str, Sequence[str]], columns: Mapping[Any, str]) -> dict[str, Sequence[str]]:
    """The usual headers, but for those that the `columns` setting gives. One header may be id and file."""
    named = {_OUR_NAMES.get(role, role): header for role, header in columns.items()}
    taken = {header.lower() for name, header in named.items() if name not in ("item_id", "file")}
    return {
        name: [named[name]] if name in named else [one for one in headers if one.lower() not in taken]
        for name, headers in usual.items()
    }


def check_named(sheet: Sheet, columns: Mapping[Any, str]) -> None:
    for role, header in columns.items():
        if _OUR_NAMES.get(role, role) not in sheet.frame:
            raise InputError(
                f"{sheet.path.name} has no column '{header}', which `columns` names as the {role}; "
                f"{suggest(header, headers_of(sheet.file))}"
            )


def read_folder(folder: Path, output: Output) -> pd.DataFrame:
    files = photos_below(folder)
    if not files:
        raise InputError(f"{folder} holds no pictures; put geotagged photos in it, or name a manifest.")
    side_files, points, unreadable, damaged, disputed = SideFiles(), {}, [], [], []
    for file in files:
        name = file.relative_to(folder).as_posix()
        try:
            tags = read_tags(file, side_files)
        except InputError:
            unreadable.append(name)
            continue
        points[name] = tags.points[0] if tags.points else (math.nan, math.nan)
        damaged += [side_file.relative_to(folder).as_posix() for side_file in tags.damaged]
        if any(haversine_km(*points[name], *other) > _SAME_PLACE_KM for other in tags.points[1:]):
            disputed.append(name)
        output.inputs += tags.side_files if tags.points else map(file.with_name, names_for(file))
    for check, names, message in (
        (
            "images_are_readable",
            unreadable,
            "Some files are not readable pictures, and are left out; replace or delete them.",
        ),
        (
            "tags_are_consistent",
            damaged,
            "Some side files cannot be read; export them again, or delete them.",
        ),
        (
            "tags_are_consistent",
            disputed,
            "Some photos have positions over 1 km apart, and the first of EXIF, XMP and side file counts; "
            "mend the tags, or give the truth in a manifest.",
        ),
    ):
        output.findings += [Finding(check, message, names)] if names else []
    rows = pd.DataFrame([(name, *point) for name, point in points.items()], columns=["file", "lat", "lon"])
    rows = rows.astype({"file": "str", "lat": float, "lon": float})
    return rows.assign(item_id=ids_of(rows["file"]), attributes="{}").reindex(columns=COLUMNS)


def ids_of(files: pd.Series) -> pd.Series:
    """Each file's name without its extension. Where two files would share that, they keep their folders."""
    ids = files
    for dropped in (r"\.[A-Za-z]\w*$", r"^.*/|\.[A-Za-z]\w*$"):
        shorter = files.str.replace(dropped, "", regex=True)
        ids = shorter.mask(files.groupby(shorter).transform("nunique") > 1, ids)
    return ids


def _degrees(sheet: Sheet, axis: Axis) -> pd.Series:
    if axis not in sheet.frame:
        return pd.Series(math.nan, sheet.frame.index)
    texts = sheet.frame[axis]
    written_out = texts[texts.str.contains(r"[°º]|\d ?[NSEW]$|^[NSEW] ?\d")]
    degrees = pd.Series([read_degrees(text, axis) for text in written_out], written_out.index, float).dropna()
    numbers = sheet.only(~texts.index.isin(degrees.index)).numbers(axis, is_small=True)
    return numbers.combine_first(degrees).reindex(texts.index)


def _as_json(columns: pd.DataFrame) -> list[str] | str:
    columns = columns.rename(columns=lambda name: "_".join(name.lower().split()))
    columns = columns.loc[:, ~columns.columns.duplicated()].sort_index(axis=1)
    return "{}" if columns.empty else columns.to_json(orient="records", lines=True).splitlines()
