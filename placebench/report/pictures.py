"""Draws a figure as PNG or PDF, from the same spec as the page."""

import base64
import io
import json
import textwrap
from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd
import vl_convert
from PIL import Image

from placebench.errors import InputError
from placebench.geo import outlines
from placebench.output import charts
from placebench.output.section import Figure, Spec
from placebench.readers import images
from placebench.storage.store import Store

_WIDTH, _THUMBNAIL = 640, (320, 320)


def draw(figure: Figure, rows: pd.DataFrame, form: str, remarks: Sequence[str] = ()) -> bytes:
    """Only with `remarks` does it get a title: a paper sets its own."""
    spec = _whole(figure, rows, remarks)
    # No address is allowed, so nothing in the data can make it fetch one.
    if form == "pdf":
        return vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])
    return vl_convert.vegalite_to_png(spec, scale=2, allowed_base_urls=[])


def with_thumbnails(rows: pd.DataFrame, store: Store) -> pd.DataFrame:
    """A row that names an `image_id` gains it as `picture`, for a chart's image marks."""
    if "image_id" not in rows:
        return rows
    return rows.assign(picture=rows["image_id"].map(partial(_thumbnail, store), na_action="ignore"))


def _thumbnail(store: Store, image_id: str) -> str | None:
    try:
        picture = Image.open(io.BytesIO(images.load(store, image_id))).convert("RGB")
    except InputError:
        return None
    picture.thumbnail(_THUMBNAIL)
    picture.save(file := io.BytesIO(), "JPEG", quality=85)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def _whole(figure: Figure, rows: pd.DataFrame, remarks: Sequence[str]) -> Spec:
    records = json.loads(rows.to_json(orient="records"))
    aspect = figure.spec.get("usermeta", {}).get("aspect", 0.6)
    lines = [line for remark in remarks if remark for line in textwrap.wrap(remark, 110)]
    return {
        "data": {"name": "rows"},
        "width": _WIDTH,
        "height": round(_WIDTH * aspect),
        **figure.spec,
        **({"title": {"text": figure.title, "subtitle": lines, "offset": 12}} if remarks else {}),
        "config": charts.THEME,
        "padding": 12,
        "datasets": {
            "rows": [_feature(figure.shapes.get(row["shape"])) | row for row in records]
            if figure.shapes
            else records,
            "land": list(map(_feature, outlines.countries().values())) if "projection" in figure.spec else [],
        },
    }


def _feature(geometry: Mapping[str, object] | None) -> Spec:
    return {"type": "Feature", "geometry": geometry}
