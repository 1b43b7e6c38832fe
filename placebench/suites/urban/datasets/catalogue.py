"""CityLens's 28 indicators: what each means, and where its values come from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from placebench.suites.urban.datasets import crimes, downloads

RegionType = Literal["tiles", "tracts", "tracts-2010", "msoas"]
"""Zoom-15 tiles, the census tracts of 2020 or 2010, or the MSOAs of 2011."""

ANYWHERE = "*"
NATIONAL_SAMPLE, GLOBAL_SAMPLE = 500, 1000
_CURRENCIES = {"US": "USD", "GB": "GBP"}


@dataclass(frozen=True)
class Recipe:
    region_type: RegionType
    """The regions that its source is drawn on."""
    settings: Mapping[str, Any]
    """An entry under `indicators`."""

    @property
    def is_by_hand(self) -> bool:
        return any(self.settings.get(kind) in downloads.BY_HAND for kind in ("table", "points", "raster"))


@dataclass(frozen=True)
class Entry:
    domain: str
    wording: str
    unit: str
    """`{currency}` is the country's, and `{cell}` appears where the value is a mean of raster cells."""
    recipes: Mapping[str, Recipe]
    """By city, by country code, or for anywhere."""
    is_task: bool = False
    """Whether the paper kept it as one of its 11 tasks."""

    def recipe_for(self, city: str, country: str) -> Recipe | None:
        return next((self.recipes[key] for key in (city, country, ANYWHERE) if key in self.recipes), None)

    def unit_in(self, country: str, cell: str | None = None) -> str:
        currency = _CURRENCIES.get(country, f"local currency of {country}")
        return self.unit.format(currency=currency, cell=f" per {cell} grid cell" if cell else "")


def _raster(url: str, **more: Any) -> dict[str, Recipe]:
    return {ANYWHERE: Recipe("tiles", {"raster": url, "stat": "mean", **more})}


def _acs(table: str, *lines: int, is_share: bool = True) -> dict[str, Recipe]:
    columns = [f"{table}_E{line:03}" for line in lines]
    values = {"numerator": columns, "denominator": f"{table}_E001"} if is_share else {"value": columns[0]}
    tracts = {"GEO_ID": {"contains": "1400000US"}}
    return {
        "US": Recipe("tracts", {"table": downloads.acs(table), "id": "GEO_ID", "where": tracts, **values})
    }


def _places(measure: str) -> dict[str, Recipe]:
    columns = {"id": "LocationID", "value": "Data_Value", "where": {"MeasureId": measure}}
    return {"US": Recipe("tracts", {"table": downloads.PLACES, **columns})}


def _latch(column: str) -> dict[str, Recipe]:
    return {"US": Recipe("tracts-2010", {"table": downloads.LATCH, "id": "geocode", "value": column})}


def _crimes(is_violent: bool, wording: str) -> dict[str, Recipe]:
    return {
        city: Recipe(
            "tracts", {**records.settings(is_violent), "wording": f"{wording} in {downloads.CRIME_YEAR}"}
        )
        for city, records in crimes.RECORDS.items()
    }


def _sales(url: str) -> Recipe:
    columns = {"lat": "Lat", "lon": "Lng", "crs": "bd09", "value": "price", "stat": "mean"}
    return Recipe("tiles", {"points": url, **columns, "unit": "CNY per m²"})


_HOUSE_PRICES = {
    "US": Recipe(
        "tracts",
        {
            "table": downloads.ZHVI,
            "id": "RegionName",
            "value": "2020-06-30",
            "crosswalk": downloads.ZIP_TO_TRACT,
        },
    ),
    "GB": Recipe(
        "msoas",
        {
            "table": downloads.UK_HOUSE_PRICES,
            "value": "Price",
            "where": {"Time": "2020-06", "Aggregation": "Mean"},
        },
    ),
    "Beijing": _sales(downloads.BEIJING_SALES),
    "Shanghai": _sales(downloads.SHANGHAI_SALES),
}
_LIFE_EXPECTANCY = {
    "GB": Recipe(
        "msoas",
        {
            "table": downloads.UK_LIFE_EXPECTANCY,
            "value": "Value",
            "where": {"Gender": "Male"},
            "wording": "male life expectancy at birth",
        },
    )
}
_VIOLENT, _NON_VIOLENT = "number of violent crimes recorded", "number of non-violent crimes recorded"
_WEEKDAY = "by a household on a weekday"

