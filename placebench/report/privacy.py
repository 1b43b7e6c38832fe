"""What may be published. The page and the exports read the lake through `connect`, and see nothing else.

The rules apply to the stored tables, so every view and query on top of them follows.
"""

from duckdb import DuckDBPyConnection

from placebench.config.home import Home
from placebench.evaluation import views
from placebench.evaluation.registry import all_tables
from placebench.evaluation.summaries import WholeHome
from placebench.storage.schema import Table

_IN_ANY = "model dataset task protocol metric value ci_low ci_high n repeat caveat item_id"
_VERDICTS = "is_identified is_city_correct is_state_correct is_country_correct confidence"
_ORIGIN = "suite source is_complete cost_usd prompt_hash dataset_hash fingerprint last_answered_at"
_USAGE = "status input_tokens output_tokens cached_tokens reasoning_tokens cost_usd"

PRIVATE = {
    "results": f"{_ORIGIN} provider prompt_style rank_metric n_items n_requests n_received note "
    "first_answered_at uses_search",
    "metrics": "note",
    "comparisons": "other_model p_value is_significant",
    "ablations": "base base_value variant_value p_value is_significant note version base_version",
    "ranks": "rank place worst_rank perfect_score version note",
    "statuses": "version why_stale is_removed",
    "boards": "suite name",
    "history": f"{_ORIGIN} scored_at release metrics",
    "answers": f"{_USAGE} stage run",
    "purchases": f"{_USAGE} is_batch worst_usd answered_at",
    "geolocation_items": "lat lon city state country country_code continent",
    "geolocation_predictions": f"{_VERDICTS} status lat lon distance_km country_code miss_reason is_geocoded",
    "geolocation_paper_predictions": f"{_VERDICTS} distance_km",
    "geolocation_accuracy": "breakdown label code",
    "geolocation_calibration": "confidence",
    "geolocation_coefficients": "regression field level reference coefficient odds_ratio",
    "geolocation_contamination": "cutoff n_before n_after score_before score_after others_before "
    "others_after n_other_models is_suspect note",
    "geolocation_pareto": "avg_cost_usd is_on_front note",
    "urban_predictions": "city country fold unit truth prediction miss_reason paper_prediction",
    "urban_folds": "fold rule city country n_held_out n_training buffer_km",
    "urban_by_city": "city country",
    "urban_north_south": "side",
    "urban_coefficients": "attribute coefficient lowest highest",
    "urban_ablations": "method method_r2 ablation_r2",
    "urban_view_counts": "fullest n_views",
    "elicitation_items": "criterion dimension difficulty",
    "elicitation_predictions": "outcome di_binary di_precision di_recall di_f1 aa_binary aa_precision "
    "aa_recall aa_f1 fit_f1",
    "elicitation_breakdown": "facet level",
    "elicitation_agreement": "judge measure",
}
"""All that private output may hold: these tables, with these columns and those of `_IN_ANY`.

Any other column is null, and any other table has no rows.
"""

_CHANGED = "its data, settings or code changed since"
"""Stands for a cause of staleness that may not be published."""

_COARSE = {
    "why_stale": f"if(why_stale IS NULL, NULL, '{_CHANGED}')",
    "item_id": "item_number",
    "lat": "round(lat)",
    "lon": "round(lon)",
    # Exact distances from several guesses would give the position away.
    "distance_km": "printf('%.2g', distance_km)::DOUBLE",
}
# An attribute's values are the user's own, and may be streets or names.
_PRIVATE_ROWS = {"geolocation_accuracy": "breakdown IN ('country', 'us_state', 'continent', 'north_south')"}

