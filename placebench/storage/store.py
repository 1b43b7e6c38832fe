"""Files under one root, on a disk or in an object store."""

import contextlib
import uuid
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from placebench.storage.files import PARTIAL, atomic


@dataclass(frozen=True)
class Store:
    """Names use '/' and are relative to the root. A file appears whole or not at all."""

    filesystem: fs.FileSystem
    root: str

    @classmethod
    def local(cls, folder: Path) -> "Store":
        return cls(fs.LocalFileSystem(), folder.absolute().as_posix())

    @cached_property
    def folder(self) -> Path | None:
        """The root, when it is on this machine's disk."""
        return Path(self.root) if isinstance(self.filesystem, fs.LocalFileSystem) else None

    def __truediv__(self, name: str) -> "Store":
        return Store(self.filesystem, self.path(name))

    def path(self, name: str) -> str:
        return f"{self.root}/{name}"

    def info(self, name: str) -> fs.FileInfo:
        """Its `size` is None where there is no such file."""
        return self.filesystem.get_file_info(self.path(name))

    def exists(self, name: str) -> bool:
        return self.info(name).type != fs.FileType.NotFound

    def listing(self) -> dict[str, fs.FileInfo]:
        """Every file below the root, in name order."""
        found = self.filesystem.get_file_info(
            fs.FileSelector(self.root, allow_not_found=True, recursive=True)
        )
        files = {info.path[len(self.root) + 1 :]: info for info in found if info.is_file}
        return {name: files[name] for name in sorted(files) if not name.endswith(PARTIAL)}

    def sizes(self) -> dict[str, int]:
        return {name: info.size for name, info in self.listing().items()}

    def sizes_of(self, names: Collection[str]) -> dict[str, int]:
        """Of those that exist. A disk is asked for each, and an object store for its whole listing."""
        if names and not self.folder:
            sizes = self.sizes()
            return {name: sizes[name] for name in names if name in sizes}
        found = self.filesystem.get_file_info(list(map(self.path, names)))
        return {name: info.size for name, info in zip(names, found, strict=True) if info.is_file}

    def open(self, name: str) -> pa.NativeFile:
        return self.filesystem.open_input_file(self.path(name))

    def read(self, name: str) -> bytes:
        # Python opens a small local file in half of Arrow's time.
        with open(self.path(name), "rb", buffering=0) if self.folder else self.open(name) as file:  # noqa: PTH123
            return file.read()

    @contextlib.contextmanager
    def create(self, name: str, is_durable: bool = False) -> Iterator[pa.NativeFile]:
        if self.folder:
            with atomic(self.folder / name, is_durable) as path, pa.OSFile(str(path), "w") as file:
                yield file
            return
        # Closing an upload completes it, even after an error.
        partial = f"{name}.{uuid.uuid4().hex}{PARTIAL}"
        try:
            with self.filesystem.open_output_stream(self.path(partial), compression=None) as file:
                yield file
            self.filesystem.move(self.path(partial), self.path(name))
        except BaseException:
            self.delete(partial)
            raise

    def write(self, name: str, data: bytes, is_durable: bool = False) -> None:
        # An object store's upload is atomic already, and moving an object means copying it.
        with (
            self.create(name, is_durable)
            if self.folder
            else self.filesystem.open_output_stream(self.path(name), None)
        ) as file:
            file.write(data)

    def delete(self, name: str) -> None:
        with contextlib.suppress(FileNotFoundError):
            self.filesystem.delete_file(self.path(name))
