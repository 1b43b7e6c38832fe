"""The catalogue's crime counts, on made-up rows in the portals' layouts."""

from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest

from placebench.sources.download import MIRROR
from placebench.suites.urban.datasets import downloads
from tests.urban_data.helpers import spot


@pytest.fixture
def last_step():
    return "region_labels"


@pytest.fixture(params=["export", "api"])
def counts(request, build, tmp_path, monkeypatch):
    """Violent and non-violent crimes in regions a and b. Each row ends in its place."""
    monkeypatch.setenv(MIRROR, str(tmp_path / "mirror"))
    (folder := tmp_path / "mirror/citylens").mkdir(parents=True)

    def counts(city, columns, rows):
        table = pd.DataFrame(
            [(*cells, *at) for *cells, at in rows], columns=[*columns, "Latitude", "Longitude"]
        )
        if request.param == "api":
            table = table.rename(columns=lambda name: name.lower().replace(" ", "_"))
            table["location"] = "\n, \n(41.8, -87.6)"
        table.to_csv(folder / f"crime_{city.lower().replace(' ', '_')}.csv", index=False)
        built = build(["a", "b"], city=city, country="US", indicators=["violent_crime", "non_violent_crime"])
        return [list(built.values(name).values()) for name in ("violent_crime", "non_violent_crime")]

    return counts


def test_chicago_s_sex_offences_are_violent_and_non_crimes_do_not_count(counts):
    kinds = ["SEX OFFENSE", "BATTERY", "THEFT", "NON - CRIMINAL", "OFFENSE INVOLVING CHILDREN"]
    rows = [(2019, kind, spot(0)) for kind in kinds]
    assert counts("Chicago", ["Year", "Primary Type"], rows) == [[2, 0], [1, 0]]


def test_new_york_s_station_houses_gather_no_crimes(counts):
    station, street = spot(0, 0.2), spot(0, 0.7)
    rows = [("ROBBERY", station), ("PETIT LARCENY", station), ("RAPE", station), ("SEX CRIMES", (None, None))]
    rows += [("ROBBERY", street), ("PETIT LARCENY", spot(1))]
    dated = [("2019-03-01T00:00:00.000", *row) for row in rows]
    assert counts("New York", ["CMPLNT_FR_DT", "OFNS_DESC"], dated) == [[1, 0], [0, 1]]


def test_san_francisco_s_incidents_count_once(counts):
    rows = [
        (1, "Initial Supplement", "Robbery", spot(1)),
        (1, "Initial", "Robbery", (None, None)),
        (1, "Initial", "Assault", spot(0)),
        (1, "Initial", "Robbery", spot(0)),
        (2, "Initial", "Sex Offense", spot(0)),
        (3, "Coplogic Initial", "Lost Property", spot(1)),
        (4, "Coplogic Initial", "Larceny Theft", spot(1)),
        (4, "Coplogic Initial", "Vandalism", spot(1)),
        *[("", "Initial", "Burglary", spot(0))] * 2,
    ]
    columns = ["Incident Year", "Incident Number", "Report Type Description", "Incident Category"]
    assert counts("San Francisco", columns, [(2019, *row) for row in rows]) == [[2, 0], [2, 1]]


def test_socrata_is_asked_for_every_row_of_one_year():
    for url in (downloads.NEW_YORK_CRIME, downloads.SAN_FRANCISCO_CRIME):
        query = parse_qs(urlsplit(url).query)
        assert "/resource/" in url and int(query["$limit"][0]) > 10**7
        assert query["$where"][0].endswith("between '2019-01-01T00:00:00' and '2019-12-31T23:59:59'")
