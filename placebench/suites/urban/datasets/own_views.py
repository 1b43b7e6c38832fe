"""The user's own street views: a manifest, or a folder of photos with GPS tags."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from placebench.errors import InputError
from placebench.readers.files import DataFile
from placebench.readers.photo_tags import read_tags
from placebench.readers.side_files import SideFiles
from placebench.readers.tables import read_table
from placebench.readers.tables.dates import iso_day, iso_days
from placebench.sources.street import Period, View
from placebench.storage.files import has_picture_name
from placebench.suites.urban.datasets.files import TIFF
from placebench.suites.urban.datasets.image_collector import ImageCollector
from placebench.suites.urban.datasets.rasters import open_raster

_WANTED = {
    "file": ("file", "path", "filename", "image", "photo"),
    "lat": ("lat", "latitude"),
    "lon": ("lon", "longitude", "lng", "long"),
}
_OPTIONAL = {
    "credit": ("credit", "attribution", "author"),
    "licence": ("licence", "license"),
    "sequence": ("sequence", "sequence_id"),
    "is_panorama": ("is_panorama", "is_pano", "pano_status", "panorama"),
}
_DATED = {
    "taken": ("date", "captured_at", "taken", "taken_at", "datetime_local", "datetime", "timestamp", "year")
}
_TRUTH = {**dict.fromkeys(("true", "yes", "y", "1"), True), **dict.fromkeys(("false", "no", "n", "0"), False)}


def read_views(
    collector: ImageCollector, file: DataFile, period: Period | None = None
) -> tuple[list[View], dict[str, Path]]:
    """The period's views whose files are there, and the files by the views' ids."""
    views, files = (
        _from_folder(collector, file.path) if file.path.is_dir() else _from_manifest(collector, file, period)
    )
    if period:
        beside = SideFiles()
        views = [replace(view, taken=view.taken or _tagged_day(files[view.id], beside)) for view in views]
        collector.warn(
            "These views have no certain date and were left out; list them in a table with a `date` "
            "column, written like 2019-06-30.",
            (view.id for view in views if not view.taken),
        )
    return [view for view in views if view.is_from(period)], files


def _tagged_day(path: Path, side_files: SideFiles) -> str | None:
    try:
        return iso_day(read_tags(path, side_files).taken or "")
    except InputError:
        return None


def _from_folder(collector: ImageCollector, folder: Path) -> tuple[list[View], dict[str, Path]]:
    lake = collector.home.raw.parent
    found = (
        path for path in sorted(folder.rglob("*")) if has_picture_name(path) and not path.is_relative_to(lake)
    )
    files = {path.relative_to(folder).as_posix(): path for path in found}
    views, side_files = [], SideFiles()
    for name, path in files.items():
        try:
            if points := read_tags(path, side_files).points:
                views.append(View(name, *points[0], is_panorama=None))
        except InputError:
            continue
    collector.warn(
        f"These photos in {folder.name} have no readable GPS tags; list them in a table with lat and lon.",
        sorted(files.keys() - {view.id for view in views}),
    )
    return views, files


def _from_manifest(
    collector: ImageCollector, file: DataFile, period: Period | None
) -> tuple[list[View], dict[str, Path]]:
    manifest = file.path
    sheet = read_table(file, _WANTED, optional=_OPTIONAL | (_DATED if period else {}))
    rows = sheet.frame.reindex(columns=[*_WANTED, *_OPTIONAL, *_DATED]).astype("str").fillna("")
    rows = rows.assign(
        file=rows["file"].str.replace("\\", "/"),
        taken=iso_days(rows["taken"]).fillna(""),
        lat=sheet.numbers("lat", is_small=True),
        lon=sheet.numbers("lon", is_small=True),
    )
    files = {name: _find(name, manifest.parent, collector.home.root) for name in rows["file"] if name}
    collector.output.inputs += files.values()
    is_whole = (rows["file"] != "") & (rows["lat"].abs() <= 90) & (rows["lon"].abs() <= 180)
    is_there = rows["file"].isin([name for name, path in files.items() if _exists(path)])
    collector.warn(
        f"These rows of {manifest.name} lack a file name or valid coordinates; fill them in.",
        (f"row {row}" for row in rows.index[~is_whole]),
    )
    collector.warn(
        f"{manifest.name} lists files that are not there; its paths start from {manifest.parent}.",
        rows.loc[is_whole & ~is_there, "file"],
    )
    listed = {path for path in files.values() if _exists(path)}
    beside = (path for folder in {path.parent for path in listed} for path in folder.iterdir())
    unlisted = (path for path in beside if has_picture_name(path) and path not in listed)
    collector.warn(
        f"These pictures lie beside those in {manifest.name} but are not listed; add their rows to use them.",
        sorted(path.name for path in unlisted if not _is_raster(path)),
    )
    rows = rows[is_whole & is_there]
    is_repeat = rows["file"].duplicated()
    collector.warn(
        f"{manifest.name} lists these files again; only their first rows count.", rows.loc[is_repeat, "file"]
    )
    return [_view(row) for row in rows[~is_repeat].itertuples()], files


def _is_raster(path: Path) -> bool:
    """A TIFF that says where it lies. Any other is a photo."""
    if path.suffix.lower() in TIFF:
        with suppress(InputError), open_raster(path):
            return True
    return False


def _find(name: str, *folders: Path) -> Path:
    return next(
        (folder / name for folder in folders if _exists(folder / name)),
        folders[0] / name[:200].replace("\0", ""),
    )


def _exists(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # Such as a name that is too long.
        return False


def _view(row: pd.Series) -> View:
    credit = ", ".join(filter(None, (row.credit, row.licence))) or None
    return View(
        row.file,
        row.lat,
        row.lon,
        credit,
        row.sequence or None,
        _TRUTH.get(row.is_panorama.lower()),
        row.taken or None,
    )
