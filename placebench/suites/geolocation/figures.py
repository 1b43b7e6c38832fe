"""The geolocation figures: maps, curves and diagnostics."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from placebench.geo import outlines
from placebench.output import charts
from placebench.output.charts import BLUE, FAINT, GREY, ORANGE, mark, name, number, share
from placebench.output.section import Column, Figure, Scope
from placebench.suites.geolocation.report_answers import place_names

_MEASURES = {"acc_25km": "within 25 km", "city_accuracy": "right city", "country_accuracy": "right country"}
# Every state gets a tile of one size, so that the small ones can be read.
_STATE_TILES = """
AK -- -- -- -- -- -- -- -- -- ME
-- -- -- -- -- WI -- -- -- VT NH
WA ID MT ND MN IL MI -- NY MA --
OR NV WY SD IA IN OH PA NJ CT RI
CA UT CO NE MO KY WV VA MD DE --
-- AZ NM KS AR TN NC SC DC -- --
-- -- -- OK LA MS AL GA -- -- --
HI -- -- TX -- -- -- -- FL -- --
"""
_TICKS_KM = [0.1, 1, 25, 200, 2500, 20_000]
_CLOUD_COLUMNS, _CLOUD_TERMS = 46, 40


def figures(scope: Scope) -> Iterator[Figure]:
    yield from _guesses(scope)
    yield _distance_curve(scope)
    yield _calibration(scope)
    yield from _accuracy_by_group(scope)
    yield _coefficients(scope)
    yield _word_cloud(scope)
    yield _cutoff(scope)


def _measured(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(measure=rows.pop("metric").map(_MEASURES)).dropna(subset="measure")
    return rows.sort_values("measure", ascending=False, kind="stable").round(3)


def _distance_curve(scope: Scope) -> Figure:
    models = scope.contenders[: len(charts.COLOURS)]
    steps = np.union1d(np.geomspace(0.1, 20_000, 54), _TICKS_KM)
    rows = scope.query(
        """SELECT protocol, model, list(distance_km ORDER BY distance_km) AS errors FROM (
            SELECT 'standard' AS protocol, model, dataset, distance_km FROM geolocation_predictions UNION ALL
            SELECT 'paper', model, dataset, distance_km FROM geolocation_paper_predictions
        ) WHERE dataset = $key AND model IN (SELECT unnest($models)) AND distance_km IS NOT NULL
        GROUP BY protocol, model ORDER BY protocol DESC, list_position($models, model)""",
        models=models,
    )
    curves = pd.DataFrame(
        [
            (protocol, model, km, np.searchsorted(errors, km, "right") / len(errors))
            for protocol, model, errors in rows.itertuples(index=False)
            for km in steps
        ],
        columns=["protocol", "model", "km", "share"],
    )
    axis = {"values": _TICKS_KM, "format": ",~f", "labelOverlap": "greedy"}
    series = name("model", "Model", legend={"direction": "vertical", "symbolType": "stroke"})
    encoding = {
        "x": number("km", "Error, km", scale={"type": "log", "domain": [0.1, 20_000]}, axis=axis),
        "y": share("share", "Photos within it"),
        "color": series,
    }
    dashes = {"strokeDash": series | {"scale": {"range": [[1, 0], [6, 2], [2, 2]]}}}
    targets = {axis: encoding[axis] for axis in "xy"}
    layers = [mark("line", encoding | dashes, tooltip=None), mark("circle", targets, opacity=0, size=80)]
    cut = f" The top {len(models)} models are shown." if len(models) < len(scope.contenders) else ""
    caption = f"The share of photos placed within each distance.{cut}{charts.left_out(scope)}"
    tips = {"model": Column("Model"), "km": Column("Within, km"), "share": Column("Photos", "share")}
    chart = {"layer": layers, "usermeta": {"least_width": 60 + 7 * max(map(len, models))}}
    return Figure(
        "distance", "How close do they get?", caption, chart, curves.round(3), ("protocol",), tips=tips
    )


def _guesses(scope: Scope) -> Iterator[Figure]:
    most = len(scope.items) if scope.items else min(1000, max(20, scope.most_rows // len(scope.models) // 2))
    rows = scope.query(
        """SELECT model, item_id, truth.city AS true_city, truth.state AS true_state,
            truth.country AS true_country, truth.country_code AS true_code,
            guess.city, guess.state, guess.country, guess.country_code AS code,
            round(truth.lat, 3) AS true_lat, round(truth.lon, 3) AS true_lon,
            round(guess.lat, 3) AS lat, round(guess.lon, 3) AS lon, round(distance_km, 2) AS distance_km,
            coalesce(confidence::VARCHAR, 'none') AS confidence
        FROM geolocation_predictions AS guess JOIN (
            FROM geolocation_items WHERE dataset = $name AND lat IS NOT NULL AND item_id IN (
                SELECT item_id FROM geolocation_predictions WHERE dataset = $key
            ) AND ($is_any OR item_id IN (SELECT unnest($items::VARCHAR[]))) ORDER BY md5(item_id) LIMIT $most
        ) AS truth USING (item_id)
        WHERE guess.dataset = $key AND guess.lat IS NOT NULL AND coalesce(repeat, 0) = 0
        ORDER BY model, confidence DESC, item_id""",
        is_any=not scope.items,
        items=list(scope.items or ()),
        most=most,
    )
    rows = rows.assign(photo=place_names(rows, "true_"), guess=place_names(rows))
    rows = rows.drop(columns=rows.filter(regex="city|state|country|code").columns)
    total = scope.query(
        "SELECT count(DISTINCT item_id) FROM geolocation_predictions WHERE dataset = $key"
    ).iat[0, 0]
    sample = "A seeded sample of {:,} photos" + (", with each model's extremes." if scope.items else ".")
    remark = f" {sample.format(most)}" if total > most else ""
    remark += " Coordinates are rounded to whole degrees." if scope.is_private else ""
    guess = {"longitude": {"field": "lon"}, "latitude": {"field": "lat"}}
    truth = {"longitude": {"field": "true_lon"}, "latitude": {"field": "true_lat"}}
    ends = {"longitude2": guess["longitude"], "latitude2": guess["latitude"]}
    chart = charts.world(
        mark("rule", truth | ends, color=ORANGE, opacity=0.35),
        mark("point", guess, color=ORANGE, shape="cross", filled=True, size=45, opacity=0.9),
        mark("circle", truth, color=BLUE, size=36, opacity=0.9),
    )
    tips = {"photo": Column("Photo"), "item_id": Column("Id"), "guess": Column("Guess")}
    tips |= {"distance_km": Column("Error, km"), "confidence": Column("Confidence")}
    caption = f"Each line runs from a photo's place (blue dot) to the guess (orange cross).{remark}"
    yield Figure("guesses", "Guesses and truths", caption, chart, rows, ("model",), is_wide=True, tips=tips)

    levels = {
        "domain": [*"12345", "none"],
        "range": ["#e69f00", "#a5c23a", "#21a585", "#3b82b8", "#7b3294", "#9ca3af"],
    }
    for axis, title in (("lat", "latitude"), ("lon", "longitude")):
        x = number(f"true_{axis}", f"True {title}, degrees", scale=charts.STILL)
        y = number(axis, f"Guessed {title}, degrees", scale=charts.STILL)
        colour = name("confidence", "The model's confidence, out of 5", scale=levels)
        diagonal = {"x": x | {"field": "_low"}, "y": y | {"field": "_low"}}
        diagonal |= {"x2": {"field": "_high"}, "y2": {"field": "_high"}}
        layers = [
            {"transform": [{"sample": 1}], **mark("rule", diagonal, color=FAINT, tooltip=None)},
            mark("circle", {"x": x, "y": y, "color": colour}, size=45, opacity=0.75),
        ]
        own = charts.with_span(rows[["model", x["field"], axis, *tips]], [x["field"], axis])
        title, caption = f"Guessed against true {title}", f"Right guesses lie on the diagonal.{remark}"
        yield Figure(title.split()[-1], title, caption, {"layer": layers}, own, ("model",), tips=tips)


def _accuracy_by_group(scope: Scope) -> Iterator[Figure]:
    rows = _measured(
        scope.query(
            """SELECT model, breakdown, label, code, metric, value, ci_low, ci_high, n
            FROM geolocation_accuracy WHERE dataset = $key AND metric IN (SELECT unnest($metrics))
            ORDER BY breakdown LIKE 'attribute:%', breakdown, bin, label, model""",
            metrics=list(_MEASURES),
        )
    )
    if len(rows) > scope.most_rows:
        rows = rows[rows["measure"] == _MEASURES["acc_25km"]]
    choose, enough = ("model", "measure"), "too few photos for a figure of their own."
    legend = charts.from_rows("measure", "Share of photos: ")

    def tips(label: str) -> dict[str, Column]:
        return {"label": Column(label), "value": Column("Accuracy", "share"), "n": Column("Photos", "count")}

    countries = (
        rows[rows["breakdown"] == "country"].rename(columns={"code": "shape"}).drop(columns="breakdown")
    )
    shapes = {code: outlines.country(code) for code in countries["shape"].dropna().unique()}
    shade = charts.shade("value", legend, charts.SHARE_SCALE, format="%")
    chart = charts.world(mark("geoshape", {"fill": shade}, stroke="white", strokeWidth=0.4))
    caption = f"Grey countries have {enough}"
    yield Figure(
        "world", "Accuracy by country", caption, chart, countries, choose, shapes=shapes, tips=tips("Country")
    )

    tiles = pd.DataFrame(
        {"code": f"US-{state}", "_state": state, "_x": x, "_y": y}
        for y, line in enumerate(_STATE_TILES.split("\n"))
        for x, state in enumerate(line.split())
        if state != "--"
    )
    blank = {"data": {"values": tiles.to_dict("records")}}
    grid = {axis: {"field": f"_{axis}", "type": "ordinal", "axis": None} for axis in "xy"}
    layers = [
        blank | {"mark": {"type": "rect", "fill": charts.LAND, "stroke": "white"}},
        blank
        | {"mark": {"type": "text", "color": GREY, "fontSize": 11}, "encoding": {"text": name("_state")}},
        *charts.shaded_cells(name("_state"), legend),
    ]
    states = rows[rows["breakdown"] == "us_state"].merge(tiles, on="code").drop(columns=["breakdown", "code"])
    chart, caption = {"encoding": grid, "layer": layers}, f"Grey states have {enough}"
    yield Figure("states", "Accuracy by US state", caption, chart, states, choose, tips=tips("State"))

    others = rows[~rows["breakdown"].isin(["country", "us_state"])].drop(columns="code")
    by = others.pop("breakdown").replace({"north_south": "Global North and South", "taken_on": "date"})
    others = others.assign(by=by.str.removeprefix("attribute:").str.replace("_", " "))
    chart = charts.intervals("label", share("value", "Accuracy"))
    caption = (
        "By continent, by Global North and South, or by an attribute of the dataset, with 95% intervals."
    )
    yield Figure("groups", "Accuracy by group", caption, chart, others, (*choose, "by"), tips=tips("Group"))


def _calibration(scope: Scope) -> Figure:
    rows = _measured(
        scope.query(
            """SELECT * EXCLUDE dataset FROM geolocation_calibration WHERE dataset = $key
            ORDER BY model, confidence"""
        )
    )
    x = number(
        "confidence",
        "The model's confidence, out of 5",
        scale={"domain": [0.5, 5.5]},
        axis={"values": [1, 2, 3, 4, 5], "format": "d"},
    )
    y = share("value", "Accuracy")
    layers = [
        mark(
            "rule",
            {"x": x, "y": y | {"field": "ci_low"}, "y2": {"field": "ci_high"}},
            color=BLUE,
            opacity=0.5,
        ),
        mark("line", {"x": x, "y": y}, color=BLUE, tooltip=None),
        mark("circle", {"x": x, "y": y}, color=BLUE, size=70, opacity=1),
    ]
    caption = "A model that knows when it is right climbs from left to right. Bars are 95% intervals."
    tips = {"confidence": Column("Confidence", "count"), "value": Column("Accuracy", "share")}
    tips["n"] = Column("Photos", "count")
    return Figure(
        "calibration", "Calibration", caption, {"layer": layers}, rows, ("model", "measure"), tips=tips
    )


def _coefficients(scope: Scope) -> Figure:
    rows = scope.query(
        """SELECT protocol, model, if(regression = 'logistic', 'odds of the right city', 'error') AS outcome,
            if(reference IS NULL OR field = 'landmark', replace(field, '_', ' ') || ': ' || level,
                level || ' vs ' || reference) AS label,
            coefficient AS value, ci_low, ci_high, n
        FROM geolocation_coefficients WHERE dataset = $key AND coefficient IS NOT NULL
            AND level IS DISTINCT FROM reference
        ORDER BY regression, field, level, model, protocol"""
    )
    rows = charts.with_span(rows.round(3), by=["protocol", "outcome"], is_centred=True)
    change = Column("Change in its logarithm")
    chart = charts.with_zero_line(charts.intervals("label", charts.score("value", change)))
    caption = (
        "How the model's own description of a scene goes with the outcome. "
        "Levels with too few answers to estimate are left out."
    )
    tips = {"label": Column("Scene"), "value": change, "n": Column("Photos", "count")}
    return Figure(
        "coefficients", "What helps", caption, chart, rows, ("protocol", "model", "outcome"), tips=tips
    )


def _cutoff(scope: Scope) -> Figure:
    rows = scope.query(
        """SELECT model, metric, cutoff::DATE::VARCHAR AS cutoff, value, ci_low, ci_high,
            n_before, n_after, score_before, score_after, others_before, others_after
        FROM geolocation_contamination WHERE dataset = $key AND value IS NOT NULL
        ORDER BY list_position($models, model)""",
        models=scope.models,
    )
    is_geoscore = (rows.pop("metric") == "geoscore").all()
    score = Column("Geoscore") if is_geoscore else Column("Accuracy", "share")
    lead = replace(score, label=f"Lead before the cut-off minus lead after, in {score.label.lower()}")
    chart = charts.with_zero_line(charts.intervals("model", charts.score("value", lead)))
    tips = {
        "model": Column("Model"),
        "cutoff": Column("Cut-off"),
        "value": replace(score, label="Extra lead"),
    }
    for side in ("before", "after"):
        tips[f"n_{side}"] = Column(f"Photos {side}", "count")
        tips[f"score_{side}"] = replace(score, label=f"Its score {side}")
        tips[f"others_{side}"] = replace(score, label=f"The others' {side}")
    caption = (
        "How much further a model leads the others on photos from before its training cut-off than on later "
        "ones. A 95% interval wholly above zero suggests that it has seen them."
    )
    rows = charts.with_span(rows, is_centred=True)
    return Figure(
        "cutoff", "Before and after the cut-off", caption, chart, rows, tips=tips, tab="Experiments"
    )


def _word_cloud(scope: Scope) -> Figure:
    terms = scope.query(
        """SELECT model, replace(field, '_', ' ') AS reasoning, term, n FROM geolocation_words
        WHERE dataset = $key AND length(term) <= 24
        QUALIFY row_number() OVER (PARTITION BY model, field ORDER BY n DESC, term) <= $most
        ORDER BY model, field, term""",
        most=_CLOUD_TERMS,
    )
    clouds = [_laid_out(own) for _, own in terms.groupby(["model", "reasoning"])]
    encoding = {
        "x": number("_x", None, axis=None, scale={"domain": [0, _CLOUD_COLUMNS * 2], "nice": False}),
        "y": number("_y", None, axis=None, scale={"domain": [1, 0]}),
        "text": name("term"),
        "opacity": number("n", None, legend=None, scale={"range": [0.7, 1]}),
    }
    size = {
        "expr": f"datum._size * width / {_CLOUD_COLUMNS * 2 * 0.6}"
    }  # A monospaced letter is 0.6 em wide.
    chart = mark("text", encoding, font="monospace", fontSize=size, align="left", color=BLUE)
    caption = "The commonest words and pairs of words in a model's reasoning; larger is commoner."
    rows = pd.concat(clouds).round(3) if clouds else terms
    tips = {"term": Column("Term"), "n": Column("Uses", "count")}
    return Figure("words", "What they reason from", caption, chart, rows, ("model", "reasoning"), tips=tips)


def _laid_out(terms: pd.DataFrame) -> pd.DataFrame:
    """In centred lines and in alphabetical order, so that a word can be looked up."""
    sizes = 1.3 + 2.2 * terms["n"] / terms["n"].max()
    widths = ((terms["term"].str.len() + 1.2) * sizes).to_numpy()
    lines, used = [0], widths[0]
    for width in widths[1:]:
        is_full = used + width > _CLOUD_COLUMNS * 2
        lines.append(lines[-1] + is_full)
        used = width if is_full else used + width
    starts: list[float] = []
    for _, line in groupby(zip(lines, widths, strict=True), lambda pair: pair[0]):
        own = np.array([width for _, width in line])
        starts.extend(_CLOUD_COLUMNS - own.sum() / 2 + own.cumsum() - own)
    return terms.assign(_size=sizes, _x=starts, _y=(np.array(lines) + 0.5) / (lines[-1] + 1))
