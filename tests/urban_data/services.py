"""Loopback stand-ins for the imagery services, written from their documentation."""

import pandas as pd
from PIL import Image, ImageDraw

from placebench.geo.geometry import haversine_km
from tests.sources.server import Answer, FileServer
from tests.urban_data.helpers import encoded, picture

KEY = "MLY|12|secret-key"
DELETED_OR_FORBIDDEN = b'{"error": {"code": 100, "error_subcode": 33, "message": "missing permissions"}}'


def placeholder():
    image = Image.new("RGB", (256, 256), (204, 204, 204))
    ImageDraw.Draw(image).text((60, 120), "Map data not yet available", "white")
    return encoded(image, "JPEG")


class Service(FileServer):
    """`views` has each id's latitude and longitude, and `faults` what to send in place of its picture."""

    def __init__(self, views=()):
        super().__init__(fallback=self.route)
        self.views, self.faults, self.served = dict(views), {}, []
        self.days = {}

    def picture(self, view_id):
        self.served.append(view_id)
        return self.faults.get(view_id) or picture(view_id)

    def near(self, lat, lon, metres):
        km = {id_: haversine_km(float(lat), float(lon), *place) for id_, place in self.views.items()}
        return sorted((id_ for id_ in km if km[id_] * 1000 <= float(metres)), key=km.get)

    def settings(self, **more):
        return {"source": self.name, "base_url": self.url, "api_key_env": "IMAGERY_KEY", "rpm": 1e6, **more}


class Mapillary(Service):
    name = "mapillary"

    def route(self, call):
        if call.path.startswith("cdn/"):
            return self.picture(call.path[4:])
        if call.headers.get("Authorization") != f"OAuth {KEY}":
            return Answer(b'{"error": {"code": 190, "message": "Invalid OAuth access token"}}', 400)
        if call.path in self.views:
            return {"thumb_2048_url": f"{self.url}/cdn/{call.path}"}
        if call.path != "images":
            return Answer(DELETED_OR_FORBIDDEN, 400)
        west, south, east, north = map(float, call.query["bbox"].split(","))
        if max(east - west, north - south) >= 0.01:
            return 400
        found = [
            {
                "id": id_,
                "geometry": {"coordinates": [lon, lat]},
                "sequence": id_,
                "is_pano": False,
                "creator": {"username": "ada"},
                "captured_at": id_ in self.days and pd.Timestamp(self.days[id_]).value // 10**6,
            }
            for id_, (lat, lon) in self.views.items()
            if west <= lon <= east and south <= lat <= north
        ]
        return {"data": found[: int(call.query["limit"])]}


class KartaView(Service):
    name = "kartaview"

    def route(self, call):
        folder, _, id_ = call.path.partition("/")
        if folder == "cdn":
            return self.picture(id_)
        if folder == "storage":
            return 502
        if id_:
            data = {"fileurlProc": f"{self.url}/storage/{id_}", "imageProcUrl": f"{self.url}/cdn/{id_}"}
            return {"status": {"apiCode": 600}, "result": {"data": data}}
        near = self.near(*(call.query[name] for name in ("lat", "lng", "radius")))
        page = int(call.query["page"])
        data = [
            {"id": id_, "lat": str(self.views[id_][0]), "lng": str(self.views[id_][1]), "username": "ada"}
            | {"shotDate": id_ in self.days and f"{self.days[id_]} 08:00:00.000"}
            for id_ in near[2 * page - 2 : 2 * page]
        ]
        result = {"data": data, "hasMoreData": len(near) > 2 * page}
        return {"status": {"apiCode": 600}, "result": result} if data else {"status": {"apiCode": 601}}


class Google(Service):
    name = "google"

    def route(self, call):
        if call.query["key"] != KEY:
            return {"status": "REQUEST_DENIED"} if call.path == "metadata" else 403
        near = self.near(*call.query["location"].split(","), 200) if "location" in call.query else []
        if call.path != "metadata":
            id_ = call.query.get("pano") or next(iter(near), None)
            return self.picture(id_) if id_ in self.views else placeholder()
        if not near:
            return {"status": "ZERO_RESULTS"}
        return {
            "status": "OK",
            "pano_id": near[0],
            "date": self.days.get(near[0], "")[:7],
            "location": dict(zip(("lat", "lng"), self.views[near[0]], strict=True)),
        }


class Baidu(Service):
    name = "baidu"

    def route(self, call):
        if call.query["ak"] != KEY:
            return {"status": 200, "message": f"APP {call.query['ak']} does not exist"}
        id_ = call.query.get("panoid")
        if call.query.get("coordtype") == "wgs84ll":
            id_ = next(iter(self.near(*call.query["location"].split(",")[::-1], 200)), None)
        return self.picture(id_) if id_ in self.views else {"status": "402", "message": "no panorama"}
