"""Fetches many small images at once. What has arrived is never asked for again, and a miss leaves a mark."""

import io
import json
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Literal, NamedTuple, TypeVar

from placebench.config.home import Home
from placebench.journal.kept_files import discard, is_kept, keep
from placebench.output.progress import progress
from placebench.sources.web import Failed, Gone, Refused, Unavailable

K = TypeVar("K")

GIVE_UP_AFTER = 20
"""Failures in a row that mean the service, not the image, is at fault."""


Retry = Literal["none", "unavailable", "all"]
"""Which of the images that were missed before are asked for again."""


@dataclass
class Fetched(Generic[K]):
    """Every key is in exactly one of the first three."""

    paths: dict[K, Path] = field(default_factory=dict)
    gone: dict[K, str] = field(default_factory=dict)
    """To be done without, with the cause."""
    failed: dict[K, str] = field(default_factory=dict)
    """To be tried again, with the cause."""
    unavailable: set[K] = field(default_factory=set)
    """Missing, though the service did not call them gone: `failed` the first time, and `gone` after that."""

    @property
    def unfinished(self) -> str | None:
        """The sentence for `Output.unfinished`."""
        if not self.failed:
            return None
        cause = next(iter(self.failed.values()))
        return f"{len(self.failed):,} images could not be downloaded ({cause}); build again to fetch them."


class _Miss(NamedTuple):
    cause: str
    is_final: bool
    is_first: bool = False


def fetch_pictures(
    home: Home,
    targets: Mapping[K, Path],
    get: Callable[[K], bytes],
    label: str = "Downloading images",
    workers: int = 8,
    retry: Retry = "unavailable",
) -> Fetched[K]:
    """Save `get(key)` at each target in `raw/` that is not there yet.

    `get` raises a kind of `Failed` for one image. Any other error, such as `Refused`, ends the whole fetch.
    """
    stop = threading.Event()
    streak: list[str] = []

    def fetch_one(key: K) -> Path | Failed | _Miss:
        path = targets[key]
        if is_kept(home, path):
            return path
        before = _read_mark(home, path)
        if before and (retry == "none" or (retry == "unavailable" and before.is_final)):
            return before
        if stop.is_set():
            return Failed("stopped after repeated failures")
        try:
            keep(home, path, _whole_image(get(key)))
        except (Gone, Unavailable) as missed:
            miss = _Miss(str(missed), isinstance(missed, Gone), is_first=not before)
            keep(home, _mark_of(path), json.dumps({"cause": miss.cause, "is_final": miss.is_final}).encode())
            streak.clear()
            return miss
        except Failed as failure:
            if before and before.is_final:  # So that the next build finishes what the forced one began.
                forget_miss(home, path)
            streak.append(str(failure))
            if len(streak) >= GIVE_UP_AFTER:
                stop.set()
            return failure
        except BaseException as error:
            if before and retry != "all" and isinstance(error, Refused):
                return before  # A dataset that has been built needs no key.
            stop.set()
            raise
        if before:
            forget_miss(home, path)
        streak.clear()
        return path

    fetched: Fetched[K] = Fetched()
    with ThreadPoolExecutor(workers) as pool, progress(label, len(targets)) as advance:
        try:
            for key, outcome in zip(targets, pool.map(fetch_one, targets), strict=True):
                if isinstance(outcome, Path):
                    fetched.paths[key] = outcome
                elif isinstance(outcome, Failed):
                    fetched.failed[key] = str(outcome)
                elif outcome.is_final:
                    fetched.gone[key] = outcome.cause
                else:
                    fetched.unavailable.add(key)
                    (fetched.failed if outcome.is_first else fetched.gone)[key] = outcome.cause
                advance(1)
        finally:
            stop.set()
    return fetched


def forget_miss(home: Home, target: Path) -> None:
    discard(home, _mark_of(target))


def _mark_of(target: Path) -> Path:
    return target.with_name(f"{target.name}.gone")


def _read_mark(home: Home, target: Path) -> _Miss | None:
    if not is_kept(home, mark := _mark_of(target)):
        return None
    text = mark.read_text(encoding="utf-8", errors="replace")
    try:
        stored = json.loads(text)
        return _Miss(stored["cause"], stored["is_final"])
    except (ValueError, KeyError, TypeError):
        # Release 0.1.0 wrote a bare cause, also where the service had not called the image gone.
        return _Miss(text, is_final=False)


def _whole_image(data: bytes) -> bytes:
    """Error pages and cut-off files come with status 200 too."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data)) as image:
            image.draft("RGB", (64, 64))
            image.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise Failed("the reply was not a whole image") from None
    return data
