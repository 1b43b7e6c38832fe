"""Reading and writing the web APIs' bodies, whatever a host leaves out or gets wrong."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

import aiohttp
import httpx2
import orjson

Json = dict[str, Any]


def encode(body: Any) -> bytes:
    try:
        # Copied, since orjson's result keeps a buffer of many times its length: 4 MB for a 200 KB photo.
        return bytes(memoryview(orjson.dumps(body)))
    except TypeError:  # Half of a surrogate pair, as a model's cut-off emoji leaves in a judge's prompt.
        return json.dumps(body, ensure_ascii=False).encode(errors="replace")


def decode(content: bytes | str) -> Any:
    try:
        return orjson.loads(content)
    except ValueError:  # A paid answer is worth more than strictness about its encoding.
        text = content.decode(errors="replace") if isinstance(content, bytes) else content
        return orjson.loads(encode(json.loads(text, strict=False)))


def merged(base: Mapping[str, Any], extra: Mapping[str, Any]) -> Json:
    """Nested objects are combined; elsewhere `extra` wins, and its nulls remove."""
    result = dict(base)
    for name, value in extra.items():
        if value is None:
            result.pop(name, None)
        elif isinstance(value, Mapping) and isinstance(result.get(name), Mapping):
            result[name] = merged(result[name], value)
        else:
            result[name] = value
    return result


def count(usage: Any, *path: str) -> int | None:
    """A token count, which any host may leave out."""
    for name in path:
        usage = usage.get(name) if isinstance(usage, dict) else None
    return int(usage) if isinstance(usage, int | float) and usage >= 0 else None


def json_lines(content: bytes) -> Iterator[Json]:
    return (decode(line) for line in content.split(b"\n") if line.strip())


def day_of(moment: object) -> date | None:
    """The day of an ISO date or a Unix time; None for anything else."""
    with suppress(ValueError, OverflowError):
        if isinstance(moment, int | float):
            return datetime.fromtimestamp(moment, UTC).date()
        return date.fromisoformat(str(moment)[:10])
    return None


def connection_failure(error: BaseException) -> OSError:
    """Judged by the root cause, since the aiohttp transport calls a dropped connection a time-out or a
    failure to connect, and what was sent over it may be billed.
    """
    causes = [error]
    while cause := causes[-1].__cause__:
        causes.append(cause)
    reason = str(causes[-1]) or type(causes[-1]).__name__
    never_connected = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)
    if any(isinstance(cause, never_connected) for cause in causes):
        return ConnectionRefusedError(reason)
    if any(isinstance(cause, TimeoutError | httpx2.ReadTimeout) for cause in causes):
        return TimeoutError()
    return ConnectionError(reason)
