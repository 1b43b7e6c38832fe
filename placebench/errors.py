"""Mistakes that a user can mend. Each message is one sentence with the cause and the remedy."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class PlacebenchError(Exception):
    """Shown without a traceback."""

    exit_code = 1


class InputError(PlacebenchError):
    """A file or a service gave something that cannot be used."""


class ConfigError(PlacebenchError):
    """Bad usage or config."""

    exit_code = 2


def suggest(name: str, known: Iterable[str]) -> str:
    """The remedy for an unknown name: the nearest known one, else the choices."""
    choices = sorted(known)
    if nearest := difflib.get_close_matches(name.lower(), choices, n=1):
        return f"did you mean '{nearest[0]}'?"
    return f"choose from {listing(choices, most=20)}." if choices else "none is defined yet."


def listing(names: Iterable[object], most: int = 10) -> str:
    """The first few names, and a count of the rest."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ConfigError(
            f"{module} cannot be imported ({error}); install the '{extra}' extra, "
            f"with pip install '.[{extra}]' in Placebench's folder."
        ) from error
