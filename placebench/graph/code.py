"""A hash of the code that a step uses. Unlike a version number, it cannot be forgotten.

From the step's functions it follows every top-level name that they mention, through imports, without
importing anything. Comments, docstrings, layout and signatures' annotations do not count.
"""

import contextlib
import importlib.util
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from placebench.graph.definitions import ALWAYS, Definition, definitions_in
from placebench.storage.files import atomic, files_below, module_file
from placebench.storage.hashing import digest, hash_file

# These store, fetch and report. What of them shapes a table, a step names itself.
_NOT_FOLLOWED = tuple(
    f"placebench.{name}."
    for name in (
        *("errors", "graph", "output.progress", "storage.lake", "storage.store"),
        *("config.home", "evaluation.registry", "evaluation.steps", "inference.client"),
    )
)


_file_of = cache(module_file)


def reference_to(code: str | Callable[..., Any]) -> str:
    """`module:name` of a function, a method or a class."""
    return code if isinstance(code, str) else f"{code.__module__}:{code.__qualname__}"


@cache
def code_hash(references: tuple[str, ...]) -> str:
    """Code is followed within Placebench and the references' own packages, and not into libraries."""
    packages = {"placebench", *(reference.partition(":")[0].partition(".")[0] for reference in references)}
    # Following it takes a quarter of a second, so the result is kept until any file of theirs is touched.
    name = digest([references, [_state_of(package) for package in sorted(packages)]])
    kept = platformdirs.user_cache_path("placebench") / "code" / name
    with contextlib.suppress(OSError, ValueError):
        if len(known := kept.read_text()) == len(name):
            return known
    found = _follow(references, packages)
    with contextlib.suppress(OSError), atomic(kept) as partial:
        partial.write_text(found)
    return found


@cache
def _state_of(package: str) -> str:
    spec = importlib.util.find_spec(package)
    folders = spec and spec.submodule_search_locations
    files = [own for folder in folders or () for own in files_below(Path(folder))]
    states = []
    for file in files or ([Path(spec.origin)] if spec and spec.origin else []):
        with contextlib.suppress(OSError):
            stat = file.stat()
            states.append([str(file), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns])
    return digest(states)


def _follow(references: tuple[str, ...], packages: set[str]) -> str:
    roots = [tuple(reference.split(":")) for reference in references]
    # A lambda or an inner function has no name of its own, so its whole module counts.
    pending = [(module, name if name in _definitions(module) else "*") for module, name in roots]
    found: dict[str, list[str]] = {}
    while pending:
        module, name = pending.pop()
        definitions = _definitions(module)
        for own in definitions if name == "*" else definitions.keys() & {name, ALWAYS}:
            if f"{module}:{own}" not in found:
                definition = definitions[own]
                found[f"{module}:{own}"] = [definition.text_hash, *_data_hashes(module, definition)]
                pending += [(module, local) for local in definition.names]
                pending += filter(None, (_resolve(path) for path in _imported(module, definition, packages)))
    return digest(found)


def forget_code() -> None:
    """For a process that outlives edits, and runs no step itself."""
    for remembered in (code_hash, _state_of, _definitions, _file_of, _resolve):
        remembered.cache_clear()


def _imported(module: str, definition: Definition, packages: set[str]) -> Iterator[str]:
    for path in definition.imports:
        if path.startswith(".") and (file := _file_of(module)):
            path = importlib.util.resolve_name(
                path, module if file.stem == "__init__" else module.rpartition(".")[0]
            )
        if path.partition(".")[0] in packages and not f"{path}.".startswith(_NOT_FOLLOWED):
            yield path


@cache
def _resolve(path: str) -> tuple[str, str] | None:
    """The module and the top-level name in a dotted path. A module that is passed around counts whole."""
    parts = path.split(".")
    for length in range(len(parts), 0, -1):
        if _file_of(module := ".".join(parts[:length])):
            return module, [*parts, "*"][length]
    return None


@cache
def _definitions(module: str) -> dict[str, Definition]:
    return definitions_in(file) if (file := _file_of(module)) else {}


def _data_hashes(module: str, definition: Definition) -> list[str]:
    """Code that looks beside its own file uses the prompts and data that it names there, or else all."""
    if definition.texts is None or not (file := _file_of(module)):
        return []
    beside = {path.name: path for path in file.parent.iterdir()}
    names = (name for text in definition.texts for name in (text.partition("/")[0], file.stem + text))
    named = [beside[name] for name in names if name in beside] or [file.parent]
    files = (own for path in named for own in (files_below(path) if path.is_dir() else [path]))
    return [hash_file(own) for own in files if own.suffix != ".py" and own.name[0] != "."]
