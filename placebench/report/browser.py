"""The answers that the report lets a reader look through."""

import json
from dataclasses import dataclass

import pandas as pd

from placebench.output.section import Scope, Section
from placebench.readers.readable import readable
from placebench.report.thumbnails import Thumbnails

MOST_ANSWERS, MOST_OF_ONE_KEY = 120_000, 20_000
MOST_REPLY_BYTES = 20_000_000
"""Before compression."""
MOST_PICTURE_BYTES = 14_000_000
EXTREMES = 3
"""How many of each model's worst answers to a task are always kept. So are its best, and one miss."""

ITEM_TEXTS = {"item_id": 200, "name": 200, "place": 100, "image_id": 200, "credit": 200, "outline": 20_000}
ANSWER_TEXTS = {
    "model": 100,
    "task": 100,
    "question": 1500,
    "truth": 600,
    "answer": 600,
    "badge": 60,
    "verdict": 600,
    "outcome": 10,  # `right`, `partly`, `wrong`, `miss`, or empty for a number.
}
"""What a suite's query may give, with the most characters that are kept of each. It may also give `reply`,
`reasoning`, `true_lat`, `true_lon`, `lat`, `lon`, and its `filters`."""

_MOST_REPLY_CHARS, _MOST_LINE_CHARS, _MOST_LINES = 30_000, 3000, 60
_CHOICE = """
WITH placed AS (
    SELECT item_id,
        row_number() OVER (own ORDER BY error DESC, md5(item_id)) AS from_worst,
        row_number() OVER (own ORDER BY error, md5(item_id)) AS from_best,
        least(from_worst * if(error IS NULL, $extremes, 1), from_best * $extremes) AS extremity
    FROM ({errors}) WHERE model IN (SELECT unnest($models))
    WINDOW own AS (PARTITION BY model, task, error IS NULL)
)
SELECT item_id, coalesce(min(extremity), 1e9) AS extremity, greatest(count(extremity), $n_models) AS n_answers
FROM (SELECT DISTINCT item_id FROM answers WHERE dataset = $key AND status <> 'error')
LEFT JOIN placed USING (item_id)
GROUP BY item_id ORDER BY coalesce(min(extremity) <= $extremes, false) DESC, md5(item_id)
"""


@dataclass(frozen=True)
class Choice:
    item_ids: list[str]
    """The most extreme first."""
    n_items: int
    """Of all that were answered."""


def choose_items(scope: Scope, section: Section, share: float) -> Choice:
    """The extremes, then a seeded sample of the others, within this key's share of the limits."""
    rows = scope.query(
        _CHOICE.replace("{errors}", section.errors),
        models=scope.models,
        n_models=len(scope.models),
        extremes=EXTREMES,
    )
    fits = rows["n_answers"].cumsum() <= min(MOST_OF_ONE_KEY, MOST_ANSWERS * share)
    kept = rows[fits | (rows["extremity"] <= EXTREMES) | (rows.index == 0)]
    return Choice(kept.sort_values("extremity", kind="stable")["item_id"].tolist(), len(rows))


def read_answers(scope: Scope, section: Section, share: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The chosen items, and every model's answers to them. An answer's `item` is a row of the items."""
    assert section.answers and scope.items is not None
    own, ids = section.answers, list(scope.items)
    rows = scope.query(own, items=ids) if isinstance(own, str) else own(scope)
    errors = scope.query(
        f"""SELECT model, item_id, task, avg(error) AS error FROM ({section.errors})
        WHERE item_id IN (SELECT unnest($items)) GROUP BY ALL""",
        items=ids,
    )
    rows = rows if "task" in rows else rows.assign(task="all")
    texts = dict.fromkeys(section.filters, 100) | ITEM_TEXTS | ANSWER_TEXTS
    points = ["true_lat", "true_lon", "lat", "lon"]
    rows = rows.reindex(columns=[*texts, *points, "reply", "reasoning"])
    rows = rows.astype({"model": str, "item_id": str, "task": str} | dict.fromkeys(points, float))
    rows = rows.merge(errors.astype(dict.fromkeys(["model", "item_id", "task"], str)), how="left")
    rows["order"] = pd.Index(ids).get_indexer(rows["item_id"])
    rows = rows.sort_values(["order", "task", "model"], ignore_index=True)
    rows["item"] = rows["order"].factorize()[0]
    for name, most in texts.items():
        rows[name] = _shortened(rows[name].astype(object).fillna("").astype(str), most)
    rows["lines"] = _replies(rows, section, MOST_REPLY_BYTES * share)
    items = rows.drop_duplicates("item")[[*ITEM_TEXTS, *points[:2]]]
    of_answer = [name for name in texts if name not in ITEM_TEXTS]
    return items, rows[["item", *of_answer, *points[2:], "error", "lines"]]


def with_pictures(items: pd.DataFrame, thumbnails: Thumbnails, share: float) -> pd.DataFrame:
    """`picture` names one; it is `-` where one was left out, and empty where there is none."""
    image_ids = [own for own in items["image_id"].unique() if own]
    names = thumbnails.make(image_ids, int(MOST_PICTURE_BYTES * share)) | {"": ""}
    return items.assign(picture=[names.get(own, "-") for own in items["image_id"]]).drop(columns="image_id")


def _replies(rows: pd.DataFrame, section: Section, most_bytes: float) -> list[str]:
    """As JSON: those of the first items, and each model's worst. It is `-` where one was left out."""
    worst = rows.groupby(["model", "task"])["error"].rank(method="min", ascending=False) <= EXTREMES
    is_worst = worst & (worst.groupby([rows["model"], rows["task"]]).cumsum() <= EXTREMES)
    found, room, item = [], True, -1
    for row, is_kept in zip(rows[["item", "reply", "reasoning"]].itertuples(), is_worst, strict=True):
        if row.item != item:  # An item has all its replies, or none.
            room, item = most_bytes > 0, row.item
        reply, reasoning = (own if isinstance(own, str) else "" for own in (row.reply, row.reasoning))
        if not (reply or reasoning) or not (room or is_kept):
            found.append("-" if reply or reasoning else "")
            continue
        lines = [*(section.read_reply or readable)(reply[-_MOST_REPLY_CHARS:]), ("Thinking", reasoning)]
        kept = [(label[:80], _cut(text, _MOST_LINE_CHARS)) for label, text in lines[:_MOST_LINES] if text]
        found.append(json.dumps(kept + [("", "…")] * (len(lines) > _MOST_LINES)))
        most_bytes -= len(found[-1])
    return found


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"


def _shortened(texts: pd.Series, most: int) -> pd.Series:
    return texts.mask(texts.str.len() > most, texts.str[:most] + "…")
