"""A synthetic home of all three suites, with the names and the mishaps that the manual's queries look for."""

import yaml

from placebench.automation.listings import LISTINGS, poll
from placebench.config.home import Home
from placebench.evaluation.summaries import WholeHome
from placebench.graph.ensure import ensure
from placebench.graph.step import Node
from placebench.suites.elicitation.answers import write_answer
from tests import chain
from tests.elicitation.helpers import ITEMS, asked_item, resource
from tests.geolocation.helpers import answer, number_of, oracle, write_photos
from tests.imageo.helpers import csv_bytes, street_photo
from tests.servers import Failure, OpenAIServer
from tests.urban.town import draw_town, indicator, seer


def write_filled_home(root):
    indicators = {name: indicator("Leeds", name) for name in ("income", "shuffled")}
    alone = {"alone": {"indicators": ["income"]}}
    (root / "labels.csv").write_bytes(csv_bytes([street_photo(0), street_photo(1, glare="yes")]))
    datasets = {
        "streets": write_photos(root / "streets", 10)
        | {"min_group_items": 2, "ablations": {"small": {"max_side": 64}}},
        "leeds": draw_town(root, wards=12, views=1, indicators=indicators, ablations=alone),
        "requests": {"preset": "geofit-open", "only": list(ITEMS)[:8]},
        "gss": {"suite": "geolocation", "streetscapes": {"tables": "labels.csv"}, "images_from": "none"},
    }
    with OpenAIServer(_reply) as server:
        models = {"candidate": server.model(cutoff="2025-08-31"), "flaky": server.model(id="flaky")}
        models |= {name: {"provider": "baseline", "id": name} for name in ("mean", "usual-layers")}
        (root / "placebench.yaml").write_text(yaml.safe_dump({"models": models, "datasets": datasets}))
        chain.build(home := Home.open(root), "gss")
        for model, dataset in [
            *(("candidate", name) for name in ("streets", "leeds", "requests")),
            *(("flaky", "streets"), ("mean", "leeds"), ("usual-layers", "requests")),
        ]:
            chain.evaluate(home, model, dataset)
        for listed in (["scripted"], ["scripted", "newer"]):
            server.models = listed
            assert poll(home) == []
    ensure(Node(LISTINGS, WholeHome(home)))
    chain.summarize_all(home)
    return home


def _reply(got):
    if not got.images:
        return write_answer([*asked_item(got).true_answer(), resource("unicorn sightings")])
    if number_of(got) < 0:  # The town's pictures are narrower than the photos.
        return seer(got)
    if got.model == "flaky":
        return Failure(400) if number_of(got) == 9 else answer(51.5, -0.1, "London", None, "United Kingdom")
    return oracle(got)
