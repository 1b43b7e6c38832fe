"""Figures as statistics offices print them: with flags beside some, and marks or codes in place of others."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from placebench.readers.tables.numerals import PLAIN, SUPERSCRIPTS, read_with, undress
from placebench.readers.tables.reader import Sheet
from placebench.readers.yaml_io import read_document

Brackets = Literal["negative", "flag"]

OFFICES = read_document(Path(__file__).with_name("marks.yaml"))


def _key(text: str) -> str:
    return re.sub("[‐‑‒―]", "-", "".join(undress(text).casefold().split()))


def _of_all(kind: str) -> set:
    return {one for office in OFFICES.values() for one in office.get(kind, ())}


CODES, _SMALL_CODES = _of_all("codes"), _of_all("small")
CENSUS_SENTINELS = OFFICES["US Census Bureau"]["codes"]
USUAL_NODATA = (-999, -9999, -99999, -999999, -32767, -32768, -2147483647, -2147483648, 4294967295)

_NIL = set(map(_key, _of_all("nil")))
_MISSING = set(map(_key, _of_all("missing"))) - _NIL
# Some pairs of flags also abbreviate a billion or a crore.
_LETTERS = rf"(?!bn|bi|cr)[{''.join(sorted(_of_all('flags')))}]{{1,3}}(?![a-z])"
_SYMBOLS = "[*†‡^#~≈!]"
_WORDS = "|".join(sorted(_of_all("words")))
_FLAG = rf"{_SYMBOLS}|{_WORDS}|{_LETTERS}|[@|][a-z]|[(\[] ?(?:{_LETTERS}|(?:note ?)?\d\d?) ?[)\]]|(?<= )\d\)"
_FLAGGED = re.compile(
    rf"(?i)((?:{_SYMBOLS}{{1,3}}|[pr](?!\$)|\([a-z]\)) ?)?(.*?\d) ?((?:(?:{_FLAG})[ ,]?){{0,4}})"
)
_WITHHELD = re.compile(rf"(?::|\.\.\.?)(?:{_FLAG}){{1,3}}|\*+|x+|(?:<=?|≤)(?:[\d.,]+|lod)")
_HIGH_CODE = re.compile(r"99+[789](?:\.9+)?|([78])\1{3,}")
_MOST_CHARACTERS = 60


@dataclass(frozen=True)
class Figures:
    values: pd.Series
    """NaN where there is none."""
    texts: pd.Series
    """Each figure as it is written, without its flags."""
    marks: pd.Series
    """For the rows that have one, what stood in place of the figure."""
    flags: pd.Series
    """Likewise for what stood beside it."""


def read_figures(
    sheet: Sheet,
    name: str,
    missing: Sequence[str] = (),
    zero: Sequence[str] = (),
    brackets: Brackets | None = None,
) -> Figures:
    """`missing` and `zero` are the user's own marks and numbers. A mark that may be either is an error."""
    texts = sheet.frame[name].dropna()
    odd = texts[~texts.str.fullmatch(PLAIN)]
    meanings: dict[str, str | None] = dict.fromkeys(map(_key, _own_marks(sheet)))
    meanings |= dict.fromkeys(map(_key, missing)) | dict.fromkeys(map(_key, zero), "0")
    if brackets != "flag":
        _refuse_lone_footnotes(sheet, name, odd, meanings, "[" if brackets else "[(")
    if not brackets and texts.str.match(r"[-−–△]\s?\d").any():  # Its negative numbers have a sign.
        brackets = "flag"
    read = {
        text: _read(sheet, name, row, text, meanings, brackets) for row, text in odd.drop_duplicates().items()
    }
    figures = odd.map({text: figure for text, (figure, _) in read.items()}).astype("str")
    flags = odd.map({text: flag for text, (_, flag) in read.items()}).dropna().astype("str")
    _refuse_billions(sheet, name, flags)

    bare = pd.concat([texts.drop(odd.index), figures]).reindex(sheet.frame.index)
    values = replace(sheet, frame=bare.to_frame(name)).numbers(name)
    is_zero = values.isin(numbers_among(zero)) | bare.isin(zero)
    is_code = (values.isin([*CODES, *numbers_among(missing)]) | bare.isin(missing)) & ~is_zero
    values = values.mask(is_zero, 0).mask(is_code)
    return Figures(values, bare, texts[values[texts.index].isna()], flags)


def numbers_among(marks: Sequence[str]) -> list[float]:
    bares = (undress(mark) for mark in marks if "(" not in mark)  # A footnote's (1) is not minus one.
    return [float(bare) for bare in bares if re.fullmatch(PLAIN, bare)]


def _own_marks(sheet: Sheet) -> list[str]:
    signs = [*sheet.headers.values(), *sheet.frame.head(3).stack().dropna()]
    return [
        mark
        for office in OFFICES.values()
        if "known_by" in office and any(re.fullmatch(office["known_by"], sign) for sign in signs)
        for mark in office["missing"]
    ]


