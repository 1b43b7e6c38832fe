"""Turns a 360-degree panorama into the picture that an ordinary camera would have taken."""

import numpy as np
from PIL import Image
from scipy.ndimage import map_coordinates

MAX_WIDTH = 1024


def looks_like_panorama(width: int, height: int) -> bool:
    return abs(width - 2 * height) <= 2


def crop(panorama: Image.Image, heading_degrees: float) -> Image.Image:
    """A level view, 90 degrees wide and four by three, at the panorama's own sharpness."""
    panorama = panorama.reduce(max(1, panorama.width // (4 * MAX_WIDTH)))
    width = min(MAX_WIDTH, max(4, round(panorama.width / np.pi)))
    right, down = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-0.75, 0.75, width * 3 // 4))
    columns = (np.arctan(right) / (2 * np.pi) + 0.5 + heading_degrees / 360) * panorama.width
    rows = (np.arctan2(down, np.hypot(right, 1)) / np.pi + 0.5) * panorama.height
    channels = (
        map_coordinates(np.asarray(band), [rows - 0.5, columns - 0.5], order=1, mode="grid-wrap")
        for band in panorama.split()
    )
    return Image.fromarray(np.dstack(list(channels)))
