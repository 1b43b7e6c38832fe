"""Labels from a table, joined to regions by id, through a crosswalk, or by overlap."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from placebench.errors import InputError, listing
from placebench.readers.tables import MissingColumn, Sheet, scan_table
from placebench.readers.tables.gis import read_features
from placebench.suites.urban.datasets import ids, joins, shapes
from placebench.suites.urban.datasets.filters import Filter
from placebench.suites.urban.datasets.label_result import LabelResult
from placebench.suites.urban.datasets.links import (
    ZIP_COLUMNS,
    converted,
    overlaps,
    read_links,
    shares_of,
)
from placebench.suites.urban.datasets.settings_models import Indicator, Overlap
from placebench.suites.urban.datasets.values import ValueReader

_USUAL_IDS = (*ids.USUAL_COLUMNS, "geo")
_LABEL_ROW_IDS = ("Geography", "id")
"""What the Census Bureau's second header row has under the ids."""
_AVERAGE = re.compile(
    r"(?i)%|/|\b(average|mean|median|per|percent|rate|ratio|share|index|density|price|years)\b"
)
_COUNT = re.compile(r"(?i)\b(number|total|count|pop|population|people|residents|households|dwellings|jobs)\b")
_LIKELY_AVERAGE = re.compile(r"(?i)[$£€¥]|\b(USD|GBP|EUR|income|rent|age|score|minutes|miles|trips|metres)\b")


def measure_table(
    path: Path, indicator: Indicator, regions: pd.Index, is_boundary_file: bool = False
) -> LabelResult:
    measured = LabelResult()
    usual = (*ids.USUAL_COLUMNS, "name") if is_boundary_file else _USUAL_IDS
    sheet = _read(path, indicator, usual, measured)
    is_tracts = _kind(regions) == "census tract"
    names = sheet.frame["id"]
    if is_tracts:  # A national file also has counties and states, whose codes may look alike.
        names = names[~names.str.contains(ids.CENSUS_PREFIX) | names.str.match("1[45]0")]
    region = _joined(names, regions, path, measured)
    unmatched = names[region.isna()]
    if is_tracts:
        tracts = _joined(ids.tracts_of(unmatched).dropna(), regions, path, measured).dropna()
        unmatched = unmatched.drop(tracts.index)
        parts = tracts[~ids.among(tracts, region)]  # A tract's own row already holds its block groups.
        region = region.fillna(parts)
        if len(parts) and indicator.value and not indicator.stat:
            measured.warn(
                "labels_are_plausible",
                f"The block groups of {path.name} were summed to tracts, which suits counts only; "
                "set `stat` to `sum` or `mean`.",
            )
    labels = _combined(sheet, region.dropna(), indicator, measured).reindex(regions)
    measured.labels = labels.drop(columns=["top", "bottom"], errors="ignore")
    absent = regions[~ids.among(regions, region)]
    measured.labels.loc[absent, "note"] = "not in the table"
    measured.unmatched = {"regions": list(absent), "table": list(unmatched.unique())}
    better = _better_column(sheet, regions) if len(absent) > len(regions) / 2 else None
    _report(measured, path.name, regions, "table", better)
    return measured


