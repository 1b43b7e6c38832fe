import pytest
import vl_convert

from tests.exports.marked import write_marked_home


@pytest.fixture(scope="session")
def marked(tmp_path_factory):
    """Tests must not change it."""
    return write_marked_home(tmp_path_factory.mktemp("zqpath"))


@pytest.fixture
def drawn(monkeypatch):
    """Keeps each figure's spec in place of drawing it, which is slow. A picture holds nothing else."""
    specs = []
    for form in ("png", "pdf"):
        monkeypatch.setattr(vl_convert, f"vegalite_to_{form}", lambda spec, **_: specs.append(spec) or b"")
    return specs
