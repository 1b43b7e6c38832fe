"""Real photos and real Californian tiles, answered by scripted models whose skill is known."""

import json
import random
from collections import Counter
from itertools import islice, product

import pandas as pd
import yaml

from placebench.config.home import Home
from placebench.readers import images
from placebench.suites.elicitation.answers import write_answer
from placebench.suites.urban.maps.making import make_map, open_map
from tests import chain
from tests.elicitation.helpers import asked_item
from tests.geolocation.helpers import answer
from tests.servers import Answer, Failure, OpenAIServer

LONG_NAMES = [
    f"meta-llama-4-{family}-17b-128e-instruct-{kind}-2026-{month}"
    for family, kind, month in islice(
        product(("maverick", "scout"), ("fp8-turbo", "bf16-turbo", "fp8-reference"), range(10, 15)), 25
    )
]
WORDINGS = {"trees": "number of trees", "per_capita_income": "income for each resident"}


def photos(shared_data, folder, every=1, **more):
    """Every so many of the 142 photos."""
    rows = pd.read_csv(shared_data / "photos/manifest.csv", dtype=str, keep_default_na=False)[::every]
    rows["file"] = [shared_data / "photos" / file for file in rows["file"]]
    # Made-up dates, since the photos have none.
    rows["date"] = [f"{2016 + number % 8}-06-01" for number in range(len(rows))]
    rows.to_csv(path := folder / f"photos-{every}.csv", index=False)
    return {"suite": "geolocation", "path": str(path), **more}


def california(shared_data, cities=("Eureka", "Bishop"), **more):
    folder = shared_data / "california"
    units = {"trees": "trees", "per_capita_income": "USD"}
    return {
        "suite": "urban",
        "regions": {"path": str(folder / "tiles.geojson"), "id": "id", "where": {"city": list(cities)}},
        "satellite": {"raster": str(folder / "imagery")},
        "indicators": {
            name: {"table": str(folder / "labels.csv"), "id": "id", "value": name}
            | {"wording": wording, "unit": units[name]}
            for name, wording in WORDINGS.items()
        },
        **more,
    }


def model(server, noise, **more):
    """The more noise, the worse it answers. With the noise `down`, every request fails."""
    price = {"input": 3 / (1 + float(noise)), "output": 10} if noise != "down" else None
    return server.model(id=f"noise-{noise}", price=price, **more)


class Script:
    """A server's replies: the truth about whichever picture it gets, with the model's noise."""

    def __init__(self):
        self.truths, self.asked = {}, Counter()

    def learn(self, home):
        for row in chain.query(
            home,
            """SELECT image_id, lat, lon, city, country FROM geolocation_items WHERE image_id IS NOT NULL
            UNION ALL BY NAME
            SELECT satellite_image AS image_id, wording, value,
                9.9 * percent_rank() OVER (PARTITION BY dataset, indicator ORDER BY value) AS scaled
            FROM urban_items JOIN urban_targets USING (dataset, item_id) WHERE satellite_image IS NOT NULL""",
        ).itertuples():
            self.truths.setdefault(images.load(home.lake.images, row.image_id), []).append(row)

    def __call__(self, got):
        if got.model == "noise-down":
            return Failure(400, "The rack at gpu7.corp.example is on fire")
        noise = float(got.model.removeprefix("noise-"))
        self.asked[body := json.dumps(got.body)] += 1
        chance = random.Random(f"{self.asked[body]}{body}")
        if not got.images:
            resources = asked_item(got).true_answer()
            return write_answer([own for own in resources if chance.random() > noise / 40])
        if chance.random() < noise / 400:
            return Answer("I cannot help with that.", "refusal")
        rows = self.truths[got.images[0]]
        if row := next(
            (own for own in rows if isinstance(own.wording, str) and own.wording in got.prompt), None
        ):
            if "0.0 to 9.9" in got.prompt:
                return f"{min(9.9, max(0, row.scaled + chance.gauss(0, 0.5 + noise / 8))):.1f}"
            return f"{row.value * chance.lognormvariate(0, 0.1 + noise / 60):.0f}"
        row, off = rows[0], noise * chance.random() ** 4
        lat, lon = max(-80, min(80, row.lat + chance.gauss(0, off))), row.lon + chance.gauss(0, 2 * off)
        return answer(
            lat, (lon + 180) % 360 - 180, row.city if off < 0.2 else "Springfield", None, row.country
        )


def write_real_home(shared_data, root):
    """`sharp` and `blunt` answer everything; `trial` a sample, and very well; `down` nothing."""
    (root / "ask.txt").write_text("Where is this? Answer in JSON.")
    with OpenAIServer(script := Script(), keep=False) as server:
        noises = {"sharp": 2, "blunt": 30, "trial": 0.01, "down": "down"}
        models = {name: model(server, noise, cutoff="2020-01-01") for name, noise in noises.items()}
        datasets = {
            "photos": photos(shared_data, root, 5, repeats=2, ablations={"short": {"prompt": "ask.txt"}}),
            "california": california(shared_data, methods=["direct"]),
            "requests": {"preset": "geofit-open"},
        }
        home = _home(root, models | {"nearest": {"provider": "baseline", "id": "nearest"}}, datasets)
        chain.build(home, "photos")
        chain.build(home, "california")
        script.learn(home)
        for name, key in [*product(("sharp", "blunt"), datasets), ("nearest", "california")]:
            chain.evaluate(home, name, key)
        chain.evaluate(home, "trial", "photos", limit=5)
        chain.evaluate(home, "down", "photos")
    make_map(open_map(home, "nearest", "california.direct", None), root / "anywhere.gpkg")
    return home


def write_crowded_home(root):
    """Synthetic: 25 scripted models, whose names differ only in their middles or at their ends."""
    with OpenAIServer(Script(), keep=False) as server:
        models = {name: model(server, 1 + number) for number, name in enumerate(LONG_NAMES)}
        only = [f"{criterion}-d{level}" for criterion in ("r1", "s1") for level in (1, 2)]
        home = _home(root, models, {"requests": {"preset": "geofit-open", "only": only}})
        for name in models:
            chain.evaluate(home, name, "requests")
    return home


def _home(root, models, datasets):
    (root / "placebench.yaml").write_text(
        yaml.safe_dump({"models": models, "datasets": datasets}, sort_keys=False)
    )
    return Home.open(root)
