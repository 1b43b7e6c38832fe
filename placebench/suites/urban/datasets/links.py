"""Carries values from one set of areas to another, by a crosswalk's weights or by shared area."""

from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from placebench.errors import InputError
from placebench.readers.tables import Sheet, read_table
from placebench.suites.urban.datasets import ids, shapes
from placebench.suites.urban.datasets.label_result import LabelResult
from placebench.suites.urban.datasets.settings_models import Crosswalk

ZIP_COLUMNS = ("ZIP", "zipcode", "ZCTA", "ZCTA5", "GEOID_ZCTA5_20", "postcode", "RegionName")
NOWHERE = ""
"""The region of a part that has a weight, but lies in none."""
_TRACT_COLUMNS = ("TRACT", "GEOID_TRACT_20", *ids.USUAL_COLUMNS)
_ROUNDING = 0.02
_SLIVER = 0.01
"""Two drawings of one border differ by less than this share of the area."""


def read_links(path: Path, crosswalk: Crosswalk, measured: LabelResult) -> tuple[pd.DataFrame, bool]:
    """Each `source` and `region_id` with its `weight`, and whether the sources are postal codes."""
    wanted = {" source": crosswalk.id or ZIP_COLUMNS, " region_id": crosswalk.region or _TRACT_COLUMNS}
    weighted = {" weight": crosswalk.weight} if crosswalk.weight else {}
    sheet = read_table(
        crosswalk.file(path), wanted | weighted, keep_rest=bool(weighted), decimal=crosswalk.decimal
    )
    is_link = sheet.frame[list(wanted)].notna().all(axis=1)
    if not is_link.any():
        raise InputError(f"{path.name} has no rows with both ids; add them below the header.")
    # A pair may come once for each block that it shares. Only a whole row's twin is a repeat.
    is_twin = sheet.frame.duplicated()
    if weighted:
        if len(twins := sheet.frame.index[is_twin & is_link]):
            message = (
                f"Rows of {path.name} that repeat another count once; if they are parts of an area, "
                "add a column that tells them apart."
            )
            measured.warn("labels_are_plausible", message, [f"row {row}" for row in twins])
        sources = sheet.frame[" source"]  # One with no region at all may be a total.
        is_link |= ids.among(sources, sources[is_link]) & sheet.frame[" weight"].str.match(r"[\d.,]")
    sheet = sheet.only(is_link & ~is_twin)
    weights = _weights(sheet) if weighted else pd.Series(1.0, sheet.frame.index)
    if not (weights >= 0).all():
        raise sheet.error((weights >= 0).idxmin(), "the weight is blank or negative; give one of 0 or more.")
    links = pd.DataFrame({name.strip(): ids.restored(sheet.frame[name], path.name) for name in wanted})
    is_postal = ids.fold_name(sheet.headers[" source"]).startswith(("zip", "zcta", "geoidzcta", "post"))
    return links.fillna({"region_id": NOWHERE}).assign(weight=weights), is_postal


def _weights(sheet: Sheet) -> pd.Series:
    numbers = sheet.numbers(" weight")
    return numbers.mask(sheet.frame[" weight"].str.endswith("%"), numbers / 100)


