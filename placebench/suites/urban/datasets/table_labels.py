"""Labels from a table, joined to regions by id or through a crosswalk."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from placebench.errors import InputError
from placebench.readers.tables import Sheet, read_table, scan_table
from placebench.suites.urban.datasets import ids
from placebench.suites.urban.datasets.filters import Filter
from placebench.suites.urban.datasets.label_result import CENSUS_SENTINELS, LabelResult, without_nodata
from placebench.suites.urban.datasets.settings_models import Crosswalk, Indicator

_ZIP_COLUMNS = ("ZIP", "zipcode", "ZCTA", "ZCTA5", "GEOID_ZCTA5_20", "postcode", "RegionName")
_TRACT_COLUMNS = ("TRACT", "GEOID_TRACT_20", *ids.USUAL_COLUMNS)
_LABEL_ROW_IDS = ("Geography", "id")
"""What the Census Bureau's second header row has under the ids."""
_VINTAGES = {
    "census tract": "tracts were redrawn in 2020",
    "MSOA": "MSOAs were redrawn in 2021",
    "LSOA": "LSOAs were redrawn in 2021",
}


def measure_table(path: Path, indicator: Indicator, regions: pd.Index) -> LabelResult:
    measured = LabelResult()
    sheet = _read(path, indicator, ids.USUAL_COLUMNS, measured)
    kind = _kind(regions)
    names = sheet.frame["id"]
    if kind == "census tract":  # A national file also has counties and states, whose codes may look alike.
        names = names[~names.str.contains(ids.CENSUS_PREFIX) | names.str.match("1[45]0")]
    region = ids.match(names, regions)
    unmatched = names[region.isna()]
    if kind == "census tract":
        tracts = ids.match_parts(unmatched, regions).dropna()
        unmatched = unmatched.drop(tracts.index)
        parts = tracts[~tracts.isin(region)]  # A tract's own row already holds its block groups.
        region = region.fillna(parts)
        if len(parts) and indicator.value and not indicator.stat:
            measured.warn(
                "labels_are_plausible",
                f"The block groups of {path.name} were summed to tracts, which suits counts only; "
                "set `stat` to `sum` or `mean`.",
            )
    measured.labels = _combined(sheet, region.dropna(), indicator, measured).reindex(regions)
    absent = regions[~regions.isin(region)]
    measured.labels.loc[absent, "note"] = "not in the table"
    measured.unmatched = {"regions": list(absent), "table": list(unmatched.unique())}
    _report(measured, path.name, regions, "table")
    return measured


def measure_through_crosswalk(
    path: Path, links_path: Path, indicator: Indicator, regions: pd.Index
) -> LabelResult:
    assert indicator.crosswalk
    measured = LabelResult()
    sheet = _read(path, indicator, (*_ZIP_COLUMNS, *ids.USUAL_COLUMNS), measured)
    links = _read_links(links_path, indicator.crosswalk)
    links["region"] = ids.match(links["region_id"], regions)
    strays = links.loc[links["region"].isna(), "region_id"].unique()
    keys = ids.loose(sheet.frame["id"])
    unlinked = sheet.frame.loc[~keys.isin(links["key"]), "id"].unique()
    links = links.dropna(subset="region").drop_duplicates(["key", "region"])
    values = _combined(sheet, keys[keys.isin(links["key"])], indicator, measured)["value"]

    links["value"] = values.reindex(links["key"]).to_numpy(float)
    known = links["weight"].where(links["value"].notna(), 0).groupby(links["region"])
    labels = pd.DataFrame(
        {
            "value": (links["value"] * links["weight"]).groupby(links["region"]).sum() / known.sum(),
            "coverage": known.sum() / links.groupby("region")["weight"].sum(),
            "n_sources": links.groupby("region")["value"].count(),
        }
    ).reindex(regions)
    absent = regions[~regions.isin(links["region"])]
    notes = np.where(regions.isin(absent), "not in the crosswalk", "none of its linked ids has a value")
    measured.labels = labels.assign(note=notes)
    measured.unmatched = {"regions": list(absent), "crosswalk": list(strays), "table": list(unlinked)}
    _report(measured, links_path.name, regions, "crosswalk")
    if len(unlinked):
        message = f"These ids of {path.name} are not in {links_path.name}; if they should be, check `id`."
        measured.warn("ids_match", message, list(unlinked))
    return measured


def _kind(regions: pd.Index) -> str | None:
    return ids.kind_of(regions.str.replace(ids.CENSUS_PREFIX, "", regex=True))


def _value_columns(indicator: Indicator) -> dict[str, list[str]]:
    if indicator.value:
        return {"top": [indicator.value]}
    return {"top": indicator.numerator or [], "bottom": indicator.denominator or []}


