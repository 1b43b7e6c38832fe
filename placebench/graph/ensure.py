"""Makes a step current, after the steps above it."""

import contextlib
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import orjson
from filelock import FileLock

from placebench.config.settings import paths_in
from placebench.errors import InputError
from placebench.graph.code import code_hash
from placebench.graph.inputs import Inputs, record_files
from placebench.graph.manifest import INPUTS, StepManifest
from placebench.graph.status import Snapshot, Status, hash_settings, label, status
from placebench.graph.step import FINDINGS, Node, Output, Target
from placebench.inference.coordination import coordinate
from placebench.memory import give_back_memory
from placebench.storage.hashing import digest
from placebench.storage.manifests import StepKey, StoredFile

log = logging.getLogger(__name__)

OnBuilt = Callable[[Node, StepManifest], None]
"""Told of each step that had to be built."""


def ensure(
    node: Node, on_built: OnBuilt | None = None, *, force: bool = False, retry: bool = False
) -> StepManifest:
    """`force` runs this step even if it is current, and `retry` if it was left unfinished."""
    current: dict[StepKey, Status] = {}

    def visit(own: Node, is_target: bool) -> StepManifest:
        above = {}
        for earlier in own.upstream():
            known = current.get(earlier.key)
            above[label(own, earlier)] = require_unblocked(
                (known and known.manifest) or visit(earlier, False)
            )
        with _locked(own.target):
            found = status(own, Snapshot(statuses=current))
            manifest = found.manifest
            if manifest and not found.why_stale and not (is_target and force):
                is_retried = manifest.unfinished and is_target and retry
                is_due = is_retried or own.step.must_finish(own.target, manifest.facts)
                if not is_due and _has_its_images(own, manifest):
                    return manifest
            manifest = _build(own, above, found)
            give_back_memory()
        current[own.key] = Status(manifest)
        if on_built:
            on_built(own, manifest)
        return manifest

    return visit(node, True)


def is_done(node: Node, snapshot: Snapshot | None = None) -> bool:
    """Whether `ensure` would have nothing to build, retry or refuse, here or above."""
    snapshot, pending, seen = snapshot or Snapshot(), [node], set()
    while pending:
        if (own := pending.pop()).key not in seen:
            seen.add(own.key)
            found = status(own, snapshot)
            manifest = found.manifest
            if found.why_stale or not manifest or manifest.unfinished or manifest.blocked:
                return False
            if _lost_images(own, manifest):
                return False
            pending += own.upstream()
    return True


def require_unblocked(manifest: StepManifest) -> StepManifest:
    if manifest.blocked:
        raise InputError(manifest.blocked)
    return manifest


def _lost_images(node: Node, manifest: StepManifest) -> list[str]:
    """A lost image makes no table wrong, so `status` does not look for it."""
    images = manifest.inputs(node.target.tables).images
    sizes = node.target.home.lake.images.sizes_of(images)
    return [name for name, size in images.items() if sizes.get(name) != size]


def _has_its_images(node: Node, manifest: StepManifest) -> bool:
    lost, store = _lost_images(node, manifest), node.target.home.lake.images
    for name in lost:
        store.delete(name)
    if lost:
        log.warning("Rebuilding damaged or lost images: %s, of %d in all.", store.path(lost[0]), len(lost))
    return not lost


def _build(node: Node, above: Mapping[str, StepManifest], before: Status) -> StepManifest:
    step, target, partition = node.step, node.target, node.target.tables
    if (published := partition.published().get(step.name)) and published.damaged:
        log.warning("%s is damaged, so it is being rebuilt.", partition.derived.path(published.damaged))
    code, settings, started_ns = code_hash(step.code), step.settings(target), time.time_ns()

    output = step.run(target)
    files = {table.name: partition.write(step.name, table, rows) for table, rows in output.tables.items()}
    content = digest({name: file.sha256 for name, file in files.items()})
    upstream = {name: own.version for name, own in above.items()}
    manifest = StepManifest(
        code=code,
        settings=hash_settings(target.home, settings),
        upstream=upstream,
        content=content,
        version=digest([content, upstream, output.unfinished, output.facts]),
        counts={name: file.rows for name, file in files.items()},
        unfinished=output.unfinished,
        blocked=next((found.message for found in output.findings if found.check in step.blocking), None),
        facts=output.facts,
    )
    output.inputs += paths_in(settings)
    files |= _findings(node, output) | _inputs(node, output, started_ns)
    is_same = before.manifest and before.manifest.version == manifest.version
    published = partition.publish(
        step.name, files, manifest.record(), () if is_same else step.replaces(target)
    )
    return replace(manifest, files=published.files)


def _findings(node: Node, output: Output) -> dict[str, StoredFile]:
    import pandas as pd

    rows = [(found.check, found.message, [str(name) for name in found.ids]) for found in output.findings]
    frame = pd.DataFrame(rows, columns=["check_name", "message", "ids"])
    return {FINDINGS.name: node.target.tables.write(node.step.name, FINDINGS, frame)} if rows else {}


def _inputs(node: Node, output: Output, started_ns: int) -> dict[str, StoredFile]:
    home = node.target.home
    inputs = record_files(home, output.inputs, output.picture_folders, started_ns, time.time_ns())
    if output.images:
        from placebench.readers.images import stored_name

        inputs.images.update(home.lake.images.sizes_of(list(map(stored_name, output.images))))
    if inputs == Inputs():
        return {}
    return {INPUTS: node.target.tables.attach(node.step.name, "inputs", orjson.dumps(inputs))}


@contextlib.contextmanager
def _locked(target: Target) -> Iterator[None]:
    """One writer at a time for a partition."""
    home, name = target.home, f"partitions/{target.tables.dataset}/{target.tables.model}"
    with FileLock(home.state / f"{name}.lock"), contextlib.ExitStack() as stack:
        if home.config.cluster:
            claims = stack.enter_context(coordinate(home)).claims
            while not claims.take([name]):
                time.sleep(0.5)
        yield
