"""The one rule for whether a step is current."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from placebench.config.home import Home
from placebench.config.settings import paths_in
from placebench.errors import PlacebenchError
from placebench.graph.code import code_hash
from placebench.graph.inputs import first_change, portable
from placebench.graph.manifest import StepManifest, read_manifest
from placebench.graph.step import Node
from placebench.storage.hashing import digest, hash_file
from placebench.storage.manifests import Published, StepKey

_DAMAGED, _OTHER_RELEASE = "has a damaged file", "was built by another release"
_OTHER_CODE = "was built by code that has changed since"


@dataclass(frozen=True)
class Status:
    manifest: StepManifest | None
    why_stale: str | None = None
    """The first cause, here or in a step above. None when the step is current."""


@dataclass
class Snapshot:
    """Lets several questions share one look at the lake and the input files."""

    published: Mapping[StepKey, Published] | None = None
    """Default: read as they are needed."""
    statuses: dict[StepKey, Status] = field(default_factory=dict)
    settings: dict[object, dict[str, str]] = field(default_factory=dict)
    """Hashed once for the steps of one target that share them."""


def status(node: Node, snapshot: Snapshot | None = None) -> Status:
    """A step is current if all above it are, and it was made from today's settings, files and code."""
    snapshot = snapshot or Snapshot()
    if node.key not in snapshot.statuses:
        if snapshot.published is None:
            published = node.target.tables.published().get(node.step.name)
        else:
            published = snapshot.published.get(node.key)
        manifest = StepManifest.of(published)
        try:
            why_stale = next(_causes(node, published, manifest, snapshot), None)
        except PlacebenchError as error:  # Such as a model's folder that is gone.
            why_stale = str(error).rstrip(".")
        snapshot.statuses[node.key] = Status(manifest, why_stale)
    return snapshot.statuses[node.key]


def needs_only_rebuilding(why_stale: str) -> bool:
    """Whether the cause is not a change of the user's data or settings."""
    return why_stale.endswith((_DAMAGED, _OTHER_RELEASE, _OTHER_CODE))


def fingerprint(node: Node) -> str:
    """A hash of all that the step would be made from now, given the steps above as they are published."""
    above = (read_manifest(own.target.tables, own.step.name) for own in node.upstream())
    settings = node.step.settings(node.target)
    files = [hash_file(path) for path in sorted(paths_in(settings)) if path.is_file()]
    versions = [manifest and manifest.version for manifest in above]
    return digest([code_hash(node.step.code), hash_settings(node.target.home, settings), versions, files])


def hash_settings(home: Home, settings: Mapping[str, object]) -> dict[str, str]:
    def plain(value: object) -> str:
        return portable(home, value) if isinstance(value, Path) else str(value)

    # An unset value is left out, so that a setting added by a later release marks nothing stale.
    return {
        name: digest(json.dumps(value, default=plain))[:16]
        for name, value in settings.items()
        if value is not None
    }


def label(node: Node, above: Node) -> str:
    """How a step names one above it."""
    dataset, _, name = above.key
    return name if dataset == node.key[0].partition(".")[0] else f"{name} of {dataset}"


def _causes(
    node: Node, published: Published | None, manifest: StepManifest | None, snapshot: Snapshot
) -> Iterator[str]:
    name, home = f"`{node.step.name}`", node.target.home
    if published is None:
        yield f"{name} has not been built"
    elif published.damaged:
        yield f"{name} {_DAMAGED}"
    elif manifest is None:
        yield f"{name} {_OTHER_RELEASE}"
    else:
        above = {label(node, own): status(own, snapshot) for own in node.upstream()}
        yield from (own.why_stale for own in above.values() if own.why_stale)
        if (shared := (node.step.settings, *node.key[:2])) not in snapshot.settings:
            snapshot.settings[shared] = hash_settings(home, node.step.settings(node.target))
        for setting in _differences(snapshot.settings[shared], manifest.settings):
            yield f"{setting} changed since {name} was built"
        versions = {key: own.manifest.version for key, own in above.items() if own.manifest}
        for step in _differences(versions, manifest.upstream):
            yield f"`{step}` changed since {name} was built"
        if change := first_change(home, manifest.inputs(node.target.tables)):
            yield f"{change} since {name} was built"
        if code_hash(node.step.code) != manifest.code:
            yield f"{name} {_OTHER_CODE}"


def _differences(now: Mapping[str, str], before: Mapping[str, str]) -> list[str]:
    if now == before:
        return []
    return [name for name in {**now, **before} if now.get(name) != before.get(name)]