def shares_of(
    links: pd.DataFrame, path: Path, is_weighted: bool, is_ratio: bool, measured: LabelResult
) -> pd.Series | None:
    """The part of its source that each link takes. None if the weights are parts of the regions instead."""
    totals = links.groupby("source")["weight"].transform("sum")
    if not is_weighted and len(split := links.loc[totals > 1, "source"].unique()):
        cause = f"{path.name} splits ids such as {split[0]} among several regions"
        remedy = "under `crosswalk`, set `weight` to the column of each one's share"
        if not is_ratio:
            raise InputError(f"{cause}; {remedy}.")
        measured.warn("labels_are_plausible", f"{cause}, which got equal parts; {remedy}.", list(split))
    by_source, by_region = (links.groupby(side)["weight"].sum() for side in ("source", "region_id"))
    by_region, used = by_region.drop(NOWHERE, errors="ignore"), links.loc[links["region"].notna(), "source"]
    for whole in (1, 100) if is_weighted else ():
        is_whole = (by_source / whole - 1).abs() <= _ROUNDING
        most, fit = whole * (1 + _ROUNDING), ((by_region / whole - 1).abs() <= _ROUNDING).mean()
        if by_region.max() <= most and fit >= 0.9 and fit > is_whole.mean():
            if is_ratio:
                message = (
                    f"The weights of {path.name} are parts of each region, so they weight a mean of ratios."
                )
                measured.warn("labels_are_plausible", message)
                return None
            raise InputError(
                f"The weights of {path.name} are parts of each region, so they cannot share out a count; "
                "under `crosswalk`, set `weight` to a column of parts of the table's areas, or of sizes."
            )
        # A few faulty totals must not turn every share into a size.
        is_over = by_source > most
        if (
            links["weight"].max() <= most
            and is_over.sum() <= is_whole.sum()
            and (whole == 1 or is_whole.any())
        ):
            break
    else:  # Sizes, such as the area or the people that each pair shares.
        if is_weighted and not is_ratio and by_source.max() < 100:
            message = (
                f"The weights of {path.name} were taken as sizes, so each count is shared out in full; "
                "if they are percentages, write them with % or divide them by 100."
            )
            measured.warn("labels_are_plausible", message)
        return (links["weight"] / totals).fillna(0)
    if len(over := by_source.index[is_over].intersection(used)) and not is_ratio:
        message = (
            f"The weights of these ids in {path.name} add up to over {whole}, and were scaled down to it."
        )
        measured.warn("labels_are_plausible", message, list(over))
    if len(short := by_source.index[~is_whole & ~is_over & (by_source > 0)]) and not is_ratio:
        message = (
            f"The weights of these ids in {path.name} add up to less than {whole}, so the rest of their "
            "counts goes to no region; that is fine if they lie partly outside it."
        )
        measured.warn("labels_are_plausible", message, list(short))
    return links["weight"] / totals.where(totals / whole >= 1 - _ROUNDING, whole)


def overlaps(sources: pd.Series, regions: pd.Series, path: Path) -> pd.DataFrame:
    """Each `source` and `region` that meet. `share` is the part of the one, and `weight` of the other."""
    near = sources.iloc[np.unique(shapely.STRtree(sources.to_numpy()).query(regions.to_numpy())[1])]
    theirs, ours = (_flattened(own.to_numpy()) for own in (near, regions))
    region, source = shapely.STRtree(theirs).query(ours, predicate="intersects")
    area = shapely.area(shapely.intersection(ours[region], theirs[source]))
    links = pd.DataFrame(
        {
            "source": near.index[source],
            "region": regions.index[region],
            "share": area / shapely.area(theirs[source]),
            "weight": area / shapely.area(ours[region]),
        }
    )
    size = links[["share", "weight"]].max(axis=1)
    links = links.assign(is_sliver=size < _SLIVER)[size > 1e-6]  # The others only touch.
    if len(doubled := (covered := links.groupby("region")["weight"].sum()).index[covered > 1.1]):
        raise InputError(
            f"Polygons of {path.name} lie on top of each other, as at {doubled[0]}, and would count twice; "
            "keep one level of areas with `where`."
        )
    return links


def _flattened(outlines: NDArray) -> NDArray:
    return (
        shapely.make_valid(shapes.moved(outlines, shapes.WGS84, shapes.EQUAL_AREA))
        if len(outlines)
        else outlines
    )


def converted(links: pd.DataFrame, sources: pd.DataFrame, is_sum: bool) -> pd.DataFrame:
    """For each region its `value`, and the `weight` of all its links and of those that are `known`.

    With `share`, a ratio's `top` and `bottom` are shared out, and so is the `value` of a sum.
    """
    rows = sources.reindex(links["source"]).set_axis(links.index)
    is_ratio = "bottom" in rows and "share" in links
    is_known = rows["bottom" if is_ratio else "value"].notna()
    counts = (links["weight"] > 0) & ~links.get("is_sliver", pd.Series(False, links.index))

    def total(values: pd.Series) -> pd.Series:
        return values.where(is_known).groupby(links["region"]).sum(min_count=1)

    known, weight = total(links["weight"]).fillna(0), links.groupby("region")["weight"].sum()
    if is_ratio:
        top, bottom = (total(rows[side] * links["share"]) for side in ("top", "bottom"))
        value, note = 100 * top / bottom.replace(0, np.nan), "its denominator is zero"
    elif is_sum:
        has_gap = (~is_known & counts).groupby(links["region"]).any()
        value, note = total(rows["value"] * links["share"]).mask(has_gap), "part of its sum is missing"
    else:
        value, note = total(rows["value"] * links["weight"]) / known, "its links have no weight"
    n = (is_known & counts).groupby(links["region"]).sum()
    notes = np.where(n > 0, note, "none of its linked ids has a value")
    return pd.DataFrame(
        {"value": value.where(n > 0), "known": known, "weight": weight, "n_sources": n, "note": notes}
    )
