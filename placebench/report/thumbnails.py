"""The pictures inside the page."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, field

from PIL import Image

from placebench.errors import InputError
from placebench.readers import images
from placebench.storage.store import Store

_SIZES = {1024: 80_000, 720: 36_000, 540: 20_000, 420: 12_000}
"""Each longest side, with the most characters that such a picture takes in the page."""


@dataclass
class Thumbnails:
    store: Store
    known: dict[str, str] = field(default_factory=dict)
    """Those already made, by name. A name stands for its content."""
    lost: set[str] = field(default_factory=set)

    def make(self, image_ids: Sequence[str], most_bytes: int) -> dict[str, str]:
        """As many of the first as fit, as large as lets them all fit. Returns their names, by image id."""
        side = next((own for own in _SIZES if _SIZES[own] * len(image_ids) <= most_bytes), min(_SIZES))
        names = {}
        for image_id in image_ids:
            if most_bytes <= 0:
                break
            try:
                if (name := f"{image_id}-{side}") not in self.known:
                    self.known[name] = _encoded(images.load(self.store, image_id), side)
            except InputError:
                self.lost.add(image_id)
            else:
                names[image_id] = name
                most_bytes -= len(self.known[name])
        return names


def _encoded(jpeg: bytes, side: int) -> str:
    picture = Image.open(io.BytesIO(jpeg))
    picture.thumbnail((side, side))
    for quality in (70, 45, 20, 0):
        picture.save(file := io.BytesIO(), "WEBP", quality=quality, method=2)
        if file.tell() * 4 / 3 <= _SIZES[side]:
            break
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
