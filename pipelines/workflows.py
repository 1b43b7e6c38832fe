"""What the commands do, as sequences of runs."""

import contextlib
import logging
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, product, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

from placebench.automation.policy import spending_of
from placebench.automation.runs import has_nothing_to_do, is_scored
from placebench.config.home import CONFIG_NAME, Home
from placebench.errors import ConfigError, PlacebenchError, listing
from placebench.evaluation.answers import has_answers
from placebench.evaluation.buying import add_to_plan
from placebench.evaluation.checks import dataset_warnings
from placebench.evaluation.imports import import_log
from placebench.evaluation.steps import SCORES, TRIAL_STEPS, build_nodes, model_nodes
from placebench.evaluation.summaries import WholeHome, stale_summaries
from placebench.evaluation.trials import dataset_keys, model_names, open_dataset, open_trial, require_model
from placebench.graph.ensure import is_done
from placebench.graph.manifest import read_findings, read_manifest
from placebench.graph.status import Snapshot, status
from placebench.inference.askers import Plan, Unanswered
from placebench.inference.client import check_spending
from placebench.inference.provider_status import is_batch_over, model_of
from placebench.inference.spending import Spending
from placebench.journal.batch_store import open_batches
from placebench.journal.run_specs import RunSpec
from placebench.memory import importing
from placebench.readers.files import AnyFile
from placebench.storage.lake import Partition

if TYPE_CHECKING:
    from pipelines.launching import Launcher

log = logging.getLogger("placebench")

_BATCH_POLLS_S = (1, 2, 4, 8, 15, 30, 60)


