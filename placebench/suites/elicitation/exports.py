"""GeoFitBench-LLM's main table."""

from placebench.output.exports import ANSWERED, Exports, percent

_HEADINGS = (
    percent("Fit (%)", "fit_score"),
    percent("Combined", "di_binary", "DI binary (%)"),
    percent("Spatio-temporal", "spatio-temporal di_binary", "DI binary (%)"),
    percent("Semantic", "semantic di_binary", "DI binary (%)"),
    percent("DI", "di_f1", "F1 (%)"),
    percent("AA", "aa_f1", "F1 (%)"),
    ANSWERED,
)
_BY_DIMENSION = """
SELECT model, dataset, 'all' AS task, protocol, level || ' ' || metric AS metric, value, ci_low, ci_high, n
FROM elicitation_breakdown WHERE facet = 'dimension' AND metric = 'di_binary'
"""
_METRICS = "DI scores the set of data resources, AA their attributes, and Fit both."

EXPORTS = Exports(
    lambda _: _HEADINGS,
    {
        "standard": f"{_METRICS} DI and AA are judged by rule.",
        "paper": f"{_METRICS} A model judges them, as in GeoFitBench-LLM.",
    },
    _BY_DIMENSION,
)
