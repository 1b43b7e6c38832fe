"""Opens a file's bytes or text, also where they are gzipped or inside a zip archive."""

import contextlib
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

import pyarrow as pa

from placebench.errors import InputError
from placebench.readers.files import DataFile
from placebench.readers.tables.encodings import STRAY_BYTES

MAX_UNPACKED_BYTES = 2_000_000_000
"""For what must be held in memory."""
GIS_SUFFIXES = (
    ".shp",
    ".dbf",
    ".gpkg",
    ".geojson",
    ".topojson",
    ".fgb",
    ".gdb",
    ".gdbtable",
    ".kml",
    ".kmz",
    ".gml",
    ".mif",
    ".map",
)
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, pa.ArrowInvalid, SyntaxError)


@dataclass(frozen=True)
class Stream:
    file: DataFile
    member: str | None = None
    """The path inside a zip archive."""

    @property
    def name(self) -> str:
        return f"{self.file.name}/{self.member}" if self.member else self.file.name

    def damaged(self) -> InputError:
        return InputError(f"{self.name} is damaged or cut short; save or download it again.")

    @contextlib.contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """A failure while it is open is explained as the file's."""
        try:
            with contextlib.ExitStack() as stack:
                data: IO[bytes] = stack.enter_context(self.file.path.open("rb"))
                if self.member:
                    data = stack.enter_context(self._member_of(data))
                is_gzip = data.read(2) == b"\x1f\x8b"
                data.seek(0)
                yield cast(IO[bytes], stack.enter_context(gzip.open(data))) if is_gzip else data
        except _DAMAGE:
            raise self.damaged() from None
        except UnicodeError:
            raise self.file.wrong_encoding() from None
        except OSError as error:
            cause = error.strerror or error
            raise InputError(f"{self.file.path} cannot be read ({cause}); check the path.") from None

    @contextlib.contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """For formats that are read out of order, which a packed file allows only by starting again."""
        with self.binary() as data:
            if not isinstance(data, io.BufferedReader):
                data = io.BytesIO(whole := data.read(MAX_UNPACKED_BYTES + 1))
                if len(whole) > MAX_UNPACKED_BYTES:
                    raise InputError(f"{self.name} unpacks to over 2 GB; unpack it by hand.")
            yield data

    @contextlib.contextmanager
    def text(self, encoding: str) -> Iterator[io.TextIOWrapper]:
        is_lenient = encoding.startswith("utf-8") and not self.file.encoding
        with self.binary() as data:
            yield io.TextIOWrapper(data, encoding, STRAY_BYTES if is_lenient else "strict")

    def _member_of(self, archive: IO[bytes]) -> IO[bytes]:
        try:
            return zipfile.ZipFile(archive).open(self.member or "")
        except RuntimeError:  # A password, or a method of packing that Python lacks.
            raise InputError(f"{self.file.name} is not a plain zip archive; unpack it by hand.") from None


def is_gis(path: Path) -> bool:
    if path.is_dir() or path.suffix.lower() in GIS_SUFFIXES:
        return True
    with Stream(DataFile(path)).binary() as data:
        head = data.read(2000).replace(b"\0", b"")
    return bool(
        re.match(rb'(?s)SQLite format 3|!table|\W*\{.*"(FeatureCollection|Topology|esriGeometry\w+)"', head)
    )
