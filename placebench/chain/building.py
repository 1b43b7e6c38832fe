"""Builds a dataset: its suite's steps, then its items. A step with unchanged inputs is skipped."""

from dataclasses import replace
from typing import Any

from placebench.chain.asking import Recaller
from placebench.chain.keys import open_dataset, suite_of
from placebench.chain.stamps import Stamp, code_hash, locked, portable, read_stamp, save
from placebench.errors import ConfigError
from placebench.hashing import digest
from placebench.home import Home
from placebench.suites.base import Ask, Dataset, Step

ITEMS = "items"


def steps_of(dataset: Dataset[Any]) -> list[Step[Any]]:
    suite = suite_of(dataset)
    own = [step for step in suite.steps if step.applies(dataset.settings)]
    items = Step[Any](ITEMS, "", lambda built, _: suite.build(built), (), tuple(step.name for step in own))
    return [*own, items]


def build(
    home: Home,
    name: str,
    step: str = ITEMS,
    *,
    ask: Ask | None = None,
    force: bool = False,
    retry: bool = True,
    needs_images: bool = True,
) -> Stamp:
    """Bring one step up to date, after whatever it needs.

    `force` runs it even if nothing changed, and `retry` runs it again if it was left unfinished.
    """
    dataset = replace(open_dataset(home, name), needs_images=needs_images)
    steps = {known.name: known for known in steps_of(dataset)}
    upstream = {
        other: build(home, other, ask=ask, retry=False, needs_images=needs_images)
        for other in dataset.settings.other_datasets()
    }
    with locked(home, dataset.tables):
        for earlier in steps[step].after:
            if earlier in steps:
                upstream[f"step {earlier}"] = build(
                    home, name, earlier, ask=ask, retry=False, needs_images=needs_images
                )
        settings = portable(home, dataset.settings.model_dump())
        made_from = digest(
            [
                settings,
                str(home.root),  # A copied home must watch its own files, not the original's.
                code_hash(dataset.settings.suite),
                {key: stamp.content for key, stamp in upstream.items()},
            ]
        )
        stamp = read_stamp(dataset.tables, step)
        is_fresh = stamp and stamp.made_from == made_from and stamp.has_same_inputs()
        if stamp and is_fresh and not force:
            was_put_off = needs_images and not stamp.facts.get("needs_images", True)
            if not (stamp.unfinished and (retry or was_put_off)):
                return stamp

        paths = sorted(dataset.settings.paths())
        if absent := next((path for path in paths if not path.exists()), None):
            raise ConfigError(
                f"datasets.{dataset.name}: {absent} does not exist; paths start from {home.root}."
            )
        # If the step fails, nothing may pass for being made from its old tables.
        dataset.tables.store.delete(f"{step}.json")
        dataset.tables.store.delete(f"{ITEMS}.json")
        output = steps[step].run(dataset, ask or Recaller(home, dataset.name))
        output.inputs += paths
        dataset.tables.keep_only(steps)
        return save(dataset.tables, step, output, made_from, {"needs_images": needs_images})


def why_unfinished(dataset: Dataset[Any]) -> str | None:
    stamps = (read_stamp(dataset.tables, step.name) for step in steps_of(dataset))
    return next((stamp.unfinished for stamp in stamps if stamp and stamp.unfinished), None)


def plan_build(dataset: Dataset[Any], planner: Ask) -> None:
    """Tell a dry run what the steps that wait for a model would ask. Their stand-in output is thrown away."""
    for step in steps_of(dataset):
        stamp = read_stamp(dataset.tables, step.name)
        if step.asks_a_model and stamp and stamp.unfinished:
            step.run(dataset, planner)
