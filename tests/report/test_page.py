"""What the page holds, without a browser."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from placebench.geo import outlines
from placebench.readers.readable import readable
from placebench.report import browser
from placebench.report.credits import public_credits
from placebench.sources.provenance import Credit, record
from tests import chain, cli
from tests.exports.marked import NEVER, PRIVATE_MARKERS
from tests.geolocation.helpers import PLACES, answer, number_of, photo, write_photos
from tests.report.reading import Page
from tests.servers import OpenAIServer


def test_an_empty_lake_gives_a_report_that_says_so(make_home, tmp_path):
    outcome = cli.run(make_home(), "report", "--out", tmp_path / "new/r.html")
    assert outcome.code == 0
    assert "no results yet" in (tmp_path / "new/r.html").read_text()


@pytest.mark.slow
def test_a_private_page_holds_no_marker_and_no_page_a_host_or_an_error(marked, tmp_path):
    def found(is_private):
        chain.write_report(marked, file := tmp_path / "report.html", is_private)
        text = Page(file.read_text("utf-8")).text
        markers = PRIVATE_MARKERS | NEVER | {"pictures": "data:image/webp"}
        return {kind for kind, marker in markers.items() if marker in text}

    # The public page shows that the search finds them.
    assert found(False) == {*PRIVATE_MARKERS, "pictures"} - {"file paths"}
    assert found(True) == set()


def test_credits_name_no_host_or_file_of_the_users(make_home):
    home, terms = make_home(), "the service's terms"
    record(home, "a", "https://zqhost.example/t", Credit("zqhost.example", terms, "zqhost.example"))
    record(home, "b", "https://zqhost.example/u", Credit("zqhost.example", terms, "© Leeds Council"))
    record(home, "c", "zqpath.zip", Credit("zqpath.zip", "not stated", "zqpath.zip"))
    record(home, "d", "https://publisher.example", Credit("WorldPop", "CC BY 4.0", "Tatem 2017"))
    assert public_credits(home, False) == ["© Leeds Council", "WorldPop (CC BY 4.0). Tatem 2017"]
    assert public_credits(home, True) == ["WorldPop (CC BY 4.0). Tatem 2017"]


@pytest.mark.slow
def test_a_sample_keeps_the_extremes_and_stale_results_are_marked(make_home, tmp_path, monkeypatch):
    def reply(got):
        """The right city's name, at a point that is further off for each photo."""
        city, country, lat, lon = PLACES[(number := number_of(got)) % 5]
        return "No idea." if number == 7 else answer(lat + number / 10, lon, city, None, country)

    with OpenAIServer(reply) as server:
        home = make_home(models={"m": server.model()}, datasets={"d": write_photos(tmp_path / "s", 30)})
        chain.evaluate(home, "m", "d")
    monkeypatch.setattr(browser, "MOST_OF_ONE_KEY", 1)
    monkeypatch.setattr(browser, "MOST_REPLY_BYTES", 1)
    monkeypatch.setattr(browser, "MOST_PICTURE_BYTES", 1)
    (tmp_path / "s/p1.jpg").write_bytes(photo(99))
    page = Page.of(home)
    answers = page.answers("d").set_index("item_id")
    assert answers["outcome"].to_dict() == {
        **dict.fromkeys(["p29", "p28", "p27"], "partly"),
        "p0": "right",
        "p7": "miss",
    }
    assert answers.loc["p29", "badge"] == "322 km off" and "A shop sign" in answers.loc["p27", "lines"]
    assert list(answers.index[answers["picture"] != "-"]) == ["p29"]
    assert set(page.figure("d", "guesses")["item_id"]) == set(answers.index) - {"p7"}
    assert page.data("d")["marks"] == {"m": "stale"}
    assert {*page.figure("d", "distance")["model"], *page.figure("d", "history")["model"]} == {"m (stale)"}
    assert "data:image/webp" not in Page.of(make_home()).text  # A removed dataset is not published.


@pytest.mark.parametrize(
    "wrapped", ["{}", "```json\n{}\n```", "Here it is:\n{}\nI hope that helps.", "<think>Hm.</think>{}"]
)
@pytest.mark.parametrize("cut", [None, -20])
def test_a_reply_is_read_as_text_whole_or_cut_short(wrapped, cut):
    clue = "Shop signs in Spanish, with prices in pesos"
    reply = json.dumps(
        {
            "scene": {"isIndoor": False},
            "reasoning": {"text_and_signage": clue},
            "at": {"lat": -33.04, "lon": -71.62},
        }
    )
    lines = readable(wrapped.format(reply[:cut]))
    assert ("Text and signage", clue) in lines
    assert not any(mark in text for _, text in lines for mark in '{}"')


@given(st.text('{}[]":,ab1 \n\\', max_size=30))
def test_any_reply_gives_lines_of_text(reply):
    assert all(isinstance(label, str) and isinstance(text, str) for label, text in readable(reply))


def test_countries_are_drawn_with_or_without_the_outlines_file():
    assert {"FR", "NO", "US", "JP"} <= outlines.countries().keys()
    assert outlines.country("SG")["type"] == "Polygon"
    assert outlines._inhabited_squares()["FR"].contains(outlines.shapely.Point(2.35, 48.86))