class Workflow:
    """One command's work. A failure is reported and noted in `exit_code`, and the rest goes on."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.exit_code = 0
        self.failures: list[PlacebenchError] = []
        self.scored_keys: list[str] = []
        self.seen: WholeHome | None = None
        """The lake, if `summarize` found it all current."""
        self._warned: set[str] = set()

    @cached_property
    def launcher(self) -> "Launcher":
        """Dagster takes seconds to start, so a command with nothing to do makes no run."""
        with importing():
            from pipelines.definitions import build_definitions
            from pipelines.launching import Launcher
            from resources.instance import open_instance

            return Launcher(self.home, build_definitions(self.home.root), open_instance(self.home))

    def build(self, keys: Sequence[str], **options: Any) -> list[str]:
        """Build the datasets behind these keys, and return the keys that can be used."""
        built = []
        for name in dict.fromkeys(key.partition(".")[0] for key in keys):
            first, *variants = (key for key in keys if key.partition(".")[0] == name)
            with self._going_on(name):
                try:
                    if options.get("force") or not is_done(build_nodes(open_dataset(self.home, name))[-1]):
                        self.launcher.build(first, **options)
                finally:
                    self._report_build(name, options)
                built += [first, *variants]
        return built

    def run(
        self,
        models: Sequence[str],
        keys: Sequence[str],
        limit: int | None,
        max_cost: float | None,
        batch: bool,
    ) -> None:
        self._check_request(models, keys, max_cost, batch)
        # Everything is built first, so that every fault of the inputs is named before any spend.
        built = self.build(keys, buy=True, max_cost=max_cost)
        for model in models:
            self.evaluate(model, built, limit=limit, max_cost=max_cost, batch=batch)
        self.summarize()

    def evaluate(self, model: str, keys: Sequence[str], **options: Any) -> None:
        while keys := self._evaluate_all(model, keys, **options):
            try:
                self._wait_for_a_batch(model, keys)
            except PlacebenchError as error:
                return self._note_failure(model, error)

    def summarize(self) -> None:
        with self._going_on("summaries"):
            stale = stale_summaries(whole := WholeHome(self.home))
            self.seen = None if stale else whole
            if stale:
                self.launcher.summarize(stale)

    def report(self, out: Path, is_private: bool) -> None:
        from placebench.report.step import is_written, report_node

        if not is_written(node := report_node(self.home, str(out), is_private)):
            self.launcher.report(out, is_private, stale_summaries(node.target))

    def plan(
        self,
        models: Sequence[str],
        keys: Sequence[str],
        limit: int | None,
        max_cost: float | None,
        batch: bool,
    ) -> Plan:
        plan = Plan(self._check_request(models, keys, max_cost, batch))
        for key, model in product(self.build(keys), models):
            with self._going_on(key):
                self._warn_if_imported(model, key)
                add_to_plan(open_trial(self.home, model, key), plan, limit)
        if plan.unreadable:
            self.exit_code = max(self.exit_code, 1)
        return plan

    def rescore(self, models: Sequence[str], keys: Sequence[str]) -> None:
        for key in self.build(keys, retry=False, images=False):
            for model in models or model_names(self.home):
                with self._going_on(f"{model} on {key}"):
                    trial = open_trial(self.home, model, key)
                    if SCORES in trial.tables.published() or has_answers(trial):
                        if not is_scored(trial):
                            self.launcher.evaluate(model, key, buy=False)
                        self._report_trial(model, key)
        self.summarize()

    def rescore_pairs(self, pairs: Iterable[tuple[str, str]]) -> None:
        for model, key in pairs:
            with self._going_on(f"{model} on {key}"):
                self.launcher.evaluate(model, key, buy=False)
                self._report_trial(model, key)
        self.summarize()

    def import_logs(
        self,
        files: Sequence[AnyFile],
        dataset: str,
        model: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        pairs: list[tuple[str, str]] = []
        if not self.build(dataset_keys(self.home, dataset), retry=False, images=False):
            return
        for file in dict.fromkeys(files):
            with self._going_on(None):
                imported = import_log(self.home, file, dataset, model, columns, pairs)
                pairs.append((imported.model, imported.dataset_key))
                self.exit_code = max(self.exit_code, int(not imported.is_whole))
        self.rescore_pairs(dict.fromkeys(pairs))

    def _check_request(
        self, models: Sequence[str], keys: Sequence[str], max_cost: float | None, batch: bool
    ) -> Spending:
        """Refuse at once what could not be carried out for the model, or for a judge."""
        for model in models:
            require_model(self.home, model)
        if not keys:
            raise ConfigError(f"{CONFIG_NAME} has no datasets; add one under `datasets`.")
        spending = spending_of(self.home, RunSpec(max_cost=max_cost, batch=batch))
        for name in self._models_asked(models, keys) & self.home.config.models.keys():
            check_spending(self.home, name, spending)
        return spending

    def _models_asked(self, models: Sequence[str], keys: Sequence[str]) -> set[str]:
        return {
            *models,
            *(name for key in keys for name in open_dataset(self.home, key).settings.other_models()),
        }

    def _evaluate_all(self, model: str, keys: Sequence[str], **options: Any) -> list[str]:
        """Returns the keys that still wait for a batch."""
        waiting = []
        for position, key in enumerate(keys):
            with self._going_on(f"{model} on {key}"):
                try:
                    is_idle = has_nothing_to_do(open_trial(self.home, model, key), options.get("limit"))
                    is_waiting = not is_idle and self.launcher.evaluate(model, key, **options)
                except Unanswered as error:
                    # A ceiling may only be held by the open batch, and have room again once that ends.
                    is_waiting = error.is_waiting and options.get("batch", False) and not error.is_fatal
                    if not is_waiting:
                        self._warn_of_trial(model, key)
                        self._note_failure(f"{model} on {key}", error)
                        if error.is_fatal and (skipped := keys[position + 1 :]):
                            log.error("%s was not run on %s.", model, listing(skipped))
                        if error.is_fatal:
                            return []
                        continue
                if is_waiting and options.get("batch"):
                    waiting.append(key)
                    continue
                is_sample = options.get("limit") is not None and not is_waiting
                if not self._report_trial(model, key, is_sample) and not is_sample:
                    self.exit_code = max(self.exit_code, 1)
                if is_waiting:
                    log.error(
                        "%s on %s: some requests wait in a batch; a later run collects them.", model, key
                    )
                self._warn_if_imported(model, key)
        return waiting

    def _wait_for_a_batch(self, model: str, keys: Sequence[str]) -> None:
        log.info(
            "Waiting for batches on %s. Ctrl-C is safe: the same command collects them later.", listing(keys)
        )
        names = self._models_asked([model], keys)
        for pause_s in chain(_BATCH_POLLS_S, repeat(_BATCH_POLLS_S[-1])):
            batches = [batch for batch in open_batches(self.home) if model_of(self.home, batch) in names]
            # Another dataset's batch may hold requests that these share.
            batches = [batch for batch in batches if batch.dataset in keys] or batches
            time.sleep(pause_s)
            if not batches or all(is_batch_over(self.home, batch) for batch in batches):
                return

    def _warn_if_imported(self, model: str, key: str) -> None:
        if model in self.home.config.models and open_trial(self.home, model, key).source == "imported":
            log.warning(
                "%s on %s has imported answers, so it is not asked; rename it to ask afresh.", model, key
            )

    def _report_build(self, name: str, options: dict[str, Any]) -> None:
        dataset, snapshot = open_dataset(self.home, name), Snapshot()
        for owner, finding in dataset_warnings(dataset):
            if (warning := f"{owner}: {finding.text}") not in self._warned:
                self._warned.add(warning)
                log.warning("%s", warning)
        asking = {node.step for node in model_nodes(dataset)}
        for node in build_nodes(dataset):
            found = status(node, snapshot)
            unfinished = found.manifest and not found.why_stale and found.manifest.unfinished
            if unfinished and options.get("images", True):
                log.warning("%s: %s", name, unfinished)
                # A command that buys nothing has not failed by leaving a model unasked.
                if options.get("buy") or node.step not in asking:
                    self.exit_code = max(self.exit_code, 1)

    def _warn_of_trial(self, model: str, key: str) -> None:
        self.scored_keys.append(key)
        for step in TRIAL_STEPS:
            _warn_of_findings(f"{model} on {key}", self.home.lake.partition(key, model), step)

    def _report_trial(self, model: str, key: str, is_sample: bool = False) -> bool:
        """Says what a user should know of a result, and returns whether it is complete."""
        self._warn_of_trial(model, key)
        scores = read_manifest(self.home.lake.partition(key, model), SCORES)
        assert scores
        result = scores.facts
        if is_sample and not result["is_complete"]:
            log.info("%s on %s: the sample is answered; run without --limit for the rest.", model, key)
        elif result["note"]:
            log.log(
                logging.INFO if result["is_complete"] else logging.WARNING,
                "%s on %s: %s",
                model,
                key,
                result["note"],
            )
        return bool(result["is_complete"])

    @contextlib.contextmanager
    def _going_on(self, subject: str | None) -> Iterator[None]:
        try:
            yield
        except PlacebenchError as error:
            self._note_failure(subject, error)

    def _note_failure(self, subject: str | None, error: PlacebenchError) -> None:
        log.error("%s%s", f"{subject}: " if subject else "", error)
        self.failures.append(error)
        self.exit_code = max(self.exit_code, error.exit_code)


def _warn_of_findings(subject: str, tables: Partition, step: str) -> None:
    for finding in read_findings(tables, step):
        log.warning("%s: %s", subject, finding.text)
