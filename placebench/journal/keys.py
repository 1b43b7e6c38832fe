"""The key under which the journal knows a request. Any change here makes users buy every answer again."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from placebench.journal.messages import Request
from placebench.storage.hashing import canonical_json, digest


def folder_name(identity: Mapping[str, str]) -> str:
    readable = re.sub(r"[^a-z0-9.]+", "-", identity["id"].lower())[-40:].strip("-.") or "model"
    return f"{readable}-{digest(identity)[:12]}"


class KeyEncoder:
    """Keys for one provider, host and model id."""

    def __init__(self, identity: Mapping[str, str]) -> None:
        self._identity = identity
        self._last: tuple[object, Sequence[bytes]] = (None, ())

    def key(
        self,
        request: Request,
        images: Sequence[str],
        params: Mapping[str, Any],
        schema: Mapping[str, Any] | None,
        max_tokens: int,
    ) -> str:
        # A million photos share one prompt, so the text around their ids is encoded once.
        shaping = canonical_json(_canonical([params, schema])) if params or schema else ""
        wording = request.system or None, request.prompt, max_tokens, int(request.repeat), shaping
        last_wording, around = self._last
        if wording != last_wording:
            content = {
                **self._identity,
                "params": _canonical(params),
                "max_tokens": max_tokens,
                "schema": schema and _canonical(schema),
                "system": request.system or None,
                "prompt": request.prompt,
                "images": None,
                "repeat": int(request.repeat),
            }
            around = canonical_json(content).encode().split(b'"images":null', 1)
            self._last = wording, around
        before, after = around
        # For ASCII, orjson writes the same text, and several times faster.
        ids = orjson.dumps(images) if "".join(images).isascii() else canonical_json(images).encode()
        return hashlib.sha256(b'%b"images":%b%b' % (before, ids, after)).hexdigest()


def _canonical(value: Any) -> Any:
    """`temperature: 0` and `temperature: 0.0` ask the same."""
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {name: _canonical(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_canonical(inner) for inner in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
