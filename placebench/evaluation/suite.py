"""The interface of a suite: items, then requests, predictions and metrics.

Every command imports each `suite.py`, so those import pandas and heavier libraries inside methods only.
"""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

from placebench.config.settings import EXPERIMENT_SETTINGS, Ablation, DatasetSettings, ModelSettings
from placebench.errors import ConfigError
from placebench.graph.step import Output
from placebench.journal.messages import Ask
from placebench.readers.files import DataFile
from placebench.storage.schema import Table

if TYPE_CHECKING:
    import pandas as pd

    from placebench.config.home import Home
    from placebench.storage.lake import Partition

S = TypeVar("S", bound=DatasetSettings)


@dataclass(frozen=True)
class Dataset(Generic[S]):
    home: Home
    name: str
    settings: S
    needs_images: bool = True
    """False when answers are only imported: a step may then leave its downloads unfinished."""
    ask: Ask | None = field(default=None, compare=False)
    """Given to build steps. It needs a model's name, and buys only in a run."""
    is_forced: bool = field(default=False, compare=False)
    """True in a forced build, which asks again for the pictures that are gone."""

    @property
    def retry(self) -> Literal["none", "unavailable", "all"]:
        """Which of the pictures that earlier builds missed are asked for again."""
        return "all" if self.is_forced else "unavailable" if self.needs_images else "none"

    @cached_property
    def tables(self) -> Partition:
        return self.home.lake.partition(self.name)


@dataclass(frozen=True)
class Trial(Generic[S]):
    """One model on one variant of a dataset."""

    dataset: Dataset[S]
    variant: str
    model_name: str
    model: ModelSettings | None
    """None when the answers were imported."""

    @property
    def home(self) -> Home:
        return self.dataset.home

    @property
    def key(self) -> str:
        return f"{self.dataset.name}.{self.variant}" if self.variant else self.dataset.name

    @cached_property
    def tables(self) -> Partition:
        return self.home.lake.partition(self.key, self.model_name)

    @property
    def ablation(self) -> Ablation | None:
        return self.dataset.settings.ablations.get(self.variant)

    @property
    def baseline(self) -> str | None:
        return self.model.id if self.model and self.model.provider == "baseline" else None

    @property
    def source(self) -> Literal["live", "imported", "baseline"]:
        return "imported" if self.model is None else "baseline" if self.baseline else "live"


@dataclass(frozen=True)
class BuildStep(Generic[S]):
    """A slow or often inspected part of a build. It is an asset, skipped while it is current."""

    name: str
    description: str
    run: str | Callable[[Dataset[S]], Output]
    """A function, or its `module:name` if it should be imported only when it runs."""
    tables: tuple[Table, ...]
    after: tuple[str, ...] = ()
    checks: Mapping[str, str] = field(default_factory=dict)
    """The checks that its findings may name, each with what must hold."""
    settings: tuple[str, ...] = ()
    """The settings that it reads. Default: all but the suite's `scoring_settings`."""
    applies: Callable[[S], bool] = lambda _: True
    asks_a_model: bool = False
    """Whether it calls `dataset.ask`. It is unfinished until a run has bought the answers."""


@dataclass(frozen=True)
class Analysis:
    """An asset that reads across models and datasets, and is refreshed after any result changes."""

    name: str
    description: str
    run: str | Callable[[Home], Output]
    tables: tuple[Table, ...]
    settings: Callable[[Home], Mapping[str, Any]] = lambda _: {}
    """What it reads from the config, where no result depends on that."""