def measure_through_crosswalk(
    path: Path, links_path: Path, indicator: Indicator, regions: pd.Index, meaning: str
) -> LabelResult:
    """`meaning` is the indicator's wording and unit."""
    assert indicator.crosswalk
    measured = LabelResult()
    sheet = _read(path, indicator, (*ZIP_COLUMNS, *_USUAL_IDS), measured)
    links, is_postal = read_links(links_path, indicator.crosswalk)
    links["source"] = ids.one_spelling(links["source"])
    links["region_id"] = _joined(links["region_id"], regions, links_path, measured).fillna(links["region_id"])
    is_weighted = bool(indicator.crosswalk.weight)
    links = links.groupby(["source", "region_id"], as_index=False, sort=False).agg(
        "sum" if is_weighted else "max"
    )
    links["region"] = links["region_id"].where(links["region_id"].isin(regions))
    strays = links.loc[links["region"].isna(), "region_id"].unique()
    source = _joined(sheet.frame["id"], pd.Index(links["source"].unique()), path, measured)
    unlinked = sheet.frame.loc[source.isna(), "id"].unique()

    used = links.loc[links["region"].notna(), "source"]
    if not is_weighted:  # Only the whole table shows what its weights are, but other splits do not matter.
        links = links[ids.among(links["source"], used)]
    sources = _combined(sheet, source[ids.among(source, used)], indicator, measured)
    if indicator.numerator or indicator.stat == "sum":
        shares = shares_of(links, links_path, is_weighted, bool(indicator.numerator), measured)
        links = links if shares is None else links.assign(share=shares)
    links = links.dropna(subset="region")
    if indicator.value and not indicator.stat:
        _check_mean(links, sources["value"], meaning, is_postal, path, measured)
    labels = converted(links, sources, indicator.stat == "sum")
    labels = labels.assign(coverage=labels.pop("known") / labels.pop("weight")).reindex(regions)
    absent = regions[~ids.among(regions, links["region"])]
    measured.labels = labels.fillna({"note": "not in the crosswalk"})
    measured.unmatched = {"regions": list(absent), "crosswalk": list(strays), "table": list(unlinked)}
    _report(measured, links_path.name, regions, "crosswalk")
    _report_links(measured, path.name, links_path.name, links["source"], source, unlinked)
    return measured


def measure_by_overlap(
    path: Path, polygons_path: Path, indicator: Indicator, regions: pd.Series
) -> LabelResult:
    """`regions` has their shapes."""
    measured = LabelResult()
    has_own_file = isinstance(indicator.overlap, Overlap)
    sheet = _read(path, indicator, _USUAL_IDS if has_own_file or indicator.id else None, measured)
    polygons = _polygons(polygons_path, indicator, sheet, measured)
    source = _joined(sheet.frame["id"], polygons.index, path, measured)
    links = overlaps(polygons, regions, polygons_path)
    sources = _combined(sheet, source[ids.among(source, links["source"])], indicator, measured)
    labels = converted(links, sources, indicator.stat == "sum").drop(columns="weight").reindex(regions.index)
    labels = labels.assign(coverage=labels.pop("known").round(4).clip(upper=1))
    measured.labels = labels.fillna({"note": f"no polygon of {polygons_path.name} lies on it"})
    unlinked = list(sheet.frame.loc[source.isna(), "id"].unique()) if has_own_file else []
    measured.unmatched = {"table": unlinked}
    _report_links(measured, path.name, polygons_path.name, links["source"], source, unlinked)
    short = labels.index[labels["value"].notna() & (labels["coverage"] < 0.95)]
    if indicator.stat == "sum" and len(short):
        message = (
            f"The polygons of {polygons_path.name} cover only part of these regions, and the rest counts as "
            "zero; `min_coverage` leaves such values out."
        )
        measured.warn("labels_are_complete", message, list(short))
    return measured


def _polygons(path: Path, indicator: Indicator, sheet: Sheet, measured: LabelResult) -> pd.Series:
    """The shapes of the table's areas, by id."""
    own = indicator.overlap if isinstance(indicator.overlap, Overlap) else None
    settings = own or indicator
    file = settings.file(path)
    features, doubts = shapes.filtered(read_features(file), settings.where, path)
    if own:
        for doubt in doubts:
            measured.warn("labels_are_plausible", doubt)
        usual = [own.id] if own.id else [sheet.headers["id"], *_USUAL_IDS]
        if not (column := shapes.find_column(features, usual)):
            remedy = file.remedy("id", f"one of {listing(features.columns[:-1], most=25)}", "")
            raise InputError(f"{path.name} has no column '{usual[0]}'; {remedy}.")
        names = ids.restored(shapes.column_texts(features, column, path), path.name)
    else:  # The table's rows are its features, counted from 1.
        names = sheet.frame["id"].reindex(features.index + 1)
    outlines = shapes.repaired(shapes.in_degrees(features, settings.crs, path))
    polygons = pd.Series(outlines, pd.Index(names))[~shapely.is_missing(outlines) & names.notna().to_numpy()]
    if polygons.empty:
        raise InputError(f"{path.name} holds no polygons with an id; name a file of areas, or use `points`.")
    return polygons if polygons.index.is_unique else polygons.groupby(level=0).agg(shapely.union_all)


