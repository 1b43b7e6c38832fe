"""A small drawn city for the demo, written as the files that a user would bring."""

import json
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rasterio
from PIL import Image, ImageDraw
from shapely.geometry import box, mapping

BASELINES = ("mean", "nearest")

_COLUMNS, _ROWS = 4, 3
_WEST, _NORTH, _WARD_DEGREES = 36.8, -1.25, 0.01
_WARD_PIXELS, _PLOTS = 256, 8
_STOREY_M = 3.0
_GRASS, _TREE, _ASPHALT, _SKY = (116, 160, 90), (46, 104, 52), (84, 84, 88), (170, 208, 240)
_WALLS = ((188, 108, 84), (214, 196, 164), (168, 172, 180))


def write_sample(folder: Path) -> dict[str, Any]:
    """Twelve wards, whose buildings grow taller and closer towards one corner."""
    city = folder / "drawn-city"
    city.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    aerial = Image.new("RGB", (_COLUMNS * _WARD_PIXELS, _ROWS * _WARD_PIXELS))
    heights_m = np.zeros((1, _ROWS, _COLUMNS), np.float32)
    wards: list[dict[str, Any]] = []
    views = []
    for row, column in product(range(_ROWS), range(_COLUMNS)):
        name = f"ward-{len(wards) + 1:02}"
        storeys = max(1, round(9 - 1.5 * (row + column) + random.normal()))
        heights_m[0, row, column] = storeys * _STOREY_M
        aerial.paste(_from_above(storeys, random), (column * _WARD_PIXELS, row * _WARD_PIXELS))
        _from_the_street(storeys, random).save(city / f"{name}.png")
        west, north = _WEST + column * _WARD_DEGREES, _NORTH - row * _WARD_DEGREES
        shape = box(west, north - _WARD_DEGREES, west + _WARD_DEGREES, north)
        wards.append({"type": "Feature", "properties": {"ward": name}, "geometry": mapping(shape)})
        views.append({"file": f"{name}.png", "lat": shape.centroid.y, "lon": shape.centroid.x})

    (city / "wards.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": wards}))
    pd.DataFrame(views).to_csv(city / "views.csv", index=False, float_format="%.5f")
    _write_geotiff(city / "aerial.tif", np.moveaxis(np.asarray(aerial), 2, 0))
    _write_geotiff(city / "heights.tif", heights_m)
    height = {"raster": "drawn-city/heights.tif", "stat": "mean"}
    return {
        "drawn-city": {
            "suite": "urban",
            "synthetic": True,
            "city": "Drawn City",
            "regions": {"path": "drawn-city/wards.geojson", "id": "ward", "kind": "ward"},
            "street_views": {"path": "drawn-city/views.csv", "per_region": 1},
            "satellite": {"raster": "drawn-city/aerial.tif"},
            "methods": ["direct"],
            "sample": 10,  # The fewest that baselines can be fitted to; each picture takes seconds.
            "indicators": {"building_height": {**height, "unit": "metres", "wording": "building height"}},
        }
    }


def _from_above(storeys: int, random: np.random.Generator) -> Image.Image:
    picture = Image.new("RGB", (_WARD_PIXELS, _WARD_PIXELS), _ASPHALT)
    draw, side = ImageDraw.Draw(picture), _WARD_PIXELS // _PLOTS
    for x, y in product(range(0, _WARD_PIXELS, side), repeat=2):
        draw.rectangle((x + 2, y + 2, x + side - 3, y + side - 3), _GRASS)
        if random.random() < 0.2 + storeys / 12:
            draw.rectangle((x + 5, y + 5, x + 20 + storeys, y + 20 + storeys), (40, 44, 48))  # Its shadow.
            draw.rectangle((x + 4, y + 4, x + 20, y + 20), _WALLS[random.integers(len(_WALLS))])
        else:
            draw.ellipse((x + 8, y + 8, x + 22, y + 22), _TREE)
    return picture


def _from_the_street(storeys: int, random: np.random.Generator) -> Image.Image:
    picture = Image.new("RGB", (384, 288), _SKY)
    draw, ground, storey = ImageDraw.Draw(picture), 230, 20
    draw.rectangle((0, ground, 384, 288), _ASPHALT)
    for x in range(8, 384, 76):
        draw.line((x, 262, x + 36, 262), "white", 3)
        if x > 8 and random.random() > 0.4 + storeys / 12:
            draw.rectangle((x + 29, ground - 20, x + 35, ground), (96, 68, 44))
            draw.ellipse((x + 10, ground - 60, x + 54, ground - 16), _TREE)
            continue
        top = ground - storeys * storey
        draw.rectangle((x, top, x + 66, ground), _WALLS[random.integers(len(_WALLS))], "black")
        for left, y in product(range(x + 8, x + 60, 19), range(top + 5, ground, storey)):
            draw.rectangle((left, y, left + 11, y + 10), (52, 72, 104))
    return picture


def _write_geotiff(path: Path, bands: np.ndarray) -> None:
    count, height, width = bands.shape
    cell = _COLUMNS * _WARD_DEGREES / width
    grid = {
        "crs": "EPSG:4326",
        "transform": rasterio.Affine(cell, 0, _WEST, 0, -cell, _NORTH),
        "compress": "deflate",
    }
    with rasterio.open(path, "w", "GTiff", width, height, count, dtype=bands.dtype, **grid) as file:
        file.write(bands)
