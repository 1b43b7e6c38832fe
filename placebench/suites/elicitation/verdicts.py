"""What a judge returns, and the counting that both judges share."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from placebench.suites.elicitation.items import Item
from placebench.suites.elicitation.vocabulary import METRICS, PLACEHOLDERS


class Verdict(NamedTuple):
    verdict: Literal["correct", "wrong", "missing"]
    reason: str


@dataclass(frozen=True)
class Match:
    """A true resource and the answered one that stands for it, each by its place in its list."""

    truth: int
    answer: int
    reason: str
    attributes: Mapping[str, Verdict]
    """One verdict for each constrained attribute."""


def verdict_on(given: str, *, is_correct: bool, reason: str) -> Verdict:
    return Verdict("correct" if is_correct else "missing" if given in PLACEHOLDERS else "wrong", reason)


def item_metrics(item: Item, answer_size: int, matches: Sequence[Match]) -> dict[str, float]:
    found = sum(not item.resources[match.truth].optional for match in matches)
    identification = _rates(found, found + answer_size - len(matches), len(item.required))
    verdicts = [verdict.verdict for match in matches for verdict in match.attributes.values()]
    if not found and any(resource.constrained for resource in item.required):
        accuracy = [0.0] * 4
    else:
        accuracy = attribute_rates(verdicts)
    return dict(zip(METRICS, identification + accuracy, strict=True))


def attribute_rates(verdicts: Sequence[str]) -> list[float]:
    """A wrong value costs precision and recall, and a missing one recall alone. No verdicts give no rates."""
    if not verdicts:
        return [math.nan] * 4
    return _rates(verdicts.count("correct"), len(verdicts) - verdicts.count("missing"), len(verdicts))


def _rates(right: int, given: int, needed: int) -> list[float]:
    """Strict pass, precision, recall and F1."""
    return [
        float(right == given == needed),
        right / max(given, 1),
        right / needed,
        2 * right / (given + needed),
    ]
