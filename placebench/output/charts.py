"""Vega-Lite charts that several suites use. One spec draws the page, the PNG and the PDF."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any

import numpy as np

from placebench.output.section import Column, Scope, Spec

if TYPE_CHECKING:
    import pandas as pd

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
# The page's dark theme swaps colours by their values: see charts.css.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C7A00"]
BLUE, ORANGE = COLOURS[:2]
INK, GREY, FAINT, LAND = "#374151", "#6b7280", "#c5cad1", "#e8eaed"
SHARE_SCALE = {"scheme": "viridis", "domain": [0, 1], "reverse": True}
STILL = {"domainMin": {"expr": "data('rows')[0]._low"}, "domainMax": {"expr": "data('rows')[0]._high"}}
"""A scale that holds still between models. The rows come from `with_span`."""
ESTIMATE_TIPS = {"n": Column("Items", "count")}

# Long names often differ only at their ends, so they are wrapped, and never cut.
_LINE_BREAK = r"(?=.{33})(.{12,31}[-_ ]|.{32})"
_WRAPPED = f"split(replace(datum.label, regexp('{_LINE_BREAK}', 'g'), '$1\\n'), '\\n')"
_LINE_PX, _LETTER_PX = 13, 7

THEME = {
    "font": "system-ui, Helvetica, Arial, DejaVu Sans, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "labelColor": INK,
        "titleColor": INK,
        "gridColor": "#eceef1",
        "domainColor": FAINT,
        "tickColor": FAINT,
        "labelLimit": 0,
    },
    "legend": {
        "orient": "bottom",
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "labelColor": INK,
        "titleColor": INK,
        "labelLimit": 0,
        "titleLimit": 0,
        "gradientLength": 240,
        "gradientThickness": 10,
    },
    "title": {"anchor": "start", "frame": "bounds", "fontSize": 15, "subtitleColor": GREY},
    "range": {"category": COLOURS},
}


def number(field: str, title: str | None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def name(field: str, title: str | None = None, **more: Any) -> Spec:
    """Names keep the order of the rows."""
    return {"field": field, "type": "nominal", "title": title, "sort": None, **more}


def share(field: str, title: str | None) -> Spec:
    return number(field, title, scale={"domain": [0, 1]}, axis={"format": "%"})


def score(field: str, column: Column, title: str = "") -> Spec:
    """An axis for a metric, over rows from `with_span`."""
    cut = "" if column.floor is None else f" (cut off at {column.floor:g})".replace("-", "−")
    axis = {"tickCount": 5, **({"format": "%"} if column.form == "share" else {})}
    return number(field, (title or column.label) + cut, scale=STILL | {"clamp": True}, axis=axis)


def shade(field: str, title: str | Spec, scale: Spec, **legend: Any) -> Spec:
    """The title may come `from_rows`."""
    return {"field": field, "type": "quantitative", "scale": scale, "legend": {"title": title, **legend}}


def from_rows(field: str, before: str = "", after: str = "") -> Spec:
    """A title that depends on the reader's choice, such as an indicator's unit."""
    return {"signal": f"{before!r} + data('rows')[0].{field} + {after!r}"}


def mark(kind: str, encoding: Spec, **style: Any) -> Spec:
    """Pointing at a mark shows its row."""
    return {"mark": {"type": kind, "tooltip": {"content": "data"}, **style}, "encoding": encoding}


def intervals(label: str, value: Spec, series: str | None = None, series_title: str | None = None) -> Spec:
    """One line for each name: a dot at `value`, on a bar from `ci_low` to `ci_high`."""
    shared, dots = {"y": name(label)}, {"x": value}
    bars = {"x": value | {"field": "ci_low"}, "x2": {"field": "ci_high"}}
    if series:
        shared["yOffset"] = name(series)
        dots["color"] = dots["shape"] = name(series, series_title or series.capitalize())
        bars["stroke"] = name(series, legend=None)
    return {
        "height": {"step": 12 if series else 24},
        "encoding": shared,
        "layer": [
            mark("rule", bars, color=BLUE, strokeWidth=2),
            mark("point", dots, filled=True, size=70, opacity=1, color=BLUE),
        ],
    }


def with_zero_line(chart: Spec) -> Spec:
    zero = {
        "data": {"values": [{}]},
        "mark": {"type": "rule", "color": GREY},
        "encoding": {"x": {"datum": 0}},
    }
    return {"height": chart["height"], "layer": [zero, {key: chart[key] for key in ("encoding", "layer")}]}


def shaded_cells(text: Spec, title: str | Spec = "Share") -> list[Spec]:
    """Cells shaded by a share, each with a text that stays legible on its shade."""
    ink = {"condition": {"test": "datum.value > 0.45", "value": "#fefefe"}, "value": "#111827"}
    return [
        mark("rect", {"fill": shade("value", title, SHARE_SCALE, format="%", tickCount=3)}, stroke="white"),
        mark("text", {"text": text, "color": ink}, fontSize=11),
    ]


def world(*layers: Spec) -> Spec:
    land = {
        "data": {"name": "land"},
        "mark": {"type": "geoshape", "fill": LAND, "stroke": "white", "strokeWidth": 0.4},
    }
    return {"projection": {"type": "equalEarth"}, "usermeta": {"aspect": 0.47}, "layer": [land, *layers]}


def left_out(scope: Scope) -> str:
    """For the caption of a chart of `Scope.contenders`."""
    names = [f"{model} ({scope.marks[model]})" for model in scope.models if model not in scope.contenders]
    return f" Not compared: {', '.join(names)}." if names else ""


def with_span(
    rows: pd.DataFrame,
    fields: Sequence[str] = ("value", "ci_low", "ci_high"),
    by: Sequence[str] = (),
    floor: float | None = None,
    is_centred: bool = False,
) -> pd.DataFrame:
    """Adds `_low` and `_high`: the span of these fields over all rows that are alike in `by`."""
    values = rows[list(fields)].astype(float).clip(lower=floor)
    groups = [rows[own] for own in by] or np.zeros(len(rows))
    low = values.min(axis=1).groupby(groups).transform("min")
    high = values.max(axis=1).groupby(groups).transform("max")
    if is_centred:
        high = np.maximum(high, -low)
        low = -high
    margin = ((high - low) * 0.04).where(high > low, high.abs() * 0.05 + 0.01)
    # A score that cannot be negative should not seem so.
    return rows.assign(_low=(low - margin).where(low < 0, (low - margin).clip(lower=0)), _high=high + margin)


def with_names(
    chart: Spec, rows: pd.DataFrame, x: Spec, y: Spec, by: Sequence[str] = ()
) -> tuple[Spec, pd.DataFrame]:
    """Lists the models beside a layered chart, each with a line to its last row, so that no names overlap.

    The rows come from `with_span`.
    """
    last = rows.drop_duplicates([*by, "model"], keep="last").sort_values(y["field"], kind="stable")
    groups = [own for _, own in last.groupby([last[own] for own in by] or np.zeros(len(last)))]
    height = max(280, 18 * max(map(len, groups), default=0))
    rows = rows.assign(_name_at=np.nan)
    for own in groups:
        low, high = own["_low"].iloc[0], own["_high"].iloc[0]
        gap = (high - low) * 16 / height
        steps = gap * np.arange(len(own))
        wanted = own[y["field"]].to_numpy(float) - steps
        apart = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
        rows.loc[own.index, "_name_at"] = apart.clip(low, high - steps[-1]) + steps
    named, at = {"transform": [{"filter": "isValid(datum._name_at)"}]}, y | {"field": "_name_at"}
    ends = {"x2": {"value": {"expr": "width + 8"}}, "y2": {"field": "_name_at"}}
    line = mark("rule", {"x": x, "y": y, **ends}, color=GREY, opacity=0.6, strokeDash=[2, 2], tooltip=None)
    label = mark("text", {"y": at, "text": name("model")}, x={"expr": "width + 12"}, align="left", color=INK)
    longest = max(map(len, rows["model"]), default=0)
    return {
        "height": height,
        "usermeta": {"least_width": 240 + _LETTER_PX * longest},
        "layer": [named | line, *chart["layer"], named | label],
    }, rows


def with_room_for_labels(chart: Spec, rows: pd.DataFrame) -> Spec:
    """Wraps the names down a chart's side, and gives each the lines that it needs."""
    if not isinstance(chart.get("height"), dict) or rows.empty:
        return chart
    chart = deepcopy(chart)
    for encoding in _encodings(chart):
        if (side := encoding.get("y", {})).get("type") != "nominal" or side.get("field") not in rows:
            continue
        labels = [re.sub(_LINE_BREAK, "\\1\n", str(own)).split("\n") for own in rows[side["field"]].unique()]
        offset = {"expr": f"(1 - length({_WRAPPED})) * {_LINE_PX / 2}"}
        wrap = {"labelExpr": _WRAPPED, "labelLineHeight": _LINE_PX, "labelOffset": offset}
        side["axis"] = (side.get("axis") or {}) | wrap | {"labelLimit": 0}
        series = encoding.get("yOffset", {}).get("field")
        step = chart["height"]["step"] * (rows[series].nunique() + 0.7 if series in rows else 1)
        chart["height"] = {"step": max(step, _LINE_PX * max(map(len, labels)) + 8), "for": "position"}
        least = 170 + _LETTER_PX * max(len(line) for lines in labels for line in lines)
        meta = chart.setdefault("usermeta", {})
        meta["least_width"] = max(least, meta.get("least_width", 0) + least - 260)
        break
    return chart


def _encodings(chart: Spec) -> Iterator[Spec]:
    yield chart.get("encoding", {})
    for layer in chart.get("layer", ()):
        yield from _encodings(layer)
