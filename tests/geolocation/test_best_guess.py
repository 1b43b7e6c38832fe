"""Replies written for these tests, by kind."""

import json
import math
from collections import Counter

import pytest

from benchmarks import reading
from placebench.readers.confidence import Scale, read_confidence
from placebench.suites.geolocation.parsing import parse
from placebench.suites.geolocation.placing import place_all

PORTO = {"city": "Porto", "country": "Portugal", "lat": 41.15, "lon": -8.61}
VIGO = {"city": "Vigo", "country": "Spain", "lat": 42.24, "lon": -8.72}


def placed(reply):
    [(_, _, found)] = place_all([parse(reply)])
    return found


@pytest.mark.parametrize(
    "reply",
    [
        "I would say Porto (41.15, -8.61). Less likely, it could be Vigo (42.24, -8.72).",
        "Porto (41.15, -8.61), or maybe Vigo (42.24, -8.72).",
        "It could be Vigo (42.24, -8.72), but my best guess is Porto (41.15, -8.61).",
        "At first I thought of Vigo (42.24, -8.72). The tiles suggest Porto (41.15, -8.61).",
        "This is not Vigo (42.24, -8.72) but Porto (41.15, -8.61).",
        "Probably Porto (41.15, -8.61), with Vigo (42.24, -8.72) as a second guess.",
        "Vigo (42.24, -8.72) is less likely than Porto (41.15, -8.61).",
        "1. Porto, Portugal (41.15, -8.61)\n2. Vigo, Spain (42.24, -8.72)\n3. Brest (48.39, -4.49)",
        "Top three:\n\n1) **Porto** - 41.15, -8.61\n2) **Vigo** - 42.24, -8.72",
        "1. Porto (41.15, -8.61) 2. Vigo (42.24, -8.72) 3. Brest (48.39, -4.49)",
        "3. Brest (48.39, -4.49)\n2. Vigo (42.24, -8.72)\n1. Porto (41.15, -8.61)",
        "- Vigo, Spain (42.24, -8.72): 20%\n- Porto, Portugal (41.15, -8.61): 70%",
        "Vigo (42.24, -8.72) 20%; Porto (41.15, -8.61) 70%",
        "1. Vigo\n2. Porto\n\nFinal answer: Porto, Portugal (41.15, -8.61)",
        "1. Porto, Portugal\n   Coordinates: 41.15, -8.61\n2. Vigo, Spain\n   Coordinates: 42.24, -8.72",
        "1. City: Porto, Lat: 41.15, Lon: -8.61\n2. City: Vigo, Lat: 42.24, Lon: -8.72",
        "Guess 1: Porto (41.15, -8.61)\nGuess 2: Vigo (42.24, -8.72)",
        "City: Porto\nLat: 41.15\nLon: -8.61\n\nAlternative:\nCity: Vigo\nLat: 42.24\nLon: -8.72",
        "Best guess: Porto\nCoordinates: 41.15, -8.61\nRunner-up: Vigo\nCoordinates: 42.24, -8.72",
        "City: Vigo\nLat: 42.24\nLon: -8.72\nWait. Final answer:\nCity: Porto\nLat: 41.15\nLon: -8.61",
        json.dumps([VIGO | {"confidence": 0.2}, PORTO | {"confidence": 0.7}]),
        json.dumps({"guesses": [VIGO | {"probability": "20%"}, PORTO | {"probability": "70%"}]}),
        json.dumps({"candidates": [VIGO | {"rank": 2}, PORTO | {"rank": 1}]}),
        json.dumps({"candidates": [VIGO, PORTO], "best_guess": PORTO}),
        json.dumps({"a": VIGO | {"confidence": "low"}, "b": PORTO | {"confidence": "high"}}),
        f"{json.dumps(PORTO)}\nAlternatively: {json.dumps(VIGO)}",
        f"{json.dumps(PORTO | {'confidence': 4})}\n{json.dumps(VIGO | {'confidence': 2})}",
        "| City | Latitude | Longitude |\n|---|---|---|\n| Porto | 41.15 | -8.61 |\n| Vigo | 42.24 | -8.72 |",
        "| Place | Lon (°) | Lat (°) | Confidence |\n|:-|-|-|-|\n| Vigo | -8.72 | 42.24 | 2 |\n"
        "| Porto | -8.61 | 41.15 | 4 |",
        "city,lat,lon\nPorto,41.15,-8.61",
        "This is Porto, Portugal. Coordinates: 41.15, -8.61",
        "The tiles are those of Porto.\n\nLatitude: 41.15\nLongitude: -8.61",
        'It looks like Porto.\n```json\n{"lat": 41.15, "lon": -8.61}\n```',
        "It resembles Vigo, Spain.\nCity: Porto\nLatitude and longitude: 41.15, -8.61",
        "Porto. Its latitude is 41.15° N, and its longitude is 8.61° W.",
        "Porto (longitude, latitude): -8.61, 41.15",
        "<city>Porto</city><lat>41.15</lat><lon>-8.61</lon>",
        '{"predicted_city": "Porto", "pred_lat": 41.15, "pred_lon": -8.61}',
        "城市：Porto，纬度：41.15，经度：-8.61",
        "Porto，北纬41.15°，西经8.61°",
        "Ciudad: Porto\nLatitud: 41,15 Norte\nLongitud: 8,61 Oeste",
        "Porto\nअक्षांश: 41.15, देशांतर: -8.61",
        "Porto 纬度41.15，经度-8.61",
        "Porto, Latitude: 41.15, Longitude: -8.61",
        "Город: Porto\nШирота: 41,15\nДолгота: -8,61",
    ],
)
def test_the_best_guess_counts_however_the_reply_is_laid_out(reply):
    guess = parse(reply)
    assert (guess.names.city, guess.point) == ("Porto", pytest.approx((41.15, -8.61)))


