import json
import re

import pytest

from placebench.geo import outlines
from placebench.report import browser
from tests import chain, cli
from tests.chain import write_report
from tests.geolocation.helpers import answer, write_photos
from tests.servers import OpenAIServer

HOSTILE = "=cmd|</script><img src=x onerror=alert(1)>\\input{x}"


@pytest.fixture
def home(make_home, tmp_path):
    with OpenAIServer(answer(48.8611, 2.3387, HOSTILE)) as server:
        home = make_home(models={"m": server.model()}, datasets={"d": write_photos(tmp_path / "s")})
        chain.evaluate(home, "m", "d")
    chain.summarize_all(home)
    return home


def page_of(home, is_private=False):
    write_report(home, file := home.root / "report.html", is_private)
    html = file.read_text()
    return html, re.search(r'id="data">(.*?)</script>', html)[1]


def test_an_empty_lake_gives_a_report_that_says_so(make_home, tmp_path):
    outcome = cli.run(make_home(), "report", "--out", tmp_path / "new/r.html")
    assert outcome.code == 0
    assert "no results yet" in (tmp_path / "new/r.html").read_text()


@pytest.mark.slow
def test_a_private_report_gives_no_photo_away(home):
    secrets = ["data:image/webp", "48.8566", "48.8611", "48.86", '"p0"', "A shop sign"]
    (html, public), (_, private) = page_of(home), page_of(home, is_private=True)
    public, private = (json.dumps(json.loads(data)["panels"]) for data in (public, private))
    assert [secret for secret in secrets if secret in public] == secrets
    assert [secret for secret in secrets if secret in private] == []
    assert "<img src=x" not in html


@pytest.mark.slow
def test_a_private_report_names_no_file_and_a_removed_dataset_is_not_published(home, make_home):
    (home.root / "s/p1.jpg").write_text("damaged")
    chain.evaluate(home, "m", "d")
    assert ["p1.jpg" in page_of(home, is_private)[0] for is_private in (False, True)] == [True, False]
    assert "data:image/webp" not in page_of(make_home())[0]


def test_a_large_result_is_sampled_and_says_so(home, monkeypatch):
    assert "A seeded sample" not in page_of(home)[0]
    monkeypatch.setattr(browser, "MOST_ANSWERS", 2)
    assert "A seeded sample of 2 of the 5 items" in page_of(home)[0]


def test_countries_are_drawn_with_or_without_the_outlines_file():
    assert {"FR", "NO", "US", "JP"} <= outlines.countries().keys()
    assert outlines.country("SG")["type"] == "Polygon"
    assert outlines._inhabited_squares()["FR"].contains(outlines.shapely.Point(2.35, 48.86))
