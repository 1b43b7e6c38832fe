"""The labels step: every indicator's value for every region, with what could not be joined."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from placebench.errors import ConfigError, InputError, suggest
from placebench.evaluation.suite import Dataset
from placebench.graph.step import Finding, Output
from placebench.readers.tables.gis import sidecars
from placebench.readers.yaml_io import explain
from placebench.suites.urban.datasets import catalogue, pooling
from placebench.suites.urban.datasets.files import obtain, obtain_raster
from placebench.suites.urban.datasets.label_result import LabelResult
from placebench.suites.urban.datasets.parts import Part, parts_of
from placebench.suites.urban.datasets.point_labels import measure_points
from placebench.suites.urban.datasets.raster_labels import measure_raster
from placebench.suites.urban.datasets.regions import read_regions
from placebench.suites.urban.datasets.settings_models import Indicator, Overlap
from placebench.suites.urban.datasets.table_labels import (
    measure_by_overlap,
    measure_table,
    measure_through_crosswalk,
)
from placebench.suites.urban.datasets.tables import INDICATOR_CORRELATIONS, REGION_LABELS, UNMATCHED_IDS

REDUNDANT = 0.75
"""The paper dropped obesity for its correlation of 0.7524 with mental health."""
FEWEST_TO_CORRELATE = 5


def build_labels(dataset: Dataset[Any]) -> Output:
    output, settings = Output(), dataset.settings
    if settings.combine:
        labels, unmatched = (pooling.pooled(dataset, table) for table in (REGION_LABELS, UNMATCHED_IDS))
    elif settings.task_files:
        from placebench.suites.urban.datasets.task_files import read_tasks

        labels, unmatched = read_tasks(dataset, Output()).labels.drop(columns="is_published"), pd.DataFrame()
    else:
        labels, unmatched = _measure_all(dataset, output)
    for name in settings.indicators.keys() - set(labels["indicator"]):
        everything = replace(dataset, settings=settings.model_copy(update={"indicators": {}}))
        known = pooling.pooled(everything, REGION_LABELS)["indicator"].unique()
        raise ConfigError(
            f"datasets.{dataset.name}: no member has the indicator '{name}'; {suggest(name, known)}"
        )
    for name, block in settings.indicators.items():
        for column in {"unit", "wording"} & block.model_fields_set:
            labels.loc[labels["indicator"] == name, column] = getattr(block, column)

    correlations = pd.DataFrame(_correlations(dataset, labels))
    if pairs := [
        f"{row.indicator} and {row.other_indicator}" for row in correlations.itertuples() if row.is_redundant
    ]:
        message = "These indicators largely repeat each other; one of each pair would do."
        output.findings.append(Finding("indicators_are_distinct", message, pairs))
    output.tables = {REGION_LABELS: labels, UNMATCHED_IDS: unmatched, INDICATOR_CORRELATIONS: correlations}
    return output


def _measure_all(dataset: Dataset[Any], output: Output) -> tuple[pd.DataFrame, pd.DataFrame]:
    everywhere = read_regions(dataset)
    labels, unmatched = [], []
    for part in parts_of(dataset.settings):
        regions = everywhere[everywhere.index.str.startswith(part.prefix)]
        regions = regions.set_axis(regions.index.str.removeprefix(part.prefix))
        for name, block in part.indicators.items():
            indicator = block if block.kind else _from_catalogue(name, block, regions)
            try:
                measured = _measure(dataset, name, indicator, part, regions, output)
            except InputError as error:  # Its remedy may be a setting of this indicator.
                error.args = (f"{part.prefix}{name}: {error}",)
                raise
            rows = _described(name, indicator, measured, regions)
            _audit(rows, measured)
            labels.append(rows.set_axis(part.prefix + rows.index).rename_axis("region_id").reset_index())
            for side, ids in measured.unmatched.items():
                unmatched += [(name, side, part.prefix + id_ if side == "regions" else id_) for id_ in ids]
            output.findings += [
                replace(found, message=f"{part.prefix}{name}: {found.message}")
                for found in measured.findings
                # The catalogue's tables are national, so most of their ids are bound to match no region.
                if block.kind or found.check != "ids_match" or found.ids == measured.unmatched["regions"]
            ]
    empty = pd.DataFrame(columns=["region_id", "indicator", "value", "unit"])
    return pd.concat(labels or [empty], ignore_index=True), pd.DataFrame(
        unmatched, columns=["indicator", "side", "id"]
    )


def _from_catalogue(name: str, block: Indicator, regions: pd.DataFrame) -> Indicator:
    city, country = (regions[column].mode()[0] for column in ("city", "country"))
    if not (recipe := catalogue.INDICATORS[name].recipe_for(city, country)):
        raise ConfigError(
            f"The catalogue has no source of {name} for {city}; give it a `table`, `points` or a `raster`."
        )
    try:
        return Indicator.model_validate({**recipe.settings, **block.model_dump(exclude_unset=True)})
    except ValidationError as error:
        raise ConfigError(explain(error, "indicators", name)) from None


def _measure(
    dataset: Dataset[Any], name: str, indicator: Indicator, part: Part, regions: pd.DataFrame, output: Output
) -> LabelResult:
    def local(given: str | Path) -> Path:
        output.inputs += sidecars(path := obtain(dataset.home, given, output))
        return path

    if indicator.raster:
        path, layer = obtain_raster(dataset.home, indicator.raster, indicator.layer, output)
        return measure_raster(path, indicator.model_copy(update={"layer": layer}), regions)
    path = local(indicator.points or indicator.table or "")
    if indicator.points:
        return measure_points(path, indicator, regions)
    if indicator.crosswalk:
        entry = catalogue.INDICATORS.get(name)
        meaning = f"{_wording(name, indicator)} {indicator.unit or (entry.unit if entry else '')}"
        return measure_through_crosswalk(
            path, local(indicator.crosswalk.path), indicator, regions.index, meaning
        )
    if indicator.overlap:
        polygons = local(indicator.overlap.path) if isinstance(indicator.overlap, Overlap) else path
        return measure_by_overlap(path, polygons, indicator, regions["shape"])
    own = part.regions
    if indicator.table == own.path and indicator.layer in (None, own.layer):  # It is read as the regions are.
        same = {key: getattr(indicator, key) or getattr(own, key) for key in ("id", "layer", "encoding")}
        indicator = indicator.model_copy(update={**same, "where": own.where | indicator.where})
        return measure_table(path, indicator, regions.index, is_boundary_file=True)
    return measure_table(path, indicator, regions.index)


def _wording(name: str, indicator: Indicator) -> str:
    entry = catalogue.INDICATORS.get(name)
    return indicator.wording or (entry.wording if entry else name.replace("_", " ").replace("-", " "))


def _described(name: str, indicator: Indicator, measured: LabelResult, regions: pd.DataFrame) -> pd.DataFrame:
    labels, entry = measured.labels, catalogue.INDICATORS.get(name)
    if indicator.unit or (indicator.numerator and indicator.scale in (1, 100)):
        unit = indicator.unit or "%"
    elif entry and not indicator.numerator:
        unit = regions["country"].map(lambda country: entry.unit_in(country, measured.cell))
    else:
        unit = None
    return labels.fillna({"coverage": 0, "n_sources": 0}).assign(
        indicator=name,
        value=labels["value"] * indicator.scale,
        note=labels["note"].where(labels["value"].isna()),
        unit=unit,
        wording=_wording(name, indicator),
    )


def _audit(rows: pd.DataFrame, measured: LabelResult) -> None:
    unexplained = rows[rows["value"].isna() & ~rows.index.isin(measured.unmatched.get("regions", ()))]
    for note, missing in unexplained.groupby("note"):
        message = (
            f"{len(missing):,} of {len(rows):,} regions have no value ({note}) and are left out of the task."
        )
        measured.warn("labels_are_complete", message, list(missing.index))
    if len(thin := rows.index[rows["value"].notna() & (rows["coverage"] < 0.5)]):
        message = (
            f"{len(thin):,} values rest on under half of their region; `min_coverage` leaves such values out."
        )
        measured.warn("labels_are_complete", message, list(thin))
    percentages = rows.loc[rows["unit"] == "%", "value"].dropna()
    if len(percentages) and 0 < percentages.max() <= 1:
        measured.warn(
            "labels_are_plausible", "No percentage is above 1; if the values are shares, set `scale: 100`."
        )
    if len(beyond := percentages.index[~percentages.between(0, 100.001)]):
        message = "These percentages are not between 0 and 100; check the columns, or set `unit`."
        measured.warn("labels_are_plausible", message, list(beyond))


def _correlations(dataset: Dataset[Any], labels: pd.DataFrame) -> Iterator[dict[str, Any]]:
    # Prices in two currencies would correlate with anything that tells their countries apart.
    is_one_unit = labels["unit"].fillna("").groupby(labels["indicator"]).transform("nunique") == 1
    wide = labels[is_one_unit].pivot(index="region_id", columns="indicator", values="value")
    for first, second in combinations(wide.columns, 2):
        both, domain = wide[[first, second]].dropna(), _domain(dataset, first)
        if (
            domain == _domain(dataset, second)
            and len(both) >= FEWEST_TO_CORRELATE
            and both.nunique().min() > 1
        ):
            r = both[first].corr(both[second])
            yield {
                **{"domain": domain, "indicator": first, "other_indicator": second},
                **{"pearson_r": r, "n": len(both), "is_redundant": abs(r) >= REDUNDANT},
            }


def _domain(dataset: Dataset[Any], name: str) -> str:
    members: Iterator[Any] = (dataset.home.config.datasets[member] for member in dataset.settings.combine)
    blocks = (settings.indicators.get(name) for settings in (dataset.settings, *members))
    usual = catalogue.INDICATORS[name].domain if name in catalogue.INDICATORS else "other"
    return next((block.domain for block in blocks if block and block.domain), usual)
