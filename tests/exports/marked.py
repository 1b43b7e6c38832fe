"""A synthetic home of all three suites, with a marker in everything that must not be published."""

import json

import pandas as pd
import yaml

from placebench.config.home import Home
from placebench.report.export import export
from placebench.report.selection import Selection
from placebench.suites.elicitation.answers import write_answer
from tests import chain
from tests.elicitation.helpers import resource
from tests.geolocation.helpers import PLACES, answer, number_of, photo
from tests.servers import Answer, Failure, OpenAIServer
from tests.urban.town import draw_town, indicator, redness, seer

HOSTILE = "=zqwords|</script><img src=x onerror=alert(1)>\\input{x}"
PRIVATE_MARKERS = {
    "photo ids": "zqphoto",
    "region ids": "zqward",
    "request ids": "zqitem",
    "attributes": "zqstreet",
    "a photo's position": "48.8566",
    "a guess's position": "48.8611",
    "outlines": "53.7913",
    "request texts": "zqrequest",
    "true resources": "zqresource",
    "models' words": "zqwords",
    "file paths": "zqpath",
}
NEVER = {"hosts": "127.0.0.1", "hosts in errors": "zqhost", "raw errors": "zqerror"}
REFUSED_LEVEL = 230


def write_marked_home(root):
    datasets = {"photos": _photos(root), "town": _town(root), "requests": _requests(root)}
    with OpenAIServer(_reply) as server:
        models = {name: server.model(id=f"/zqpath/{name}") for name in ("good", "flaky", "trial", "down")}
        models |= {name: {"provider": "baseline", "id": name} for name in ("mean", "usual-layers")}
        (root / "placebench.yaml").write_text(yaml.safe_dump({"models": models, "datasets": datasets}))
        home = Home.open(root)
        for model, key, limit in [
            *(("good", key, None) for key in datasets),
            *(("flaky", key, None) for key in ("photos", "town.direct", "requests")),
            *(("trial", "photos", 2), ("down", "photos", None)),
            *(("mean", "town.direct", None), ("usual-layers", "requests", None)),
        ]:
            chain.evaluate(home, model, key, limit)
    chain.summarize_all(home)
    return home


def exported(home, out, *formats, datasets=(), models=(), is_private=False, **more):
    return list(export(home, out, Selection(datasets, models, is_private), formats, **more))


def _photos(root):
    (root / "zqpath").mkdir()
    rows = []
    for number in range(10):
        (root / f"zqpath/zqphoto{number}.jpg").write_bytes(photo(number))
        rows.append((f"zqpath/zqphoto{number}.jpg", *PLACES[number % 5], f"zqstreet{number % 2}"))
    pd.DataFrame(rows, columns=["file", "city", "country", "lat", "lon", "street"]).to_csv(
        root / "photos.csv", index=False
    )
    return {"suite": "geolocation", "path": "photos.csv", "min_group_items": 2}


def _town(root):
    ablations = {"one": {"street_views": 1}}
    settings = draw_town(
        root, wards=24, methods=["direct", "normalized"], ablations=ablations, synthetic=True
    )
    for file in (root / "Leeds/wards.geojson", root / "Leeds/labels.csv"):
        file.write_text(
            file.read_text()
            .replace('"w', '"zqward')
            .replace("\nw", "\nzqward")
            .replace("53.79,", "53.7913,")
            .replace("53.79]", "53.7913]")
        )
    return settings | {"indicators": {"income": indicator("Leeds", "income")}}


def _requests(root):
    items = [
        {
            "id": f"zqitem{number}",
            "request": f"Which zqrequest {number}?",
            "criterion": "RS"[number % 2] + "1",
            **dict.fromkeys(("continent", "domain", "rationale"), "zqrequest"),
            "resources": [{"name": "zqresource clinics", "data_type": "point"}],
        }
        for number in range(6)
    ]
    (root / "requests.json").write_text(json.dumps({"items": items}))
    return {"suite": "elicitation", "path": "requests.json"}


def _reply(got):
    is_flaky = got.model.endswith("flaky")
    is_photo = bool(got.images) and got.pictures[0].width >= 40
    if got.model.endswith("down") or (is_flaky and is_photo and number_of(got) == 9):
        return Failure(400, f"zqerror at zqhost.example, through {got.headers['host']}")
    if not got.images:
        return write_answer(
            [resource("zqresource clinics", data_type="point"), *[resource("zqwords")] * is_flaky]
        )
    if not is_photo:
        return (
            Answer("zqwords", "refusal")
            if redness(got) == REFUSED_LEVEL
            else seer(got)
            if not is_flaky
            else str(redness(got) * 90)
        )
    if is_flaky and number_of(got) == 8:
        return Answer("zqwords", "refusal")
    city, country, lat, lon = PLACES[number_of(got) % 5]
    reply = (
        answer(48.8611, 2.3387, HOSTILE, "zqwords", "zqwords")
        if is_flaky
        else answer(lat, lon, city, None, country)
    )
    return reply.replace("A shop sign", "zqwords").replace('"street"', '"zqwords"')
