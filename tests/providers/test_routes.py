"""Streams, clouds, extra headers and installed providers."""

import json
import sys
from base64 import b64encode

import pytest
import trustme

from placebench.config.registry import installed_entries, provider_entries
from placebench.config.settings import DELIVERY_SETTINGS, ModelSettings
from placebench.errors import ConfigError, InputError
from placebench.inference.provider_status import list_models
from placebench.providers import capabilities, prices
from placebench.providers.base import CallError
from tests.providers.helpers import KEY, ask, call, using
from tests.servers import (
    ROUTES,
    Answer,
    AnthropicServer,
    AzureServer,
    BedrockServer,
    Failure,
    OpenAIServer,
    VertexClaudeServer,
    VertexGeminiServer,
)
from tests.servers.routes import GoogleSignInServer


@pytest.mark.parametrize("kind", ROUTES)
def test_a_broken_stream_is_billed_with_what_arrived(exchange, kind):
    error, (got,) = exchange(kind, Answer("Oslo, Norway", is_stream_cut=True), stream=True)
    assert (got.is_streamed, error.kind, error.billed.output_tokens) == (True, "transient", None)
    assert error.billed.text.startswith("Oslo")


def test_a_host_that_ignores_stream_or_always_streams_is_understood(exchange):
    whole = {"choices": [{"message": {"content": "Oslo"}, "finish_reason": "stop"}]}
    assert exchange(OpenAIServer, Failure(200, body=whole), stream=True)[0].text == "Oslo"
    events = b': hello\r\n\r\ndata: {"choices": [{"delta": {"content": "Oslo"}}]}\r\n\r\ndata: [DONE]'
    assert exchange(OpenAIServer, Failure(200, body=events))[0].text == "Oslo"


def test_a_stream_with_a_damaged_middle_is_no_answer(exchange):
    events = b'data: {"choi\n\ndata: {"choices": [{"delta": {"content": "lo"}, "finish_reason": "stop"}]}\n\n'
    assert exchange(OpenAIServer, Failure(200, body=events), stream=True)[0].billed.text == "lo"


def test_an_error_in_a_stream_is_sorted_like_any_other(exchange):
    event = (
        b'event: error\ndata: {"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}\n\n'
    )
    error, _ = exchange(AnthropicServer, Failure(200, body=event), stream=True)
    assert (error.kind, error.billed) == ("throttled", None)


def test_extra_headers_come_from_dot_env_and_are_secrets(server, make_home, tmp_path):
    (tmp_path / ".env").write_text("TEAM=Bearer team-token-5d41402abc\n")
    home = make_home(models={"m": server.model(headers_env={"X-Team": "TEAM"})})
    server.reply = "team-token-5d41402abc"
    assert ask(home, call())[0].text == "[key]"
    assert server.received[0].headers["x-team"] == "Bearer team-token-5d41402abc"
    assert "Bearer team-token-5d41402abc" in capabilities.secrets(home, home.model("m"))


def test_a_header_can_take_the_keys_place_and_must_have_a_value(exchange, monkeypatch):
    with pytest.raises(ConfigError, match="set GATEWAY_LOGIN"):
        exchange(OpenAIServer, "ok", headers_env={"authorization": "GATEWAY_LOGIN"})
    monkeypatch.setenv("GATEWAY_LOGIN", login := f"Basic {b64encode(b'made:up').decode()}")
    _, (got,) = exchange(OpenAIServer, "ok", headers_env={"authorization": "GATEWAY_LOGIN"})
    assert got.headers["authorization"] == login


def test_a_dated_azure_version_names_the_deployment_in_the_path(exchange):
    _, (got,) = exchange(AzureServer, "ok", api_version="2024-10-21")
    assert got.path == "/openai/deployments/scripted/chat/completions?api-version=2024-10-21"


def test_bedrock_requests_are_signed_with_aws_keys(exchange, tmp_path):
    (tmp_path / ".env").write_text(f"AWS_ACCESS_KEY_ID=MADEUP\nAWS_SECRET_ACCESS_KEY={KEY}\n")
    reply, (got,) = exchange(BedrockServer, KEY, api_key_env=None, id="eu.anthropic.claude-haiku-4-5-v1:0")
    assert got.headers["authorization"].startswith("AWS4-HMAC-SHA256 Credential=MADEUP/")
    assert (got.model, reply.text) == ("eu.anthropic.claude-haiku-4-5-v1:0", "[key]")


@pytest.mark.parametrize("kind", [BedrockServer, VertexGeminiServer, VertexClaudeServer])
def test_credentials_that_are_named_but_absent_stop_the_model_unbilled(exchange, kind, monkeypatch):
    monkeypatch.setenv("AWS_PROFILE", "absent")
    error, received = exchange(kind, "ok", api_key_env=None)
    assert (error.kind, error.billed, received) == ("fatal", None, [])
    assert "absent" in str(error)


@pytest.fixture(scope="module")
def private_key():
    return trustme.CA(key_type=trustme.KeyType.RSA).private_key_pem.bytes().decode()


