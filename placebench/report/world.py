"""What the page's maps are drawn on: countries, and the larger towns."""

from placebench.geo import gazetteer, outlines
from placebench.report.markup import compressed

_LEAST_POPULATION = 50_000


def read_world() -> str:
    towns = gazetteer.all_towns(_LEAST_POPULATION).sort_values(["population", "geoname_id"], ascending=False)
    places = [[town.name, round(town.lon, 2), round(town.lat, 2)] for town in towns.itertuples()]
    return compressed({"land": list(outlines.countries().values()), "towns": places})
