"""The elicitation section of the report."""

from collections.abc import Iterator

import pandas as pd

from placebench.output import charts
from placebench.output.charts import name, number
from placebench.output.section import Column, Figure, Scope, Section
from placebench.readers.readable import readable
from placebench.suites.elicitation.answers import read_answer
from placebench.suites.elicitation.vocabulary import PLACEHOLDERS

_ANSWERS = """
SELECT model, item_id, items.continent AS place, items.request AS question, truth, answer,
    items.criterion, items.difficulty,
    CASE WHEN scored.outcome = 'judged' THEN format('Fit {:.0f}%', 100 * fit_f1) END AS badge,
    concat_ws('; ', nullif(scored.outcome, 'judged'),
        format('DI F1 {:.0f}%', 100 * di_f1), format('AA F1 {:.0f}%', 100 * aa_f1),
        'missed: ' || missed, 'extra: ' || extra) AS verdict,
    CASE WHEN scored.outcome <> 'judged' THEN 'miss' WHEN coalesce(fit_f1, di_f1) = 1 THEN 'right'
        WHEN di_f1 > 0 THEN 'partly' ELSE 'wrong' END AS outcome,
    reply, reasoning
FROM (
    FROM elicitation_predictions WHERE dataset = $key AND protocol = 'standard' AND coalesce(repeat, 0) = 0
) AS scored
JOIN (FROM elicitation_items WHERE dataset = $name) AS items USING (item_id)
LEFT JOIN (
    SELECT model, item_id,
        string_agg(resource, '; ' ORDER BY resource_number)
            FILTER (outcome IN ('matched', 'missed')) AS truth,
        string_agg(answer_name, '; ' ORDER BY answer_name) AS answer,
        string_agg(resource, ', ' ORDER BY resource_number) FILTER (outcome = 'missed') AS missed,
        string_agg(answer_name, ', ' ORDER BY answer_name) FILTER (outcome = 'extra') AS extra
    FROM elicitation_resources
    WHERE dataset = $key AND protocol = 'standard' AND coalesce(repeat, 0) = 0 GROUP BY ALL
) USING (model, item_id)
LEFT JOIN (
    SELECT model, item_id, string_agg(text, e'\\n\\n' ORDER BY answered_at) AS reply,
        string_agg(reasoning, e'\\n\\n' ORDER BY answered_at) AS reasoning
    FROM answers WHERE dataset = $key AND stage <> 'judge' AND coalesce(run, 0) = 0 GROUP BY ALL
) USING (model, item_id)
WHERE item_id IN (SELECT unnest($items))
"""
_ERRORS = """
SELECT model, item_id, 'all' AS task,
    CASE WHEN outcome = 'judged' THEN 1 - coalesce(fit_f1, di_f1) END AS error
FROM elicitation_predictions WHERE dataset = $key AND protocol = 'standard' AND coalesce(repeat, 0) = 0
"""
_NAMES = {
    "R1": "Spatial relations",
    "R2": "Temporal relations",
    "R3": "Comparison",
    "R4": "Aggregation",
    "R5": "Several hops",
    "R6": "Nested levels",
    "R7": "Networks",
    "S1": "Synonyms",
    "S2": "Several meanings",
    "S3": "Acronyms",
    "S4": "Units and thresholds",
    "S5": "Relative dates",
    "S6": "Named properties",
    "S7": "Implied relations",
    "S8": "Broad or narrow",
    "S9": "Ambiguous places",
    "D1": "Data named",
    "D2": "Data implied",
    "D3": "Domain knowledge",
}
_LEVELS = {code: f"{name} ({code})" for code, name in _NAMES.items()}
_FACETS = {
    "criterion": "R1 to R7 test reasoning about space and time, and S1 to S9 about meaning.",
    "difficulty": "A request names its data, implies it, or needs domain knowledge. Bars are 95% intervals.",
    "attribute": "Over the constrained attributes of the resources that a model found.",
}


def figures(scope: Scope) -> Iterator[Figure]:
    for facet, caption in _FACETS.items():
        rows = scope.query(
            """SELECT protocol, model,
                if(metric = 'fit_f1', 'Fit F1', upper(metric[:2]) || ' ' || replace(metric[4:], 'f1', 'F1'))
                    AS metric,
                replace(level, '_', ' ') AS level, value, ci_low, ci_high, n
            FROM elicitation_breakdown
            WHERE dataset = $key AND facet = $facet AND value IS NOT NULL AND metric NOT LIKE '%binary'
            ORDER BY metric LIKE '%f1' DESC, metric DESC, list_position($models, model), level, protocol""",
            facet=facet,
            models=scope.models,
        )
        levels = [_LEVELS.get(own, own) for own in sorted(rows["level"].unique())]
        rows["level"] = rows["level"].replace(_LEVELS)
        if facet == "difficulty":
            score = charts.share("value", None)
            score["axis"]["title"] = charts.from_rows("metric")
            chart = charts.intervals("model", score, "level", "Difficulty")
        else:
            across = name("level", sort=levels, axis={"orient": "top", "labelAngle": -45})
            chart = {
                "height": {"step": 26},
                "usermeta": {"least_width": 220 + 40 * len(levels)},
                "encoding": {"x": across, "y": name("model")},
                "layer": charts.shaded_cells(number("value", None, format=".0%"), charts.from_rows("metric")),
            }
        tips = {"model": Column("Model"), "level": Column(facet.capitalize()), "metric": Column("Metric")}
        tips |= {"value": Column("Score", "share"), "n": Column("Requests", "count")}
        choose = ("protocol", "metric")
        yield Figure(facet, f"By {facet}", caption, chart, rows.round(3), choose, is_wide=True, tips=tips)


def _answers(scope: Scope) -> pd.DataFrame:
    rows = scope.query(_ANSWERS, items=scope.items)
    named = {facet: rows[facet].map(_LEVELS) for facet in ("criterion", "difficulty")}
    return rows.assign(**named, name=rows["criterion"].map(_NAMES))


def _resources(reply: str) -> list[tuple[str, str]]:
    """Each resource, with the fields that the model constrained."""
    lines = []
    for resource in read_answer(reply):
        fields = {name: own for name, own in resource.items() if own not in PLACEHOLDERS}
        label = fields.pop("name")
        lines.append(
            (label, "; ".join(f"{key.replace('_', ' ')}: {own}" for key, own in fields.items()) or "–")
        )
    return lines or readable(reply)


SECTION = Section(
    "Elicitation",
    "Which data does a geo-analytic request need?",
    {
        "fit_score": Column("Fit", "share"),
        "di_f1": Column("DI F1", "share"),
        "di_precision": Column("DI precision", "share"),
        "di_recall": Column("DI recall", "share"),
        "di_binary": Column("DI strict", "share"),
        "aa_f1": Column("AA F1", "share"),
        "aa_binary": Column("AA strict", "share"),
        "identification_rate": Column("Answered", "share"),
    },
    "DI scores the set of data resources, and AA their attributes. Fit ranks: it counts a resource so far as "
    "its attributes are right, by the dataset's model judge if it has one. The paper protocol needs one.",
    figures,
    _answers,
    credit="Elicitation follows GeoFitBench-LLM (Vahdat, Badard and Lamontagne, 2026).",
    errors=_ERRORS,
    filters={"criterion": "Criterion", "difficulty": "Difficulty", "place": "Continent"},
    verdicts="By the rule judge: right has a Fit of 100%, and partly right finds at least one resource.",
    read_reply=_resources,
    is_self_contained=True,
)
