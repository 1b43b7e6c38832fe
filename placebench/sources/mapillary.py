"""Mapillary's Graph API."""

from __future__ import annotations

import time
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from placebench.sources import web
from placebench.sources.provenance import Credit
from placebench.sources.street import Box, View, ViewService, boxes_over, quarters
from placebench.sources.web import Failed, Gone, Unavailable

if TYPE_CHECKING:
    from shapely import Geometry

MAX_SIDE_DEGREES = 0.009
MAX_RESULTS = 2000
MAX_SPLITS = 2
"""A box that is still full after this many splits is small, and has views enough."""

_FIELDS = "id,geometry,computed_geometry,sequence,is_pano,creator,captured_at"
_TOO_MUCH_DATA, _BAD_REQUEST, _BAD_TOKEN = 1, 100, 190
_NO_SUCH_OBJECT = 33
"""A subcode of a bad request."""
_THROTTLED = (4, 17)


class _TooMuchData(Failed):
    pass


class Mapillary(ViewService):
    name = "mapillary"
    address = "https://graph.mapillary.com"
    credit = Credit("Mapillary", "CC BY-SA 4.0", "Street-level imagery by Mapillary contributors")
    per_minute = 6000
    usual_key_name = "MAPILLARY_TOKEN"

    def search(self, area: Geometry, wanted: int, seed: int) -> list[View]:
        return [view for box in boxes_over(area, MAX_SIDE_DEGREES, seed) for view in self._views_in(box)]

    def picture(self, view_id: str) -> bytes:
        # A picture's address expires, so it is asked for just before use.
        found = self._call(quote(view_id, safe=""), fields="thumb_2048_url,thumb_1024_url")
        if not (url := found.get("thumb_2048_url") or found.get("thumb_1024_url")):
            raise Unavailable("Mapillary gives no address for this image")
        return self.stored_picture(url)

    def _views_in(self, box: Box, splits: int = 0) -> list[View]:
        """Searches have no pages, so a full box is split."""
        try:
            bbox = ",".join(f"{edge:.7f}" for edge in box)
            found = self._call("images", fields=_FIELDS, bbox=bbox, limit=MAX_RESULTS, **self._dates()).get(
                "data"
            )
            if not isinstance(found, list):
                raise Failed("Mapillary's answer lists no images")
            if len(found) < MAX_RESULTS or splits >= MAX_SPLITS:
                return [view for image in found if (view := _view(image))]
        except _TooMuchData:
            if splits > MAX_SPLITS:
                raise
        return [view for quarter in quarters(box) for view in self._views_in(quarter, splits + 1)]

    def _dates(self) -> dict[str, str]:
        """Other years' images would use up a search's results."""
        first, last = self.period or (date.min, date.max)
        return {
            **({"start_captured_at": f"{first}T00:00:00Z"} if first > date.min else {}),
            **({"end_captured_at": f"{last}T23:59:59Z"} if last < date.max else {}),
        }

    def _call(self, path: str, **params: Any) -> dict[str, Any]:
        """Errors come under any status, 200 included, so the body decides."""
        headers = {"Authorization": f"OAuth {self.key}"}
        for wait_s in (*web.WAITS_S, 0):
            reply = self.client.get(
                f"{self.base_url}/{path}", params, headers=headers, accept=[400, 403, 500]
            )
            is_json = reply.content.lstrip().startswith(b"{")
            body = self.document(reply) if is_json or reply.ok else {}
            if reply.ok and "error" not in body:
                return body
            error = body["error"] if isinstance(body.get("error"), dict) else {}
            code, said = error.get("code"), self.client.redact(str(error.get("message", "")))[:200]
            cause = f"Mapillary answered {reply.status_code} {said}".strip()
            if code == _BAD_TOKEN:
                raise self.refusal(said)
            if code == _BAD_REQUEST and path != "images":
                raise self._missing(error, cause)
            if code == _TOO_MUCH_DATA and path == "images":
                raise _TooMuchData(cause)
            if code in _THROTTLED:
                self.client.pause(wait_s)
            elif reply.status_code == 500:
                time.sleep(wait_s)
            else:
                break
        raise Failed(cause)

    def _missing(self, error: dict[str, Any], cause: str) -> Failed:
        """One code stands for a deleted image, a token without permission and a faulty request."""
        said = str(error.get("message")).lower()
        if "permission" in said or error.get("error_subcode") == _NO_SUCH_OBJECT:
            return Unavailable(f"Mapillary has deleted this image, or {self.key_name} may not read it")
        if "does not exist" in said:
            return Gone("Mapillary no longer has this image")
        return Failed(cause)


def _day(milliseconds: Any) -> str | None:
    is_time = isinstance(milliseconds, int | float) and 0 < milliseconds < 1e13
    return datetime.fromtimestamp(milliseconds / 1000, UTC).date().isoformat() if is_time else None


def _view(image: Any) -> View | None:
    try:
        lon, lat = (image.get("computed_geometry") or image["geometry"])["coordinates"][:2]
        creator = (image.get("creator") or {}).get("username")
        credit = f"{creator or 'A contributor'}, Mapillary image {image['id']}, CC BY-SA 4.0"
        sequence = str(image.get("sequence") or "") or None
        is_panorama, taken = bool(image.get("is_pano")), _day(image.get("captured_at"))
        return View(str(image["id"]), float(lat), float(lon), credit, sequence, is_panorama, taken)
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
