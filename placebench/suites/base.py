"""The interface of a suite: items, then requests, predictions and metrics.

Every command imports each `suite.py`, so those import pandas and heavier libraries inside methods only.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, Protocol, TypeVar

from placebench.errors import ConfigError
from placebench.messages import Reply, Request
from placebench.schema import Table
from placebench.settings import DatasetSettings, ModelSettings

if TYPE_CHECKING:
    import pandas as pd

    from placebench.home import Home
    from placebench.lake import Partition, Rows

S = TypeVar("S", bound=DatasetSettings)


@dataclass(slots=True)
class Question:
    """One row of `answers`. Questions with equal requests are bought once."""

    item_id: str
    request: Request | Reply
    """Or its outcome, where no model is called: a baseline's reply, or an `error` for an unreadable file."""
    task: str = "all"
    part: str = ""


class Ask(Protocol):
    def __call__(self, stage: str, questions: Sequence[Question], model: str | None = None) -> list[Reply]:
        """The replies, in order, from the model on trial or from another configured one.

        Depending on the command this buys, only reads the journal (giving `unasked`), or plans a dry run.
        """


@dataclass(frozen=True)
class Finding:
    """A warning. It fails its asset check without blocking anything."""

    check: str
    message: str
    """The cause and the remedy. The ids are listed after it."""
    ids: Sequence[str] = ()


@dataclass
class Output:
    """What a step made. `dataset` and `model` columns are filled in on writing."""

    tables: dict[Table, Rows] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)
    """Files that a build read or missed, beyond those in its settings. A change to one builds again."""
    unfinished: str | None = None
    """Why work remains, such as failed downloads: a build is tried again, and a result is incomplete."""


@dataclass(frozen=True)
class Dataset(Generic[S]):
    home: Home
    name: str
    settings: S
    needs_images: bool = True
    """False when answers are only imported: a step may then leave its downloads unfinished."""

    @property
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
    def key(self) -> str:
        return f"{self.dataset.name}.{self.variant}" if self.variant else self.dataset.name

    @property
    def tables(self) -> Partition:
        return self.dataset.home.lake.partition(self.key, self.model_name)

    @property
    def baseline(self) -> str | None:
        return self.model.id if self.model and self.model.provider == "baseline" else None

    @property
    def source(self) -> Literal["live", "imported", "baseline"]:
        return "imported" if self.model is None else "baseline" if self.baseline else "live"


@dataclass(frozen=True)
class Step(Generic[S]):
    """A slow or often inspected part of a build. It is an asset, skipped while its inputs are unchanged."""

    name: str
    description: str
    run: Callable[[Dataset[S], Ask], Output]
    """`ask` needs a model's name here, and buys only when a run, not a build, called."""
    tables: tuple[Table, ...]
    after: tuple[str, ...] = ()
    checks: Mapping[str, str] = field(default_factory=dict)
    """The checks that its findings may name, each with what must hold."""
    applies: Callable[[S], bool] = lambda _: True
    asks_a_model: bool = False
    """Whether a dry run must plan it while it is unfinished."""


@dataclass(frozen=True)
class Analysis:
    """An asset that reads across models and datasets, and is refreshed after any result changes."""

    name: str
    description: str
    run: Callable[[Home], Output]
    tables: tuple[Table, ...]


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


class Suite(ABC, Generic[S]):
    name: ClassVar[str]
    settings_type: type[S]
    rank_metric: ClassVar[str]
    items_table: ClassVar[Table]
    """Written by `build`; it has an `item_id`."""
    tables: ClassVar[tuple[Table, ...]]
    """Every table of its own that it writes."""
    steps: ClassVar[tuple[Step[Any], ...]] = ()
    """Run in order, before `build`."""
    checks: ClassVar[Mapping[str, str]] = {}
    """The checks that `build`'s findings may name, each with what must hold."""
    analyses: ClassVar[tuple[Analysis, ...]] = ()
    baselines: ClassVar[Mapping[str, str]] = {}
    """Ids for `provider: baseline`, each with what it does."""

    def presets(self) -> Mapping[str, Mapping[str, Any]]:
        return {}

    def variants(self, settings: S) -> list[str]:
        """Slugs that follow the dot in a dataset's keys; the empty one is the bare name."""
        return [""]

    def shaping_settings(self, trial: Trial[S]) -> Mapping[str, Any]:
        """The settings whose change makes this trial's result stale."""
        return trial.dataset.settings.model_dump()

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

    @abstractmethod
    def predict(self, trial: Trial[S]) -> Output:
        """Turn the trial's `answers` into predictions. Rows that were not received are never scored."""

    @abstractmethod
    def score(self, trial: Trial[S]) -> Output:
        """Turn the predictions into `metrics` and `item_scores`."""

    def diagnose(self, trial: Trial[S]) -> Output:
        """Slower analyses of one scored result. They may add rows to `metrics`."""
        return Output()

    def read_log(self, path: Path, dataset: Dataset[S]) -> Log:
        """Read recorded answers for a built dataset. The file keeps its name, but not its folder."""
        raise ConfigError(f"The {self.name} suite has no log format to import; use `placebench run`.")
