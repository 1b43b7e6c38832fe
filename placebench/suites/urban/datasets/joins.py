"""Joins a table's ids to those of regions or of a crosswalk, and says why some do not join."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from itertools import product

import pandas as pd

from placebench.errors import listing
from placebench.suites.urban.datasets import ids

_VINTAGES = {
    "census tract": "tracts were redrawn in 2020",
    "MSOA": "MSOAs were redrawn in 2021",
    "LSOA": "LSOAs were redrawn in 2021",
}
_DATE = (
    r"(?i)\d{4}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d{2,4}|"
    r"\d\d?[-. ]+[^\W\d]{3,4}|[^\W\d]{3,4}[-. ]+\d\d|\d+月\d+日"
)
_DATE_LIKE = r"\d{1,4}[-/.]\d\d?(?:[-/.]\d{1,4})?|[A-Za-z]{3,5}-?\d\d?"
_SAMPLE = 200
_MOST_LOST_ZEROS = 3


@dataclass(frozen=True)
class Join:
    known: pd.Series
    """The known id that each row's stands for; missing where there is none."""
    notices: list[tuple[str, list[str]]]
    """Each looser rule that was needed, with the pairs that it joined."""


def join(names: pd.Series, known: pd.Index) -> Join:
    """Ids that are left over on both sides are tried by looser rules, under which each must be alone."""
    found, notices = ids.match(names, known), []
    theirs, ours = pd.Series(names.unique(), dtype="str"), pd.Series(known, dtype="str")
    for what, keys_of in _RULES:
        is_free = ~ids.among(ours, found)
        if not is_free.any() or found.notna().all():
            break
        if not (keys := keys_of(theirs, ours)):
            continue
        their_keys, our_keys = (own.dropna().drop_duplicates(keep=False) for own in keys)
        by_key = pd.Series(ours[our_keys.index].to_numpy(), our_keys.to_numpy())[is_free[our_keys.index]]
        pairs = their_keys.map(by_key).set_axis(theirs[their_keys.index]).dropna()
        pairs = pairs[ids.among(pairs.index, names[found.isna()])]
        # These change every id of a file or none, so a few hits are chance.
        if pairs.empty or (keys_of in (_without_names, _without_prefix) and len(pairs) <= found.nunique()):
            continue
        found = found.fillna(names.map(pairs)).astype("str")
        notices.append((what, [f"{name} = {own}" for name, own in pairs.items()]))
    return Join(found, notices)


def with_lost_zeros(parts: pd.DataFrame, known: pd.Index) -> pd.Series | None:
    """Ids from several columns, each padded as fits the known ids best. None if no one padding does."""
    widths = [int(column.str.len().max()) for _, column in parts.items()]
    choices = (
        range(width, width + 1 + _MOST_LOST_ZEROS * bool(column.str.fullmatch(r"\d+").any()))
        for width, (_, column) in zip(widths, parts.items(), strict=True)
    )
    lengths, fits = set(known.str.len()), {}
    for sizes in (own for own in product(*choices) if sum(own) in lengths):
        fits[sizes] = ids.among(known, _padded(parts, sizes)).sum()
    best = [sizes for sizes, count in fits.items() if count == max(fits.values())]
    as_written = _padded(parts, [0] * len(widths))
    if len(best) != 1 or fits[best[0]] < max(1, ids.match(as_written, known).nunique()):
        return None
    return None if (padded := _padded(parts, best[0])).equals(as_written) else padded


def _padded(parts: pd.DataFrame, widths: Sequence[int]) -> pd.Series:
    columns = (parts[name].str.pad(width, fillchar="0") for name, width in zip(parts, widths, strict=True))
    return reduce(operator.add, columns)


Keys = tuple[pd.Series, pd.Series] | None