@dataclass(frozen=True)
class Log:
    """Answers recorded elsewhere."""

    model_id: str | None
    """As the log gives it."""
    answers: pd.DataFrame
    """Columns of `answers`: at least `item_id`, `task`, `stage`, `status` and `text`."""
    unread: Sequence[str] = ()
    """One message for each line that could not be read."""
    variant: str = ""
    """The variant that the answers belong to, where the log shows it."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """For a table, the header that was read for each role."""
    notes: Sequence[str] = ()
    """What the user should know of how it was read."""


class Suite(ABC, Generic[S]):
    name: ClassVar[str]
    settings_type: type[S]
    rank_metric: ClassVar[str]
    perfect_scores: ClassVar[Mapping[str, float]] = {}
    """The most that a ranking metric can be, where that is not 1. `overall` divides by it."""
    items_table: ClassVar[Table]
    """Written by `build`; it has an `item_id`."""
    tables: ClassVar[tuple[Table, ...]] = ()
    """The other tables that its methods write."""
    steps: ClassVar[tuple[BuildStep[Any], ...]] = ()
    """Run in order, before `build`."""
    checks: ClassVar[Mapping[str, str]] = {}
    """The checks that `build`'s findings may name, each with what must hold."""
    analyses: ClassVar[tuple[Analysis, ...]] = ()
    baselines: ClassVar[Mapping[str, str]] = {}
    """Ids for `provider: baseline`, each with what it does."""
    baselines_with_images: ClassVar[tuple[str, ...]] = ()
    """Those for which a source's pictures must be downloaded."""
    scoring_settings: ClassVar[tuple[str, ...]] = ()
    """The only settings that are read after the build, and never in it. Default: any may be read anywhere."""
    paper_counts_failures: ClassVar[bool] = False
    """Whether the `paper` protocol averages usage over every logged request, a failed one as zero."""
    takes_repeats: ClassVar[bool] = False
    """Whether `predict` keeps the answers of each `run` apart, and `score` gives `item_scores` a `repeat`."""
    truth_columns: ClassVar[tuple[str, ...]] = ()
    """Those of `template_columns` that a prompt would give the answer away with."""

    @property
    def folder(self) -> Path:
        return Path(inspect.getfile(type(self))).parent

    @property
    def all_tables(self) -> tuple[Table, ...]:
        of_steps = [table for step in self.steps for table in step.tables]
        of_steps += [table for analysis in self.analyses for table in analysis.tables]
        return tuple(dict.fromkeys([*self.tables, self.items_table, *of_steps]))

    def presets(self) -> Mapping[str, Mapping[str, Any]]:
        return {}

    def variants(self, settings: S) -> list[str]:
        """Slugs that follow the dot in a dataset's keys; the empty one is the bare name."""
        return [""]

    def base_of(self, settings: S, variant: str) -> str | None:
        """The variant that this one is compared with in `ablations`."""
        first = self.variants(settings)[0]
        return None if variant == first else first

    def template_columns(self, trial: Trial[S], items: pd.DataFrame) -> pd.DataFrame:
        """What a `prompt_template` may name, by `item_id`, and by `task` where questions have one."""
        return items

    def is_answer_stage(self, trial: Trial[S], stage: str) -> bool:
        """Whether an ablation's prompt and zoom apply to this stage."""
        return True

    def picture_files(self, trial: Trial[S], items: pd.DataFrame) -> Mapping[str, Path]:
        """The full-size files, by image id. Without one, other sizes are made from the prepared picture."""
        return {}

    def trial_settings(self, trial: Trial[S]) -> Mapping[str, Any]:
        """The settings whose change makes this trial stale, though its items stay the same."""
        return trial.dataset.settings.model_dump(
            include=set(self.scoring_settings) or None, exclude=EXPERIMENT_SETTINGS
        )

    def caveat(self, settings: S) -> str | None:
        """What must be said wherever this dataset's scores appear."""
        return None

    @abstractmethod
    def build(self, dataset: Dataset[S]) -> Output:
        """Make the items."""

    def items(self, trial: Trial[S]) -> pd.DataFrame:
        """The items to ask about. `--limit` selects from them by `item_id`."""
        return trial.dataset.tables.read(self.items_table)

    def why_not(self, trial: Trial[S]) -> str | None:
        """Why this model cannot take this built dataset, such as a text-only model on photos."""
        return None

    @abstractmethod
    def ask(self, trial: Trial[S], items: pd.DataFrame, ask: Ask) -> None:
        """Call `ask` once a stage for some of the items.

        An item's requests must not depend on which other items are passed, or samples would be bought twice.
        """

    def is_readable(self, stage: str, text: str) -> bool:
        """Whether a reply holds an answer, right or wrong. The health check stops a run if nearly none do."""
        return True

    @abstractmethod
    def predict(self, trial: Trial[S]) -> Output:
        """Turn the trial's `answers` into predictions. Rows that were not received are never scored."""

    @abstractmethod
    def score(self, trial: Trial[S]) -> Output:
        """Turn the predictions into `metrics` and `item_scores`. Tokens and cost are added for it."""

    def rank_metric_of(self, trial: Trial[S]) -> str:
        """What this dataset ranks by, where its truth does not allow `rank_metric`. Alike for all models."""
        return self.rank_metric

    def clusters(self, trial: Trial[S]) -> pd.DataFrame:
        """Each `task`'s items, by `item_id`, with the `cluster` that they resample with."""
        columns = [name for name in ("item_id", "cluster") if name in self.items_table.columns]
        items = trial.dataset.tables.read(self.items_table, columns)
        return items.assign(task="all", cluster=items[columns[-1]])

    def diagnose(self, trial: Trial[S]) -> Output:
        """Slower analyses of one scored result. They may add rows to `metrics`."""
        return Output()

    def read_predictions(self, file: DataFile, dataset: Dataset[S], columns: Mapping[str, str]) -> Log | None:
        """Read a table of predictions, given any headers that the user named. None for a log."""
        return None

    def read_log(self, path: Path, dataset: Dataset[S]) -> Log:
        """Read recorded answers for a built dataset. The file keeps its name, but not its folder."""
        raise ConfigError(f"The {self.name} suite has no log format to import; use `placebench run`.")
