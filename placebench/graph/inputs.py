"""The files that a step read. One that was touched is compared by content, so a copy is no change."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISDIR

from placebench.config.home import Home
from placebench.storage.files import files_below, has_picture_name
from placebench.storage.hashing import digest, hash_file

_MOST_HASHED_BYTES = 200_000_000
"""A larger file counts as changed whenever it is touched."""


@dataclass(frozen=True)
class Inputs:
    paths: list[str] = field(default_factory=list)
    """Files and folders, from the home where they lie in it."""
    picture_folders: list[str] = field(default_factory=list)
    files: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each file that those stood for, with its size and times, and the hash of its content if known."""
    images: dict[str, int] = field(default_factory=dict)
    """The size of each prepared image, by its name in the lake."""


def portable(home: Home, path: Path | str) -> str:
    """A name that stays the same when the home moves."""
    return str(path).removeprefix(f"{home.root}{os.sep}").replace(os.sep, "/") if path != home.root else "."


def record_files(
    home: Home, paths: Iterable[Path], picture_folders: Iterable[Path], started_ns: int, ended_ns: int
) -> Inputs:
    names, folders = (sorted({portable(home, path) for path in some}) for some in (paths, picture_folders))
    inputs = Inputs(names, folders)
    for name, stat in _stats(home, inputs):
        # Edited while the step ran, it may have been read either way. Downloads are the step's own work.
        is_unsure = started_ns < stat.st_ctime_ns <= ended_ns and not name.startswith("data_lake/")
        inputs.files[name] = ("", "") if is_unsure else (_times(stat), _content(home, name, stat))
    return inputs


def first_change(home: Home, inputs: Inputs) -> str | None:
    if not (inputs.paths or inputs.picture_folders):
        return None
    now = dict(_stats(home, inputs))
    if gone := inputs.files.keys() - now.keys():
        return f"{min(gone)} is gone"
    if added := now.keys() - inputs.files.keys():
        return f"{min(added)} is new"
    touched = {name: stat for name, stat in now.items() if _times(stat) != inputs.files[name][0]}
    if not touched:
        return None
    # After a copy of the home every file is touched, so the verdict is kept.
    state = digest([[name, _times(stat), inputs.files[name]] for name, stat in touched.items()])
    if (verdict := home.state / "unchanged" / state).exists():
        return None
    for name, stat in touched.items():
        if not (before := inputs.files[name][1]) or before != _content(home, name, stat):
            return f"{name} changed"
    with contextlib.suppress(OSError):
        verdict.parent.mkdir(parents=True, exist_ok=True)
        verdict.touch()
    return None


def _stats(home: Home, inputs: Inputs) -> Iterator[tuple[str, os.stat_result]]:
    """Every check of a step does this for thousands of photos, where `Path` would take most of the time."""
    found: dict[str, os.stat_result | None] = {}
    files: set[str] = set()
    for path in (os.path.join(home.root, name) for name in inputs.paths):  # noqa: PTH118
        if not ((stat := _stat(path)) and S_ISDIR(stat.st_mode)):
            found[path] = stat
        elif home.root.is_relative_to(path):  # Reports and logs are written there too.
            files.update(str(file) for file in files_below(Path(path)) if has_picture_name(file))
        else:
            files.update(str(file) for file in files_below(Path(path)) if file.name[0] != ".")
    for folder in inputs.picture_folders:
        with contextlib.suppress(OSError, ValueError), os.scandir(home.root / folder) as entries:
            files.update(entry.path for entry in entries if has_picture_name(entry))
    found |= {file: _stat(file) for file in files - found.keys()}
    return ((portable(home, file), stat) for file in sorted(found) if (stat := found[file]))


def _stat(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None


def _times(stat: os.stat_result) -> str:
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def _content(home: Home, name: str, stat: os.stat_result) -> str:
    with contextlib.suppress(OSError):
        if stat.st_size <= _MOST_HASHED_BYTES:
            return hash_file(home.root / name)
    return ""
