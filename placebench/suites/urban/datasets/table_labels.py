"""Labels from a table, joined to regions by id, through a crosswalk, or by overlap."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import shapely

from placebench.errors import InputError, listing
from placebench.readers.tables import Sheet, scan_table
from placebench.readers.tables.gis import read_features
from placebench.suites.urban.datasets import ids, joins, shapes
from placebench.suites.urban.datasets.label_result import LabelResult
from placebench.suites.urban.datasets.links import (
    NOWHERE,
    ZIP_COLUMNS,
    converted,
    overlaps,
    read_links,
    shares_of,
)
from placebench.suites.urban.datasets.settings_models import Indicator, Overlap
from placebench.suites.urban.datasets.table_rows import combined, fit_ids, read_rows

_USUAL_IDS = (*ids.USUAL_COLUMNS, "geo")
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
    sheet = fit_ids(read_rows(path, indicator, usual, measured), regions, measured)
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
    labels = combined(sheet, region.dropna(), indicator, measured).reindex(regions)
    measured.labels = labels.drop(columns=["top", "bottom"], errors="ignore")
    absent = regions[~ids.among(regions, region)]
    measured.labels.loc[absent, "note"] = "not in the table"
    measured.unmatched = {"regions": list(absent), "table": list(unmatched.unique())}
    better = _better_column(sheet, regions) if len(absent) > len(regions) / 2 else None
    if better and not indicator.id and ids.fold_name(better) in map(ids.fold_name, usual):
        return measure_table(path, indicator.model_copy(update={"id": better}), regions, is_boundary_file)
    _report(measured, path.name, regions, "table", better)
    return measured


def measure_through_crosswalk(
    path: Path, links_path: Path, indicator: Indicator, regions: pd.Index, meaning: str
) -> LabelResult:
    """`meaning` is the indicator's wording and unit."""
    assert indicator.crosswalk
    measured = LabelResult()
    sheet = read_rows(path, indicator, (*ZIP_COLUMNS, *_USUAL_IDS), measured)
    links, is_postal = read_links(links_path, indicator.crosswalk, measured)
    links["source"] = ids.one_spelling(links["source"])
    sheet = fit_ids(sheet, pd.Index(links["source"].unique()), measured)
    links["region_id"] = _joined(links["region_id"], regions, links_path, measured).fillna(links["region_id"])
    is_weighted = bool(indicator.crosswalk.weight)
    links = links.groupby(["source", "region_id"], as_index=False, sort=False).agg(
        "sum" if is_weighted else "max"
    )
    links["region"] = links["region_id"].where(links["region_id"].isin(regions))
    strays = links.loc[links["region"].isna() & (links["region_id"] != NOWHERE), "region_id"].unique()
    source = _joined(sheet.frame["id"], pd.Index(links["source"].unique()), path, measured)
    unlinked = sheet.frame.loc[source.isna(), "id"].unique()

    used = links.loc[links["region"].notna(), "source"]
    if not is_weighted:  # Only the whole table shows what its weights are, but other splits do not matter.
        links = links[ids.among(links["source"], used)]
    sources = combined(sheet, source[ids.among(source, used)], indicator, measured)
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
    sheet = read_rows(path, indicator, _USUAL_IDS if has_own_file or indicator.id else None, measured)
    polygons = _polygons(polygons_path, indicator, sheet, measured)
    if has_own_file:
        sheet = fit_ids(sheet, polygons.index, measured)
    elif (is_twin := sheet.frame.duplicated()).any():
        message = (
            f"Features of {path.name} with the same id and figures were taken as parts of one area, whose "
            "figures count once; if each has its own, drop `id` from the indicator."
        )
        measured.warn("labels_are_plausible", message, list(sheet.frame.loc[is_twin, "id"].unique()))
        sheet = sheet.only(~is_twin)
    source = _joined(sheet.frame["id"], polygons.index, path, measured)
    links = overlaps(polygons, regions, polygons_path)
    sources = combined(sheet, source[ids.among(source, links["source"])], indicator, measured)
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


def _joined(names: pd.Series, known: pd.Index, path: Path, measured: LabelResult) -> pd.Series:
    join = joins.join(names, known)
    for how, pairs in join.notices:
        measured.warn(
            "ids_match", f"{len(pairs):,} ids of {path.name} were matched {how}; check a few.", pairs
        )
    return join.known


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
