"""One model's replies in the journal, found by key."""

import threading
from collections import Counter
from collections.abc import Iterable

import pyarrow as pa

from placebench.config.home import Home
from placebench.journal.columns import read_columns
from placebench.journal.messages import RECEIVED
from placebench.journal.records import is_sound
from placebench.journal.segments import Place, Reader, Record
from placebench.journal.set_aside import ReplyId, SetAside, read_set_aside, reply_id
from placebench.storage.store import Store

_MOST_KEPT_OPEN = 4
_MOST_CAPS = 8
_FIELDS = pa.schema(
    dict.fromkeys(("key", "status", "answered_at"), pa.string())
    | dict.fromkeys(("max_tokens", "output_tokens"), pa.int64())
)


def replies_store(home: Home) -> Store:
    """It has a folder for each model, so that scoring one never reads another's answers."""
    return home.lake.journal / "answers/replies"


def set_aside_store(home: Home) -> Store:
    return home.lake.journal / "answers/set_aside"


class ResponseIndex:
    """An index of where each key's record lies: about 170 bytes a key, however long the reply."""

    def __init__(self, store: Store, lists: Store, takes_suspects: bool) -> None:
        """`lists` names the replies that are set aside."""
        self.store, self.lists, self._takes_suspects = store, lists, takes_suspects
        self._lock = threading.Lock()
        self.n_segments = 0
        self._list_names: list[str] = []
        self._chosen_keys: set[str] = set()
        self._set_aside: dict[ReplyId, SetAside] = {}
        self._clear()

    def refresh(self) -> None:
        """Take in what any process has written since last time."""
        with self._lock:
            segments, names = self._reader.segments(), list(self.lists.sizes())
            self.n_segments = len(segments)
            if self._reader.has_lost_data(segments) or names != self._list_names:
                self._set_aside, self._list_names = read_set_aside(self.lists, names), names
                self._chosen_keys = {key for (key, _), why in self._set_aside.items() if not why.is_suspect}
                self._clear()
            for rows in read_columns(self._reader, segments, _FIELDS):
                self._add(rows)

    def has_received(self, key: str) -> bool:
        with self._lock:
            return (short := key.encode()[:32]) in self._received or short in self._suspects

    def has_whole_reply(self, key: str) -> bool:
        """Whether it was received, and not cut off by its output cap."""
        return self.has_received(key) and key.encode()[:32] not in self._truncated

    def was_set_aside(self, key: str) -> bool:
        """By the user, and not by the health check."""
        return key in self._chosen_keys

    def has_failed(self, key: str) -> bool:
        with self._lock:
            return key.encode()[:32] in self._failed

    def caps(self) -> list[int]:
        """The commonest output caps that replies were bought under."""
        with self._lock:
            return [cap for cap, _ in self._caps.most_common(_MOST_CAPS)]

    def records(self, keys: Iterable[str]) -> dict[str, Record]:
        """For each key that has one: the first received reply, else the latest error or set-aside reply."""
        shorts = dict.fromkeys([key.encode()[:32] for key in keys])  # Often in the journal's order already.
        with self._lock:
            found = (self._received.get(s) or self._suspects.get(s) or self._failed.get(s) for s in shorts)
            records = self._reader.fetch([self._unpack(packed) for packed in found if packed])
            return {record["key"]: self._as_it_counts(record) for record in records}

    def _clear(self) -> None:
        self._reader = Reader(self.store, is_sound)
        self._received: dict[bytes, int] = {}
        self._suspects: dict[bytes, int] = {}
        self._failed: dict[bytes, int] = {}
        self._truncated: set[bytes] = set()
        self._caps: Counter[int] = Counter()
        self._names: list[str] = []

    def _as_it_counts(self, record: Record) -> Record:
        reason = self._set_aside.get(reply_id(record)) if self._set_aside else None
        if reason is None or self._is_taken(reason):
            return record
        return record | {"status": "error", "error": reason.why}

    def _is_taken(self, reason: SetAside) -> bool:
        return reason.is_suspect and self._takes_suspects

    def _add(self, rows: pa.Table) -> None:
        values = zip(*(column.to_pylist() for column in rows.columns), strict=True)
        for segment, offset, length, key, status, answered_at, cap, output_tokens in values:
            if key is None:
                continue
            # Release 0.1.0 stored no cap, but a reply that was cut off shows it.
            if cap := cap or (status == "truncated" and output_tokens):
                self._caps[cap] += 1
            places = self._received if status in RECEIVED else self._failed
            if self._set_aside and (reason := self._set_aside.get((key, answered_at))):
                places = self._suspects if self._is_taken(reason) and status in RECEIVED else self._failed
            short, is_received = key.encode()[:32], places is not self._failed
            # The journal's order decides between records, so that every process picks the same one.
            if short in places and (self._unpack(places[short]) < (segment, offset, length)) == is_received:
                continue
            if is_received and status == "truncated":
                self._truncated.add(short)
            if not self._names or self._names[-1] != segment:
                self._names.append(segment)
            places[short] = len(self._names) << 80 | offset << 32 | length

    def _unpack(self, packed: int) -> Place:
        return Place(self._names[(packed >> 80) - 1], packed >> 32 & 2**48 - 1, packed & 2**32 - 1)


_indexes: dict[tuple[str, bool], ResponseIndex] = {}
_indexes_lock = threading.Lock()


def open_index(home: Home, slug: str, takes_suspects: bool = False) -> ResponseIndex:
    """The last few stay indexed, so that a model's datasets do not each read its whole journal."""
    store = replies_store(home) / slug
    with _indexes_lock:
        index = _indexes.pop((store.root, takes_suspects), None)
        if index is None or not index.store.filesystem.equals(store.filesystem):
            index = ResponseIndex(store, set_aside_store(home) / slug, takes_suspects)
        _indexes[store.root, takes_suspects] = index
        if len(_indexes) > _MOST_KEPT_OPEN:
            del _indexes[next(iter(_indexes))]
    return index
