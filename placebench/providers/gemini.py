"""Gemini, on Google's own API and on Vertex AI."""

import io
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

import aiohttp
from google import genai
from google.genai import errors, types
from google.oauth2.credentials import Credentials
from pybase64 import b64encode_as_string

from placebench import network
from placebench.config.home import Home
from placebench.config.settings import ModelSettings
from placebench.journal.messages import Reply
from placebench.providers import capabilities, gemini_content
from placebench.providers.base import Call, ListedModel
from placebench.providers.failures import HostError, queue_full
from placebench.providers.fallbacks import Need
from placebench.providers.google_login import GoogleLogin
from placebench.providers.hosted import MODEL_LIST, NO_BATCHES, NO_KEY, HostedProvider
from placebench.providers.wire import UNREADABLE, Json, connection_failure, decode, encode

ENDED = ("SUCCEEDED", "FAILED", "CANCELLED", "EXPIRED")
HTTP_STATUS_BY_RPC_CODE = {3: 400, 5: 404, 7: 403, 8: 429, 9: 400, 16: 401}


class GeminiProvider(HostedProvider):
    max_batch_requests = 50_000
    max_batch_bytes = 500 * capabilities.MB
    """A file may have 2 GB, but a batch is built in memory."""

    def __init__(self, home: Home, model: ModelSettings) -> None:
        super().__init__(home, model)
        address, context = capabilities.base_url(model), network.ssl_context()
        # The SDK's own session would choose a proxy by other rules.
        connector = aiohttp.TCPConnector(limit=0, ssl=context or True)
        self._session = aiohttp.ClientSession(connector=connector, proxy=self._proxy, read_bufsize=2**22)
        options = types.HttpOptions(
            base_url=re.sub(r"/v1(beta)?$", "", address),
            # Previews and `-latest` names are missing from v1, the SDK's default.
            api_version="v1" if address.endswith("/v1") else "v1beta1" if model.cloud else "v1beta",
            headers=self._headers,
            timeout=max(round(model.timeout_s * 1000), 1),
            # Left unset, the SDK sends a request again when its connection drops.
            retry_options=types.HttpRetryOptions(attempts=1),
            aiohttp_client=self._session,
            client_args={"verify": context, "trust_env": False},
            async_client_args={"ssl": context, "trust_env": False},
        )
        self._login = GoogleLogin(home, self._key, self._secrets) if model.cloud else None
        self._token = Credentials(NO_KEY)
        access: Json = (
            {"credentials": self._token, "project": model.project, "location": model.region or "global"}
            if model.cloud
            else {"api_key": self._key or NO_KEY}
        )
        self._sdk = genai.Client(vertexai=bool(model.cloud), http_options=options, **access)
        self._client = self._sdk.aio

    async def close(self) -> None:
        await self._client.aclose()
        await self._session.close()
        self._sdk.close()

    def _budgets(self, cap: int) -> Mapping[str, int]:
        return gemini_content.budgets(self.model.id)

    async def _send(self, call: Call, needs: frozenset[Need]) -> Reply:
        is_streamed = self.model.stream or "stream" in needs
        options = types.HttpOptions(extra_body=gemini_content.settings(self.model.id, call))
        if self._login:
            self._token.token = await self._login.token()
            options.headers = self._login.headers
        pictures = [types.Part.from_bytes(data=jpeg, mime_type="image/jpeg") for jpeg in call.images]
        prompt = types.Part(text=call.prompt.encode(errors="replace").decode())
        request: Json = {
            "model": self.model.id,
            "contents": types.Content(role="user", parts=[*pictures, prompt]),
            "config": types.GenerateContentConfig(
                http_options=options,
                # The parsed response would hide an error under status 200. A stream cannot be had unparsed.
                should_return_http_response=not is_streamed,
                # Each further request would be billed, beyond the cap and any ceiling.
                automatic_continuation=False,
                automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            ),
        }
        if is_streamed:
            return self._read(gemini_content.joined(await self._events(request)))
        response = await self._client.models.generate_content(**request)
        return self._read(decode((response.sdk_http_response and response.sdk_http_response.body) or ""))

    async def _events(self, request: Json) -> list[Json]:
        events = []
        try:
            async for chunk in await self._client.models.generate_content_stream(**request):
                event = chunk.model_dump(
                    by_alias=True, exclude_none=True, exclude={"sdk_http_response", "parsed"}, mode="json"
                )
                events.append(event)
        except (errors.APIError, aiohttp.ClientError, TimeoutError, *UNREADABLE) as error:
            if not events:
                raise
            if isinstance(error, errors.APIError):
                events.append({"error": error.details})
        return events

    def _read(self, body: Json) -> Reply:
        return gemini_content.read(body)

    def _translate(self, error: Exception) -> Exception:
        if isinstance(error, errors.APIError):
            return HostError(
                error.code if isinstance(error.code, int) else 200,
                error.details,
                getattr(error.response, "headers", None),
            )
        if isinstance(error, aiohttp.ClientError | TimeoutError):
            return connection_failure(error)
        return error

    async def list_models(self) -> list[ListedModel]:
        with self._explained(MODEL_LIST):
            return [
                ListedModel(entry.name.removeprefix("models/"))
                async for entry in await self._client.models.list(config={"page_size": 1000})
                if entry.name and "generateContent" in (entry.supported_actions or ["generateContent"])
            ]

    def batch_line(self, request_id: str, call: Call) -> bytes:
        call = self._batch_call(call)
        parts: list[Json] = [
            {"inlineData": {"mimeType": "image/jpeg", "data": b64encode_as_string(jpeg)}}
            for jpeg in call.images
        ]
        contents = [{"role": "user", "parts": [*parts, {"text": call.prompt}]}]
        request = gemini_content.settings(self.model.id, call, is_batch=True) | {"contents": contents}
        return encode({"key": request_id, "request": request}) + b"\n"

    async def submit_batch(self, label: str, lines: Sequence[bytes]) -> str:
        with self._explained(NO_BATCHES):
            file = await self._client.files.upload(
                file=io.BytesIO(b"".join(lines)), config={"mime_type": "jsonl", "display_name": label}
            )
            try:
                with self._translated():
                    job = await self._client.batches.create(
                        model=self.model.id, src=str(file.name), config={"display_name": label}
                    )
            except HostError as error:
                # Gemini seldom names this quota, whereas it gives a rate limit a period or a wait.
                is_rate = error.retry_after_s is not None or re.search(r"per ?minute", error.words)
                if error.status == 429 and not (is_rate or error.is_quota_spent):
                    raise queue_full(error, self.model, *self._secrets) from None
                raise
            return str(job.name)

    async def find_batch(self, label: str, request_ids: Sequence[str], since_s: float) -> str | None:
        with self._explained(NO_BATCHES):
            # The order of this list is not promised, so read all of it.
            async for job in await self._client.batches.list(config={"page_size": 100}):
                if job.display_name == label:
                    return job.name
        return None

    async def is_batch_over(self, batch_id: str) -> bool:
        with self._explained(f"batch {batch_id}"):
            job = await self._client.batches.get(name=batch_id)
        return job.state is not None and job.state.value.endswith(ENDED)

    async def batch_replies(self, batch_id: str) -> AsyncIterator[tuple[str, Reply]]:
        with self._explained(f"results for batch {batch_id}"):
            job = await self._client.batches.get(name=batch_id)
            if not (job.dest and job.dest.file_name):
                self._note_failed_batch(
                    batch_id, job.error.message if job.error else job.state and job.state.value
                )
                return
            content = await self._client.files.download(file=job.dest.file_name) or b""
            for result in self._batch_replies(content, "key", _result):
                yield result


def _result(line: Json) -> tuple[int, Any]:
    if error := line.get("error") or line.get("status"):
        return HTTP_STATUS_BY_RPC_CODE.get(error.get("code"), 0), error
    return 200, line["response"]
