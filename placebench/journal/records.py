"""Replies as the journal keeps them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any

from placebench.journal.messages import RECEIVED, Reply
from placebench.journal.segments import Reader, Record
from placebench.storage.schema import well_formed
from placebench.storage.store import Store

FAILED_TRY = "try_of"
"""Stands for `key` in the record of a try that gave no answer and may have been billed."""

COUNTS = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens", "reasoning_tokens")
_TEXTS = ("model_version", "stop_reason", "stop_details", "service_tier", "response_id", "error", "reasoning")
_KINDS = {
    **dict.fromkeys(COUNTS, int),
    **dict.fromkeys((*_TEXTS, "key", FAILED_TRY, "model", "dataset", "text"), str),
    **dict.fromkeys(("cost_usd", "reported_usd", "charged_usd"), int | float),
}


def to_record(key: str, reply: Reply, secrets: Sequence[str] = (), **context: Any) -> Record:
    def stored(text: str) -> str:
        for secret in secrets:
            text = _spellings(secret).sub("[key]", text) if "\\" in text else text.replace(secret, "[key]")
        return well_formed(text)

    at = reply.answered_at or datetime.now(UTC).replace(tzinfo=None)
    record = {
        "key": key,
        "status": reply.status,
        "answered_at": at.isoformat(timespec="microseconds"),
        **context,
        **{name: _count(getattr(reply, name)) for name in COUNTS},
        "reported_usd": reply.cost_usd,
        "notes": [stored(note) for note in reply.notes] or None,
        **{name: stored(text) for name in _TEXTS if (text := getattr(reply, name))},
        "text": stored(reply.text),
    }
    return {name: value for name, value in record.items() if value is not None}


def to_reply(record: Record, cost_usd: float | None = None, notes: tuple[str, ...] = ()) -> Reply:
    get = record.get
    return Reply(
        record["status"],
        get("text", ""),
        get("error"),
        get("input_tokens"),
        get("output_tokens"),
        get("cached_tokens"),
        get("cache_write_tokens"),
        get("reasoning_tokens"),
        cost_usd,
        get("model_version"),
        datetime.fromisoformat(record["answered_at"]),
        (*notes, *get("notes", ())),
        get("key"),
        get("reasoning"),
        get("stop_reason"),
        get("stop_details"),
        get("service_tier"),
        get("response_id"),
    )


def is_sound(record: Record) -> bool:
    """Release 0.1.0 wrote no checksum, so only the shape of its records can be checked."""
    if "crc32" in record:
        return True
    with suppress(KeyError, TypeError, ValueError):
        datetime.fromisoformat(record["answered_at"])
        is_reply = record["status"] in (*RECEIVED, "error") and len(record["key"]) == 64
        return is_reply and all(isinstance(value, _KINDS.get(name, object)) for name, value in record.items())
    return False


def every_record(store: Store) -> Iterator[Record]:
    """Each reply and failed try once, though a segment was copied or a failed write was repeated."""
    reader, seen = Reader(store, is_sound), set()
    for _, record in reader.read_new(reader.segments()):
        if (mark := hash((record.get("key"), record.get(FAILED_TRY), record["answered_at"]))) not in seen:
            seen.add(mark)
            yield record


@cache
def _spellings(secret: str) -> re.Pattern[str]:
    """A reply that is JSON may spell any character as an escape, which its parser would undo."""
    return re.compile("".join(rf"(?:\\?{re.escape(own)}|(?i:\\u{ord(own):04x}))" for own in secret))


def _count(tokens: int | None) -> int | None:
    return tokens if tokens is not None and 0 <= tokens < 2**40 else None
