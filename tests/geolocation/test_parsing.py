import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from placebench.suites.geolocation.coordinates import find_point, read_degrees
from placebench.suites.geolocation.parsing import parse
from tests.geolocation.helpers import answer

LIMA = answer(-12.0464, -77.0428, "Lima", None, "Peru")
PARIS = answer(48.8566, 2.3522, "Paris", None, "France")


@pytest.mark.parametrize(
    "reply",
    [
        LIMA,
        f"```json\n{LIMA}\n```",
        f"Here is my answer:\n{LIMA}\nI hope that helps.",
        f"<think>Perhaps {PARIS}</think>{LIMA}",
        f"{PARIS}\nOn reflection:\n{LIMA}",
        f"[{LIMA}, {PARIS}]",
        LIMA[:-3],
        LIMA.replace('"', "'"),
        LIMA.replace("}}", "},}"),
        LIMA.replace("-12.0464", "12.0464° S").replace("-77.0428", "77.0428° W"),
        LIMA.replace("-12.0464", '"-12,0464"').replace("-77.0428", '"−77,0428"'),
        LIMA.replace("A shop sign", 'A "Bodega" sign'),
        '{"City": "Lima", "Country": "Peru", "Lat": "-12.0464", "Lng": "-77.0428"}',
        '{"city": "Lima", "country": "Peru", "coordinates": [-12.0464, -77.0428]}',
        '{"city": "Lima", "country": "Peru", "at": {"type": "Point", "coordinates": [-77.0428, -12.0464]}}',
        "* **City:** Lima\n* **Country**: Peru\n* GPS:\n\t+ Latitude: -12.0464\n\t+ Longitude: -77.0428",
        "| City | Lima |\n| Country | Peru |\n| Latitude | -12.0464 |\n| Longitude | -77.0428 |",
        "Address: Plaza Mayor, Lima, Peru\nCoordinates: 12.0464° S, 77.0428° W (the centre)",
        "City: Lima, Country: Peru, Longitude: -77.0428, Latitude: -12.0464",
        '{"type": "Point", "coordinates": [-77.0428, -12.0464], "city": "Lima", "country": "Peru"}',
        '{"city": "Lima", "country": "Peru", "lat": -12.0464, "lon": -77.0428, "or": ' + PARIS + "}",
        "City: Lima\nCountry: Peru\nLatitude: 12.0464 (S)\nLongitude: 77.0428 (West)",
        "It is in Lima, Peru, at 12.0464°S latitude and 77.0428°W longitude",
        "It was taken in Lima, Peru (-12.0464, -77.0428).",
    ],
)
def test_an_answer_is_read_however_it_is_written(reply):
    guess = parse(reply)
    assert guess.point == pytest.approx((-12.0464, -77.0428))
    assert (guess.names.city, guess.names.country) == ("Lima", "Peru")


@pytest.mark.parametrize(
    ("reply", "names"),
    [
        ("Lima, Peru.", ("Lima", None, "Peru")),
        ("This photo was taken in Mexico City.", ("Mexico City", None, None)),
        ("The sign reads 12.50, 13.75. I think it is Rome, Italy.", ("Rome", None, "Italy")),
        (answer("12.05° S", "77.04° O", "Lima"), ("Lima", None, None)),
        ("Peru.", (None, None, "Peru")),
        ("Singapore", (None, None, "Singapore")),
        ("Athens, Georgia", ("Athens", "Georgia", None)),
        ("Tbilisi, Georgia", ("Tbilisi", None, "Georgia")),
        ("Bogota, Columbia.", ("Bogota", None, "Columbia")),
        ("The photo was taken in St. Louis, Missouri, USA.", ("St. Louis", "Missouri", "USA")),
        ("Address: 36 Dexter Ave, Montgomery, AL 36104", ("Montgomery", "AL", None)),
        (answer("unknown", "unknown", "Not visible", "N/A", "Likely Peru"), (None, None, "Peru")),
    ],
)
def test_names_are_read_without_coordinates(reply, names):
    guess = parse(reply)
    assert (guess.point, guess.names) == (None, names)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot tell where this is.",
        "No.",
        "It could be in Peru or in Chile.",
        "This is not in France.",
        "The road is 3.50, 4.25 km long.",
        f"<think>{LIMA}",
        answer(0, 0),
        answer(123.4, 10),
        answer("40.7-40.8", "-74.0 to -73.9"),
        answer(True, True),
        "[" * 100_000,
        '{"a":' * 50_000,
    ],
    ids=lambda reply: reply[:30],
)
def test_a_reply_without_a_place_is_a_miss(reply):
    assert parse(reply).read_as is None


@pytest.mark.parametrize(
    ("text", "axis", "degrees"),
    [
        ("48°51'24\"N", "lat", 48.85667),
        ("S 33° 52.2′", "lat", -33.87),
        ("-122.4° W", "lon", -122.4),
        ("approximately 2.35 degrees east", "lon", 2.35),
        ("0", "lon", 0),
        ("2.35 E", "lat", None),
        ("nan", "lat", None),
    ],
)
def test_one_coordinate(text, axis, degrees):
    assert read_degrees(text, axis) == (degrees if degrees is None else pytest.approx(degrees, abs=1e-4))


@given(
    st.floats(-90, 90).filter(lambda lat: abs(lat) > 0.01),
    st.floats(-180, 180),
    st.sampled_from(
        [
            "{lat:.4f}, {lon:.4f}",
            "{a:.4f}° {n}, {b:.4f}° {e}",
            "{n} {a:.4f} {e} {b:.4f}",
            "{b:.4f}{e} {a:.4f}{n}",
        ]
    ),
)
def test_any_point_survives_being_written_out(lat, lon, form):
    text = form.format(lat=lat, lon=lon, a=abs(lat), b=abs(lon), n="NS"[lat < 0], e="EW"[lon < 0])
    assert find_point(f"It lies at {text}.") == pytest.approx((lat, lon), abs=1e-4)


_KEYS = st.sampled_from(["city", "lat", "lon", "coordinates", "address", "type", "confidence", "x"])
_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=4),
)


@given(st.text() | _JSON.map(json.dumps) | st.integers(0, len(LIMA)).map(lambda cut: LIMA[cut:]))
def test_no_reply_breaks_the_parser_or_leaves_the_globe(reply):
    lat, lon = parse(reply).point or (0, 0)
    assert abs(lat) <= 90 and abs(lon) <= 180
