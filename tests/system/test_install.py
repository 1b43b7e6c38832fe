"""The package as users install it, run from a folder with modules of their own."""

import os
import shutil
import subprocess
import sys

import pytest

from tests import cli
from tests.geolocation.helpers import write_photos
from tests.needs import ROOT, need

pytestmark = pytest.mark.system


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_main_job(make_home, tmp_path, tmp_path_factory, source):
    need((uv := shutil.which("uv")) and (ROOT / ".git").exists(), "this needs uv, and a git checkout")
    site = tmp_path_factory.mktemp("site")
    wanted = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run(
            [uv, "build", "-q", "--wheel", "-o", dist := tmp_path_factory.mktemp("dist"), ROOT], check=True
        )
        [wanted] = dist.glob("*.whl")
    subprocess.run(
        [uv, "pip", "install", "-q", "--no-deps", "-p", sys.executable, "--target", site, wanted], check=True
    )
    assert {path.name for path in site.iterdir() if path.is_dir() and "-" not in path.name} == {
        "placebench",
        "bin",
    }

    make_home(
        models={"m": {"provider": "baseline", "id": "random-place"}},
        datasets={"d": write_photos(tmp_path / "s")},
    )
    for name in ("assets", "resources", "pipelines"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the wrong module was imported')")
    # The dependencies are this environment's; the package itself must come from the copy.
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}, "check": True}
    probe = f"from placebench.launcher import PROJECT; assert PROJECT.is_relative_to({str(site)!r})"
    subprocess.run([sys.executable, "-c", probe], **options)
    subprocess.run([site / "bin/placebench", "run", "--model", "m"], **options)
    subprocess.run([sys.executable, "-m", "placebench", "report"], **options)
    assert cli.rows(tmp_path, "SELECT rank, n FROM leaderboard") == [{"rank": 1, "n": 5}]
    assert "<table" in (tmp_path / "report.html").read_text()