WITHHELD = "withheld"
"""Stands for a text that may quote an error or name a host, in all output."""
_RAW_NAMES = ("error", "image_error", "base_url", "lacks")
_RAW = {
    "answers": ("stop_details",),
    "findings": ("message",),
    "dropped_regions": ("reason",),
    "geolocation_dropped": ("reason",),
    "elicitation_predictions": ("note",),
}
# A reader needs these, so only what is known to be harmless is kept, or said again from the facts.
_RETOLD = {
    ("results", "note"): """CASE
        WHEN n_received < n_requests
            THEN format('{:,} of {:,} requests have no answer.', n_requests - n_received, n_requests)
        WHEN starts_with(note, 'Does not apply') THEN 'The model cannot take this dataset.'
        WHEN note IS NOT NULL THEN 'Some pictures or verdicts are missing.' END""",
    ("ranks", "note"): """CASE
        WHEN regexp_matches(note, '^Unranked: it (is a sample|has under half|was tuned on)') THEN note
        WHEN contains(note, 'health_check') THEN 'Unranked: its replies failed the health check.'
        WHEN note IS NOT NULL THEN 'Unranked.' END""",
    # A setting, a step, or a file inside the home.
    ("statuses", "why_stale"): rf"""CASE
        WHEN regexp_full_match(why_stale, '[\w`][^:\\]* since `\w+` was built') THEN why_stale
        WHEN why_stale IS NOT NULL THEN '{_CHANGED}' END""",
    ("answers", "recorded"): "if(status = 'error', NULL, recorded)",
    ("region_images", "source"): f"if(regexp_matches(source, '[.:]|localhost'), '{WITHHELD}', source)",
}


def connect(home: Home, is_private: bool, seen: WholeHome | None = None) -> DuckDBPyConnection:
    """The usual views, with only what may be published. All queries see the same tables, even in a run."""
    connection = views.connect(home, seen=seen)
    connection.begin()
    if is_private:
        _number_items(connection)
    for table in all_tables():
        if is_private or any(_public(table, name) != f'"{name}"' for name in table.columns):
            connection.execute(f'ALTER VIEW lake."{table.name}" RENAME TO "{table.name} in full"')
            connection.execute(f'CREATE VIEW lake."{table.name}" AS {_select(table, is_private)}')
    return connection


def private_columns(table: Table) -> list[str]:
    allowed = f"{_IN_ANY} {PRIVATE[table.name]}".split() if table.name in PRIVATE else []
    return [name for name in table.columns if name in allowed]


def _select(table: Table, is_private: bool) -> str:
    values, rest = {name: _public(table, name) for name in table.columns}, ""
    if is_private:
        allowed = private_columns(table)
        values = {
            name: _COARSE.get(name, value) if name in allowed else f'if(false, "{name}", NULL)'
            for name, value in values.items()
        }
        rest = f"WHERE {_PRIVATE_ROWS.get(table.name, bool(allowed))}"
        if "item_id" in allowed:  # The stored order is often that of the ids.
            rest = f"JOIN lake.item_numbers USING (item_id) {rest} ORDER BY item_order"
    columns = ", ".join(f'{value} AS "{name}"' for name, value in values.items())
    return f'SELECT {columns} FROM lake."{table.name} in full" {rest}'


def _public(table: Table, name: str) -> str:
    kind = table.columns[name][0]
    if kind in ("text", "texts") and name in (*_RAW_NAMES, *_RAW.get(table.name, ())):
        stand_in = WITHHELD if kind == "text" else [WITHHELD]
        return f'if(len("{name}") > 0, {stand_in!r}, "{name}")'
    return _RETOLD.get((table.name, name), f'"{name}"')


def _number_items(connection: DuckDBPyConnection) -> None:
    """As `#1`, `#2`. The replies seed the order, so that someone who knows the ids cannot work it out."""
    named = (table.name for table in all_tables() if "item_id" in private_columns(table))
    ids = " UNION ".join(f'SELECT item_id FROM lake."{name}"' for name in named)
    connection.execute(
        f"""CREATE TABLE lake.item_numbers AS
        SELECT item_id, row_number() OVER (ORDER BY md5(concat(seed, item_id))) AS item_order,
            '#' || item_order AS item_number
        FROM ({ids}), (SELECT sum(hash(text, answered_at)) AS seed FROM lake.answers)"""
    )
