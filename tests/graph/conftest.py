import importlib
import shutil
import sys

import pytest

from placebench.config.registry import installed_entries, load_suites, suite_entries
from placebench.evaluation.registry import all_suites
from placebench.evaluation.steps import steps_of
from placebench.evaluation.summaries import summary_steps
from placebench.graph.code import forget_code
from tests.needs import ROOT


class Capitals:
    """A copy of the example suite on the path, whose source a test may edit."""

    def __init__(self, site):
        self.site = site
        (info := site / "capitals-1.0.dist-info").mkdir()
        (info / "METADATA").write_text("Name: capitals\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text("[placebench.suites]\ncapitals = capitals.suite:SUITE\n")
        self.reset()

    def reset(self):
        shutil.copytree(ROOT / "tests/capitals_suite/capitals", self.site / "capitals", dirs_exist_ok=True)
        restart()

    def edit(self, module, old, new):
        text = (file := self.site / f"capitals/{module}.py").read_text()
        assert old in text
        file.write_text(text.replace(old, new))
        restart()


def restart():
    """Forget all that a new process would not know."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "capitals"]:
        del sys.modules[name]
    importlib.invalidate_caches()
    forget_code()
    for remembered in (installed_entries, suite_entries, load_suites, all_suites, steps_of, summary_steps):
        remembered.cache_clear()


@pytest.fixture
def capitals(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", True)
        patch.syspath_prepend(site := tmp_path_factory.mktemp("site"))
        yield Capitals(site)
    restart()
