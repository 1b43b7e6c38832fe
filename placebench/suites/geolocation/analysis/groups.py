"""Scores by place, attribute, date and confidence."""

from collections.abc import Iterator

import pandas as pd

from placebench.geo import gazetteer
from placebench.suites.geolocation.metrics import SCORED, place_metrics

_COLUMNS = ["group", "metric", "value", "ci_low", "ci_high", "n"]


def scores_by(predictions: pd.DataFrame, groups: pd.Series, min_items: int = 1) -> pd.DataFrame:
    """Each `group`'s metrics, as they are found for the whole dataset."""
    rows = (
        (group, metric, *estimate)
        for group, own in predictions[[*SCORED, "cluster"]].groupby(groups, observed=True)
        if len(own) >= min_items
        for metric, estimate in place_metrics(own).items()
        if estimate.n >= min_items
    )
    return pd.DataFrame(rows, columns=_COLUMNS)


def accuracy_by_group(predictions: pd.DataFrame, attributes: pd.DataFrame, min_items: int) -> pd.DataFrame:
    """Rows of `geolocation_accuracy`. The two frames have the same rows."""
    tables = []
    for breakdown, groups, names in _breakdowns(predictions, attributes):
        table = scores_by(predictions, groups, min_items).assign(breakdown=breakdown)
        group = table.pop("group")
        if isinstance(groups.dtype, pd.CategoricalDtype) and groups.dtype.ordered:
            table["bin"] = groups.dtype.categories.get_indexer(group) + 1
        tables.append(
            table.assign(code=group, label=group.map(names)) if names else table.assign(label=group)
        )
    return pd.concat([table for table in tables if len(table)] or [pd.DataFrame()], ignore_index=True)


def _breakdowns(
    items: pd.DataFrame, attributes: pd.DataFrame
) -> Iterator[tuple[str, pd.Series, dict[str, str]]]:
    """Each one's name, each item's group and, where groups are codes, their names."""
    codes = items["country_code"]
    countries = {code: found for code in codes.dropna().unique() if (found := gazetteer.find_country(code))}
    yield "country", codes, {code: country.name for code, country in countries.items()}

    in_us = items["state_code"].where(codes == "US")
    states = {code: state for code in in_us.dropna().unique() if (state := gazetteer.find_state(code, "US"))}
    yield "us_state", in_us, {code: named.name for code, named in states.items()}

    yield "continent", items["continent"], {}
    sides = {code: "Global North" if c.is_global_north else "Global South" for code, c in countries.items()}
    yield "north_south", codes.map(sides), {}
    for name, values in attributes.items():
        yield str(name), values, {}
