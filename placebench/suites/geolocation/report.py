"""The geolocation section of the report."""

from placebench.output.section import Column, Section
from placebench.suites.geolocation.figures import figures
from placebench.suites.geolocation.report_answers import ERRORS, RIGHT_KM, answers

SECTION = Section(
    "Geolocation",
    "Where was this photo taken?",
    {
        "geoscore": Column("Geoscore"),
        "city_accuracy": Column("City", "share"),
        "state_accuracy": Column("State", "share"),
        "country_accuracy": Column("Country", "share"),
        "acc_25km": Column("Within 25 km", "share"),
        "median_distance_km": Column("Median error, km", is_lower_better=True),
        "identification_rate": Column("Answered", "share"),
    },
    "Geoscore is 5,000 for an exact guess, and halves every 1,035 km.",
    figures,
    answers,
    credit="Geolocation follows IMAGEO-Bench (Li et al., 2025).",
    errors=ERRORS,
    filters={"continent": "Continent", "place": "Country"},
    verdicts=f"Right is within {RIGHT_KM} km, and partly right is further off in the right country. "
    "Where the truth has no coordinates, its finest name decides.",
    is_self_contained=True,
)
