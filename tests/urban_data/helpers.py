"""Small made-up places, and a way to build them."""

import io
import json

import numpy as np
import pandas as pd
import rasterio
import shapely
from PIL import Image

from placebench.evaluation.steps import build_nodes
from placebench.evaluation.trials import open_dataset
from placebench.graph.step import FINDINGS
from placebench.readers import images
from placebench.suites.urban.datasets import tables
from placebench.suites.urban.datasets.settings_models import Indicator
from tests import chain

WEST, SOUTH, SIDE = -1.6, 53.8, 0.01
LEEDS = {"city": "Leeds", "country": "GB"}


class Built:
    """A built dataset's tables."""

    def __init__(self, home, name="town", last_step=None):
        chain.build(home, name, last_step or "items")
        self.home, self.dataset = home, open_dataset(home, name)
        self.read = self.dataset.tables.read

    def labels(self, indicator="x"):
        rows = self.read(tables.REGION_LABELS)
        return rows[rows["indicator"] == indicator].set_index("region_id")

    def values(self, indicator="x"):
        return self.labels(indicator)["value"].dropna().to_dict()

    def images(self, kind="street"):
        rows = self.read(tables.REGION_IMAGES)
        return rows[rows["kind"] == kind]

    def finding(self, words):
        """The ids of the one finding that has these words."""
        found = self.read(FINDINGS)
        (ids,) = found.loc[found["message"].str.contains(words, regex=False), "ids"]
        return list(ids)

    @property
    def checks_failed(self):
        declared = {check for node in build_nodes(self.dataset) for check in node.step.checks}
        failed = set(self.read(FINDINGS)["check_name"])
        assert failed <= declared
        return failed

    @property
    def regions(self):
        return self.read(tables.REGIONS).set_index("region_id")

    @property
    def items(self):
        return self.read(tables.URBAN_ITEMS).set_index("item_id")

    @property
    def dropped(self):
        return self.read(tables.DROPPED_REGIONS).set_index("region_id")["reason"].to_dict()

    def split(self, name, indicator="x"):
        rows = self.read(tables.URBAN_TARGETS)
        return set(rows.loc[(rows["split"] == name) & (rows["indicator"] == indicator), "item_id"])

    def unmatched(self, side):
        rows = self.read(tables.UNMATCHED_IDS)
        return list(rows.loc[rows["side"] == side, "id"])


def square(n):
    """The nth of a row of squares that runs east."""
    return shapely.box(WEST + n * SIDE, SOUTH, WEST + (n + 1) * SIDE, SOUTH + SIDE)


def spot(n, east=0.5, north=0.5):
    """A latitude and longitude in the nth square."""
    return SOUTH + north * SIDE, WEST + (n + east) * SIDE


def write_regions(path, shapes, **columns):
    """`shapes` is a dict by id, or ids to lay out as squares."""
    pairs = (
        shapes.items() if isinstance(shapes, dict) else [(name, square(n)) for n, name in enumerate(shapes)]
    )
    features = [
        {
            "type": "Feature",
            "properties": {"id": name, **{column: values[n] for column, values in columns.items()}},
            "geometry": shape and shapely.geometry.mapping(shape),
        }
        for n, (name, shape) in enumerate(pairs)
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def write_raster(path, cells, side=SIDE, **profile):
    """Its top left cell is the first square, unless `transform` says otherwise."""
    cells = np.asarray(cells, profile.pop("dtype", "float32"))
    cells = cells[None] if cells.ndim == 2 else cells
    profile = {
        "crs": "EPSG:4326",
        "transform": rasterio.Affine(side, 0, WEST, 0, -side, SOUTH + SIDE),
        **profile,
    }
    count, height, width = cells.shape
    with rasterio.open(path, "w", "GTiff", width, height, count, dtype=cells.dtype, **profile) as raster:
        raster.write(cells)


def picture(seed, size=(48, 36), image_format="JPEG"):
    noise = np.random.default_rng(list(str(seed).encode())).integers(0, 256, (size[1], size[0], 3), np.uint8)
    return encoded(Image.fromarray(noise), image_format)


def encoded(image, image_format="PNG"):
    image.save(file := io.BytesIO(), image_format)
    return file.getvalue()


def pixels(built, image_id):
    return np.asarray(images.open_image(images.load(built.home.lake.images, image_id)), float)


class Measured:
    def __init__(self, result):
        self.labels, self.values = result.labels, result.labels["value"].dropna().to_dict()
        self.warnings = " ".join(finding.message for finding in result.findings)


def indicator(path, **more):
    return Indicator.model_validate(
        {"table": path, **({} if "numerator" in more else {"value": "v"}), **more}
    )


def save(path, header, rows, separator=","):
    pd.DataFrame(rows, columns=header.split()).to_csv(path, index=False, sep=separator)
    return path
