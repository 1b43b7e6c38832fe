"""A reader's tasks, in a real browser with no network, on IMAGEO-Bench's logs, real photos and California."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests import chain
from tests.exports.marked import HOSTILE
from tests.report import homes

pytestmark = pytest.mark.system

PHONE = {"width": 375, "height": 700}


def written(home, folder):
    chain.write_report(home, file := folder / "report.html", is_private=False)
    return file


@pytest.fixture(scope="module")
def logs(imageo_home, tmp_path_factory):
    return written(imageo_home, tmp_path_factory.mktemp("logs"))


@pytest.fixture(scope="module")
def real_home(shared_data, tmp_path_factory):
    return homes.write_real_home(shared_data, tmp_path_factory.mktemp("real"))


@pytest.fixture(scope="module")
def real(real_home):
    return written(real_home, real_home.root)


class Reader:
    def __init__(self, page):
        self.page, self.faults = page, []
        page.on("pageerror", self.faults.append)
        page.on("dialog", self.faults.append)
        page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        page.on(
            "request", lambda sent: sent.url.startswith(("file:", "data:")) or self.faults.append(sent.url)
        )
        expect.set_options(timeout=20_000)

    def open(self, file, view=""):
        self.page.goto(f"{file.as_uri()}#{view}")
        self.wait()

    def wait(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        expect(self.page.locator("main")).to_have_attribute("aria-busy", "false")

    def see(self, selector):
        return self.page.locator(selector).filter(visible=True)

    def follow(self, name, role="link"):
        self.page.get_by_role(role, name=name, exact=True).first.click()
        self.wait()

    def figure(self, name):
        return self.see(f"[data-figure={name}]")

    def pick(self, within, **choices):
        for name, value in choices.items():
            within.locator(f"select[name={name}]").select_option(value)
            self.wait()

    def tooltip(self, mark):
        """By its event, since another mark may lie over it."""
        mark.dispatch_event("pointermove")
        labels, texts = (self.see(f".tooltip {tag}").all_inner_texts() for tag in ("dt", "dd"))
        return dict(zip(labels, texts, strict=True))

    def is_as_wide_as_the_window(self):
        return self.page.evaluate("document.documentElement.scrollWidth === innerWidth")


@pytest.fixture
def reader(page):
    yield (own := Reader(page))
    assert own.faults == []


def labels(figure, role="axis-label"):
    return figure.locator(f".role-{role} text").all_text_contents()


def test_places_the_matrix_and_both_protocols_agree_with_the_views(reader, logs, imageo_home):
    reader.open(logs)
    expect(reader.see(".board tbody tr").first).to_contain_text("1 (1 to 4)")
    reader.follow("pcw")
    pairs = chain.query(imageo_home, "FROM comparisons")
    assert reader.see(".matrix .wins").count() == (pairs["is_significant"] & (pairs["value"] > 0)).sum() > 0
    p_value = pairs.query("model == 'o3' and other_model == 'gemini-2.5-flash'")["p_value"].item()
    reader.see(".matrix tbody tr").first.locator("td").nth(3).hover()
    expect(reader.see(".verdict")).to_have_text(
        re.compile(rf"o3 cannot be told apart from gemini-2.5-flash.*p = {p_value:.3f}")
    )

    weakest, scores = "llama-3.2-11b-vision-instruct-turbo", set()
    for protocol in ("Standard", "Paper"):
        reader.follow(protocol, "button")
        score = reader.see(".board tr").filter(has_text=weakest).locator(".main").inner_text().split()[0]
        name = reader.figure("cost").locator(".role-mark text", has_text=weakest)
        assert reader.tooltip(name)["Geoscore"].startswith(score)
        expect(reader.figure("cost").locator(".protocol")).to_have_text(f"{protocol} protocol")
        scores.add(score)
    assert len(scores) == 2
    expect(reader.figure("history").locator(".protocol.other")).to_have_text("Standard protocol")

    reader.follow("Median error, km", "button")
    first = reader.see(".board tbody tr").first
    expect(first.locator("td.best", has_text="0.6")).to_be_visible()
    leader = first.locator(".model a").inner_text()
    reader.page.reload()
    reader.wait()
    expect(first.locator(".model a")).to_have_text(leader)
    expect(reader.see("[aria-sort=ascending]")).to_have_text("Median error, km")
    expect(reader.see(".switch [aria-pressed=true]")).to_have_text("Paper")


def test_the_worst_guess_comes_first_and_opens_with_every_models_clues(reader, logs, imageo_home):
    guesses = chain.query(imageo_home, "FROM geolocation_predictions WHERE lat IS NOT NULL")
    worst = guesses.loc[guesses["distance_km"].idxmax()]
    reader.open(logs, "dataset=pcw&tab=Answers")
    expect(reader.see(".answer").first).to_contain_text(f"{worst.distance_km:,.0f} km off")
    reader.see("[name=q]").press_sequentially("HELSÍNKI finland")
    expect(reader.see(".answer .heading a")).to_contain_text(["Helsinki"])
    expect(reader.see("[name=q]")).to_be_focused()
    reader.see("[name=q]").fill("")
    reader.pick(reader.see(".browser"), model="gemini-2.5-pro", place="Finland")
    expect(reader.see(".count")).to_have_text("Showing 7 of 7 answers.")

    reader.open(logs, f"dataset=pcw&tab=Answers&item={worst.item_id}")
    assert reader.see(".map .guess").count() == (guesses["item_id"] == worst.item_id).sum()
    expect(reader.see(".clues").first).to_contain_text("Landmark recognition.")
    assert "{" not in "".join(reader.see(".clues").all_inner_texts())
    scale = reader.see(".map .scale").text_content()
    reader.see(".map").hover()
    reader.page.mouse.wheel(0, -400)
    reader.follow("Zoom in", "button")
    expect(reader.see(".map .scale")).not_to_have_text(scale)


def test_figures_name_things_hold_still_and_keep_the_focus(reader, logs):
    reader.open(logs, "dataset=pcw&tab=Figures")
    drawn = {own.get_attribute("data-figure") for own in reader.see("figure:has(svg)").all()}
    assert drawn >= {
        "guesses",
        "latitude",
        "distance",
        "calibration",
        "world",
        "states",
        "coefficients",
        "words",
    }
    for name in drawn:
        figure = reader.figure(name)
        tips = reader.tooltip(figure.locator(".role-mark").last.locator("> *").first)
        assert tips and not any("_" in label for label in tips), name
        assert len(labels(figure, "legend-title")) == figure.locator(".role-legend").count(), name
    assert labels(reader.figure("world"), "legend-title") == ["Share of photos: within 25 km"]

    axes = [labels(reader.figure(name)) for name in ("latitude", "longitude")]
    (select := reader.figure("latitude").locator("[name=model]")).focus()
    for _ in range(2):
        reader.page.keyboard.press("ArrowDown")
        reader.wait()
    expect(select).to_be_focused()
    expect(reader.figure("guesses").locator("[name=model]")).to_have_value("gpt-4.1")
    assert [labels(reader.figure(name)) for name in ("latitude", "longitude")] == axes

    point = reader.figure("guesses").locator(".role-mark").last.locator("path").first
    before, tips = point.get_attribute("transform"), reader.tooltip(point)
    reader.figure("guesses").get_by_role("button", name="Zoom in").click()
    expect(point).not_to_have_attribute("transform", before)
    point.dispatch_event("click")
    expect(reader.see(".item h2")).to_have_text(f"{tips['Photo']} {tips['Id']}")
    assert "USA" not in tips["Photo"]
    reader.page.go_back()
    expect(reader.figure("guesses").locator("[name=model]")).to_have_value("gpt-4.1")


def test_a_sample_and_a_failed_model_are_shown_as_what_they_are(reader, real):
    reader.open(real)
    expect(reader.see(".board tbody tr")).to_contain_text(["sharp", "blunt", "unranked", "no answers"])
    expect(reader.figure("history").locator(".role-mark text")).to_have_count(2)
    reader.follow("sharp")
    expect(reader.see("tbody .model")).to_contain_text(
        ["photos", "california.direct", "requests", "photos.short"]
    )
    reader.follow("photos")
    reader.follow("Geoscore", "button")
    expect(reader.see(".board tbody .model a")).to_have_text(["sharp", "blunt", "trial", "down"])
    assert reader.see("tr.unranked .best").count() == 0
    assert set(labels(reader.figure("cost"), "mark")) == {"sharp", "blunt"}
    expect(reader.figure("cost")).to_contain_text("Not compared: trial (only 10 of 58).")

    reader.follow("Experiments")
    for name in ("ablations", "repeats", "cutoff"):
        assert {"sharp", "blunt"} <= set(labels(reader.figure(name))), name
    assert "trial (only 10 of 58)" in labels(reader.figure("repeats"))
    reader.follow("Answers")
    reader.see(".answer .heading a").first.click()
    picture = reader.see(".photo img")
    assert min(picture.evaluate("own => own.naturalWidth"), picture.bounding_box()["width"]) > 500


def test_regions_and_requests_are_filtered_and_a_refusal_is_no_prediction(reader, real, real_home):
    misses = chain.query(
        real_home, "FROM urban_predictions WHERE model = 'blunt' AND miss_reason IS NOT NULL"
    )
    miss = misses.iloc[0]
    reader.open(real, "dataset=california.direct&tab=Maps")
    reader.pick(errors := reader.figure("error"), task=miss.task, city=miss.city)
    legend = labels(errors, "legend-label")
    assert "0" in legend and legend[0].lstrip("−") == legend[-1]
    assert labels(errors, "legend-title") == [f"Answer minus truth ({miss.unit})"]
    reader.pick(errors, model="blunt")
    assert labels(errors, "legend-label") == legend
    grey = errors.locator(".role-mark").first.locator("path")
    assert grey.count() == len(misses.query("task == @miss.task and city == @miss.city"))
    tips = reader.tooltip(grey.first)
    assert (tips["No answer"], "Error" in tips) == ("refused", False)
    assert re.fullmatch(rf"{miss.city}, [\d.]+ km [a-z-]+", tips["Region"])
    assert reader.figure("predicted").locator(".role-mark path").count() > 5

    reader.follow("Answers")
    reader.pick(reader.see(".browser"), indicator="trees", model="sharp")
    expect(reader.see(".count")).to_have_text("Showing 20 of 31 answers.")
    reader.open(real, "dataset=requests&tab=Answers")
    reader.pick(reader.see(".browser"), criterion="Acronyms (S3)")
    expect(reader.see(".count")).to_have_text("Showing 6 of 6 answers.")
    reader.follow("Figures")
    assert "Acronyms (S3)" in labels(reader.figure("criterion"))


def test_it_fits_a_dark_phone_and_an_a4_page(reader, real):
    page = reader.page
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    reader.open(real)
    ground = "getComputedStyle(document.body).backgroundColor"
    dark = page.evaluate(ground)
    reader.follow("Dark theme", "button")
    page.get_by_text("Datasets").first.click()
    reader.follow("california.direct")
    page.reload()
    reader.wait()
    assert (dark, page.evaluate(ground)) == ("rgb(14, 20, 28)", "rgb(246, 247, 249)")
    for tab in ("Figures", "Maps", "Answers", "Leaderboard"):
        reader.follow(tab)
        assert reader.is_as_wide_as_the_window(), tab

    page.set_viewport_size({"width": 1440, "height": 900})
    reader.open(real, "dataset=photos&theme=dark")
    assert page.pdf(prefer_css_page_size=True).count(b"/MediaBox [0 0 594.9") > 0
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 900})
    assert reader.is_as_wide_as_the_window()
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(17, 24, 39)"


def test_25_long_names_stay_whole_and_apart(reader, tmp_path):
    reader.open(written(homes.write_crowded_home(tmp_path), tmp_path))
    for size in ({"width": 1440, "height": 900}, PHONE):
        reader.page.set_viewport_size(size)
        for tab, names in (("Leaderboard", ["cost", "history"]), ("Figures", ["criterion", "difficulty"])):
            reader.open(tmp_path / "report.html", f"dataset=requests&tab={tab}")
            for name in names:
                texts = reader.figure(name).locator("svg text", has_text="meta")
                assert sorted(texts.all_text_contents()) == sorted(homes.LONG_NAMES), name
                boxes = sorted(
                    texts.evaluate_all(
                        "all => all.map(t => t.getBoundingClientRect()).map(b => [b.top, b.bottom])"
                    )
                )
                assert all(above[1] <= below[0] + 1 for above, below in pairwise(boxes)), name
            assert reader.is_as_wide_as_the_window()


def test_a_reply_cannot_become_html_and_a_private_page_works(reader, marked, tmp_path):
    reader.open(file := written(marked, tmp_path), "dataset=photos&tab=Figures&pick.model=flaky")
    point = reader.figure("guesses").locator(".role-mark").last.locator("path").first
    assert HOSTILE in reader.tooltip(point)["Guess"]
    point.dispatch_event("click")
    expect(reader.see(".replies .focus")).to_contain_text(HOSTILE)
    reader.open(
        file, "dataset=photos&tab=Answers&item=<img src=x>&only.place=<img src=x>&theme=x&order=constructor"
    )
    expect(reader.see(".item")).to_contain_text("lacks that item")
    assert reader.page.locator("img[src=x]").count() == 0

    chain.write_report(marked, file := tmp_path / "private.html", is_private=True)
    for key in ("photos", "town.direct", "requests"):
        reader.open(file, f"dataset={key}&tab=Figures")
        assert reader.see("figure svg").count() > 0
        reader.follow("Answers")
        reader.see(".answer .heading a").first.click()
        expect(reader.see(".item h2")).to_contain_text("#")