@pytest.mark.parametrize("kind", [VertexGeminiServer, VertexClaudeServer])
@pytest.mark.parametrize(("lifetime_s", "last"), [(3600, 1), (1, 2)])
def test_a_service_accounts_token_is_renewed_and_secret(
    kind, lifetime_s, last, private_key, make_home, tmp_path
):
    with GoogleSignInServer() as sign_in, kind(lambda got: got.headers["authorization"]) as server:
        sign_in.lifetime_s = lifetime_s
        account = {"type": "service_account", "client_email": "a@lab.invalid", "project_id": "lab"}
        # The variable already names this file.
        (tmp_path / "absent").write_text(
            json.dumps(account | {"private_key": private_key, "token_uri": sign_in.url})
        )
        replies = ask(make_home(models={"m": server.model(api_key_env=None)}), call(), call())
    assert all("[key]" in reply.text and "made-up" not in reply.text for reply in replies)
    assert server.received[1].headers["authorization"] == f"Bearer ya29.{last}-made-up-access-token"


@pytest.mark.parametrize("kind", [BedrockServer, VertexGeminiServer, VertexClaudeServer])
def test_a_route_without_batches_or_a_list_says_so(kind, make_home):
    with kind() as server:
        home = make_home(models={"m": server.model()})
        assert not capabilities.has_batch(home.model("m"))
        with pytest.raises(CallError, match="run without --batch"):
            using(home, lambda provider: provider.submit_batch("label", [b"{}"]))
        with pytest.raises(InputError, match="no list of models"):
            list_models(home, home.model("m"))


@pytest.mark.parametrize(
    ("settings", "host"),
    [
        ({"base_url": "https://a.openai.azure.com/openai/v1"}, "a.openai.azure.com/openai"),
        ({"base_url": "https://a.openai.azure.com", "cloud": "azure"}, "a.openai.azure.com/openai"),
        ({"base_url": "http://a/v1", "api": "responses", "stream": True, "headers_env": {"A": "B"}}, "a"),
        ({"provider": "gemini", "cloud": "vertex", "project": "p"}, "aiplatform.googleapis.com"),
        ({"provider": "anthropic", "cloud": "bedrock", "region": "r"}, "bedrock-runtime.r.amazonaws.com"),
    ],
)
def test_the_host_in_journal_keys_ignores_how_answers_are_fetched(settings, host):
    assert capabilities.host(ModelSettings(**{"provider": "openai", "id": "m", **settings})) == host
    assert ModelSettings.model_fields.keys() >= DELIVERY_SETTINGS


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"provider": "opnai"}, "did you mean 'openai'"),
        ({"cloud": "bedrock"}, "`provider` to be anthropic"),
        ({"cloud": "azure"}, "needs `base_url`"),
        ({"region": "eu"}, "does nothing here"),
        ({"provider": "gemini", "api": "responses"}, "is for `provider: openai`"),
        ({"headers_env": {"X-Key": KEY}}, "the name of a variable"),
    ],
)
def test_a_wrong_route_is_explained(make_home, settings, words):
    with pytest.raises(ConfigError, match=words) as raised:
        make_home(models={"m": {"provider": "openai", "id": "m", **settings}})
    assert KEY not in str(raised.value)


ECHO = """
from placebench.journal.messages import Reply
from placebench.providers.base import Provider

class Echo(Provider):
    def __init__(self, home, model):
        self.model = model

    async def complete(self, call):
        return Reply("ok", f"{self.model.id}: {call.prompt}", input_tokens=1, output_tokens=1)

    async def close(self):
        pass
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def add(entry):
        (info := tmp_path / "site/echo-1.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text("Name: echo\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[placebench.providers]\n{entry}\n")
        (info.parent / "echo_provider.py").write_text(ECHO)
        monkeypatch.syspath_prepend(info.parent)
        provider_entries.cache_clear()
        installed_entries.cache_clear()

    yield add
    provider_entries.cache_clear()
    installed_entries.cache_clear()
    sys.modules.pop("echo_provider", None)


def test_an_installed_provider_is_imported_when_opened_and_is_not_taken_for_free(install, make_home):
    install("echo = echo_provider:Echo")
    home = make_home(models={"m": {"provider": "echo", "id": "one", "base_url": "http://a"}})
    assert "echo_provider" not in sys.modules
    (reply,) = ask(home, call())
    assert (reply.text, prices.cost_usd(home.model("m"), reply)) == ("one: Where?", None)
    assert (capabilities.host(home.model("m")), capabilities.has_batch(home.model("m"))) == ("a", False)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("openai = echo_provider:Echo", "a provider named 'openai'"),
        ("echo = echo_provider:No", "cannot be loaded"),
    ],
)
def test_a_repeated_or_broken_provider_is_named(install, make_home, entry, words):
    install(entry)
    with pytest.raises(ConfigError, match=words):
        ask(make_home(models={"m": {"provider": "echo", "id": "one"}}), call())
