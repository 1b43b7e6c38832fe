"""Collects regions' pictures, and the reasons for those that are missing."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from placebench.config.home import Home
from placebench.graph.step import Finding, Output
from placebench.journal.kept_files import is_kept, keep
from placebench.sources.pictures import Retry
from placebench.storage.hashing import digest

PENDING = "could not be fetched yet"
"""In the reason for a gap that another build may fill."""


class Picture(NamedTuple):
    image_id: str | None
    name: str
    lat: float | None
    lon: float | None
    source: str
    credit: str | None


@dataclass
class ImageCollector:
    home: Home
    output: Output = field(default_factory=Output)
    may_fetch: bool = True
    """False while recorded answers are imported: what is on disk is used, and nothing is downloaded."""
    retry: Retry = "unavailable"
    rows: list[dict[str, Any]] = field(default_factory=list)
    gaps: list[tuple[str, str, str]] = field(default_factory=list)
    """The region, the kind of picture and the reason."""

    def add(self, region_id: str, kind: str, pictures: Iterable[Picture]) -> None:
        for position, picture in enumerate(pictures):
            self.rows.append(
                {"region_id": region_id, "kind": kind, "position": position, **picture._asdict()}
            )

    def warn(self, message: str, names: Iterable[str]) -> None:
        if names := list(names):
            self.output.findings.append(Finding("pictures_are_usable", message, names))

    def cut(
        self,
        recipe: object,
        image_format: str,
        draw: Callable[[], Image.Image],
        earlier_recipe: object = None,
    ) -> Path:
        """A picture made from others. It is kept, so that a library's other rounding buys no answer again.

        Release 0.1.0 named some by their sources' file times, which is the `earlier_recipe`.
        """
        path, earlier = (
            self.home.raw / "cuts" / key[:2] / f"{key}.{image_format}"
            for key in map(digest, (recipe, earlier_recipe))
        )
        if not is_kept(self.home, path):
            if earlier.is_file() and earlier.stat().st_size:
                keep(self.home, path, earlier.read_bytes())
            else:
                draw().save(file := io.BytesIO(), image_format, quality=92)
                keep(self.home, path, file.getvalue())
        return path
