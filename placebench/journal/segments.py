"""Append-only segments of JSON Lines, which keep what was paid for.

A writer appends only to segments of its own and never returns to one after a fault, so a crash can tear
nothing but a segment's last line.
"""

import contextlib
import io
import logging
import os
import re
import time
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import pyarrow as pa

from placebench.errors import InputError, listing
from placebench.storage.files import sync_folder
from placebench.storage.store import Store

FORMAT = 1
SUFFIX = ".jsonl"
_CHECKSUM = b',"crc32":"'
_ENDING = _CHECKSUM + b'%08x"}\n'
_ENDING_BYTES = len(_ENDING % 0)
_CHUNK_BYTES = 4 << 20
_NEARBY_BYTES = 16 << 10
_FETCHED_AT_ONCE = 32

Record = dict[str, Any]

log = logging.getLogger(__name__)


class Place(NamedTuple):
    """Where a record lies. Places sort by the time when their segment was started."""

    segment: str
    offset: int
    length: int


class Lines(NamedTuple):
    """Whole lines of one segment. Only its last may lack a line break."""

    segment: str
    offset: int
    data: bytes


def encode(records: Iterable[Mapping[str, Any]]) -> bytes:
    """Each line ends in a checksum of all before it."""
    starts = (orjson.dumps({"format": FORMAT, **record})[:-1] for record in records)
    return b"".join(start + _ENDING % zlib.crc32(start) for start in starts)


def decode(line: bytes, path: str) -> Record | None:
    """A line's record, or None for a torn or damaged one."""
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError:
        return None
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        return None
    if "crc32" in record and record["crc32"] != f"{zlib.crc32(line[: line.rfind(_CHECKSUM)]):08x}":
        return None
    if record["format"] > FORMAT:
        raise InputError(
            f"{path} is in journal format {record['format']}, and this Placebench reads up to {FORMAT}; "
            "upgrade Placebench."
        )
    return record


def checked_lengths(data: bytes) -> list[int] | None:
    """Of each line, if all end in the right checksum, and so are just as they were written."""
    lines = io.BytesIO(data).readlines()
    is_whole = all(line.endswith(_ENDING % zlib.crc32(line[:-_ENDING_BYTES])) for line in lines)
    return [len(line) - 1 for line in lines] if is_whole else None


def unique_name() -> str:
    """Sorts by time, and differs between writers."""
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    stamp = time.strftime("%Y%m%dT%H%M%S", time.gmtime(seconds))
    return f"{stamp}{nanoseconds // 1000:06}-{uuid.uuid4().hex[:12]}"


