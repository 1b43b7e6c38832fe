"""What street-view services share: finding views in an area, and fetching them by id."""

from __future__ import annotations

import io
import math
from abc import ABC, abstractmethod
from calendar import monthrange
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice, product
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import quote

from placebench.sources.pictures import Fetched, Retry, fetch_pictures
from placebench.sources.provenance import Credit, record
from placebench.sources.web import Client, Failed, Gone, Refused, Unavailable, public_address
from placebench.storage.hashing import digest, draw

if TYPE_CHECKING:
    from shapely import Geometry

    from placebench.config.home import Home

Box = tuple[float, float, float, float]
"""West, south, east and north, in degrees."""

Period = tuple[date, date]
"""The first and the last day."""

MAX_BOXES = 64
"""A large region is searched in a seeded sample of its parts."""
_BLACK, _LIGHT_GREY = 2, 120


@dataclass(frozen=True, slots=True)
class View:
    id: str
    lat: float
    lon: float
    credit: str | None = None
    sequence: str | None = None
    """The drive or walk that it is a frame of."""
    is_panorama: bool | None = False
    """None when only the picture's proportions can tell."""
    taken: str | None = None
    """The day, month or year that it was taken in, as `2019-06-30`, `2019-06` or `2019`."""

    def is_from(self, period: Period | None) -> bool:
        """An undated view is from no period, and a month or a year must lie wholly in it."""
        if not (period and self.taken):
            return not period
        try:
            year, month, day = (*map(int, self.taken.split("-")), 0, 0)[:3]
            last = date(year, month or 12, day or monthrange(year, month or 12)[1])
            return period[0] <= date(year, month or 1, day or 1) and last <= period[1]
        except ValueError:  # A service's 0000-00-00.
            return False


class ViewService(ABC):
    """Threads may share one. It needs its key only once something is missing on disk."""

    name: ClassVar[str]
    address: ClassVar[str]
    credit: ClassVar[Credit]
    per_minute: ClassVar[float]
    usual_key_name: ClassVar[str | None] = None

    def __init__(
        self,
        home: Home,
        base_url: str | None = None,
        api_key_env: str | None = None,
        rpm: float | None = None,
        concurrency: int = 8,
        period: Period | None = None,
    ) -> None:
        self.home, self.concurrency, self.period = home, concurrency, period
        self.base_url = (base_url or self.address).rstrip("/")
        self.key_name = api_key_env or self.usual_key_name
        self._key = home.secret(self.key_name) if self.key_name else None
        self.client = Client(
            self.credit.title,
            per_minute=rpm or self.per_minute,
            secrets=[self._key or ""],
            key_name=self.key_name,
        )

    @cached_property
    def key(self) -> str:
        if not self._key:
            raise Refused(
                f"{self.credit.title} needs a key; set {self.key_name} in the environment or `.env`."
            )
        return self._key

    @abstractmethod
    def search(self, area: Geometry, wanted: int, seed: int) -> list[View]:
        """Views in or near a WGS 84 area, to choose `wanted` from. Raises `Failed` or `Refused`."""

    @abstractmethod
    def picture(self, view_id: str) -> bytes:
        """Raises `Gone`, `Unavailable`, `Failed` or `Refused`."""

    def fetch(self, ids: Iterable[str], may_download: bool = True, retry: Retry = "none") -> Fetched[str]:
        """The pictures, as `<id>.jpg` in the service's raw folder."""
        folder = self.home.raw / self.name
        targets = {view_id: folder / f"{_file_stem(view_id)}.jpg" for view_id in ids}
        fetched = fetch_pictures(
            self.home,
            targets,
            self.picture if may_download else _not_asked_for,
            f"Fetching from {self.credit.title}",
            self.concurrency,
            retry if may_download else "none",
        )
        if fetched.paths:
            record(self.home, self.name, public_address(self.base_url), self.credit)
        return fetched

    def stored_picture(self, url: str) -> bytes:
        """The file of a photo that the service still lists, so a broken link does not mean it is gone."""
        try:
            reply = self.client.get(url)
        except Gone as missing:
            raise Unavailable(str(missing)) from None
        return real_picture(reply.content)

    def refusal(self, cause: object) -> Refused:
        said = self.client.redact(str(cause))[:200]
        return Refused(
            f"{self.credit.title} refused the request ({said}); check {self.key_name} and its quota."
        )

    def document(self, reply: Any) -> dict[str, Any]:
        try:
            body = reply.json()
        except ValueError:
            body = None
        if not isinstance(body, dict):
            raise Failed(f"{self.credit.title} answered {reply.status_code} with no JSON object")
        return body


def _not_asked_for(view_id: str) -> bytes:
    raise Failed("not asked for yet")


def real_picture(data: bytes, may_be_water: bool = False) -> bytes:
    """Services fill their gaps with a flat grey or clear picture, perhaps with a notice on it.

    From above, open water is as flat, but it is dark without being black.
    """
    import numpy as np
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data)) as image:
            small = image.convert("RGBA").resize((64, 64), Image.Resampling.NEAREST)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise Failed("the reply was not a whole image") from None
    pixels = np.asarray(small, dtype=int).reshape(-1, 4)
    usual = np.median(pixels, axis=0)
    is_flat = (np.abs(pixels - usual).max(axis=1) <= 4).mean() >= 0.85
    is_water = may_be_water and _BLACK < usual[:3].max() < _LIGHT_GREY
    if is_flat and (usual[3] == 0 or (np.ptp(usual[:3]) <= 12 and not is_water)):
        raise Gone("the service sent a placeholder picture")
    return data


def boxes_over(area: Geometry, side: float, seed: int) -> list[Box]:
    """Boxes of at most `side` degrees that cover the area, or a seeded sample of them."""
    import shapely

    west, south, east, north = area.bounds
    columns, rows = (max(1, math.ceil(span / side)) for span in (east - west, north - south))
    width, height = (east - west) / columns, (north - south) / rows
    cells = sorted(product(range(columns), range(rows)), key=lambda cell: draw(str(cell), seed))
    boxes = (
        (west + x * width, south + y * height, west + (x + 1) * width, south + (y + 1) * height)
        for x, y in cells
    )
    return list(islice((box for box in boxes if area.intersects(shapely.box(*box))), MAX_BOXES))


def quarters(box: Box) -> Iterator[Box]:
    west, south, east, north = box
    lon, lat = (west + east) / 2, (south + north) / 2
    for (left, right), (bottom, top) in product(((west, lon), (lon, east)), ((south, lat), (lat, north))):
        yield left, bottom, right, top


def points_in(area: Geometry, wanted: int, seed: int) -> list[tuple[float, float]]:
    """Seeded latitudes and longitudes to look at: three a view, and at least CityLens's 30."""
    import numpy as np
    import shapely

    west, south, east, north = area.bounds
    shares = np.random.default_rng(draw(f"{west:.5f},{south:.5f}", seed)).random((20_000, 2))
    lons, lats = (shares * (east - west, north - south) + (west, south)).round(6).T
    inside = np.flatnonzero(shapely.contains_xy(area, lons, lats))[: max(30, 3 * wanted)]
    return list(zip(lats[inside].tolist(), lons[inside].tolist(), strict=True))


def place_id(lat: float, lon: float) -> str:
    """Stands for whichever panorama is nearest, at services that can look by place."""
    return f"{lat:.6f},{lon:.6f}"


def _file_stem(view_id: str) -> str:
    """Ids that differ only in case must not share a file, on any disk."""
    return view_id if view_id.isdecimal() else f"{quote(view_id, safe='')[:60]}-{digest(view_id)[:8]}"
