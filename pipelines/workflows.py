"""What the commands do, as sequences of runs."""

import contextlib
import logging
import time
from collections.abc import Iterator, Sequence
from itertools import chain, product, repeat
from pathlib import Path
from typing import Any

from pipelines.launching import Launcher
from placebench.chain import answering
from placebench.chain.asking import Plan, Planner, Receipt
from placebench.chain.building import plan_build, steps_of
from placebench.chain.importing import import_log
from placebench.chain.keys import dataset_keys, model_names, open_dataset, open_trial, require_model
from placebench.chain.scoring import STEPS
from placebench.chain.stamps import read_findings, read_stamp
from placebench.common_tables import RESULTS
from placebench.errors import ConfigError, PlacebenchError, listing
from placebench.home import CONFIG_NAME, Home
from placebench.inference.batches import open_batches
from placebench.inference.desk import check_spending
from placebench.inference.enquiries import is_batch_over
from placebench.inference.spending import Ceiling, Spending
from placebench.lake import Partition

log = logging.getLogger("placebench")

_BATCH_POLLS_S = (1, 2, 4, 8, 15, 30, 60)


class Workflow:
    """One command's work. A failure is reported and noted in `exit_code`, and the rest goes on."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.launcher = Launcher(home)
        self.exit_code = 0
        self.scored_keys: list[str] = []

    def build(self, keys: Sequence[str], **options: Any) -> list[str]:
        """Build the datasets behind these keys, and return the keys that can be used."""
        built = []
        for name in dict.fromkeys(key.partition(".")[0] for key in keys):
            first, *variants = (key for key in keys if key.partition(".")[0] == name)
            with self._going_on(name):
                try:
                    self.launcher.build(first, **options)
                finally:
                    self._report_build(name, options)
                for key in variants:
                    self.launcher.build(key, retry=False)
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
        self._check_order(models, keys, max_cost, batch)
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
            self.launcher.summarize()

    def plan(
        self,
        models: Sequence[str],
        keys: Sequence[str],
        limit: int | None,
        max_cost: float | None,
        batch: bool,
    ) -> Plan:
        plan = Plan(self._check_order(models, keys, max_cost, batch))
        for key, model in product(self.build(keys), models):
            with self._going_on(key):
                trial = open_trial(self.home, model, key)
                plan_build(trial.dataset, Planner(self.home, trial.dataset.name, None, plan))
                if why_not := answering.why_not(trial):
                    log.info("%s: %s does not apply: %s", key, model, why_not)
                self._warn_if_imported(model, key)
                answering.add_to_plan(trial, plan, limit)
        if plan.unreadable:
            self.exit_code = max(self.exit_code, 1)
        return plan

    def rescore(self, models: Sequence[str], keys: Sequence[str]) -> None:
        for key in self.build(keys, retry=False, images=False):
            for model in models or model_names(self.home):
                with self._going_on(f"{model} on {key}"):
                    trial = open_trial(self.home, model, key)
                    if len(trial.tables.read(RESULTS)) or answering.has_answers(trial):
                        self.launcher.evaluate(model, key, buy=False)
                        self._report_trial(model, key)
        self.summarize()

    def import_logs(self, files: Sequence[Path], dataset: str, model: str | None = None) -> None:
        pairs = []
        if not self.build(dataset_keys(self.home, dataset), retry=False, images=False):
            return
        for file in files:
            with self._going_on(None):
                imported = import_log(self.home, file, dataset, model)
                pairs.append((imported.model, imported.dataset_key))
                self.exit_code = max(self.exit_code, int(not imported.is_whole))
        for name, key in dict.fromkeys(pairs):
            with self._going_on(f"{name} on {key}"):
                self.launcher.evaluate(name, key, buy=False)
                self._report_trial(name, key)
        self.summarize()

    def _check_order(
        self, models: Sequence[str], keys: Sequence[str], max_cost: float | None, batch: bool
    ) -> Spending:
        """Refuse at once what could not be carried out for the model, or for a judge."""
        for model in models:
            require_model(self.home, model)
        if not keys:
            raise ConfigError(f"{CONFIG_NAME} has no datasets; add one under `datasets`.")
        spending = Spending(() if max_cost is None else (Ceiling("plan", max_cost),), batch)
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
            receipt = Receipt()
            with self._going_on(f"{model} on {key}"):
                receipt = self.launcher.evaluate(model, key, **options)
                if receipt.pending and options.get("batch") and not receipt.is_fatal:
                    waiting.append(key)
                    continue
                is_sample = options.get("limit") is not None
                is_complete = self._report_trial(model, key, is_sample and not receipt.shortfall)
                if receipt.shortfall:
                    log.error("%s on %s: %s", model, key, receipt.shortfall)
                self._warn_if_imported(model, key)
                if receipt.shortfall or not (is_complete or is_sample):
                    self.exit_code = max(self.exit_code, 1)
            if receipt.is_fatal:
                if skipped := keys[position + 1 :]:
                    log.error("%s was not run on %s.", model, listing(skipped))
                return []
        return waiting

    def _wait_for_a_batch(self, model: str, keys: Sequence[str]) -> None:
        log.info(
            "Waiting for batches on %s. Ctrl-C is safe: the same command collects them later.", listing(keys)
        )
        names = self._models_asked([model], keys)
        for pause_s in chain(_BATCH_POLLS_S, repeat(_BATCH_POLLS_S[-1])):
            batches = [batch for batch in open_batches(self.home) if batch.model in names]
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
        dataset = open_dataset(self.home, name)
        for step in steps_of(dataset):
            if stamp := read_stamp(dataset.tables, step.name):
                _warn_of_findings(name, dataset.tables, step.name)
                if stamp.unfinished and options.get("images", True):
                    log.warning("%s: %s", name, stamp.unfinished)
                    # A command that buys nothing has not failed by leaving a model unasked.
                    if options.get("buy") or not step.asks_a_model:
                        self.exit_code = max(self.exit_code, 1)

    def _report_trial(self, model: str, key: str, is_sample: bool = False) -> bool:
        """Says what a user should know of a result, and returns whether it is complete."""
        self.scored_keys.append(key)
        tables = self.home.lake.partition(key, model)
        for step in STEPS:
            _warn_of_findings(f"{model} on {key}", tables, step)
        result = tables.read(RESULTS).fillna({"note": ""}).iloc[0]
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
        self.exit_code = max(self.exit_code, error.exit_code)


def _warn_of_findings(subject: str, tables: Partition, step: str) -> None:
    for finding in read_findings(tables, step):
        log.warning("%s: %s%s", subject, finding.message, f" ({listing(finding.ids)})" if finding.ids else "")
