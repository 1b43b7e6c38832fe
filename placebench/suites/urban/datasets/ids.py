"""Ids as publishers write them and as spreadsheets damage them."""

import re
from decimal import Decimal

import pandas as pd
from numpy.typing import NDArray

from placebench.errors import InputError

USUAL_COLUMNS = (
    *("region_id", "GEOID", "GEOID20", "GEOID10", "MSOACode", "MSOA21CD", "MSOA11CD", "LSOA21CD", "LSOA11CD"),
    *("LocationID", "TractFIPS", "geocode", "tract", "FIPS", "id", "code"),
)
CENSUS_PREFIX = r"^\d{3}[0-9A-Z]{4}US"
_EXPONENT = r"\d(?:[.,]\d{1,30})?[eE]\+\d\d?"
_GROUPED = "\\d{1,3}([, '’]\\d{3})+(\\.0+)?|\\d{1,3}(\\.\\d{3}){2,}"
_KINDS = {"census tract": r"\d{10,11}", "MSOA": r"[EW]02\d{6}", "LSOA": r"[EW]01\d{6}"}


def kind_of(ids: pd.Index) -> str | None:
    """What regions with these ids are called."""
    return next((kind for kind, form in _KINDS.items() if ids.str.fullmatch(form).all()), None)


def loose(texts: pd.Series) -> pd.Series:
    """What is left of a code without its case, its leading zeros and a spreadsheet's dressing."""
    texts = (
        texts.str.normalize("NFKC")
        .str.strip()
        .str.lstrip("'")
        .str.upper()
        .str.replace(CENSUS_PREFIX, "", regex=True)
    )
    is_grouped = texts.str.fullmatch(_GROUPED)
    texts = texts.str.replace(r"^(?:([^.]*\d)\.00?|(\d{4,})\.0+)$", r"\1\2", regex=True)
    texts = texts.mask(is_grouped, texts.str.replace(r"\D", "", regex=True))
    return texts.str.replace(r"^0*(\d+)(?:,00?)?$", r"\1", regex=True)


def restored(ids: pd.Series, file_name: str) -> pd.Series:
    """Ids in full where they were written with an exponent. Rounded ones would join the wrong region."""
    is_short = ids.str.fullmatch(_EXPONENT)
    if not is_short.any():
        return ids
    numbers = {text: Decimal(text.replace(",", ".")) for text in ids[is_short].unique()}
    # One id with all its digits shows that the writer did not round those of that length.
    whole_lengths = set(ids[ids.str.fullmatch(r"\d+")].str.len())
    whole_lengths |= {n.adjusted() + 1 for n in numbers.values() if len(n.as_tuple().digits) > n.adjusted()}
    for text, number in numbers.items():
        if number.adjusted() + 1 not in whole_lengths:
            raise InputError(
                f"{file_name}: a spreadsheet rounded ids such as {text}, and their last digits are lost; "
                "download the file again, and open its id column as text."
            )
    return ids.replace({text: str(int(number)) for text, number in numbers.items()})


def match(ids: pd.Series, known: pd.Index) -> pd.Series:
    """The known id that each stands for; missing where there is none."""
    keys = loose(known.to_series())
    keys = keys[~keys.duplicated(keep=False)]
    by_key = pd.Series(keys.index, keys.to_numpy(), dtype="str")
    is_exact, found = among(ids, known), loose(ids).map(by_key)
    # A code that has leading zeros lost none: state 01 is not district 0001, if the table has both.
    is_other_level = ids.str.fullmatch(r"0\d+") & among(found, ids[is_exact])
    return ids.where(is_exact, found.mask(is_other_level)).astype("str")


def among(ids: pd.Series | pd.Index, others: pd.Series | pd.Index) -> NDArray:
    """As `isin`, which takes a Python call for each of the others."""
    return pd.Index(others).dropna().unique().get_indexer(pd.Index(ids)) >= 0


def one_spelling(ids: pd.Series) -> pd.Series:
    """Each id as it is first written, where a spreadsheet changed only some of its rows."""
    return ids.groupby(loose(ids)).transform("first")


def tracts_of(ids: pd.Series) -> pd.Series:
    """The tract of each block group."""
    keys = loose(ids)
    return keys.str[:-1].where(keys.str.fullmatch(r"\d{11,12}"))


def fold_name(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name).casefold())
