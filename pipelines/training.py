"""The commands that train on an urban dataset's training split, and export it."""

import contextlib
from pathlib import Path
from typing import Any, Literal

from pipelines.workflows import Workflow
from placebench.config.home import Home
from placebench.errors import ConfigError
from placebench.evaluation.trials import dataset_keys, open_dataset
from placebench.inference.askers import Unanswered
from placebench.suites.urban.training import CHATS, trainable_variant, write_training_split
from placebench.suites.urban.tuning import open_base, require_free_name


def train(home: Home, dataset: str, model: str, name: str, **training: Any) -> Workflow:
    """Build the dataset, train the new model and score it."""
    open_base(home, model)
    require_free_name(home, name)
    key = _trainable_key(home, dataset)
    if not (workflow := Workflow(home)).build([key]):
        return workflow
    with contextlib.suppress(Unanswered):  # The run below asks again, and says what is wrong.
        workflow.launcher.train(key, model=model, name=name, **training)
    # Only a home that is opened now has the new model.
    (scoring := Workflow(Home.open(home.root))).evaluate(name, [key])
    scoring.summarize()
    scoring.exit_code = max(scoring.exit_code, workflow.exit_code)
    return scoring


def _trainable_key(home: Home, dataset: str) -> str:
    """A bare name stands for the first of its variants that has a reply to learn."""
    refusals = []
    for key in dataset_keys(home, dataset):
        try:
            trainable_variant(open_dataset(home, key), key.partition(".")[2])
        except ConfigError as refusal:
            refusals.append(refusal)
        else:
            return key
    raise refusals[0]


def export_training(home: Home, dataset: str, out: Path, prompts: Literal["short", "full"] = "short") -> int:
    """Build the dataset, write its training split, and return the exit code."""
    opened = open_dataset(home, dataset)
    variant = trainable_variant(opened, dataset.partition(".")[2])
    workflow = Workflow(home)
    if workflow.build(dataset_keys(home, opened.name)[:1]):
        export = write_training_split(opened, variant, out, prompts)
        print(
            f"{out / CHATS}: {export.n_chats:,} chats about {export.n_regions:,} regions, "
            f"with {export.n_images:,} images"
        )
    return workflow.exit_code