def _kind(regions: pd.Index) -> str | None:
    return ids.kind_of(regions.str.replace(ids.CENSUS_PREFIX, "", regex=True))


def _value_columns(indicator: Indicator) -> dict[str, list[str]]:
    if indicator.value:
        return {"top": [indicator.value]}
    return {"top": indicator.numerator or [], "bottom": indicator.denominator or []}


def _read(
    path: Path, indicator: Indicator, usual_ids: tuple[str, ...] | None, measured: LabelResult
) -> Sheet:
    """The rows that pass `where` and have an id. Without `usual_ids`, each is its own."""
    rule = Filter(indicator.where, path.name)
    columns = {f"value {name}": name for names in _value_columns(indicator).values() for name in names}
    named = [indicator.id] if isinstance(indicator.id, str) else indicator.id or []
    # GDAL calls a GeoJSON feature's numeric `id` its `fid`.
    spellings = [[name, *["fid"] * (name == "id")] for name in named] or [list(usual_ids or ())]
    parts = {f"id {n}" if n else "id": own for n, own in enumerate(spellings) if own}
    scan = scan_table(indicator.file(path), parts | columns | rule.columns, decimal=indicator.decimal)
    try:
        pieces = [piece.only(rule.passes(piece.frame)) for piece in scan]
    except MissingColumn as error:
        if named or error.spellings != parts.get("id"):
            raise
        cause, _, choices = str(error).partition("; name or rename ")
        raise InputError(f"{cause}; on the indicator, set `id` to {choices}") from None
    for doubt in rule.doubts():
        measured.warn("labels_are_plausible", doubt)
    frame = pd.concat([piece.frame for piece in pieces])
    if not parts:
        return replace(pieces[0], frame=frame.assign(id="feature " + frame.index.astype("str")))
    for part in list(parts)[1:]:
        frame["id"] += frame[part]
    if len(nameless := frame.index[frame["id"].isna()]):
        message = f"Rows of {path.name} without an id were left out; fill the ids in."
        measured.warn("labels_are_complete", message, [f"row {row}" for row in nameless])
    frame = frame[frame["id"].notna() & ~frame["id"].isin(_LABEL_ROW_IDS)]
    if frame.empty:
        raise InputError(f"{path.name} has no rows with an id; add them below the header.")
    is_census = frame["id"].str.contains(ids.CENSUS_PREFIX)
    for column in columns:  # The Census Bureau's "250,000+" and "2,500-" are bounds, not signs.
        is_bound = is_census & frame[column].str.fullmatch(r"[\d,]+[+-]")
        frame[column] = frame[column].mask(is_bound, frame[column].str.replace(r"\D", "", regex=True))
    return replace(pieces[0], frame=frame.assign(id=ids.restored(frame["id"], path.name)))


def _joined(names: pd.Series, known: pd.Index, path: Path, measured: LabelResult) -> pd.Series:
    join = joins.join(names, known)
    for how, pairs in join.notices:
        measured.warn(
            "ids_match", f"{len(pairs):,} ids of {path.name} were matched {how}; check a few.", pairs
        )
    return join.known


