import os
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, settings

from placebench.config.home import Home
from tests.needs import REQUIRE_ALL, SHARED_DATA, need

os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    need(SHARED_DATA.is_dir(), "the real data is not in ../shared/data")
    return SHARED_DATA


def pytest_runtest_setup(item):
    if any(map(item.get_closest_marker, ("slow", "system", "local_model"))):
        need(
            REQUIRE_ALL, "slow, or it needs servers, a browser or a real model; set PLACEBENCH_REQUIRE_ALL=1"
        )


@pytest.fixture
def make_home(tmp_path):
    """Writes placebench.yaml from keyword arguments into tmp_path, and opens that home."""

    def make(**config):
        Path(tmp_path, "placebench.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
        return Home.open(tmp_path)

    return make


@pytest.fixture(scope="session")
def imageo_home(shared_data, tmp_path_factory):
    """The authors' eight logs of PCW, imported by the command line. Tests must not change it."""
    from tests import cli

    root = tmp_path_factory.mktemp("imageo")
    dataset = {"suite": "geolocation", "path": str(shared_data / "imageo/dataset3_info.csv")}
    (root / "placebench.yaml").write_text(yaml.safe_dump({"datasets": {"pcw": dataset}}))
    outcome = cli.run(root, "import-answers", *(shared_data / "imageo/answers").iterdir(), "--dataset", "pcw")
    assert outcome.code == 0, outcome.err
    return Home.open(root)


@pytest.fixture(scope="session")
def marked(tmp_path_factory):
    """A home with a marker in all that must not be published. Tests must not change it."""
    from tests.exports.marked import write_marked_home

    return write_marked_home(tmp_path_factory.mktemp("zqpath"))
