"""The answers that the report lets a reader look through."""

import base64
import io
from dataclasses import dataclass, field

import pandas as pd
from PIL import Image

from placebench.errors import InputError
from placebench.output.section import Scope, Section
from placebench.readers import images
from placebench.storage.store import Store

MOST_ANSWERS = 4000
MOST_ITEMS = 450
COLUMNS = {
    "model": 100,
    "item_id": 200,
    "place": 100,
    "image_id": 100,
    "credit": 200,
    "question": 600,
    "truth": 400,
    "answer": 400,
    "verdict": 400,
    "outcome": 10,  # `right`, `partly`, `wrong`, `miss`, or empty for a number.
    "reply": 3000,
}
"""What a suite's query gives, with the most characters that are kept of each."""

_MOST_REPLY_BYTES = 6_000_000
_THUMBNAIL, _THUMBNAIL_BYTES = (360, 270), 11_000


@dataclass(frozen=True)
class Answers:
    rows: pd.DataFrame
    is_sample: bool = False
    pictures: dict[str, str] = field(default_factory=dict)


def sample_answers(scope: Scope, section: Section, store: Store, share: float) -> Answers:
    """Every model's answers to one seeded sample of the items, within this dataset's share of the limits."""
    answered = scope.query(
        """SELECT DISTINCT item_id FROM answers WHERE dataset = $key AND status <> 'error'
        ORDER BY md5(item_id)"""
    )
    if not isinstance(section.answers, str) or answered.empty:
        return Answers(pd.DataFrame(columns=list(COLUMNS)))
    most_items = max(1, int(MOST_ITEMS * share))
    rows = scope.query(section.answers, items=answered["item_id"][:most_items].tolist()).reindex(
        columns=list(COLUMNS)
    )
    order = rows["item_id"].map({item_id: at for at, item_id in enumerate(answered["item_id"][:most_items])})
    rows = rows.assign(order=order, standing=rows["model"].map(scope.models.index)).sort_values(
        ["order", "standing"]
    )
    most_answers = max(1, int(MOST_ANSWERS * share))
    is_sample = len(answered) > most_items or len(rows) > most_answers
    rows = rows[:most_answers].astype(object).fillna("")
    if scope.is_private:
        rows = rows.assign(item_id="#" + (rows["order"] + 1).astype(str), image_id="", credit="", reply="")
    # Some scripts take six bytes a character once they are escaped.
    cut = min(
        1,
        _MOST_REPLY_BYTES * share / max(1, rows["reply"].str[: COLUMNS["reply"]].map(ascii).str.len().sum()),
    )
    limits = COLUMNS | {"reply": int(COLUMNS["reply"] * cut)}
    rows = pd.DataFrame({name: _shortened(rows[name].astype(str), most) for name, most in limits.items()})
    pictures = {image_id: _thumbnail(store, image_id) for image_id in rows["image_id"].unique() if image_id}
    return Answers(rows, is_sample, pictures)


def _shortened(texts: pd.Series, most: int) -> pd.Series:
    return texts.mask(texts.str.len() > most, texts.str[:most] + "…")


def _thumbnail(store: Store, image_id: str) -> str:
    try:
        picture = Image.open(io.BytesIO(images.load(store, image_id)))
    except InputError:
        return ""
    picture.thumbnail(_THUMBNAIL)
    for quality in (65, 40, 15, 0):
        picture.save(file := io.BytesIO(), "WEBP", quality=quality, method=2)
        if file.tell() <= _THUMBNAIL_BYTES:
            break
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
