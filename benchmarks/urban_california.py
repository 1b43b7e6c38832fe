"""Scores and maps 604 aerial tiles in eight Californian cities, with the baselines and two image encoders.

python -m benchmarks.urban_california FOLDER HOME

The folder has `tiles.geojson`, `labels.csv` and `imagery/`; docs/urban.md says where they come from.
"""

import sys
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import yaml

import placebench
from pipelines.cli import execute
from placebench.config.home import CONFIG_NAME, Home
from placebench.suites.urban.maps.making import make_map, open_map

INDICATORS = {
    "trees": {"unit": "trees", "wording": "number of trees"},
    "population_density": {"unit": "people per km²", "wording": "population density"},
    "per_capita_income": {"unit": "USD", "wording": "yearly income per person"},
}
ENCODERS = {"dinov2": "facebook/dinov2-small", "siglip": "google/siglip-base-patch16-224"}
MODELS: dict[str, dict[str, Any]] = {
    **{name: {"provider": "baseline", "id": name} for name in ("mean", "city-mean", "nearest")},
    **{
        name: {"provider": "baseline", "id": "image-encoder", "params": {"encoder": encoder}}
        for name, encoder in ENCODERS.items()
    },
}
MAPPER = "dinov2"
SCORES = """
PIVOT (
    SELECT dataset, model, task, printf('%.2f (%.2f, %.2f)', value, ci_low, ci_high) AS r2 FROM metrics
    WHERE metric = 'r2' AND protocol = 'standard' AND starts_with(dataset, 'california.')
) ON task USING first(r2) ORDER BY dataset, model
"""
_CITIES = f"""
PIVOT (SELECT city, task, round(r2, 2) AS r2 FROM urban_held_out_cities WHERE model = '{MAPPER}')
ON task USING first(r2) ORDER BY city
"""


def california(folder: Path, **settings: Any) -> dict[str, Any]:
    """The dataset. `california.direct` has zones for folds, and the two ablations the other rules."""
    folder = folder.absolute()
    return {
        "suite": "urban",
        "regions": {"path": str(folder / "tiles.geojson"), "id": "id", "city": "city"},
        "satellite": {"raster": str(folder / "imagery")},
        "indicators": {
            name: {"table": str(folder / "labels.csv"), "id": "id", "value": name, **words}
            for name, words in INDICATORS.items()
        },
        "methods": ["direct"],
        "ablations": {rule: {"folds": rule} for rule in ("cities", "blocks")},
        **settings,
    }


def write_home(home: Path, datasets: dict[str, Any], models: dict[str, Any] = MODELS) -> None:
    home.mkdir(parents=True, exist_ok=True)
    (home / CONFIG_NAME).write_text(yaml.safe_dump({"models": models, "datasets": datasets}, sort_keys=False))


def show(home: Path, sql: str) -> None:
    with placebench.connect(home) as connection:
        print(connection.sql(sql).df().to_string(index=False), end="\n\n")


def map_hidden_city(folder: Path, home: Path, city: str, model: str) -> list[dict[str, Any]]:
    """Maps the city from a table that lacks its labels, and compares the map with them."""
    labels = pd.read_csv(folder / "labels.csv", index_col="id")
    labels[labels["city"] != city].to_csv(table := home.absolute() / "others.csv")
    indicators = {name: own | {"table": str(table)} for name, own in california(folder)["indicators"].items()}
    write_home(home, {"california": california(folder), "hidden": california(folder, indicators=indicators)})
    make_map(open_map(Home.open(home), model, "hidden.direct", None), file := home / "maps" / f"{city}.gpkg")
    mapped, rows = gpd.read_file(file).set_index("region_id").query("city == @city"), []
    for name in INDICATORS:
        own = mapped.assign(truth=labels[name]).dropna(subset="truth")
        low, high = own[f"{name}_low"], own[f"{name}_high"]
        shares = {"covered": own["truth"].between(low, high), "flagged": own["is_unlike_training"]}
        sizes = {"width": (high - low).mean(), "mae": (own[name] - own["truth"]).abs().mean()}
        rows.append({"city": city, "task": name, "n": len(own), **pd.DataFrame(shares).mean(), **sizes})
    return rows


def main(folder: Path, home: Path) -> None:
    write_home(home, {"california": california(folder)})
    if status := execute(["run", "--home", str(home), *(f"--model={name}" for name in MODELS)]):
        sys.exit(status)
    show(home, SCORES)
    show(home, _CITIES)
    cities = pd.read_csv(folder / "labels.csv")["city"].unique()
    maps = pd.DataFrame(row for city in cities for row in map_hidden_city(folder, home, city, MAPPER))
    print(maps.round(2).to_string(index=False), end="\n\n")
    print((maps["covered"] * maps["n"]).groupby(maps["task"]).sum() / maps.groupby("task")["n"].sum())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
