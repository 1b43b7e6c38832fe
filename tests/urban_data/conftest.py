import pytest

from placebench.sources import web
from tests.urban_data.helpers import LEEDS, Built, write_regions


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(web, "WAITS_S", (0,))


@pytest.fixture
def last_step():
    """A module overrides this to stop early."""


@pytest.fixture
def build(make_home, tmp_path, last_step):
    """Builds the dataset `town`. `ids` writes its regions, and `x` is short for one indicator."""

    def build(ids=None, x=None, **settings):
        if ids is not None:
            write_regions(tmp_path / "regions.geojson", ids)
        if x is not None:
            settings["indicators"] = {"x": x}
        if not {"preset", "task_files", "cities"} & settings.keys():
            settings = {"regions": {"path": "regions.geojson"}, **LEEDS, **settings}
        return Built(make_home(datasets={"town": {"suite": "urban", **settings}}), last_step=last_step)

    return build
