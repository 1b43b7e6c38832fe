"""Pictures as models get them: upright RGB JPEG of limited size, with no metadata.

An image's id is the hash of its source bytes with its preparation settings. The journal keys on it, so
upgrading an image library buys nothing again.
"""

import contextlib
import hashlib
import io
import re
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageCms, ImageOps

from placebench.errors import InputError
from placebench.output.progress import progress
from placebench.storage.store import Store

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "TIFF", "GIF", "BMP", "AVIF")
MAX_SIDE = 1024
MAX_PIXELS = 300_000_000
FEWEST_PIXELS = 32
"""Across a picture. With fewer it shows nothing: from above, whole blocks of houses are single dots."""
_TINY_BYTES = 8_000
MAX_FILE_BYTES = 500_000_000
_QUALITY = 90
_HUGE_PIXELS = 30_000_000
_ONE_HUGE_IMAGE = threading.Lock()

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in thousandths of an upright picture's width and height."""

pi_heif.register_heif_opener(thumbnails=False)
Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # Pillow's own limit is below that of 200-megapixel phones.


def prepare(path: Path, store: Store, max_side: int = MAX_SIDE) -> str:
    """Store the picture as models will get it, unless it is there already, and return its id."""
    data = _read(path)
    image_id = f"{hashlib.sha256(data).hexdigest()}-{max_side}"
    if not store.info(stored_name(image_id)).size:
        store.write(stored_name(image_id), resized(data, max_side, path.name))
    return image_id


def prepare_all(
    paths: Iterable[Path], store: Store, max_side: int = MAX_SIDE
) -> dict[Path, str | InputError]:
    """Each path's image id, or why it has none."""

    def attempt(path: Path) -> str | InputError:
        try:
            return prepare(path, store, max_side)
        except InputError as error:
            return error

    unique = list(dict.fromkeys(paths))
    outcomes = {}
    with progress("Preparing images", len(unique)) as advance, ThreadPoolExecutor(4) as pool:
        for path, outcome in zip(unique, pool.map(attempt, unique), strict=True):
            outcomes[path] = outcome
            advance(1)
    return outcomes


def read_source(path: Path, image_id: str) -> bytes:
    """The file that a prepared picture was made from."""
    if hashlib.sha256(data := _read(path)).hexdigest() != source_hash(image_id):
        raise InputError(f"{path.name} has changed since the dataset was built; run again.")
    return data


def resized(data: bytes, max_side: int, name: str = "A picture") -> bytes:
    with opened(data, name) as image:
        return _without_metadata(image, data, max_side) or _encoded(image, max_side)


def cropped(data: bytes, box: Box, side: int) -> bytes:
    """Scaled up or down until its longest side is `side`."""
    whole = open_image(data)
    left, top, right, bottom = (edge * size / 1000 for edge, size in zip(box, whole.size * 2, strict=True))
    scale = side / max(right - left, bottom - top)
    size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    part = whole.resize(size, Image.Resampling.LANCZOS, (left, top, right, bottom))
    part.info.clear()
    part.save(file := io.BytesIO(), "JPEG", quality=_QUALITY)
    return file.getvalue()


def load(store: Store, image_id: str) -> bytes:
    with contextlib.suppress(FileNotFoundError):
        data = store.read(stored_name(image_id))
        if data.startswith(b"\xff\xd8") and data.endswith(b"\xff\xd9"):
            return data
    store.delete(stored_name(image_id))
    raise InputError("A prepared image was damaged or lost; run again, which rebuilds it.")


def source_hash(image_id: str) -> str:
    return image_id.partition("-")[0]


def dimensions(jpeg: bytes) -> tuple[int, int]:
    """Width and height, from the header alone."""
    return Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size


def too_small(store: Store, image_ids: Iterable[str]) -> set[str]:
    """The prepared pictures whose sides are under `FEWEST_PIXELS`. Only the smallest files need opening."""
    sizes = store.sizes() if (image_ids := set(image_ids)) else {}
    tiny = (name for name in image_ids if 0 < sizes.get(stored_name(name), 0) < _TINY_BYTES)
    return {name for name in tiny if max(dimensions(load(store, name))) < FEWEST_PIXELS}


