import pytest
import vl_convert


@pytest.fixture
def drawn(monkeypatch):
    """Keeps each figure's spec in place of drawing it, which is slow. A picture holds nothing else."""
    specs = []
    for form in ("png", "pdf"):
        monkeypatch.setattr(vl_convert, f"vegalite_to_{form}", lambda spec, **_: specs.append(spec) or b"")
    return specs
