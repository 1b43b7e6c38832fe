"""Unpacks zip, tar and gz files. Only plain files come out, and only inside their folder."""

import gzip
import lzma
import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from placebench.errors import InputError

MAX_FILES = 5_000_000
MAX_GROWTH = 200
"""Tables shrink about tenfold; an archive that grows by more than this would only fill the disk."""
ANY_GROWTH_BYTES = 2_000_000_000
"""Up to this size growth is not held against an archive, since an empty raster shrinks a thousandfold."""
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".gz", ".tar.xz", ".tar.bz2")
_MARKER = ".unpacked"
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)


def unpack(archive: Path, folder: Path) -> Path:
    """Make `folder` hold the archive's files, whole or not at all. It is kept until the archive changes."""
    status = archive.stat()
    stamp = f"{status.st_size}:{status.st_mtime_ns}"
    if (folder / _MARKER).is_file() and (folder / _MARKER).read_text() == stamp:
        return folder
    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    try:
        partial.mkdir(parents=True)
        _extract(archive, partial, room=max(ANY_GROWTH_BYTES, MAX_GROWTH * status.st_size))
        (partial / _MARKER).write_text(stamp)
        shutil.rmtree(folder, ignore_errors=True)
        partial.replace(folder)
    except (*_DAMAGE, RuntimeError):  # zipfile raises the last for passwords and unknown methods
        raise InputError(
            f"{archive} is damaged or not a plain archive; delete it and fetch it again."
        ) from None
    except OSError as error:
        raise InputError(f"{archive} cannot be unpacked ({error.strerror}); check the disk.") from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return folder


def _extract(archive: Path, folder: Path, room: int) -> None:
    for count, (name, content) in enumerate(_members(archive)):
        parts = [part for part in re.split(r"[/\\]", name) if part != "."]
        if not parts or not parts[0] or ".." in parts or re.match("[A-Za-z]:", parts[0]):
            raise InputError(f"{archive} holds {name!r}, which lies outside its folder; get a clean copy.")
        if parts[0] == "__MACOSX" or parts[-1].startswith("._"):
            continue
        target = folder.joinpath(*parts)
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            while room >= 0 and (chunk := content.read(1 << 20)):
                room -= file.write(chunk)
        if room < 0 or count >= MAX_FILES:
            raise InputError(f"{archive} unpacks to far more than its size suggests; unpack it by hand.")


def _members(archive: Path) -> Iterator[tuple[str, IO[bytes] | gzip.GzipFile]]:
    """Each plain file's name and content. Links and devices are passed over."""
    # Tar goes first: a tar that ends with a zip file also passes for a zip.
    if tarfile.is_tarfile(archive) and not _is_lone_gz(archive):
        with tarfile.open(archive, "r|*") as tar:
            for member in tar:
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name, content
    elif zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as bundle:
            for entry in bundle.infolist():
                if not entry.is_dir() and not stat.S_ISLNK(entry.external_attr >> 16):
                    with bundle.open(entry) as content:
                        yield entry.filename, content
    else:
        with gzip.open(archive) as single:
            yield archive.stem, single


def _is_lone_gz(archive: Path) -> bool:
    """A gz file that starts with zeros passes for an empty tar."""
    return archive.suffix == ".gz" and not archive.name.endswith(".tar.gz")