def _read(
    sheet: Sheet,
    name: str,
    row: object,
    text: str,
    meanings: dict[str, str | None],
    brackets: Brackets | None,
) -> tuple[str | None, str | None]:
    """A cell's figure, still as text, and its flag."""
    key, where = _key(text), f"'{text[:40]}' in column {sheet.headers[name]}"
    if key in meanings:
        return meanings[key], None
    if inside := re.fullmatch(r"([(\[])\1? ?([-+]?[., ]*\d[\d., ]*) ?%? ?[)\]]{1,2}", text):
        if inside[1] == "[" or brackets == "flag":
            return inside[2], f"{inside[1]}{text[-1]}"
        if not brackets:
            value = "`flag` if brackets mark an unsure figure, or to `negative`"
            remedy = sheet.file.remedy("brackets", value, "write it without brackets")
            raise sheet.error(row, f"{where} may be a negative number or an unsure one; {remedy}.")
    if _is_number(text):
        return text, None
    listed = f'["{text[:40]}"]'
    unbracketed = key[1:-1] if re.fullmatch(r"\(.+\)|\[.+\]", key) else key
    if key in _NIL or unbracketed in _NIL or re.fullmatch("-+", key):
        remedy = sheet.file.remedy(
            "zero", f"{listed} if it means none, or else `missing`", "write 0 or nothing"
        )
        raise sheet.error(row, f"{where} means zero in some tables and no figure in others; {remedy}.")
    if not key or key in _MISSING or unbracketed in _MISSING or _WITHHELD.fullmatch(key[:_MOST_CHARACTERS]):
        return None, None
    spaced = re.sub(f"[{SUPERSCRIPTS}]+[)⁾]?", "^", text[:_MOST_CHARACTERS])
    if (
        (parts := _FLAGGED.fullmatch(undress(spaced)))
        and _is_number(parts[2])
        and len(text) < _MOST_CHARACTERS
    ):
        return parts[2], f"{parts[1] or ''}{parts[3]}".strip()
    remedy = sheet.file.remedy("missing", f"{listed} if it stands for no figure", "leave the cell empty")
    raise sheet.error(row, f"{where} is not a number; correct it or, {remedy}.")


def _is_number(text: str) -> bool:
    bare = undress(text)
    return read_with(bare, ".") is not None or read_with(bare, ",") is not None


def _refuse_lone_footnotes(
    sheet: Sheet, name: str, texts: pd.Series, known: Collection[str], openers: str
) -> None:
    """A cell of only `(1)` or `[1]` more often points to a note than gives a figure."""
    for row, text in texts[texts.str.fullmatch(r"[(\[] ?[1-9] ?[)\]]")].drop_duplicates().items():
        if text[0] in openers and _key(text) not in known:
            kinds = "`flag` or `negative`" if text[0] == "(" else "`flag`"
            value = f'["{text}"] if it is a footnote, or else `brackets` to {kinds}'
            remedy = sheet.file.remedy("missing", value, "write it without brackets, or leave the cell empty")
            raise sheet.error(row, f"'{text}' in column {sheet.headers[name]} may be no figure; {remedy}.")


def _refuse_billions(sheet: Sheet, name: str, flags: pd.Series) -> None:
    """Eurostat's break is `1.2 b`, and Canada's grade B comes with others. Any other may be billions."""
    texts = sheet.frame.loc[flags.index[flags.str.lower() == "b"], name]
    doubtful = texts[~texts.str.fullmatch(r"[-\d.,]+\sb")]
    if len(doubtful) and len(texts) == len(flags):
        raise sheet.error(
            doubtful.index[0],
            f"'{doubtful.iloc[0]}' in column {sheet.headers[name]} may be in billions; write it in full.",
        )


def find_fillers(values: pd.Series) -> tuple[Collection[float], Collection[float]]:
    """The numbers that very likely stand for no figure, and those that may."""
    counts = values.value_counts().sort_index()
    distinct = counts.index.to_numpy(float)
    negatives = distinct[distinct < 0]
    is_patterned = np.array(
        [
            bool(re.fullmatch(r"-(?:99+\d(?:\.9+)?|99\.9+|([1-8])\1{3,}|666|777|888)", f"{n:.12g}"))
            for n in negatives
        ],
        bool,
    )
    lowest_real = negatives[~is_patterned].min(initial=0)
    likely = {
        *distinct[np.isin(distinct, USUAL_NODATA) | (np.abs(distinct) > 1e30)],
        *negatives[is_patterned & (negatives < 3 * lowest_real)],
    }
    rest = counts.drop(list(likely))
    for at in range(len(rest) - 1, 0, -1):  # Surveys have several, such as 997, 998 and 999.
        if not _HIGH_CODE.fullmatch(text := f"{rest.index[at]:.12g}"):
            break
        is_repeated = rest.iloc[at] > 1 and len(text) > 3 and text.startswith("999")
        if is_repeated or rest.index[at] > 4 * rest.index[at - 1]:
            likely.update(rest.index[at:])

    # A statistic that can be negative takes other negative values too, and some near zero.
    small, real = rest[rest.index < 0], values[values >= 0]
    codes = {*_SMALL_CODES, *range(-9, 0)} if real.min() >= 100 else _SMALL_CODES
    if small.empty or real.empty or not small.index.isin(codes).all():
        return sorted(likely), ()
    nearest = -small.index.max()
    if small.max() > 1 or real.min() >= 10 or real.median() > 10 * nearest or nearest > 9:
        return sorted({*likely, *small.index}), ()
    return sorted(likely), list(small.index)
