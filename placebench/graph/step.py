"""A step of the graph: what it needs, what it runs and what it makes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeVar

from placebench.errors import listing
from placebench.storage.schema import DATASET, Table

if TYPE_CHECKING:
    from placebench.config.home import Home
    from placebench.storage.lake import Partition
    from placebench.storage.manifests import StepKey
    from placebench.storage.parquet import Rows

FINDINGS = Table(
    "findings",
    "One warning from a check.",
    {
        "model": ("text", "The model; empty for a dataset's own checks"),
        **DATASET,
        "check_name": ("text", "The check"),
        "message": ("text", "The cause and the remedy"),
        "ids": ("texts", "Every offending id"),
    },
)


@dataclass(frozen=True)
class Finding:
    """A reason why a check fails."""

    check: str
    message: str
    """The cause and the remedy. The ids are listed after it."""
    ids: Sequence[str] = ()

    @property
    def text(self) -> str:
        return self.message + (f" ({listing(self.ids)})" if self.ids else "")


@dataclass
class Output:
    """What a step made. Tables given in pieces may add to the other fields while they are written."""

    tables: dict[Table, Rows] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)
    """Files and folders that it read or missed, beyond those in its settings."""
    picture_folders: list[Path] = field(default_factory=list)
    """Folders in which it looked for pictures. Their other files and their subfolders are not watched."""
    images: list[str] = field(default_factory=list)
    """Ids of the images that it prepared. If one is lost, it runs again."""
    unfinished: str | None = None
    """Why work remains, such as failed downloads: a build is tried again, and a result is incomplete."""
    facts: dict[str, Any] = field(default_factory=dict)
    """JSON values for later steps."""

    def put_off(self) -> None:
        """Have the step run again when its images are needed."""
        self.facts["is_put_off"] = True


class Target(Protocol):
    """What a step is run for: a dataset, a model on a dataset, or the whole home."""

    @property
    def home(self) -> Home: ...

    @property
    def tables(self) -> Partition: ...


T = TypeVar("T", bound=Target)


@dataclass(frozen=True, eq=False, kw_only=True)
class Step(Generic[T]):
    name: str
    description: str
    scope: Literal["dataset", "trial", "home"]
    run: Callable[[T], Output]
    code: tuple[str, ...]
    """Where its code starts, each as `module:name`."""
    after: tuple[str, ...] = ()
    """Every step that it may depend on."""
    upstream: Callable[[T], Iterable[Node]] = lambda _: ()
    """Those that it does depend on, for this target."""
    settings: Callable[[T], Mapping[str, Any]] = lambda _: {}
    """The values that shape its tables, by the names that users know. Paths among them are watched."""
    tables: tuple[Table, ...] = ()
    checks: Mapping[str, str] = field(default_factory=dict)
    """The checks that its findings may name, each with what must hold."""
    blocking: tuple[str, ...] = ()
    """The checks whose failure stops every step below."""
    replaces: Callable[[T], Collection[str]] = lambda _: ()
    """Steps of the same partition whose tables must not be read beside new content of this one."""
    must_finish: Callable[[T, Mapping[str, Any]], bool] = lambda *_: False
    """Whether work that it put off is needed now, given its `facts`."""


@dataclass(frozen=True)
class Node:
    """One step for one target."""

    step: Step[Any]
    target: Any

    @cached_property
    def key(self) -> StepKey:
        return self.target.tables.dataset, self.target.tables.model, self.step.name

    def upstream(self) -> list[Node]:
        return list(self.step.upstream(self.target))
