"""A model's confidence, on whatever scale it uses."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

_WORDS = {
    r"very low|guess": 1,
    r"low|uncertain|unsure|not (?:very )?(?:sure|certain|confident)|baj[ao]|faible|niedrig|низк|低": 2,
    r"medium|moderate|fair|medi[ao]|moyen|mittel|средн|中": 3,
    r"very (?:high|confident)|certain|extremely high": 5,
    r"high|confident|alt[ao]|[ée]lev|hoch|высок|高": 4,
}
_NUMBER = re.compile(r"\D{0,20}?(-?\d{0,3}[.,]?\d+) ?(?:(%|percent)|\(?(?:/|out of|of) ?(\d{1,3})\b)?", re.I)


class Rating(NamedTuple):
    value: float
    out_of: float | None
    """Empty for a bare number, whose scale only the model's other replies can tell."""

    @property
    def order(self) -> float:
        """For comparing the guesses of one reply."""
        return self.value / (self.out_of or 1)


_WHOLE = {value: Rating(value, None) for value in range(101)}


def read_confidence(value: object) -> Rating | None:
    if type(value) is int:
        return _WHOLE.get(value)
    text = str(value)[:100] if isinstance(value, str | float) else ""
    if found := _NUMBER.match(text):
        written = found[1].replace(",", ".")
        number = float(written) if "." in written else int(written[:9])
        out_of = 100 if found[2] else int(found[3] or 0) or None
        return Rating(number, out_of) if 0 <= number <= (out_of or 100) else None
    levels = (level for words, level in _WORDS.items() if re.match(rf"\W*(?:{words})", text, re.I))
    return next((Rating(level, 5) for level in levels), None)


class Scale:
    """The scale of one model's bare numbers: up to 1, 5, 10 or 100. A few strays do not change it."""

    def __init__(self) -> None:
        self._seen: Counter[int] = Counter()
        self._writes_one_as_decimal = False

    def shares(self, ratings: Iterable[Rating | None]) -> list[float]:
        """Each rating as a share of its scale, NaN for none. Those of earlier calls count as evidence."""
        ratings = list(ratings)
        bare = [rating.value for rating in ratings if rating and not rating.out_of]
        for value, count in Counter(bare).items():
            if value not in (0, 1):
                self._seen[_least_scale(value)] += count
        self._writes_one_as_decimal |= any(value == 1 and isinstance(value, float) for value in bare)
        scale = self._likeliest()
        shares = {rating: _share(rating, scale) if rating else math.nan for rating in set(ratings)}
        return [shares[rating] for rating in ratings]

    def _likeliest(self) -> int:
        seen, total = self._seen, self._seen.total()
        if 2 * seen[1] >= total and (seen[1] or self._writes_one_as_decimal):
            return 1
        if 2 * seen[100] > total:
            return 100
        return 10 if 10 * seen[10] > total else 5


def _least_scale(value: float) -> int:
    return next(scale for scale in (1, 5, 10, 100) if value <= scale)


def _share(rating: Rating, scale: int) -> float:
    if rating.out_of:
        return rating.order
    return rating.value / (1 if rating.value < 1 else max(scale, _least_scale(rating.value)))
