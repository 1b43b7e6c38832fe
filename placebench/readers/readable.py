"""A model's reply as labelled lines, for a reader who should not have to read JSON."""

import re
from collections.abc import Iterator
from typing import Any

from placebench.readers.replies import json_spans, json_values, strip_fences, well_formed_json

Lines = list[tuple[str, str]]

_SHORT = 40


def readable(reply: str) -> Lines:
    """Prose stays as it is, with no label."""
    if isinstance(whole := well_formed_json(reply), dict | list):
        return list(_fields("", whole))
    text, lines, position = strip_fences(reply), [], 0
    spans = [span for span in json_spans(text) if isinstance(span[2], dict | list)]
    # A whole object inside a damaged one would leave the rest as brackets.
    opened = text.find("{")
    if opened >= 0 and not any(start <= opened for start, *_ in spans) and (mended := json_values(text)):
        spans = [(opened, len(text), mended)]
    for start, end, value in spans:
        lines += [("", text[position:start].strip()), *_fields("", value)]
        position = end
    return [line for line in [*lines, ("", text[position:].strip())] if line[1]] or [("", text)]


def _fields(label: str, value: Any) -> Iterator[tuple[str, str]]:
    if not isinstance(value, dict | list):
        if value is not None and str(value).strip():
            yield label, str(value)
        return
    entries = list(value.items()) if isinstance(value, dict) else [("", own) for own in value]
    is_flat = not any(isinstance(own, dict | list) for _, own in entries)
    inner = [line for key, own in entries for line in _fields(_words(str(key)), own)]
    if label and inner and is_flat and all(len(text) <= _SHORT for _, text in inner):
        yield label, "; ".join(f"{key.lower()}: {text}" if key else text for key, text in inner)
    else:
        yield from ((key or label, text) for key, text in inner)


def _words(key: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", key).strip()
    return words[:1].upper() + words[1:]