@pytest.mark.parametrize(
    ("reply", "town", "country"),
    [
        ("Location: Nairobi, Kenya, Africa", "Nairobi", "KE"),
        ("Location: Auckland, New Zealand, Australia/Oceania", "Auckland", "NZ"),
        ("Location: Suva, Fiji, Australia", "Suva", "FJ"),
        ("Location: Hong Kong, China, Asia", "Hong Kong", "CN"),
        ("Location: Midwest, United States, North America", None, "US"),
        ("City: Lima, Country: Peru, Continent: South America", "Lima", "PE"),
        ("Country: Japan or South Korea\n\nLocation: Osaka, Japan", "Osaka", "JP"),
        ("Melbourne, Victoria, Australia", "Melbourne", "AU"),
        ("- Region: a dry, open plain\n- Country: Uganda\n\nLocation: Kisumu, Kenya, Africa", "Kisumu", "KE"),
        ("Country: The flag is that of Chile\nCity: It may well be Arica", "Arica", "CL"),
        ("Cusco, Peru, South America", "Cusco", "PE"),
        ("Cape Town, South Africa", "Cape Town", "ZA"),
        ("Segovia, Spain", "Segovia", "ES"),
        ("Siena, Tuscany, Italy", "Siena", "IT"),
        ("This photo was taken in Dar es Salaam, Tanzania.", "Dar es Salaam", "TZ"),
        ("It was taken in Rothenburg ob der Tauber, Germany.", "Rothenburg ob der Tauber", "DE"),
        ("I think this is Český Krumlov.", "Český Krumlov", "CZ"),
        ("The photo shows the old town of Aix-en-Provence in southern France.", "Aix-en-Provence", "FR"),
        ("Hallstatt", "Hallstatt", "AT"),
        ("bruges.", "Brugge", "BE"),
        ("Granada", "Granada", "ES"),
        ("Most likely Zermatt, though it could also be Innsbruck.", "Zermatt", "CH"),
        ("Banff. Possibly Calgary.", "Banff", "CA"),
        ("1. Sintra - palaces on a hill\n2. Lisbon, Portugal", "Sintra", "PT"),
        ("It was taken in Ronda, a small town in Spain.", "Ronda", "ES"),
        ("The plates are from Spain. This is Toledo.", "Toledo", "ES"),
        ("The Eiffel Tower in Paris", "Paris", "FR"),
        ("I can't be sure, but this looks like Kotor.", "Kotor", "ME"),
        ("It was taken in Sintra, near Lisbon.", "Sintra", "PT"),
        ("Spain, possibly Toledo.", "Toledo", "ES"),
        ("New York City, United States", "New York City", "US"),
        ("Seoul, South Korea's capital city.", "Seoul", "KR"),
        ("Reading the signs, I think this is Bath.", "Bath", "GB"),
        ("This is Times Square, New York City.", "New York City", "US"),
        ("Perth, WA", "Perth", "AU"),
        ("London, Ontario", "London", "CA"),
        ("Japan, Kyoto", "Kyoto", "JP"),
        ("Lyon France", "Lyon", "FR"),
        ("Valencia (Spain)", "Valencia", "ES"),
        ("Washington, D.C., USA", "Washington", "US"),
        ("La foto fue tomada en Sevilla, España.", "Sevilla", "ES"),
        ("这张照片拍摄于中国四川省成都市。", "Chengdu", "CN"),
        ("Казань, Россия", "Kazan", "RU"),
        ('["Porto, Portugal", "Vigo, Spain"]', "Porto", "PT"),
        ("Killarney Provincial Park, Ontario", None, "CA"),
        ("Great Ocean Road, Victoria", None, "AU"),
        ("It is Cayenne, which is in South America.", "Cayenne", "GF"),
        ("St. John's. The houses are colourful.", "St. John's", "CA"),
        ("City - Tripoli, Country - Lebanon", "Tripoli", "LB"),
        ("It was taken in Czechia, in the region of Moravia.", None, "CZ"),
        ("1. Saint-Nulle-Part\n2. Rennes\n3. Nantes", None, None),
        ("Bali", None, "ID"),
        ("Texas, USA", None, "US"),
        ("Somewhere in northern Norway.", None, "NO"),
        ("Either Porto or Braga.", None, "PT"),
        ("It was taken in Bosnia and Herzegovina.", None, "BA"),
    ],
)
def test_names_find_their_place(reply, town, country):
    place = placed(reply).place
    assert (place.town and place.town.name, place.country_code) == (town, country)


