"""Numbers as spreadsheets in any locale write them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Mark = Literal[".", ","]

PLAIN = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
AMBIGUOUS = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"
"""1.234 and 1,234 are a little over one in some countries, and over a thousand in others."""

MISSING = {"na", "n/a", "n.a.", "#n/a", "#na", "nan", "null", "none", "\\n", "-", "--", ".", "..", "...", ":"}
MISSING |= {"(x)", "n", "*", "**", "***", "*****"}  # The US Census Bureau's marks for "no estimate".

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_FOOTNOTES = str.maketrans(dict.fromkeys(SUPERSCRIPTS, "^"))
"""Normalizing would make a footnote one more digit."""
_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "△": "-", "’": "'", "٫": ".", "٬": ","})
_DRESSING = re.compile(r"(?:US|R|A|C)?\$|[£€¥₹%°]|\b(?:USD|GBP|EUR|CNY|RMB|CHF)\b")


def undress(text: str) -> str:
    """Drop currency, percent and degree signs, and spaces or apostrophes between groups of digits."""
    text = _DRESSING.sub(
        "", unicodedata.normalize("NFKC", text.translate(_FOOTNOTES)).translate(_SIGNS)
    ).strip(" '")
    text = re.sub(r"(?<=\d)[ '](?=\d{3}(?!\d))|(?<=[-+]) ", "", text)
    if negative := re.fullmatch(r"\( *([\d.,]+) *\)|([\d.,]*\d)-", text):  # As accountants write it.
        return f"-{negative[1] or negative[2]}"
    return text


def read_with(text: str, mark: Mark) -> float | None:
    """The value of an undressed number, if it is well formed with this decimal mark."""
    point, group = re.escape(mark), re.escape("," if mark == "." else ".")
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|\d+"
    if not re.fullmatch(rf"[-+]?(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d{{1,3}})?", text):
        return None
    value = float(text.replace(group[-1], "").replace(",", "."))
    return value if abs(value) != float("inf") else None


def marks_shown(texts: Iterable[str]) -> set[Mark]:
    """The decimal marks of those texts that can be read only one way."""
    shown: set[Mark] = set()
    for text in texts:
        if len(text) < 40 and ("." in text or "," in text):
            bare = undress(text)
            by_point, by_comma = read_with(bare, "."), read_with(bare, ",")
            if (by_point is None) != (by_comma is None):
                shown.add("," if by_point is None else ".")
    return shown
