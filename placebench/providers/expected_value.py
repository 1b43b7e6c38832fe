"""A number's expected value over its digits' probabilities. Importing this imports torch.

The likeliest digits are often the same for every picture, though their probabilities are not.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import torch

_NUMBER = re.compile(r"\s*(-?)([0-9]+)(?:\.([0-9]+))?\.?\s*")
_DIGITS = re.compile(r"[0-9]+")


class ExpectedDigits:
    """A logits processor that changes nothing, and notes at each step what the digits would average."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._steps: list[dict[int, list[float]]] = []

    def __call__(self, _: Any, scores: Any) -> Any:
        means = {
            width: (scores[:, ids].float().softmax(dim=1).cpu() @ values).tolist()
            for width, (ids, values) in _digit_tokens(self._tokenizer).items()
        }
        self._steps.append(means)
        return scores

    def rewrite(self, row: int, tokens: Sequence[int]) -> str | None:
        pieces = [self._tokenizer.decode(token, skip_special_tokens=True) for token in tokens]
        return expected_value(pieces, [{w: own[row] for w, own in step.items()} for step in self._steps])


def expected_value(pieces: Sequence[str], means: Sequence[Mapping[int, float]]) -> str | None:
    """Each token of digits counts as the mean of the tokens of its width. None unless it is a number."""
    if not (number := _NUMBER.fullmatch("".join(pieces))):
        return None
    sign, whole, fraction = number.groups("")
    place, value = len(whole), 0.0
    for piece, own in zip(pieces, means, strict=True):
        for digits in _DIGITS.findall(piece):
            place -= len(digits)
            value += (own[len(digits)] if digits == piece else int(digits)) * 10.0**place
    return f"{sign}{value:.{len(fraction) + 1}f}"


@cache
def _digit_tokens(tokenizer: Any) -> dict[int, tuple[list[int], Any]]:
    """By width, the tokens that are only digits, and their values."""
    found: dict[int, dict[int, float]] = {}
    for text, token in tokenizer.get_vocab().items():
        if _DIGITS.fullmatch(text):
            found.setdefault(len(text), {})[token] = float(text)
    return {width: (list(own), torch.tensor(list(own.values()))) for width, own in found.items()}