def open_image(source: Path | bytes) -> Image.Image:
    """The picture at full size, upright and in RGB."""
    data, name = (source, "The download") if isinstance(source, bytes) else (_read(source), source.name)
    with opened(data, name) as image:
        return _upright_rgb(image)


def is_image(path: Path) -> bool:
    """Whether the file starts as a picture does, whatever its name."""
    try:
        with opened(path, path.name):
            return True
    except InputError:
        return False


def stored_name(image_id: str) -> str:
    return f"{image_id[:2]}/{image_id}.jpg"


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path.name} is over {MAX_FILE_BYTES // 10**6} MB; save a smaller copy.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path.name} cannot be read ({error.strerror}); check its path.") from None


@contextlib.contextmanager
def opened(source: Path | bytes, name: str) -> Iterator[Image.Image]:
    too_large = InputError(f"{name} has over {MAX_PIXELS // 10**6} megapixels; save a smaller copy.")
    try:
        with Image.open(
            io.BytesIO(source) if isinstance(source, bytes) else source, formats=FORMATS
        ) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except Image.UnidentifiedImageError:
        raise InputError(
            f"{name} is not a picture; replace it with a JPEG, PNG, WebP, HEIC or TIFF."
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(
            f"{name} is damaged or unreadable ({error}); replace it with a whole copy."
        ) from None


def _upright_rgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):  # `convert` would clip deep greys to white.
        values = np.nan_to_num(np.asarray(image, dtype=np.float32))
        top = float(values.max())
        full = 65535 if 255 < top <= 65535 else 1 if top <= 1 and image.mode == "F" else max(top, 255)
        image = Image.fromarray((values.clip(0) * (255 / full)).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        image = image.convert("RGB")
    if profile:  # The profile is dropped with the metadata, so colours move to sRGB first.
        with contextlib.suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    return image.convert("RGB")


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Strip by strip, since each conversion of the whole would take gigabytes."""
    is_deep = image.mode.startswith(("I", "F"))
    mode = "F" if is_deep else "RGBA" if image.has_transparency_data else image.mode.replace("P", "RGB")
    small = Image.new(mode.replace("1", "L"), (-(-image.width // factor), -(-image.height // factor)))
    for top in range(0, image.height, 64 * factor):
        strip = image.crop((0, top, image.width, min(top + 64 * factor, image.height)))
        small.paste(strip.convert(small.mode).reduce(factor), (0, top // factor))
    small.info = {"icc_profile": image.info.get("icc_profile"), "exif": image.getexif().tobytes()}
    return small


def _encoded(image: Image.Image, max_side: int) -> bytes:
    image.draft(None, (max_side, max_side))
    if image.width * image.height > _HUGE_PIXELS:
        with _ONE_HUGE_IMAGE:
            whole, image = image, _reduced(image, max(max(image.size) // (2 * max_side), 1))
            whole.close()
    pixels = _upright_rgb(image)
    pixels.thumbnail((max_side, max_side), Image.Resampling.LANCZOS)
    pixels.info.clear()
    pixels.save(file := io.BytesIO(), "JPEG", quality=_QUALITY)
    return file.getvalue()


def _without_metadata(image: Image.Image, data: bytes, max_side: int) -> bytes | None:
    """A JPEG that needs no other change keeps its pixels: only the segments that draw it are copied."""
    if (
        (image.format, image.mode) != ("JPEG", "RGB")
        or max(image.size) > max_side
        or image.getexif().get(ExifTags.Base.Orientation, 1) != 1
        or {"icc_profile", "adobe"} & image.info.keys()
    ):
        return None
    kept, start = [data[:2]], 2
    while start + 1 < len(data) and data[start] == 0xFF:
        marker = data[start + 1]
        if marker == 0xD9:  # The end; phones append videos and depth maps after it.
            image.draft(None, (1, 1))
            image.load()  # The cheapest decoding still finds a damaged file.
            return b"".join([*kept, b"\xff\xd9"])
        end = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        if marker == 0xDA and (next_marker := _MARKER.search(data, end)):
            end = next_marker.start()
        if marker in _DRAWING_MARKERS:
            kept.append(data[start:end])
        elif not (0xE0 <= marker <= 0xEF or marker == 0xFE):
            return None
        start = end
    return None


_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_DRAWING_MARKERS = {0xC0, 0xC1, 0xC2, 0xC4, 0xDA, 0xDB, 0xDD}
