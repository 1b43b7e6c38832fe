"""Loopback servers that follow each provider's wire format, and answer as a test scripts them.

with OpenAIServer(reply=lambda got: "Paris" if got.images else Failure(500)) as server:
    home = make_home(models={"m": server.model()})
"""

from tests.servers.anthropic import AnthropicServer
from tests.servers.base import Answer, Failure, HangUp, Received
from tests.servers.gemini import GeminiServer
from tests.servers.openai import OpenAIServer

SERVERS = (OpenAIServer, GeminiServer, AnthropicServer)

__all__ = [
    "SERVERS",
    "Answer",
    "AnthropicServer",
    "Failure",
    "GeminiServer",
    "HangUp",
    "OpenAIServer",
    "Received",
]