def _read(path: Path, indicator: Indicator, usual_ids: tuple[str, ...], measured: LabelResult) -> Sheet:
    """The rows that pass `where` and have an id."""
    rule = Filter(indicator.where, path.name)
    columns = {f"value {name}": name for names in _value_columns(indicator).values() for name in names}
    wanted = {"id": indicator.id or usual_ids, **columns, **rule.columns}
    pieces = [
        piece.only(rule.passes(piece.frame))
        for piece in scan_table(indicator.file(path), wanted, decimal=indicator.decimal)
    ]
    for doubt in rule.doubts():
        measured.warn("labels_are_plausible", doubt)
    frame = pd.concat([piece.frame for piece in pieces])
    if len(nameless := frame.index[frame["id"].isna()]):
        message = f"Rows of {path.name} without an id were left out; fill the ids in."
        measured.warn("labels_are_complete", message, [f"row {row}" for row in nameless])
    frame = frame[frame["id"].notna() & ~frame["id"].isin(_LABEL_ROW_IDS)]
    if frame.empty:
        raise InputError(f"{path.name} has no rows with an id; add them below the header.")
    for column in columns:  # The Census Bureau's "250,000+" and "2,500-" are bounds, not signs.
        is_bound = frame["id"].str.contains(ids.CENSUS_PREFIX) & frame[column].str.fullmatch(r"[\d,]+[+-]")
        frame[column] = frame[column].mask(is_bound, frame[column].str.replace(r"\D", "", regex=True))
    return replace(pieces[0], frame=frame.assign(id=ids.restored(frame["id"], path.name)))


def _read_links(path: Path, crosswalk: Crosswalk) -> pd.DataFrame:
    wanted = {"id": crosswalk.id or _ZIP_COLUMNS, "region_id": crosswalk.region or _TRACT_COLUMNS}
    sheet = read_table(
        crosswalk.file(path),
        {**wanted, **({"weight": crosswalk.weight} if crosswalk.weight else {})},
        decimal=crosswalk.decimal,
    )
    sheet = sheet.only(sheet.frame[list(wanted)].notna().all(axis=1))
    if sheet.frame.empty:
        raise InputError(f"{path.name} has no rows with both ids; add them below the header.")
    weights = sheet.numbers("weight") if crosswalk.weight else pd.Series(1.0, sheet.frame.index)
    if not (weights >= 0).all():
        raise sheet.error((weights >= 0).idxmin(), "the weight is blank or negative; give one of 0 or more.")
    names, region_ids = (ids.restored(sheet.frame[column], path.name) for column in wanted)
    return pd.DataFrame({"key": ids.loose(names), "region_id": region_ids, "weight": weights})


def _combined(sheet: Sheet, group: pd.Series, indicator: Indicator, measured: LabelResult) -> pd.DataFrame:
    """One label for each group of rows. Rows without a group are never judged."""
    sheet = sheet.only(sheet.frame.index.isin(group.index))
    rows = pd.DataFrame({"group": group, "id": ids.loose(sheet.frame["id"]), "is_sentinel": False})
    sides = _value_columns(indicator)
    for side, names in sides.items():
        cells = [sheet.numbers(f"value {name}") for name in names]
        rows["is_sentinel"] |= pd.concat(cells, axis=1).isin(CENSUS_SENTINELS).any(axis=1)
        rows[side] = sum(without_nodata(column, indicator, sheet.path.name) for column in cells)
    if not indicator.stat:
        rows = rows.drop_duplicates()
        if (is_repeat := rows.duplicated(["group", "id"])).any():
            row = is_repeat.idxmax()
            raise sheet.error(
                row,
                f"{sheet.frame.at[row, 'id']} comes again with another value; "
                "pick its rows with `where`, or set `stat` to combine them.",
            )
    if len(marked := sheet.frame.loc[rows.index[rows["is_sentinel"]], "id"]):
        message = f"{len(marked):,} rows of {sheet.path.name} hold a Census sentinel and count as missing."
        measured.warn("labels_are_complete", message, list(marked))

    is_known = rows[list(sides)].notna().all(axis=1)
    sums = rows[list(sides)].where(is_known).groupby(rows["group"]).sum(min_count=1)
    n, coverage = (is_known.groupby(rows["group"]).agg(how) for how in ("sum", "mean"))
    if "bottom" in sides:
        value, note = 100 * sums["top"] / sums["bottom"].replace(0, np.nan), "its denominator is zero"
    elif indicator.stat == "mean":
        value, note = sums["top"] / n, ""
    else:  # A sum of what is left would count the rest as zero.
        value, note = sums["top"].where(coverage == 1), "part of its sum is missing"
    has_sentinel = rows.groupby("group")["is_sentinel"].any()
    notes = np.select(
        [has_sentinel & (coverage < 1), n == 0], ["a Census sentinel", "no value in the table"], note
    )
    return pd.DataFrame({"value": value, "coverage": coverage, "n_sources": n, "note": notes})


def _report(measured: LabelResult, file_name: str, regions: pd.Index, side: str) -> None:
    absent, strays = measured.unmatched["regions"], measured.unmatched[side]
    if len(absent) == len(regions):
        theirs = f"ids like {strays[0][:40]}" if strays else "no such ids"
        cause = (
            f"it has {theirs} and the regions have ids like {regions[0][:40]}, so check both `id` settings"
        )
    elif strays and (change := _VINTAGES.get(_kind(regions) or "")):
        cause = (
            f"the likely cause is another vintage of boundaries ({change}), in which even matching ids may "
            "cover other ground, so use boundaries and tables of one vintage"
        )
    else:
        cause = "add their rows, or check that both use the same ids and the same vintage of boundaries"
    if absent:
        message = f"{len(absent):,} of {len(regions):,} regions are not in {file_name}; {cause}."
        measured.warn("ids_match", message, absent)
    if strays:
        message = (
            f"{len(strays):,} ids of {file_name} match no region; that is fine if it covers a larger area."
        )
        measured.warn("ids_match", message, strays)
