"""Reads the scores that a model gives a picture: on the paper's 13 attributes, or on the user's own."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from placebench.readers.replies import answer_text
from placebench.suites.urban.tables import ATTRIBUTES

_SPELLINGS = (
    "person|people|pedestrian",
    "bike|bicycle",
    "heavyvehicle",
    "lightvehicle",
    "facade",
    "windows?(?:and)?(?:opening)?",
    "road",
    "sidewalk|pavement",
    "streetfurniture",
    "(?:greenery)?tree",
    "(?:greenery)?grass(?:and)?(?:shrub)?",
    "sky",
    "nature",
)
_NAME = re.compile("(?:" + "|".join(f"({names})" for names in _SPELLINGS) + ")s?(?:score)?$")
_SCORE = re.compile(
    r"""(?x)(?:[:=|：]|\ [-–—]\ )[\s*_"'`]*
    (\d+(?:\.\d+|,\d(?!\d))?)(?!\d|\.\d|\ ?%|\ ?(?:[-–]|to)\ ?\d|\ ?/\ ?(?:5|100)\b)"""
)
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")  # As in JSON's spelling of "Façade".
_SECOND_THOUGHTS = {"final", "revised", "updated", "corrected", "correction", "actually", "so", "the"}
_LONGEST = 20_000
_LONGEST_NAME = 60


def columns_of(own: Sequence[str]) -> dict[str, str]:
    """The names by their keys in tables and JSON. Without names of the user's own, the paper's."""
    return {"_".join(_words(name)): name for name in own} or ATTRIBUTES


def checked_names(given: list[str]) -> list[str]:
    """Refuses names that could not be told apart in a reply."""
    names = [" ".join(name.split()) for name in given]
    seen: dict[str, str] = {}
    for name in names:
        if not _words(name) or len(name) > _LONGEST_NAME or re.search(r"[:=|：]| [-–—] \d", name):
            raise ValueError(
                f"rename '{name}' in words, of {_LONGEST_NAME} characters at most, without :, = or |"
            )
        if (letters := "".join(_words(name))) in seen:
            raise ValueError(f"'{seen[letters]}' and '{name}' read alike; drop or rename one")
        seen[letters] = name
    return names


def has_score(reply: str) -> bool:
    """Of any attribute."""
    return bool(_SCORE.search(answer_text(reply)[-_LONGEST:]))


def read_scores(reply: str, own: tuple[str, ...] = ()) -> list[float]:
    """The scores in order, from lines, a table or JSON; NaN where one is absent or off the scale."""
    text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), answer_text(reply)[-_LONGEST:])
    scores = [math.nan] * len(own or ATTRIBUTES)
    start = 0
    for match in _SCORE.finditer(text):
        lead = text[max(start, match.start() - 100) : match.start()]
        position = _own_position(lead, own) if own else _position(lead)
        start = match.end()
        if position is None or (score := float(match[1].replace(",", "."))) > 10:
            continue
        if math.isnan(scores[position]) or not (own and _is_a_kind_of(lead, own[position])):
            scores[position] = score
    return scores


@lru_cache(4096)
def _position(lead: str) -> int | None:
    """Which attribute the words before a score name."""
    letters = re.sub(r"\([^()]*\)|[^a-z]", "", unicodedata.normalize("NFKD", lead).lower())
    named = _NAME.search(letters)
    return named.lastindex - 1 if named and named.lastindex else None


@lru_cache(4096)
def _own_position(lead: str, names: tuple[str, ...]) -> int | None:
    """The name that the most words before a score spell, so that `Palm tree` is not taken for `Tree`."""
    spelt = {"".join(_words(name)): position for position, name in enumerate(names)}
    line = lead.rstrip().rpartition("\n")[2]
    # A line's end bounds a name, except in indented JSON. A remark in brackets may follow it.
    for text in (line, re.sub(r"\([^()]*\)", "", line), lead):
        words = _words(text)
        for ending in ("".join(words[start:]) for start in range(len(words))):
            bare = ending.removesuffix("score")
            for form in (ending, bare, bare.removesuffix("s"), f"{bare}s"):
                if form in spelt:
                    return spelt[form]
    return None


def _is_a_kind_of(lead: str, name: str) -> bool:
    """As `Unpaved road` is of `Road`: an attribute that the model added, and no second thought."""
    words = [word for word in _words(lead.rstrip().rpartition("\n")[2]) if not word.isdigit()]
    return words[1:] == _words(name) and words[0] not in _SECOND_THOUGHTS


def _words(text: str) -> list[str]:
    """Split on punctuation and spaces alone, since vowel signs in many scripts are not letters."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("&", " and ")
    return "".join(own if unicodedata.category(own)[0] in "LMN" else " " for own in plain).split()
