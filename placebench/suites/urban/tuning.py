"""Fine-tunes a local model on a dataset's training split, and adds it to the home."""

import logging
import shutil
from functools import partial
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from placebench.config import tuned
from placebench.config.home import CONFIG_NAME, Home
from placebench.config.loading import MODEL_NAME
from placebench.config.settings import ModelSettings
from placebench.errors import ConfigError, import_extra, suggest
from placebench.evaluation.steps import ITEMS, node_of
from placebench.evaluation.trials import model_names, open_dataset
from placebench.graph.ensure import OnBuilt, ensure, require_unblocked
from placebench.inference.identity import ModelIdentity
from placebench.providers.local_jobs import SAMPLING
from placebench.storage.hashing import digest
from placebench.suites.urban.contamination import read_footprints, write_footprints
from placebench.suites.urban.fingerprint import TRAINING_REGIONS, training_regions_file
from placebench.suites.urban.prompting import Prompter, in_digits
from placebench.suites.urban.settings import Variant
from placebench.suites.urban.training import trainable_variant, training_split

log = logging.getLogger(__name__)


def open_base(home: Home, model: str) -> ModelSettings:
    """`model` is one of the config's, a Hugging Face name or a folder."""
    if model not in home.config.models:
        if "/" in model.replace("\\", "/") or (home.root / model).is_dir():
            return ModelSettings.model_validate({"provider": "transformers", "id": model})
        remedy = suggest(model, home.config.models)
        raise ConfigError(f"'{model}' is no model of {CONFIG_NAME}, Hugging Face name or folder; {remedy}")
    if (base := home.model(model)).provider != "transformers":
        raise ConfigError(f"'{model}' cannot be trained here; name a model with `provider: transformers`.")
    return base


def require_free_name(home: Home, name: str) -> None:
    if not MODEL_NAME.fullmatch(name):
        raise ConfigError(f"'{name}' cannot name a model; use lower-case letters, digits, '-', '_' and '.'.")
    folder = home.root / tuned.FOLDER / name
    is_ours = (folder / tuned.RECORD).is_file()
    if name in model_names(home) and not (is_ours and home.model(name).id == f"./{tuned.FOLDER}/{name}"):
        raise ConfigError(f"There is already a model '{name}'; choose another name.")
    if folder.exists() and not is_ours:
        raise ConfigError(f"{folder} is in the way; move it, or choose another name.")


def train(
    home: Home, model: str, key: str, name: str, training: tuned.Training, on_built: OnBuilt | None = None
) -> tuned.TunedModel:
    """The same call again goes on after a kill, and does nothing once the model is there."""
    base, dataset = open_base(home, model), open_dataset(home, key)
    variant = trainable_variant(dataset, key.partition(".")[2])
    if not base.vision and variant.images != "none":
        raise ConfigError(f"'{model}' is text-only; train it on an ablation with `images: none`.")
    require_free_name(home, name)
    require_unblocked(ensure(node_of(dataset, ITEMS), on_built))
    split = training_split(dataset, variant)
    identity, prompter = ModelIdentity(home, base), Prompter(variant, base.prompt_style)
    requests = [identity.keyed(prompter.estimate(row)) for row in split.rows.itertuples()]
    replies = _replies(split.rows, variant)
    recipe = digest([[own.key for own in requests], replies, training.model_dump()])
    folder, work = home.root / tuned.FOLDER / name, home.state / "training" / name / recipe[:16]
    try:
        lock = FileLock(home.state / "training" / f"{name}.lock", timeout=0).acquire()
    except Timeout:
        raise ConfigError(f"'{name}' is being trained by another run; wait for it to end.") from None
    with lock:
        if folder.exists():
            return _require_same(folder, recipe)
        for module in ("torch", "transformers", "peft"):
            import_extra(module, "local")
        from placebench.providers.lora import train_adapter

        log.info("Training %s on %d examples of %d regions.", name, len(requests), len(split.footprints))
        examples = [
            (partial(own.load, home.lake.images), r) for own, r in zip(requests, replies, strict=True)
        ]
        shutil.rmtree(draft := folder.with_name(f".{name}"), ignore_errors=True)
        losses = train_adapter(home, base, examples, training, work, draft)
        params = {k: v for k, v in base.params.items() if k not in (*SAMPLING, "revision")}
        record = tuned.TunedModel(
            model=base.model_copy(update={"params": params | {"expected_value": True}}),
            dataset=key,
            training=training,
            recipe=recipe,
            n_examples=len(examples),
            losses=losses,
        )
        earlier = [read_footprints(file)] if (file := training_regions_file(home, base)) else []
        write_footprints(pd.concat([*earlier, split.footprints]), draft / TRAINING_REGIONS)
        (draft / tuned.RECORD).write_text(record.model_dump_json(exclude_none=True))
        draft.rename(folder)
        shutil.rmtree(work.parent, ignore_errors=True)
    return record


def _require_same(folder: Path, recipe: str) -> tuned.TunedModel:
    if (record := tuned.read_tuned(folder)).recipe != recipe:
        raise ConfigError(
            f"'{folder.name}' was trained from another model, other data or other settings; "
            f"choose another name, or delete {folder}."
        )
    log.info("%s is already trained.", folder.name)
    return record


def _replies(rows: pd.DataFrame, variant: Variant) -> list[str]:
    """Zeros in front give each digit of a task one place value, which `expected_value` needs."""
    if variant.method == "normalized":
        return [f"{truth:.1f}" for truth in rows["truth"]]
    parts = pd.DataFrame([in_digits(float(f"{abs(truth):.3g}")).partition(".") for truth in rows["truth"]])
    widths = parts[0].str.len().groupby(rows["task"].to_numpy()).transform("max")
    return [
        f"{'-' * (truth < 0)}{whole.zfill(width)}{point}{fraction}"
        for truth, width, (whole, point, fraction) in zip(
            rows["truth"], widths, parts.to_numpy(), strict=True
        )
    ]
