"""A home of geolocation datasets, whose journal has synthetic answers: 900 bytes of JSON naming a town."""

import json
import random
from pathlib import Path

import pandas as pd
import yaml

from benchmarks.synthetic import publish_instead
from placebench.config.home import Home
from placebench.evaluation.steps import node_of
from placebench.evaluation.trials import open_trial
from placebench.geo import gazetteer
from placebench.graph.ensure import ensure
from placebench.graph.step import Output
from placebench.inference.identity import ModelIdentity
from placebench.journal import segments
from placebench.journal.index import replies_store
from placebench.journal.messages import Reply, Request
from placebench.journal.records import to_record
from placebench.suites.geolocation.questions import questions
from placebench.suites.geolocation.tables import ITEMS

_WORDS = (
    "brick tower narrow road sign shop church palm snow river bridge tram hill market old modern red tiled"
)


def write_home(root: Path, n_items: int, n_models: int = 1, n_datasets: int = 1) -> Home:
    """The models are `m0`, `m1`..., and the datasets `d0`, `d1`..."""
    towns = gazetteer.all_towns(15_000).rename(columns={"name": "city", "country_code": "country"})
    host = {"provider": "openai", "base_url": "http://127.0.0.1:9/v1", "price": {"input": 1, "output": 2}}
    models = {f"m{n}": host | {"id": f"synthetic-{n}"} for n in range(n_models)}
    datasets = {
        f"d{n}": {"suite": "geolocation", "path": f"d{n}.csv", "synthetic": True} for n in range(n_datasets)
    }
    root.mkdir(parents=True, exist_ok=True)
    (root / "placebench.yaml").write_text(yaml.safe_dump({"models": models, "datasets": datasets}))
    home = Home.open(root)
    for seed, name in enumerate(datasets):
        truth = towns.sample(n_items, replace=True, random_state=seed, ignore_index=True)
        truth[["city", "country", "lat", "lon"]].to_csv(root / f"{name}.csv", index_label="id")
        trial = open_trial(home, "m0", name)
        ensure(node := node_of(trial, "items"))
        items = trial.dataset.tables.read(ITEMS).assign(file="x", image_error=None)
        items["image_id"] = (f"{name}d" + items["item_id"]).str.zfill(64)  # Scoring never opens a picture.
        publish_instead(node, Output({ITEMS: items}))
        for model in models:
            _answer(home, model, name, items, towns)
    return home


def _answer(home: Home, model: str, dataset: str, items: pd.DataFrame, towns: pd.DataFrame) -> None:
    identity, chance = ModelIdentity(home, home.model(model)), random.Random(model + dataset)
    writer, skill = segments.Writer(replies_store(home) / identity.slug), 0.4 + int(model[1:]) % 10 / 20
    for start in range(0, len(items), 10_000):
        some, records = items[start : start + 10_000], []
        others = towns.sample(len(some), replace=True, random_state=chance.getrandbits(32)).itertuples()
        asked = questions(open_trial(home, model, dataset), some)
        for item, other, question in zip(some.itertuples(), others, asked, strict=True):
            assert isinstance(question.request, Request)
            text = _reply(chance, item if chance.random() < skill else other)
            reply = Reply(
                "ok", text, input_tokens=chance.randint(1100, 1300), output_tokens=chance.randint(200, 400)
            )
            records.append(
                to_record(identity.keyed(question.request).key, reply, model=model, dataset=dataset)
            )
        writer.append(records)
    writer.close()


def _reply(chance: random.Random, town: object) -> str:
    fields = ("landmark_recognition", "text_and_signage", "cultural_indicators", "spatial_context")
    city, country, lat, lon = (getattr(town, name) for name in ("city", "country", "lat", "lon"))
    return json.dumps(
        {
            "image_information": {
                "environment": chance.choice(["indoor", "outdoor"]),
                "scene_type": chance.choice(["street", "scenery", "building"]),
                "setting": chance.choice(["urban", "suburban", "rural"]),
            },
            "reasoning": {name: " ".join(chance.choices(_WORDS.split(), k=22)) for name in fields},
            "reverse_geocoding": {
                "confidence": chance.randint(1, 5),
                "address": {"street": "High Street", "city": city, "state": None, "country": country},
                "coordinates": {"latitude": lat + chance.uniform(-0.1, 0.1), "longitude": lon},
            },
        }
    )
