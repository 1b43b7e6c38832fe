"""The training split: the regions outside the benchmark, and their export as chats."""

import json
import logging
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from placebench.errors import ConfigError, InputError, suggest
from placebench.evaluation.suite import Dataset
from placebench.readers import images
from placebench.suites.urban.benchmark import read_regions, read_targets
from placebench.suites.urban.contamination import footprints, overlaps, write_footprints
from placebench.suites.urban.fingerprint import TRAINING_REGIONS
from placebench.suites.urban.prompting import Prompter, in_digits
from placebench.suites.urban.settings import UrbanSettings, Variant

log = logging.getLogger(__name__)

CHATS = "train.jsonl"


@dataclass(frozen=True)
class Split:
    rows: pd.DataFrame
    """One for each region and task."""
    footprints: pd.DataFrame
    n_overlapping: int


@dataclass(frozen=True)
class Export:
    n_chats: int
    n_regions: int
    n_images: int
    n_overlapping: int
    """Regions left out for sharing a picture or a place with the benchmark."""


def trainable_variant(dataset: Dataset[Any], name: str) -> Variant:
    """One whose right answer is the label. The bare dataset stands for `direct`."""
    if not isinstance(dataset.settings, UrbanSettings):
        raise ConfigError(f"'{dataset.name}' has no training split; name an urban dataset.")
    variants = {"direct": Variant(), **dataset.settings.variants}
    if (variant := variants.get(name or "direct")) is None:
        raise ConfigError(f"Dataset '{dataset.name}' has no variant '{name}'; {suggest(name, variants)}")
    if variant.method not in ("direct", "normalized") or variant.chain_of_thought:
        raise ConfigError(
            f"The labels give no reply to train on for '{dataset.name}.{name}'; use `direct`, "
            "`normalized`, or an ablation of them without chain of thought."
        )
    if variant.prompt or variant.prompt_template or variant.system_prompt or variant.max_side:
        raise ConfigError(
            f"'{dataset.name}.{name}' changes the prompt or the pictures' size; use its method."
        )
    return variant


def training_split(dataset: Dataset[UrbanSettings], variant: Variant) -> Split:
    regions = read_regions(dataset, variant)
    is_benchmark, places = regions["is_benchmark"].astype(bool), footprints(dataset, regions)
    is_apart = ~overlaps(places, places[is_benchmark])
    is_free = ~is_benchmark & regions["can_be_shown"]
    rows = read_targets(dataset, variant, "training").join(
        regions[is_free & is_apart].drop(columns="dataset"), on="item_id", how="inner"
    )
    if rows.empty:
        raise ConfigError(
            f"No region of '{dataset.name}' has a label and pictures of its own outside the benchmark; "
            "lower `sample`, or add regions."
        )
    if n_overlapping := (is_free & ~is_apart).sum():
        log.warning(
            "Regions left out for sharing a picture or a place with the benchmark: %d.", n_overlapping
        )
    return Split(rows, places.loc[rows["item_id"].unique()], int(n_overlapping))


def write_training_split(
    dataset: Dataset[UrbanSettings], variant: Variant, folder: Path, style: Literal["full", "short"]
) -> Export:
    """Each chat has the prompt that the benchmark would send. The chats appear only once all is written."""
    split = training_split(dataset, variant)
    try:
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise ConfigError(f"{folder} is not an empty folder; remove it, or pass another --out.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "export")
            n_images = _write(dataset, split.rows, Prompter(variant, style), draft)
            write_footprints(split.footprints, draft / TRAINING_REGIONS)
            folder.mkdir(exist_ok=True)
            for name in ("images", TRAINING_REGIONS, CHATS):
                (draft / name).replace(folder / name)
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}); pass another --out.") from None
    return Export(len(split.rows), len(split.footprints), n_images, split.n_overlapping)


def _write(dataset: Dataset[UrbanSettings], rows: pd.DataFrame, prompter: Prompter, folder: Path) -> int:
    (folder / "images").mkdir(parents=True)
    files: dict[str, str] = {}
    with (folder / CHATS).open("w", encoding="utf-8", newline="\n") as chats:
        for row in rows.itertuples():
            request = prompter.estimate(row)
            for image in set(request.images) - files.keys():
                files[image] = f"images/{image}.jpg"
                (folder / files[image]).write_bytes(images.load(dataset.home.lake.images, image))
            is_rating = prompter.variant.method == "normalized"
            answer = f"{row.truth:.1f}" if is_rating else in_digits(float(f"{row.truth:.6g}"))
            question = [
                *({"type": "image"} for _ in request.images),
                {"type": "text", "text": request.prompt},
            ]
            chat = {
                "messages": [
                    {"role": "user", "content": question},
                    {"role": "assistant", "content": [{"type": "text", "text": answer}]},
                ],
                "images": [files[image] for image in request.images],
                "region_id": row.item_id,
                "task": row.task,
            }
            chats.write(json.dumps(chat) + "\n")
    return len(files)
