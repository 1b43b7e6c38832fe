import pytest

from tests.servers import OpenAIServer
from tests.urban.town import seer


@pytest.fixture
def server():
    with OpenAIServer(reply=seer) as started:
        yield started
