import pytest

from placebench.inference import live
from tests.servers import OpenAIServer


@pytest.fixture(autouse=True)
def _short_backoff(monkeypatch):
    monkeypatch.setattr(live, "BACKOFF_S", 0.002)


@pytest.fixture
def server():
    with OpenAIServer(lambda got: f"answer to {got.prompt}") as server:
        yield server


@pytest.fixture
def home_with(server, make_home):
    """A home whose model `m` is the server, with these settings."""
    return lambda **settings: make_home(models={"m": server.model(**settings)})
