"""KartaView's photo API, which needs no key."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from placebench.geo.geometry import haversine_km
from placebench.sources.provenance import Credit
from placebench.sources.street import Box, View, ViewService, boxes_over, quarters
from placebench.sources.web import Failed, Gone, Unavailable

if TYPE_CHECKING:
    from shapely import Geometry

MAX_SIDE_DEGREES = 0.004
"""The circle round such a box stays within the 500 m that a search allows."""
PAGE_SIZE = 150
MAX_PAGES = 4
MAX_SPLITS = 2

_ADDRESSES = ("imageProcUrl", "fileurlProc")
"""The second leads to older storage, which has lost files that the first still serves."""
_DATA, _EMPTY, _TOO_WIDE = 600, 601, 408


class _TooWide(Failed):
    pass


class KartaView(ViewService):
    name = "kartaview"
    address = "https://api.openstreetcam.org/2.0"
    credit = Credit("KartaView", "CC BY-SA 4.0", "Street-level imagery by Grab and KartaView contributors")
    per_minute = 300

    def search(self, area: Geometry, wanted: int, seed: int) -> list[View]:
        return [view for box in boxes_over(area, MAX_SIDE_DEGREES, seed) for view in self._views_in(box)]

    def picture(self, view_id: str) -> bytes:
        try:
            photos, _ = self._call(f"photo/{quote(view_id, safe='')}")
        except Gone as missing:  # A bare 404 may be a gateway's. The API says "none" with its own code.
            raise Unavailable(str(missing)) from None
        if not photos:
            raise Gone("KartaView no longer has this photo")
        failures = []
        for url in filter(None, map(photos[0].get, _ADDRESSES)):
            try:
                return self.stored_picture(url)
            except Failed as failure:
                failures.append(failure)
        raise failures[0] if failures else Unavailable("KartaView gives no address for this photo")

    def _views_in(self, box: Box, splits: int = 0) -> list[View]:
        west, south, east, north = box
        lat, lon = (south + north) / 2, (west + east) / 2
        radius = math.ceil(1000 * float(haversine_km(lat, lon, north, east)))
        circle = {"lat": f"{lat:.6f}", "lng": f"{lon:.6f}", "radius": radius, "itemsPerPage": PAGE_SIZE}
        views: list[View] = []
        try:
            for page in range(1, MAX_PAGES + 1):
                photos, has_more = self._call("photo/", **circle, page=page)
                views += filter(None, map(_view, photos))
                if not has_more:
                    break
        except _TooWide:
            if splits >= MAX_SPLITS:
                raise
            return [view for quarter in quarters(box) for view in self._views_in(quarter, splits + 1)]
        return views

    def _call(self, path: str, **params: Any) -> tuple[list[dict[str, Any]], bool]:
        """The photos, and whether another page follows. The body's own code tells what happened."""
        body = self.document(self.client.get(f"{self.base_url}/{path}", params, accept=[400, 408]))
        status, result = (
            part if isinstance(part := body.get(key), dict) else {} for key in ("status", "result")
        )
        code = str(status.get("apiCode"))[:20]
        if code == str(_EMPTY):
            return [], False
        if code != str(_DATA):
            raise (_TooWide if code == str(_TOO_WIDE) else Failed)(f"KartaView answered with code {code}")
        data = result.get("data")
        photos = [photo for photo in (data if isinstance(data, list) else [data]) if isinstance(photo, dict)]
        return photos, bool(result.get("hasMoreData"))


def _view(photo: dict[str, Any]) -> View | None:
    try:
        credit = f"{photo.get('username') or 'A contributor'}, KartaView photo {photo['id']}, CC BY-SA 4.0"
        sequence = str(photo.get("sequenceId") or "") or None
        is_panorama = photo.get("projection") == "SPHERE"
        taken = str(photo.get("shotDate") or "")[:10] or None
        return View(
            str(photo["id"]), float(photo["lat"]), float(photo["lng"]), credit, sequence, is_panorama, taken
        )
    except (KeyError, TypeError, ValueError):
        return None
