"""From replies to predictions with their verdicts, under both protocols."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from placebench.evaluation.experiments import zoom
from placebench.evaluation.ids import positions_of
from placebench.evaluation.parallel import PIECE_ROWS, in_processes
from placebench.evaluation.suite import Trial
from placebench.evaluation.tables import ANSWERS
from placebench.geo.geometry import FARTHEST_KM, haversine_km
from placebench.graph.step import Output
from placebench.journal.messages import RECEIVED
from placebench.readers.confidence import Rating, Scale
from placebench.readers.replies import well_formed_json
from placebench.storage.parquet import frame_of
from placebench.suites.geolocation import paper
from placebench.suites.geolocation.addresses import Names
from placebench.suites.geolocation.matching import Truth, judge
from placebench.suites.geolocation.parsing import NO_GUESS, SCENE_FIELDS, Guess, parse_with
from placebench.suites.geolocation.placing import Placed, place_all
from placebench.suites.geolocation.tables import ITEMS, PAPER_PREDICTIONS, PREDICTIONS

_LEVELS = Names._fields
_COLUMNS = [
    *("read_as", "miss_reason", "lat", "lon", "point_source", *_LEVELS),
    *(f"{level}_source" for level in _LEVELS),
    *("country_code", "geoname_id"),
    *(column for level in _LEVELS for column in (f"is_{level}_correct", f"{level}_match")),
    *(*SCENE_FIELDS, "has_landmark"),
]
_Read = tuple[pd.DataFrame, list[Rating | None], pd.DataFrame]
"""The standard rows, their ratings, and the paper's rows."""


def predict(trial: Trial[Any]) -> Output:
    truth_columns = ["item_id", "lat", "lon", *_LEVELS, "country_code", "state_code", "is_labelled"]
    items = trial.dataset.tables.read(ITEMS, truth_columns)
    item_at = positions_of(trial.tables.read(ANSWERS, ["item_id"])["item_id"], items.pop("item_id"))
    truths = items.take(item_at).reset_index(drop=True)
    columns = ["item_id", "run", "stage", "status", "text", "recorded"]
    pieces = trial.tables.pieces(ANSWERS, columns, PIECE_ROWS)
    scale, papers = Scale(), list[pd.DataFrame]()

    def read_piece(number: int) -> _Read | None:
        answers = pieces[number]()
        is_asked = answers["status"].isin((*RECEIVED, "error")) & (answers["stage"] != zoom.STAGE)
        rows = slice(answers.index[0], answers.index[-1] + 1)
        is_scored = is_asked & (item_at[rows] >= 0)
        scored = (own[is_scored].reset_index(drop=True) for own in (answers, truths[rows]))
        return _read(*scored) if is_scored.any() else None

    def standards() -> Iterator[pd.DataFrame]:
        for standard, ratings, paper_rows in filter(None, in_processes(read_piece, range(len(pieces)))):
            papers.append(paper_rows)
            shares = pd.Series(scale.shares(ratings), dtype=float)
            yield standard.assign(
                confidence=np.ceil((5 * shares).round(6)).clip(lower=1).astype("Int64"),
                confidence_share=shares,
            )

    # Tables are written in this order, so `papers` is full by its turn.
    return Output({PREDICTIONS: standards(), PAPER_PREDICTIONS: papers})


def _read(answers: pd.DataFrame, items: pd.DataFrame) -> _Read:
    """Both protocols' rows, from one parse of each reply. Only `paper` counts a failed request."""
    read, ratings = [], []

    def guesses() -> Iterator[Guess]:
        for status, text, recorded in _tuples(answers[["status", "text", "recorded"]]):
            value = well_formed_json(text or "")
            read.append(paper.read_answer(value, recorded))
            if status != "error":
                guess = parse_with(text, value) if status == "ok" and text else NO_GUESS
                ratings.append(guess.rating)
                yield guess

    is_received = (answers["status"] != "error").to_numpy()
    standard = _standard(guesses(), *(own[is_received].reset_index(drop=True) for own in (answers, items)))
    return standard, ratings, _paper(read, answers, items)


def _standard(guesses: Iterable[Guess], answers: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """Each guess is judged as it comes, while its reply is still in the processor's cache."""
    truths = [
        Truth(Names(city, state, country), country_code, state_code, None if lat is None else (lat, lon))
        for lat, lon, city, state, country, country_code, state_code, _ in _tuples(items)
    ]
    judged = {at: _judged(guess, placed, truths[at]) for at, guess, placed in place_all(guesses)}
    rows = frame_of([judged[at] for at in range(len(truths))], PREDICTIONS, _COLUMNS)
    return rows.assign(
        item_id=answers["item_id"],
        repeat=answers["run"],
        status=answers["status"],
        is_identified=rows["read_as"].notna(),
        is_geocoded=rows["point_source"].isin(_LEVELS),
        miss_reason=rows["miss_reason"].where(answers["status"] == "ok", answers["status"]),
        distance_km=pd.Series(_distances(rows, items)).fillna(FARTHEST_KM).where(items["lat"].notna()),
    )


def _judged(guess: Guess, placed: Placed, truth: Truth) -> tuple[Any, ...]:
    place = placed.place
    city, state, country = judge(place, truth, placed.stated)
    why_unplaced = "ambiguous" if guess.is_ambiguous else "unknown_place" if guess.read_as else "no_place"
    return (
        guess.read_as,
        None if placed.point else why_unplaced,
        *(placed.point or (None, None)),
        placed.point_source,
        *place.names,
        *placed.name_sources,
        place.country_code,
        place.town and place.town.geoname_id,
        *city,
        *state,
        *country,
        *map(_word, map(guess.fields.get, SCENE_FIELDS)),
        paper.has_landmark(guess.fields.get("landmark_recognition")),
    )


def _paper(read: list[tuple[Any, ...]], answers: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    rows = frame_of(read, PAPER_PREDICTIONS, paper.COLUMNS)
    for level in _LEVELS:
        labels = items[level].where(items["is_labelled"].astype(bool))
        rows[f"is_{level}_correct"] = paper.are_same(rows[level], labels, level)
    return rows.assign(item_id=answers["item_id"], repeat=answers["run"], distance_km=_distances(rows, items))


def _distances(rows: pd.DataFrame, items: pd.DataFrame) -> np.ndarray:
    return haversine_km(rows["lat"].astype(float), rows["lon"].astype(float), items["lat"], items["lon"])


def _tuples(frame: pd.DataFrame) -> Iterator[Any]:
    """Rows of plain Python values, with None for the missing."""
    return zip(*(frame[name].to_numpy(object, na_value=None).tolist() for name in frame), strict=True)


def _word(value: object) -> str | None:
    return value[:40].strip(" .").lower() if isinstance(value, str) else None