class Writer:
    """On a disk it grows one segment. An object store cannot append, so there each call makes a new one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._file: io.FileIO | None = None

    def append(self, records: Sequence[Mapping[str, Any]]) -> None:
        """Returns once the records are durable. After an OSError, some of them may be there."""
        data = encode(records)
        if self._store.folder is None:
            self._store.write(unique_name() + SUFFIX, data)
            return
        try:
            self._file = self._file or _start_segment(self._store.folder)
            rest = memoryview(data)
            while rest:
                rest = rest[self._file.write(rest) :]
            os.fsync(self._file.fileno())
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            with contextlib.suppress(OSError):
                file.close()


class Reader:
    """Follows every segment in a folder as it grows."""

    def __init__(self, store: Store, is_sound: Callable[[Record], bool] = bool) -> None:
        self._store, self._is_sound = store, is_sound
        self._sizes: dict[str, int] = {}
        self._offsets: dict[str, int] = {}

    def segments(self) -> dict[str, int]:
        return {name: size for name, size in self._store.sizes().items() if name.endswith(SUFFIX)}

    def has_lost_data(self, segments: Mapping[str, int]) -> bool:
        """Whether something that was read is gone, as when a backup is restored."""
        return any(segments.get(name, 0) < size for name, size in self._sizes.items())

    def read_new(self, segments: Mapping[str, int]) -> Iterator[tuple[Place, Record]]:
        with self.new_chunks(segments) as chunks:
            for chunk in chunks:
                yield from self.decoded(chunk)

    @contextlib.contextmanager
    def new_chunks(self, segments: Mapping[str, int]) -> Iterator[Iterator[list[Lines]]]:
        """A few megabytes at a time. The reader moves on when the block ends well, so a fault skips none."""
        grown = {name: size for name, size in segments.items() if size > self._sizes.get(name, 0)}
        offsets = {name: self._offsets.get(name, 0) for name in grown}

        def chunks() -> Iterator[list[Lines]]:
            chunk, chunk_bytes = [], 0
            for name, file in self._opened(list(grown), grown):
                for data in self._tail(name, file, grown[name]):
                    chunk.append(Lines(name, offsets[name], data))
                    offsets[name] += len(data)
                    if (chunk_bytes := chunk_bytes + len(data)) > _CHUNK_BYTES // 2:
                        yield chunk
                        chunk, chunk_bytes = [], 0
            if chunk:
                yield chunk

        yield chunks()
        self._sizes |= grown
        self._offsets |= offsets

    def decoded(self, chunk: Iterable[Lines]) -> Iterator[tuple[Place, Record]]:
        """Its sound records. The others are warned of."""
        for name, offset, data in chunk:
            path, damaged = self._store.path(name), []
            for line in data.split(b"\n"):
                if (record := decode(line, path)) and self._is_sound(record):
                    yield Place(name, offset, len(line)), record
                elif line.strip():
                    key = re.search(rb"[0-9a-f]{64}", line)
                    damaged.append(f"at byte {offset:,}" + (f" (key {key[0][:12].decode()})" if key else ""))
                offset += len(line) + 1
            if damaged:
                log.warning(
                    "%s has damaged records, %s; their requests will be asked again.", path, listing(damaged)
                )

    def fetch(self, places: Iterable[Place]) -> Iterator[Record]:
        """The records at these places, in the journal's order. Neighbours share a read."""
        inside = {name: list(some) for name, some in groupby(sorted(places), itemgetter(0))}
        for name, file in self._opened(list(inside), self._sizes):
            path = self._store.path(name)
            for run in _runs(inside[name]):
                start = run[0].offset
                data = file.read_at(run[-1].offset + run[-1].length - start, start)
                for _, offset, length in run:
                    if record := decode(data[offset - start : offset - start + length], path):
                        yield record

    def _opened(self, names: list[str], sizes: Mapping[str, int]) -> Iterator[tuple[str, pa.NativeFile]]:
        """An object store holds many small segments, each a round trip away: fetch those together."""
        with ThreadPoolExecutor(_FETCHED_AT_ONCE) as pool:
            for start in range(0, len(names), _FETCHED_AT_ONCE):
                some = names[start : start + _FETCHED_AT_ONCE]
                small = [name for name in some if not self._store.folder and sizes[name] <= _CHUNK_BYTES]
                fetched = dict(zip(small, pool.map(self._store.read, small), strict=True))
                for name in some:
                    with (
                        pa.BufferReader(fetched[name]) if name in fetched else self._store.open(name) as file
                    ):
                        yield name, file

    def _tail(self, name: str, file: pa.NativeFile, size: int) -> Iterator[bytes]:
        rest = b""
        for start in range(self._offsets.get(name, 0), size, _CHUNK_BYTES):
            data = file.read_at(min(_CHUNK_BYTES, size - start), start)
            if end := data.rfind(b"\n") + 1:
                yield rest + memoryview(data)[:end]
            rest = data[end:] if end else rest + data
        # What follows the last line break may still be being written, so it is left for next time.
        if (record := decode(rest, self._store.path(name))) and self._is_sound(record):
            yield rest


def _runs(places: Iterable[Place]) -> Iterator[list[Place]]:
    run: list[Place] = []
    start = end = 0
    for place in places:
        _, offset, length = place
        if not run or offset - end > _NEARBY_BYTES or offset - start > _CHUNK_BYTES:
            if run:
                yield run
            run, start = [], offset
        run.append(place)
        end = offset + length
    if run:
        yield run


def _start_segment(folder: Path) -> io.FileIO:
    folder.mkdir(parents=True, exist_ok=True)
    file = (folder / (unique_name() + SUFFIX)).open("xb", buffering=0)
    sync_folder(folder)
    return file
