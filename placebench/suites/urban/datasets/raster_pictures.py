"""Cuts satellite pictures from the user's GeoTIFFs. A region that spans several is pieced together."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import rasterio
import shapely
from numpy.typing import NDArray
from PIL import Image
from rasterio.enums import ColorInterp, Resampling
from rasterio.features import geometry_mask
from rasterio.vrt import WarpedVRT
from rasterio.warp import transform, transform_bounds

from placebench.errors import InputError
from placebench.output.progress import progress
from placebench.storage.hashing import hash_file
from placebench.suites.urban.datasets import tiles
from placebench.suites.urban.datasets.files import obtain_rasters
from placebench.suites.urban.datasets.image_collector import ImageCollector
from placebench.suites.urban.datasets.rasters import open_raster
from placebench.suites.urban.datasets.settings_models import Satellite
from placebench.suites.urban.datasets.squares import Cut, Square

_EQUATOR_M = 2 * math.pi * 6378137
_TO_METRES = rasterio.Affine(_EQUATOR_M, 0, -_EQUATOR_M / 2, 0, -_EQUATOR_M, _EQUATOR_M / 2)
_COLOURS = (ColorInterp.red, ColorInterp.green, ColorInterp.blue)

Stretch = Callable[[], tuple[float, float]]
"""Gives the cell values that become black and white."""


class _Uncovered(Exception):
    pass


@dataclass(frozen=True)
class _Scene:
    path: Path
    bands: list[int]
    files: list[Path]
    footprint: shapely.Geometry
    """On the web map."""
    is_deep: bool
    """Whether its numbers need a stretch to become bytes."""


def cut_from_rasters(collector: ImageCollector, settings: Satellite, shapes: pd.Series) -> Iterator[Cut]:
    named = settings.raster if isinstance(settings.raster, list) else [settings.raster or ""]
    paths = (path for given in named for path in obtain_rasters(collector.home, given, collector.output))
    scenes = [_scene(path, settings) for path in dict.fromkeys(paths)]
    stretch = cache(partial(_stretch, [scene for scene in scenes if scene.is_deep]))
    with progress("Cutting satellite pictures", len(shapes)) as advance:
        for numbers, regions in _by_scenes(scenes, shapes).items():
            used = [scenes[n] for n in numbers]
            for cut in _cuts(collector, used, shapes[regions], settings.size, stretch, len(scenes) == 1):
                yield cut
                advance(1)


def _scene(path: Path, settings: Satellite) -> _Scene:
    with open_raster(path) as raster:
        if not raster.crs:
            raise InputError(f"{path.name} names no coordinate system; export it again with one.")
        bands = _bands(raster, settings, path)
        west, south, east, north = transform_bounds(raster.crs, "EPSG:4326", *raster.bounds)
        if not -180 <= west < east <= 180:  # It crosses the 180th meridian, or its corners are off the globe.
            west, south, east, north = -180, -90, 180, 90
        (left, right), (top, bottom) = tiles.to_map([west, east], [north, south])
        is_palette = raster.colorinterp[bands[0] - 1] == ColorInterp.palette
        files = [Path(name) for name in raster.files if Path(name).is_file()]
        is_deep = not is_palette and raster.dtypes[0] != "uint8"
        return _Scene(path, bands, files, shapely.box(left, top, right, bottom), is_deep)


def _by_scenes(scenes: Sequence[_Scene], shapes: pd.Series) -> dict[tuple[int, ...], list[str]]:
    """Regions by the scenes that their pictures touch, so that each file is opened seldom."""
    tree, groups = shapely.STRtree([scene.footprint for scene in scenes]), defaultdict(list)
    for region, shape in shapes.items():
        square = Square.around(shape)
        box = shapely.box(square.left, square.top, square.left + square.side, square.top + square.side)
        groups[tuple(sorted(tree.query(box))) if len(scenes) > 1 else (0,)].append(region)
    return groups


def _cuts(
    collector: ImageCollector,
    scenes: Sequence[_Scene],
    shapes: pd.Series,
    size: int,
    stretch: Stretch,
    is_only_file: bool,
) -> Iterator[Cut]:
    if not scenes:
        yield from (Cut(region, "it lies outside every raster") for region in shapes.index)
        return
    first, status = scenes[0], scenes[0].path.stat()
    content: list[object] = [
        hash_file(file, collector.home.state / "hashes") for scene in scenes for file in scene.files
    ]
    if not is_only_file and any(scene.is_deep for scene in scenes):
        content.append([float(bound) for bound in stretch()])
    times = [first.path.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    with ExitStack() as stack:
        opened = [(scene, stack.enter_context(open_raster(scene.path))) for scene in scenes]
        for region, shape in shapes.items():
            view = [first.bands, size, shape.wkb_hex]
            draw = partial(_drawn, opened, stretch, shape, size)
            try:
                cut = collector.cut([content, *view], "png", draw, [*times, *view] if is_only_file else None)
            except _Uncovered:
                names = " with ".join(scene.path.name for scene in scenes[:3])
                yield Cut(region, f"{names} covers under half of the region")
            else:
                yield Cut(region, cut, _pixels_across(_on_top(opened, shape), shape))


def _bands(raster: rasterio.DatasetReader, settings: Satellite, path: Path) -> list[int]:
    if settings.bands:
        if not all(1 <= band <= raster.count for band in settings.bands):
            raise InputError(
                f"{path.name} has bands 1 to {raster.count}; choose `satellite.bands` from those."
            )
        return list(settings.bands)
    if set(_COLOURS) <= set(raster.colorinterp):
        return [raster.colorinterp.index(colour) + 1 for colour in _COLOURS]
    return [1, 2, 3] if raster.count >= 3 else [1, 1, 1]


def _stretch(scenes: Sequence[_Scene]) -> tuple[float, float]:
    """One for all files, so that regions compare."""
    samples, side = [], max(32, round(512 / math.sqrt(len(scenes))))
    for scene in scenes:
        with open_raster(scene.path) as raster:
            cells = raster.read(scene.bands, out_shape=(3, side, side), masked=True)
        samples.append(np.ma.masked_invalid(cells).compressed())
    sample = np.concatenate(samples)
    low, high = np.percentile(sample, [2, 98]) if len(sample) else (0, 1)
    return low, high


def _on_top(
    opened: Sequence[tuple[_Scene, rasterio.DatasetReader]], shape: shapely.Geometry
) -> rasterio.DatasetReader:
    """The raster that shows most of the region: a sharper one under it, or at its edge, does not help."""
    left, shown = shapely.transform(shape, tiles.to_map, interleaved=False).envelope, []
    for scene, _ in opened:
        shown.append(left.intersection(scene.footprint).area)
        left = left.difference(scene.footprint)
    return opened[int(np.argmax(shown))][1]


def _pixels_across(raster: rasterio.DatasetReader, shape: shapely.Geometry) -> float:
    square = Square.around(shape)
    middle = square.top + square.side / 2
    ends = _TO_METRES @ (np.array([square.left, square.left + square.side]), np.array([middle, middle]))
    columns, rows = ~raster.transform @ tuple(map(np.array, transform("EPSG:3857", raster.crs, *ends)))
    return math.hypot(np.ptp(columns), np.ptp(rows))


def _drawn(
    opened: Sequence[tuple[_Scene, rasterio.DatasetReader]],
    stretch: Stretch,
    shape: shapely.Geometry,
    size: int,
) -> Image.Image:
    square = Square.around(shape)
    on_map = rasterio.Affine.translation(square.left, square.top) @ rasterio.Affine.scale(square.side / size)
    picture, is_filled = np.zeros((size, size, 3), np.uint8), np.zeros((size, size), bool)
    for scene, raster in opened:
        cells, has_data = _warped(raster, scene.bands, _TO_METRES @ on_map, size)
        # A scene's corners are often black without being marked as empty.
        is_new = has_data & ~picture.any(axis=2)
        picture[is_new] = _colours(scene, raster, cells, stretch)[is_new]
        is_filled |= has_data
    outline = shapely.transform(shape, tiles.to_map, interleaved=False)
    if is_filled[geometry_mask([outline], (size, size), on_map, all_touched=True, invert=True)].mean() < 0.5:
        raise _Uncovered
    return Image.fromarray(picture)


def _warped(
    raster: rasterio.DatasetReader, bands: list[int], in_metres: rasterio.Affine, size: int
) -> tuple[NDArray, NDArray]:
    is_palette = ColorInterp.palette in raster.colorinterp
    with WarpedVRT(
        raster,
        crs="EPSG:3857",
        transform=in_metres,
        width=size,
        height=size,
        resampling=Resampling.nearest if is_palette else Resampling.bilinear,
        add_alpha=ColorInterp.alpha not in raster.colorinterp,
    ) as view:
        has_data = view.read(view.colorinterp.index(ColorInterp.alpha) + 1) > 0
        return np.moveaxis(view.read(bands), 0, -1), has_data


def _colours(scene: _Scene, raster: rasterio.DatasetReader, cells: NDArray, stretch: Stretch) -> NDArray:
    if scene.is_deep:
        low, high = stretch()
        return np.nan_to_num((cells - low) * (255 / (high - low or 1))).clip(0, 255).round()
    if raster.colorinterp[scene.bands[0] - 1] == ColorInterp.palette:
        palette = np.array([colour[:3] for _, colour in sorted(raster.colormap(scene.bands[0]).items())])
        return palette[cells[..., 0]]
    return cells