def _combined(sheet: Sheet, group: pd.Series, indicator: Indicator, measured: LabelResult) -> pd.DataFrame:
    """One label for each group of rows, with a ratio's parts. Rows without a group are never judged."""
    sheet = sheet.only(sheet.frame.index.isin(group.index))
    rows = pd.DataFrame({"group": group, "id": ids.loose(sheet.frame["id"])})
    sides, reader = _value_columns(indicator), ValueReader(indicator, sheet.path)
    for side, names in sides.items():
        rows[side] = sum(reader.read(sheet, f"value {name}") for name in names)
    reader.report(measured, sheet.frame["id"])
    marked = reader.notes().groupby(group).first()
    if not indicator.stat:
        rows = rows.drop_duplicates()
        if (is_repeat := rows.duplicated(["group", "id"])).any():
            row = is_repeat.idxmax()
            raise sheet.error(
                row,
                f"{sheet.frame.at[row, 'id']} comes again with another value; "
                "pick its rows with `where`, or set `stat` to combine them.",
            )

    is_known = rows[list(sides)].notna().all(axis=1)
    sums = rows[list(sides)].where(is_known).groupby(rows["group"]).sum(min_count=1)
    n, coverage = (is_known.groupby(rows["group"]).agg(how) for how in ("sum", "mean"))
    if "bottom" in sides:
        value, note = 100 * sums["top"] / sums["bottom"].replace(0, np.nan), "its denominator is zero"
    elif indicator.stat == "mean":
        value, note = sums["top"] / n, ""
    else:  # A sum of what is left would count the rest as zero.
        value, note = sums["top"].where(coverage == 1), "part of its sum is missing"
    notes = (
        marked.reindex(n.index)
        .astype("str")
        .fillna((n == 0).map({True: "no value in the table", False: note}))
    )
    return sums.assign(value=value, coverage=coverage, n_sources=n, note=notes)


def _check_mean(
    links: pd.DataFrame, values: pd.Series, meaning: str, is_postal: bool, path: Path, measured: LabelResult
) -> None:
    """A crosswalk's default is a mean, which is wrong for a count."""
    is_one_to_one = not any(links[side].duplicated().any() for side in ("source", "region"))
    if is_one_to_one or _AVERAGE.search(meaning) or values.isna().all():
        return
    remedy = (
        "on the indicator, set `stat` to `sum` to share out a count, or to `mean` for a rate or an average"
    )
    are_whole = ((values.dropna() % 1 == 0) & (values.dropna() >= 0)).all()
    if _COUNT.search(meaning) or (are_whole and not is_postal and not _LIKELY_AVERAGE.search(meaning)):
        raise InputError(
            f"The values of {path.name} may be counts, which a crosswalk must not average; {remedy}."
        )
    measured.warn("labels_are_plausible", f"The values of {path.name} were averaged; {remedy}.")


def _better_column(sheet: Sheet, regions: pd.Index) -> str | None:
    """A column of the table that has more of the regions' ids than the one that was read."""
    piece = next(scan_table(sheet.file, {" id": sheet.headers["id"]}, keep_rest=True))
    found = {
        name: ids.match(cells.dropna().drop_duplicates(), regions).nunique()
        for name, cells in piece.frame.iloc[:, :40].items()
    }
    best = max(found, key=lambda name: found[name])
    return str(best) if found[best] > max(found[" id"], len(regions) / 2) else None


def _report(
    measured: LabelResult, file_name: str, regions: pd.Index, side: str, better: str | None = None
) -> None:
    absent, strays = measured.unmatched["regions"], measured.unmatched[side]
    if not strays:
        cause = "add their rows, or check that both use the same ids and the same vintage of boundaries"
    elif absent:
        if better:
            cause = f"the likely cause is the wrong column, so on the indicator, set `id` to '{better}'"
        else:
            cause = joins.likely_cause(strays, absent, is_partial=len(absent) <= len(regions) / 2)
        theirs, ours = joins.examples(strays), joins.examples(absent)
        cause += f". Left over, it has ids like {theirs} and the regions have ids like {ours}"
    if absent:
        message = f"{len(absent):,} of {len(regions):,} regions are not in {file_name}; {cause}."
        measured.warn("ids_match", message, absent)
    if strays:
        message = (
            f"{len(strays):,} ids of {file_name} match no region; that is fine if it covers a larger area."
        )
        measured.warn("ids_match", message, strays)


def _report_links(
    measured: LabelResult,
    name: str,
    links_name: str,
    linked: pd.Series,
    source: pd.Series,
    unlinked: Sequence[str],
) -> None:
    if not len(unlinked):
        return
    message = f"These ids of {name} are not in {links_name}; if they should be, check `id`"
    if len(absent := linked[~ids.among(linked, source)].unique()):
        is_partial = len(absent) <= linked.nunique() / 2
        cause = joins.likely_cause(list(unlinked), list(absent), is_partial).partition(", so ")[0]
        message += f", since it has others like {joins.examples(absent)}; {cause}"
    measured.warn("ids_match", f"{message}.", list(unlinked))