def _as_numbers(theirs: pd.Series, ours: pd.Series) -> Keys:
    """Canada's tract 5350010.10 becomes 5350010.1, and Mexico's 12E3 becomes 12000."""
    # If both sides hold ids that a spreadsheet would have changed, then none has.
    are_intact = [texts.str.fullmatch(r"\d+\.\d*0|0\d+\.\d+|\d+[eE]\d\d?").any() for texts in (theirs, ours)]
    if are_intact[0] == are_intact[1] and not theirs.str.fullmatch(r"\d+,\d+").any():
        return None

    def keys(texts: pd.Series) -> pd.Series:
        numbers = texts[texts.str.fullmatch(r"\d{1,20}(?:[.,]\d{1,9})?(?:[eE]\+?\d\d?)?")]
        return numbers.map(lambda text: str(Decimal(text.replace(",", ".")).normalize()))

    return keys(theirs), keys(ours)


def _without_points(theirs: pd.Series, ours: pd.Series) -> Keys:
    """A German spreadsheet makes 11.001 of 11001."""
    if not (is_grouped := theirs.str.fullmatch(r"[1-9]\d{0,2}\.\d{3}")).any():
        return None
    return theirs[is_grouped].str.replace(".", ""), ids.loose(ours)


def _in_connecticut(theirs: pd.Series, ours: pd.Series) -> Keys:
    """Its tracts kept their numbers. The counties' codes are under 100, and the new regions' are above."""

    def parts(texts: pd.Series) -> pd.DataFrame:
        bare = texts.str.replace(ids.CENSUS_PREFIX, "", regex=True)
        return (
            bare[bare.str.match("0?9[01]")].str.extract(r"^(?:09|9(?=\d{9}$))([01])\d\d(\d{6}\d?)$").dropna()
        )

    one, other = parts(theirs), parts(ours)
    return (one[1], other[1]) if set(one[0]).isdisjoint(other[0]) else None


def _without_names(theirs: pd.Series, ours: pd.Series) -> Keys:
    """As in `0114 Upplands Väsby`, `AT11:Burgenland` or `Leeds 001 (E02002330)`."""
    code = r"[A-Za-z]{0,4}\d[\w.]*"

    def keys(texts: pd.Series) -> pd.Series:
        named = texts[texts.str.contains(r"[\s:(\[]")]
        found = named.str.extract(rf"^[-.>\s]*({code})(?:\s*:\s*|\s+).*[^\W\d]|[^\W\d].*[(\[]({code})[)\]]$")
        return found[0].fillna(found[1]).reindex(texts.index).fillna(texts).astype("str").str.upper()

    one, other = keys(theirs), keys(ours)
    if one.equals(theirs.str.upper()) == other.equals(ours.str.upper()):  # Two names may differ for a reason.
        return None
    return ids.match(one, pd.Index(other.unique())), other


def _without_prefix(theirs: pd.Series, ours: pd.Series) -> Keys:
    """As in Australia's `POA2000`, where the other side has `2000`."""
    if (theirs.str.fullmatch(r"\d+").mean() > 0.5) == (ours.str.fullmatch(r"\d+").mean() > 0.5):
        return None
    one, other = (texts.str.replace(r"^[A-Za-z]{1,4}[_-]?", "", regex=True) for texts in (theirs, ours))
    return one[one.str.fullmatch(r"\d{4,}")], other[other.str.fullmatch(r"\d{4,}")]


def _as_plain_words(theirs: pd.Series, ours: pd.Series) -> Keys:
    def key(text: str) -> str:
        with suppress(UnicodeError):  # A spreadsheet opened UTF-8 as Windows-1252.
            text = text.encode("cp1252").decode()
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
        return re.sub(r"(?<!\d)[-\s.,'’]+|[-\s.,'’]+(?!\d)", "", text)

    def keys(texts: pd.Series) -> pd.Series:
        return texts[
            texts.str.contains(r"[A-Za-z]{2}|[^\x00-\x7f]") & ~texts.str.contains(ids.CENSUS_PREFIX)
        ].map(key)

    return keys(theirs), keys(ours)


_RULES: Sequence[tuple[str, Callable[[pd.Series, pd.Series], Keys]]] = (
    ("as the numbers that a spreadsheet made of them", _as_numbers),
    ("without a point between thousands", _without_points),
    (
        "by their tract numbers, since Connecticut's 2022 recoding put planning regions in place of counties",
        _in_connecticut,
    ),
    ("by the code beside the name", _without_names),
    ("without the letters before the number", _without_prefix),
    ("without regard to accents, spaces or punctuation", _as_plain_words),
)


