"""Gives each region a satellite picture: the north-up square on the web map that just holds it."""

from collections.abc import Iterator
from dataclasses import astuple
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlsplit

import numpy as np
import pandas as pd
from PIL import Image

from placebench.readers import images
from placebench.readers.images import FEWEST_PIXELS
from placebench.sources.pictures import fetch_pictures
from placebench.sources.provenance import Credit, record
from placebench.sources.street import real_picture
from placebench.sources.web import Client, Failed, Refused, public_address
from placebench.storage.hashing import digest, hash_file
from placebench.suites.urban.datasets.image_collector import PENDING, ImageCollector, Picture
from placebench.suites.urban.datasets.raster_pictures import cut_from_rasters
from placebench.suites.urban.datasets.settings_models import Satellite
from placebench.suites.urban.datasets.squares import TILE_PIXELS, Cut, Square, Tile

TILES_A_MINUTE = 1200
ESRI_CREDIT = "Esri, Maxar, Earthstar Geographics and the GIS User Community"


def add_satellite(collector: ImageCollector, settings: Satellite, shapes: pd.Series) -> None:
    cuts = {
        cut.region: cut
        for cut in (cut_from_rasters if settings.raster else _from_service)(collector, settings, shapes)
    }
    source = (
        "file" if settings.raster else "esri" if settings.is_esri else urlsplit(settings.template).hostname
    )
    credit = settings.credit or (ESRI_CREDIT if settings.is_esri else None)
    for region, cut, _ in map(cuts.__getitem__, shapes.index):
        if isinstance(cut, str):
            collector.gaps.append((region, "satellite", f"no satellite picture: {cut}"))
        else:
            image_id = images.prepare(cut, collector.home.lake.images, max(settings.size, images.MAX_SIDE))
            lon, lat = shapes[region].envelope.centroid.coords[0]
            collector.add(
                region, "satellite", [Picture(image_id, f"{region}.png", lat, lon, source or "", credit)]
            )
    widths = {region: pixels for region, cut, pixels in cuts.values() if not isinstance(cut, str)}
    if blurred := {region: pixels for region, pixels in widths.items() if pixels < FEWEST_PIXELS}:
        remedy = "use a sharper `satellite.raster`" if settings.raster else "raise `satellite.max_zoom`"
        collector.warn(
            f"{len(blurred):,} of {len(widths):,} satellite pictures have too few source pixels to show "
            f"anything (a median of {np.median(list(blurred.values())):.0f} across, where {FEWEST_PIXELS} "
            f"are needed); before buying answers, {remedy} or take larger regions.",
            sorted(blurred),
        )


def _from_service(collector: ImageCollector, settings: Satellite, shapes: pd.Series) -> Iterator[Cut]:
    home, template = collector.home, settings.template
    key = home.secret(settings.api_key_env) if settings.api_key_env else None
    host = urlsplit(template).hostname or ""
    client = Client(
        host, per_minute=settings.rpm or TILES_A_MINUTE, secrets=[key or ""], key_name=settings.api_key_env
    )

    def get(tile: Tile) -> bytes:
        if not collector.may_fetch:
            raise Failed("not asked for yet")
        if "{key}" in template and not key:
            raise Refused(f"{host} needs a key; set {settings.api_key_env} in the environment or `.env`.")
        zoom, x, y = tile
        url = template
        for name, value in {"z": zoom, "x": x % 2**zoom, "y": y, "key": quote(key or "", safe="")}.items():
            url = url.replace(f"{{{name}}}", str(value))
        return real_picture(client.get(url).content, may_be_water=True)

    folder = f"tiles/{digest(template)[:16]}"
    squares = {region: Square.around(shape) for region, shape in shapes.items()}
    needed = {region: square.tiles(settings) for region, square in squares.items()}
    targets = {
        (z, x, y): home.raw / folder / f"{z}/{y}_{x}.png" for some in needed.values() for z, x, y in some
    }
    fetched = fetch_pictures(
        home, targets, get, "Fetching satellite tiles", settings.concurrency, collector.retry
    )
    if fetched.unavailable and collector.retry == "none":
        collector.output.put_off()
    collector.output.unfinished = collector.output.unfinished or fetched.unfinished
    if fetched.paths:
        credit = (
            Credit("Esri World Imagery", "Esri's master licence", ESRI_CREDIT)
            if settings.is_esri
            else Credit(host, "the service's terms", settings.credit or host)
        )
        record(home, folder, public_address(template), credit)
    causes = fetched.gone | {tile: f"it {PENDING} ({cause})" for tile, cause in fetched.failed.items()}
    for region, some in needed.items():
        if cause := next((causes[tile] for tile in some if tile in causes), None):
            yield Cut(region, cause)
        else:
            files = {tile: fetched.paths[tile] for tile in some}
            view = [astuple(squares[region]), settings.size]
            content = [hash_file(path) for path in files.values()]
            times = [path.stat().st_mtime_ns for path in files.values()]
            draw = partial(_mosaic, files, squares[region], settings.size)
            cut = collector.cut([content, *view], "png", draw, [folder, times, *view])
            yield Cut(region, cut, squares[region].side * 2 ** some[0][0] * TILE_PIXELS)


def _mosaic(files: dict[Tile, Path], square: Square, size: int) -> Image.Image:
    (zoom, left, top), (_, right, bottom) = min(files), max(files)
    pictures = {tile: images.open_image(path) for tile, path in files.items()}
    side = pictures[zoom, left, top].width  # Some services draw 512 pixels.
    sheet = Image.new("RGB", ((right - left + 1) * side, (bottom - top + 1) * side))
    for (_, x, y), picture in pictures.items():
        sheet.paste(picture.resize((side, side)), ((x - left) * side, (y - top) * side))
    x, y, extent = (square.left * 2**zoom - left, square.top * 2**zoom - top, square.side * 2**zoom)
    box = np.round(np.array([x, y, x + extent, y + extent]) * side, 2).clip(0, sheet.size * 2)
    return sheet.resize((size, size), Image.Resampling.LANCZOS, tuple(box.tolist()))
