"""Baidu's static panorama API. It needs a paid permission, and its terms restrict this use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from placebench.sources.provenance import Credit
from placebench.sources.street import View, ViewService, place_id, points_in, real_picture
from placebench.sources.web import Failed, Gone

if TYPE_CHECKING:
    from shapely import Geometry

_NO_PANORAMA = 402
_KEY_OR_QUOTA = {3, 4, 5, 101, 102, *range(200, 400)}


class Baidu(ViewService):
    name = "baidu"
    address = "https://api.map.baidu.com/panorama/v2"
    credit = Credit("Baidu Maps", "Baidu Maps Open Platform terms", "Panoramas © Baidu")
    per_minute = 180
    usual_key_name = "BAIDU_MAPS_AK"

    def search(self, area: Geometry, wanted: int, seed: int) -> list[View]:
        """There is no listing: a place turns out to have a panorama when it is fetched."""
        return [View(place_id(lat, lon), lat, lon, "© Baidu") for lat, lon in points_in(area, wanted, seed)]

    def picture(self, view_id: str) -> bytes:
        lat, is_place, lon = view_id.partition(",")
        locator = {"location": f"{lon},{lat}", "coordtype": "wgs84ll"} if is_place else {"panoid": view_id}
        reply = self.client.get(
            self.base_url, {**locator, "width": 682, "height": 512, "fov": 90, "ak": self.key}
        )
        if not reply.content.lstrip().startswith(b"{"):
            return real_picture(reply.content)
        error = self.document(reply)
        status = int(code) if (code := str(error.get("status"))).isdecimal() else None
        cause = f"status {status}: {self.client.redact(str(error.get('message')))[:100]}"
        if status in _KEY_OR_QUOTA:
            raise self.refusal(cause)
        raise (Gone if status == _NO_PANORAMA else Failed)(f"Baidu answered {cause}")