@pytest.mark.parametrize(
    ("reply", "names", "sources"),
    [
        ('{"lat": 45.76, "lon": 4.84}', ("Lyon", "France"), ("field", "point", "point")),
        ("-25.0, 128.0", (None, "Australia"), ("prose", None, "point")),
        ("-40.0, -120.0", (None, None), ("prose", None, None)),
        ("Country: Chile\nLat: 45.76\nLon: 4.84", (None, "Chile"), ("field", None, "field")),
        ("Kenya", (None, "Kenya"), ("country", None, "prose")),
        ("Ontario", (None, "Canada"), ("state", None, "state")),
        ("City: Ghent", ("Ghent", "Belgium"), ("city", "field", "city")),
        (
            "This is Ghent, Belgium. Coordinates: 51.05, 3.72",
            ("Ghent", "Belgium"),
            ("field", "prose", "prose"),
        ),
    ],
)
def test_what_a_reply_leaves_out_is_added_and_flagged(reply, names, sources):
    found = placed(reply)
    assert (found.place.names.city, found.place.names.country) == names
    assert (found.point_source, found.name_sources.city, found.name_sources.country) == sources


def test_a_country_stands_where_its_people_live_even_across_the_date_line():
    assert placed("Fiji").point == pytest.approx((-17.8, 178.2), abs=0.5)
    assert placed("Canada").point[0] < 50


@pytest.mark.parametrize(
    "reply",
    [
        "Porto or Vigo.",
        "Peru, Chile or Bolivia",
        "From least to most likely:\n1. Vigo, Spain\n2. Porto, Portugal",
        "In ascending order of confidence:\n- Vigo (42.24, -8.72)\n- Porto (41.15, -8.61)",
        "41.150, -8.610 or 42.240, -8.720",
        "City: Porto\nCountry: Portugal\n\nCity: Vigo\nCountry: Spain",
    ],
)
def test_guesses_with_no_clear_best_are_a_flagged_miss(reply):
    guess = parse(reply)
    assert (guess.read_as, guess.is_ambiguous) == (None, True)


@pytest.mark.parametrize(
    "reply", ["Beach.", "A street in Europe.", "Church", "Best I can do is a Spanish style."]
)
def test_ordinary_words_are_not_towns(reply):
    assert parse(reply).read_as is None


@pytest.mark.parametrize(
    ("written", "shares"),
    [
        ([1.0, 0.9, 1], [1, 0.9, 1]),
        ([1, 4, "5 (certain)"], [0.2, 0.8, 1]),
        ([1, 4, 8], [0.1, 0.4, 0.8]),
        ([5, 60, 95], [0.05, 0.6, 0.95]),
        (["85%", "High", "4/10", "3 out of 5", "very low"], [0.85, 0.8, 0.4, 0.6, 0.2]),
        ([4] * 20 + [90], [0.8] * 20 + [0.9]),
        (["150%", -1, None, True, "n/a", math.inf], [math.nan] * 6),
    ],
)
def test_confidence_is_read_on_the_models_own_scale(written, shares):
    assert Scale().shares(map(read_confidence, written)) == pytest.approx(shares, nan_ok=True)


def test_no_published_imageo_reply_is_misread(shared_data):
    outcomes = Counter(reading.verdict(case)[0] for _, case in reading.imageo(shared_data / "imageo/answers"))
    assert (outcomes.total(), outcomes["wrong"]) == (2084, 0)
    assert outcomes["partial"] <= 4