def examples(names: Sequence[str]) -> str:
    """From across the list, since a file often starts with totals."""
    spread = dict.fromkeys(names[n * (len(names) - 1) // 2] for n in range(3))
    return listing(name[:40] for name in spread)


def likely_cause(theirs: Sequence[str], ours: Sequence[str], is_partial: bool) -> str:
    """Why these ids, left over on each side, do not join; with the remedy."""
    kind = ids.kind_of(pd.Index(ours, dtype="str").str.replace(ids.CENSUS_PREFIX, "", regex=True))
    causes = _causes(pd.Series(theirs, dtype="str"), pd.Series(ours, dtype="str"), kind, is_partial)
    return f"the likely cause is {next(causes)}"


def _causes(theirs: pd.Series, ours: pd.Series, kind: str | None, is_partial: bool) -> Iterator[str]:
    again = "so download the file again, and open its id column as text"
    for one, other in ((theirs, ours), (ours, theirs)):
        if one.str.fullmatch(_DATE).any() and other.str.fullmatch(_DATE_LIKE).any():
            yield f"a spreadsheet that turned ids into dates, {again}"
        if one.str.fullmatch(r"\d{15}0+").any() and ids.among(one.str[:15], other.str[:15]).any():
            yield f"a spreadsheet that kept only 15 digits of each id, {again}"
    if not is_partial:
        yield from _of_other_forms(theirs, ours)
    are_alike = bool(set(_forms(theirs)) & set(_forms(ours)))
    if kind and (is_partial or are_alike):
        yield (
            f"another vintage of boundaries ({_VINTAGES[kind]}), in which even matching ids may cover other "
            "ground, so use boundaries and tables of one vintage, or a `crosswalk`"
        )
    if is_partial:
        yield "another vintage of boundaries, or a table that leaves them out, so check the years of both"
    if are_alike:
        yield "a table of another place or vintage, so check it, or link them by `crosswalk` or `overlap`"
    yield "ids of another kind, so check the indicator's `id` and `regions.id`"


def _of_other_forms(theirs: pd.Series, ours: pd.Series) -> Iterator[str]:
    one, other = (texts.str.replace(ids.CENSUS_PREFIX, "", regex=True) for texts in (theirs, ours))
    are_codes = [texts.str.contains(r"\d{3}|^\w?\w?\d+$").mean() > 0.5 for texts in (one, other)]
    if are_codes[0] != are_codes[1]:
        yield "names on one side and codes on the other, so check the indicator's `id` and `regions.id`"
    if not any(are_codes) and min((~texts.map(str.isascii)).mean() for texts in (one, other)) > 0.5:
        yield "other names, or a misread encoding, so if either looks garbled set `encoding` for its file"
    if _is_part_of(other, one, str.startswith):
        yield "a table of smaller areas, or ids with an ending added, so link them with a `crosswalk`"
    if _is_part_of(one, other, str.startswith):
        yield "a table of larger areas, so use their boundaries, or link them with a `crosswalk`"
    if _is_part_of(other, one, str.endswith):
        yield "a prefix on the table's ids, so check for a better column for its `id` or `regions.id`"
    if _is_part_of(one, other, str.endswith):
        yield "an id in several columns of the table, so list them all in the indicator's `id`"


def _is_part_of(parts: pd.Series, wholes: pd.Series, test: Callable[[str, tuple[str, ...]], bool]) -> bool:
    """Whether many of the ids on one side begin, or end, with one from the other."""
    long_enough = tuple(parts[parts.str.len() >= 3].iloc[:: len(parts) // 5000 + 1])
    holders = [whole for whole in wholes.iloc[:: len(wholes) // 5000 + 1] if test(whole, long_enough)]
    return 3 * len(holders) >= min(len(parts), len(wholes), _SAMPLE)


def _forms(texts: pd.Series) -> pd.Series:
    texts = texts.str.replace(ids.CENSUS_PREFIX, "", regex=True).str.lstrip("0")
    return (
        texts.str.replace(r"\d", "9", regex=True).str.replace(r"[A-Za-z]+", "A", regex=True).drop_duplicates()
    )
