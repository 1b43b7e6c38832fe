"""Parts of the report, kept between runs. Any of them may be deleted at any time."""

import contextlib
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import orjson

from placebench.storage.files import atomic

T = TypeVar("T")


@dataclass
class Kept:
    folder: Path
    _used: set[str] = field(default_factory=set)

    def get(self, name: str, fingerprint: str, build: Callable[[], T]) -> T:
        if (value := self.read(name, fingerprint)) is None:
            self.write(name, fingerprint, value := build())
        return value

    def read(self, name: str, fingerprint: str | None) -> Any:
        """None unless it is whole, and was kept under this fingerprint. Given none, under any."""
        self._used.add(f"{name}.part")
        with contextlib.suppress(OSError, ValueError), (self.folder / f"{name}.part").open("rb") as file:
            kept_under, checksum = file.readline().decode().split()
            if fingerprint in (None, kept_under) and zlib.crc32(body := file.read()) == int(checksum):
                return orjson.loads(body)
        return None

    def write(self, name: str, fingerprint: str, value: Any) -> None:
        body = orjson.dumps(value)
        # A full disk only makes the next report slower.
        with contextlib.suppress(OSError), atomic(self.folder / f"{name}.part") as file:
            file.write_bytes(f"{fingerprint} {zlib.crc32(body)}\n".encode() + body)

    def drop_unread(self) -> None:
        for file in self.folder.glob("*.part"):
            if file.name not in self._used:
                file.unlink(missing_ok=True)
