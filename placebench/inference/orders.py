"""A request with a model's settings applied, and the key under which the journal knows it."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from placebench.hashing import canonical_json, digest
from placebench.home import Home
from placebench.messages import Request
from placebench.providers import facts
from placebench.providers.base import Call
from placebench.settings import ModelSettings
from placebench.store import Store


@dataclass(slots=True)
class Order:
    key: str
    request: Request
    images: tuple[str, ...]
    """Those that are sent."""
    params: Mapping[str, Any]
    schema: Mapping[str, Any] | None
    max_tokens: int

    @property
    def notes(self) -> tuple[str, ...]:
        kept, given = len(self.images), len(self.request.images)
        return (f"dropped the last {given - kept} of {given} images",) if kept < given else ()

    def load(self, store: Store) -> Call:
        pictures = []
        if self.images:
            from placebench.images import load

            pictures = [load(store, image_id) for image_id in self.images]
        request = self.request
        return Call(request.prompt, self.max_tokens, request.system, pictures, self.schema, self.params)


@dataclass
class Respondent:
    """Who answers. Models that differ only in name, price or patience share their answers."""

    settings: ModelSettings
    identity: Mapping[str, str]
    _last: tuple[object, Sequence[str]] = (None, ())

    @classmethod
    def of(cls, home: Home, settings: ModelSettings) -> "Respondent":
        model_id = facts.revision(home, settings) or settings.id
        return cls(settings, {"provider": settings.provider, "host": facts.host(settings), "id": model_id})

    @cached_property
    def slug(self) -> str:
        """Names its folder in the journal, and its lane for rate limits."""
        readable = re.sub(r"[^a-z0-9.]+", "-", self.identity["id"].lower())[-40:].strip("-.") or "model"
        return f"{readable}-{digest(self.identity)[:12]}"

    def order(self, request: Request) -> Order:
        model = self.settings
        images = tuple(request.images[: facts.image_limit(model)])
        params = {**model.params, **request.params}
        schema = request.schema if model.structured_output else None
        max_tokens = facts.output_cap(model, request.max_tokens)
        # A million photos share one prompt, so the text around their ids is encoded once.
        shaping = canonical_json(_canonical([params, schema])) if params or schema else ""
        wording = request.system or None, request.prompt, max_tokens, int(request.repeat), shaping
        last_wording, around = self._last
        if wording != last_wording:
            # Any change to this content makes every user buy every answer again.
            content = {
                **self.identity,
                "params": _canonical(params),
                "max_tokens": max_tokens,
                "schema": schema and _canonical(schema),
                "system": request.system or None,
                "prompt": request.prompt,
                "images": None,
                "repeat": int(request.repeat),
            }
            around = canonical_json(content).split('"images":null', 1)
            self._last = wording, around
        before, after = around
        key = hashlib.sha256(f'{before}"images":{canonical_json(images)}{after}'.encode()).hexdigest()
        return Order(key, request, images, params, schema, max_tokens)


def _canonical(value: Any) -> Any:
    """`temperature: 0` and `temperature: 0.0` ask the same."""
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {name: _canonical(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_canonical(inner) for inner in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
