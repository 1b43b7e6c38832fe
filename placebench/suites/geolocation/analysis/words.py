"""The commonest words, and pairs of words, in a model's reasoning."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

import pandas as pd

MAX_TERMS = 150
"""Of each length, for each field."""
MAX_CHARACTERS = 4000
"""Of one field of one answer, so that a model stuck in a loop does not fill the cloud."""
MAX_FIELDS = 8
_SEEN_IN_STREETS = {"fire", "side", "front", "top", "bottom", "mill", "thick", "thin", "empty", "name"}
# A word or number, or a mark that ends a phrase. Hyphens join a pair, as spaces do.
_TOKEN = re.compile(r"\w+(?:['’]\w+)?|[^\s-]")


def frequencies(reasonings: Iterable[Mapping[str, str]]) -> pd.DataFrame:
    """Rows of `geolocation_words`. A pair never spans punctuation or a stop word."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    n_answers = 0
    for reasoning in reasonings:
        n_answers += 1
        for field, text in reasoning.items():
            texts[field].append(text[:MAX_CHARACTERS])
    texts.pop("all", None)
    commonest = sorted(texts, key=lambda field: (-len(texts[field]), field))[:MAX_FIELDS]
    counted = {field: _count(" . ".join(texts[field])) for field in commonest}
    counted["all"] = sum(counted.values(), Counter())

    rows = [
        (field, term, term.count(" ") + 1, n) for field, terms in counted.items() for term, n in terms.items()
    ]
    table = pd.DataFrame(rows, columns=["field", "term", "n_words", "n"])
    table = (
        table.sort_values(["n", "term"], ascending=[False, True])
        .groupby(["field", "n_words"])
        .head(MAX_TERMS)
    )
    return table.assign(n_answers=n_answers)


def _count(text: str) -> Counter[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # Slow, and not all replies reason.

    stop_words = ENGLISH_STOP_WORDS - _SEEN_IN_STREETS
    tokens = _TOKEN.findall(text.lower())
    singles = Counter(tokens)
    words = {word for word in singles if word[:2].isalpha() and len(word) > 1 and word not in stop_words}
    pairs = {" ".join(pair): n for pair, n in Counter(pairwise(tokens)).items() if words.issuperset(pair)}
    return Counter({word: singles[word] for word in words} | pairs)