# fmt: off
INDICATORS: dict[str, Entry] = {
    "gdp": Entry("economy", "gross domestic product", "{currency}{cell}",
                 _raster(downloads.GDP, unit="2005 PPP dollars per 1 km grid cell"), is_task=True),
    "house_price": Entry("economy", "average house price", "{currency}", _HOUSE_PRICES, is_task=True),
    "population": Entry("economy", "population", "people{cell}", _raster(downloads.POPULATION), is_task=True),
    "median_income": Entry("economy", "median yearly household income", "{currency}",
                           _acs("B19013", 1, is_share=False)),
    "poverty_100": Entry("economy", "share of residents below the poverty line", "%", _acs("C17002", 2, 3)),
    "poverty_200": Entry("economy", "share of residents below twice the poverty line", "%",
                         _acs("C17002", 2, 3, 4, 5, 6, 7)),
    "income_gini": Entry("economy", "Gini coefficient of household income", "index from 0 to 1",
                         _acs("B19083", 1, is_share=False)),
    "bachelor_ratio": Entry("education", "share of adults with a bachelor's degree or higher", "%",
                            _acs("B15003", 22, 23, 24, 25), is_task=True),
    "violent_crime": Entry("crime", _VIOLENT, "incidents", _crimes(True, _VIOLENT), is_task=True),
    "non_violent_crime": Entry("crime", _NON_VIOLENT, "incidents", _crimes(False, _NON_VIOLENT)),
    "person_miles": Entry("transport", f"person miles travelled {_WEEKDAY}", "miles", _latch("est_pmiles")),
    "vehicle_miles": Entry("transport", f"vehicle miles travelled {_WEEKDAY}", "miles", _latch("est_vmiles")),
    "person_trips": Entry("transport", f"person trips made {_WEEKDAY}", "trips", _latch("est_ptrp")),
    "vehicle_trips": Entry("transport", f"vehicle trips made {_WEEKDAY}", "trips", _latch("est_vtrp")),
    "walk_bike_ratio": Entry("transport", "share of workers who walk or cycle to work", "%",
                             _acs("B08301", 18, 19)),
    "drive_ratio": Entry("transport", "share of workers who drive to work alone", "%",
                         _acs("B08301", 3), is_task=True),
    "transit_ratio": Entry("transport", "share of workers who commute by public transport", "%",
                           _acs("B08301", 10), is_task=True),
    "obesity": Entry("health", "share of adults with obesity", "%", _places("OBESITY")),
    "diabetes": Entry("health", "share of adults with diagnosed diabetes", "%", _places("DIABETES")),
    "physical_inactivity": Entry("health", "share of adults with no physical activity in their leisure time",
                                 "%", _places("LPA")),
    "cancer": Entry("health", "share of adults who have had cancer", "%", _places("CANCER")),
    "mental_health": Entry("health", "share of adults in poor mental health on 14 or more days a month", "%",
                           _places("MHLTH"), is_task=True),
    "physical_health": Entry("health", "share of adults in poor physical health on 14 or more days a month",
                             "%", _places("PHLTH")),
    "depression": Entry("health", "share of adults with diagnosed depression", "%", _places("DEPRESSION")),
    "life_expectancy": Entry("health", "life expectancy at birth", "years", _LIFE_EXPECTANCY, is_task=True),
    "healthcare_access": Entry("health", "walking time to the nearest healthcare facility", "minutes",
                               _raster(downloads.WALK_TO_HEALTHCARE, nodata=-9999), is_task=True),
    "carbon_emissions": Entry("environment", "monthly carbon emissions from fossil fuels",
                              "tonnes of carbon{cell}", _raster(downloads.CARBON)),
    "building_height": Entry("environment", "average building height", "metres",
                             _raster(downloads.BUILDING_HEIGHT, nodata=255), is_task=True),
}
# fmt: on


def sample_size(name: str) -> int:
    """As in the paper, an indicator of one country has the smaller sample."""
    entry = INDICATORS.get(name)
    is_national = entry and ANYWHERE not in entry.recipes and name != "house_price"
    return NATIONAL_SAMPLE if is_national else GLOBAL_SAMPLE
