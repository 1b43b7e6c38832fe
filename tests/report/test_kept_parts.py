"""The report builds only what has changed, and is then the same as one built from nothing."""

import shutil

import pytest

from placebench.config.home import Home
from placebench.report import fingerprints, parts
from placebench.report.kept import Kept
from placebench.report.step import is_written, report_node
from tests import chain
from tests.geolocation.helpers import answer, oracle, photo, write_photos
from tests.report.reading import Page
from tests.servers import OpenAIServer

pytestmark = pytest.mark.slow

OF_A = {"overview", "dataset a", "answers a"}
EVERYTHING = OF_A | {"dataset b", "answers b"}


@pytest.fixture
def built(monkeypatch):
    """The parts that were built since it was last emptied."""
    names = set()

    def spy(kind, build):
        def built_anew(self, *given):
            names.add(" ".join([kind, *given[:1]]))
            return build(self, *given)

        monkeypatch.setattr(parts.Parts, kind, built_anew)

    for kind in ("overview", "dataset", "answers"):
        spy(kind, getattr(parts.Parts, kind))
    return names


@pytest.fixture
def config(tmp_path):
    def reply(got):
        return oracle(got) if got.model == "good" else answer(0, 0)

    with OpenAIServer(reply) as server:
        yield {
            "models": {name: server.model(id=name) for name in ("good", "poor")},
            "datasets": {
                "a": write_photos(tmp_path / "a"),
                "b": {"preset": "geofit-open", "only": ["r1-d1"]},
            },
        }


def test_a_kept_part_is_never_stale(make_home, tmp_path, config, built):
    config["models"]["layers"] = {"provider": "baseline", "id": "usual-layers"}
    home = make_home(**config)
    chain.evaluate(home, "good", "a")
    chain.evaluate(home, "layers", "b")
    pages = [Page.of(home).html]
    assert built == EVERYTHING

    def check(expected):
        built.clear()
        kept = Page.of(opened := make_home(**config)).html
        assert (built, kept != pages[-1]) == (expected, bool(expected))
        if expected:
            shutil.rmtree(home.state / "report")
            assert kept == Page.of(opened).html
        pages.append(kept)

    check(set())
    chain.evaluate(home, "poor", "a")
    check(OF_A)
    (tmp_path / "a/p1.jpg").write_bytes(photo(9))  # No table changes: results become stale, or removed.
    del config["models"]["layers"]
    check({"overview", "dataset a", "dataset b"})
    del config["datasets"]["b"]
    check({"overview", "dataset a", "answers a"})  # The one that is left gets more room.
    assert not list(home.state.glob("report/public/*.b.part"))


def test_what_a_part_reads_beyond_its_results_is_in_its_fingerprint(make_home, config, built, monkeypatch):
    del config["datasets"]["b"]
    home = make_home(**config)
    chain.evaluate(home, "good", "a")
    real = parts.Parts.overview

    def overtaken(self):
        chain.evaluate(Home.open(home.root), "poor", "a")
        return real(self)

    with monkeypatch.context() as patch:  # A run publishes while the report is written.
        patch.setattr(parts.Parts, "overview", overtaken)
        assert Page.of(home).data("a")["models"] == ["good"]
    picture = next((home.lake.images.folder).rglob("*.jpg"))
    whole = picture.read_bytes()
    picture.unlink()
    shutil.rmtree(home.state / "report")
    page = Page.of(home)
    assert (page.data("a")["models"], page.html.count("data:image/webp")) == (["good", "poor"], 4)
    built.clear()
    assert Page.of(home) == page and not built
    picture.write_bytes(whole)
    assert Page.of(home).html.count("data:image/webp") == 5

    built.clear()
    monkeypatch.setattr(fingerprints, "code_hash", lambda _: "another release")
    Page.of(home)
    assert built == OF_A


def test_the_file_is_left_alone_only_while_nothing_that_it_shows_has_changed(make_home, config, tmp_path):
    del config["datasets"]["b"]
    home = make_home(**config)
    chain.evaluate(home, "good", "a")
    picture = next(home.lake.images.folder.rglob("*.jpg"))
    whole = picture.read_bytes()
    picture.unlink()

    def is_left(out="report.html", is_private=False):
        return is_written(report_node(make_home(**config), out, is_private))

    assert not is_left()
    for change in (
        lambda: picture.write_bytes(whole),
        lambda: (home.root / "report.html").write_text("edited"),
        (home.root / "report.html").unlink,
        lambda: chain.evaluate(home, "poor", "a"),
        lambda: config["datasets"]["a"].update(synthetic=True),
        lambda: (tmp_path / "a/p1.jpg").write_bytes(photo(9)),
    ):
        Page.of(make_home(**config))
        assert is_left() and not is_left("other.html") and not is_left(is_private=True)
        change()
        assert not is_left()


def test_a_damaged_part_is_not_used(tmp_path):
    (kept := Kept(tmp_path)).write("a", "print", {"score": 4552})
    assert (kept.read("a", "print"), kept.read("a", "other")) == ({"score": 4552}, None)
    whole = (file := tmp_path / "a.part").read_bytes()
    for damaged in (whole.replace(b"4552", b"4553"), whole[:-3], b"", b"\xff\x00"):
        file.write_bytes(damaged)
        assert kept.read("a", "print") is None
