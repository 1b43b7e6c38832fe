"""The graph's steps that span models and datasets.

They rank results as they find them, and never rebuild a stale one: that is the user's choice.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pkgutil import resolve_name
from typing import Any

from placebench.config.home import Home
from placebench.evaluation.registry import all_suites
from placebench.evaluation.results import Pair, ResultStatus, result_statuses
from placebench.evaluation.steps import ANSWERS_STEP, DIAGNOSTICS, SCORES, later
from placebench.evaluation.suite import Analysis
from placebench.evaluation.tables import ABLATIONS, COMPARISONS, HISTORY, RANKS
from placebench.evaluation.trials import history_of
from placebench.graph.code import code_hash, reference_to
from placebench.graph.manifest import StepManifest
from placebench.graph.status import Snapshot, status
from placebench.graph.step import Node, Output, Step
from placebench.inference.tables import PURCHASES
from placebench.journal.index import replies_store
from placebench.storage.hashing import digest
from placebench.storage.lake import NONE, Partition
from placebench.storage.manifests import Published, StepKey


@dataclass(frozen=True)
class WholeHome:
    home: Home
    before: "WholeHome | None" = field(default=None, compare=False, kw_only=True)
    """A look from a moment ago. Its statuses stand if the config and the results are as they were."""

    @property
    def tables(self) -> Partition:
        return self.home.lake.partition()

    @cached_property
    def published(self) -> dict[StepKey, Published]:
        return self.home.lake.published()

    @cached_property
    def results(self) -> dict[Pair, ResultStatus]:
        before = self.before
        if before and before.home == self.home and before._of_datasets == self._of_datasets:
            return before.results
        return result_statuses(self.home, self.published)

    @property
    def _of_datasets(self) -> dict[StepKey, Published]:
        return {key: own for key, own in self.published.items() if key[0] != NONE}

    @property
    def is_damaged(self) -> bool:
        return any(own.damaged for own in self.published.values())

    @cached_property
    def by_dataset(self) -> dict[str, str]:
        """For each dataset's bare name, a hash of all its results, with their status."""
        parts: dict[str, list[object]] = defaultdict(list)
        for key, own in self.published.items():
            if key[0] != NONE:
                parts[bare_name(key[0])].append([key, own.record and own.record.get("version"), own.damaged])
        for (model, name), result in self.results.items():
            parts[bare_name(name)].append([model, name, result.why_stale, result.is_removed])
        return {name: digest(own)[:16] for name, own in parts.items()}

    def earlier(self, step: Step["WholeHome"]) -> StepManifest | None:
        """What the step last published, if today's code would make the same of the same inputs."""
        published = self.tables.published().get(step.name)
        manifest = StepManifest.of(published) if published and not published.damaged else None
        return manifest if manifest and manifest.code == code_hash(step.code) else None


def bare_name(key: str) -> str:
    return key.partition(".")[0]


def of_results(whole: WholeHome) -> Mapping[str, Any]:
    """The settings of a step that reads every result."""
    return {"a result": whole.by_dataset}


def _where_changed(
    whole: WholeHome, step: Step[WholeHome], inputs: Mapping[str, str], run: Callable[[set[str]], Output]
) -> Output:
    """Runs for the datasets whose `inputs` have changed, and keeps the step's rows of the others."""
    import pandas as pd

    before = earlier.facts.get("inputs", {}) if (earlier := whole.earlier(step)) else {}
    same = {name for name, own in before.items() if inputs.get(name) == own}
    output = run(inputs.keys() - same)
    for table in step.tables:
        pieces = [new] if isinstance(new := output.tables[table], pd.DataFrame) else list(new)
        if same:
            kept = whole.tables.read(table, step=step.name)
            pieces.append(kept[kept["dataset"].map(bare_name).isin(same)])
        # In one order, so that the table does not depend on what was kept.
        groups = [group for piece in pieces if len(piece) for group in piece.groupby("dataset")]
        output.tables[table] = [rows for _, rows in sorted(groups, key=lambda group: str(group[0]))]
    output.facts["inputs"] = dict(inputs)
    return output


def _of_changed_results(whole: WholeHome, step: Step[WholeHome]) -> Output:
    def run(names: set[str]) -> Output:
        results = {pair: own for pair, own in whole.results.items() if bare_name(pair[1]) in names}
        return later(step.code[0])(whole.home, results)

    return _where_changed(whole, step, whole.by_dataset, run)


def _past_scores(whole: WholeHome) -> dict[str, str]:
    entries: dict[str, list[object]] = defaultdict(list)
    for name, info in history_of(whole.home).listing().items():
        entries[bare_name(name.partition("/")[0])].append([name, info.size, info.mtime_ns])
    return {name: digest(own)[:16] for name, own in entries.items()}


def _spend(whole: WholeHome) -> Output:
    earlier = whole.tables.scan(PURCHASES, step=SPEND.name) if whole.earlier(SPEND) else ()
    return Output({PURCHASES: resolve_name(_PURCHASES)(whole.home, earlier)})


def _of_journal(whole: WholeHome) -> Mapping[str, Any]:
    fields = {"provider", "id", "base_url", "price"}
    return {
        "the journal": replies_store(whole.home).sizes(),
        "a price": {
            name: model.model_dump(include=fields) for name, model in whole.home.config.models.items()
        },
    }


_RANK = "placebench.evaluation.ranks:rank"
RANKING: Step[WholeHome] = Step(
    name="comparisons",
    description="One row for each pair of models on a task, with the places that the leaderboard shows.",
    scope="home",
    run=lambda whole: _of_changed_results(whole, RANKING),
    code=(_RANK,),
    after=(SCORES,),
    settings=of_results,
    tables=(COMPARISONS, RANKS),
)
_CHANGES = "placebench.evaluation.experiments.changes:compare_variants"
CHANGES: Step[WholeHome] = Step(
    name=ABLATIONS.name,
    description="One row for each model, task and variant, with its paired change from the base.",
    scope="home",
    run=lambda whole: _of_changed_results(whole, CHANGES),
    code=(_CHANGES,),
    after=(SCORES,),
    settings=of_results,
    tables=(ABLATIONS,),
)
_PURCHASES = "placebench.inference.purchases:purchases"
SPEND: Step[WholeHome] = Step(
    name="spend",
    description="One row for each reply that was paid for, whether or not a result still uses it.",
    scope="home",
    run=_spend,
    code=(_PURCHASES,),
    after=(ANSWERS_STEP,),
    settings=_of_journal,
    tables=(PURCHASES,),
)
_HISTORY = "placebench.evaluation.history:collect"
PAST_SCORES: Step[WholeHome] = Step(
    name=HISTORY.name,
    description=HISTORY.description,
    scope="home",
    run=lambda whole: _where_changed(
        whole, PAST_SCORES, _past_scores(whole), partial(later(_HISTORY), whole.home)
    ),
    code=(_HISTORY,),
    after=(SCORES,),
    settings=lambda whole: {"the journal": _past_scores(whole)},
    tables=(HISTORY,),
)


@cache
def summary_steps() -> list[Step[WholeHome]]:
    analyses = (_step(own) for suite in all_suites().values() for own in suite.analyses)
    return [RANKING, CHANGES, SPEND, PAST_SCORES, *analyses]


def stale_summaries(whole: WholeHome) -> list[str]:
    """All of them if a file is damaged, since they rebuild it."""
    snapshot, is_damaged = Snapshot(whole.published), whole.is_damaged
    return [own.name for own in summary_steps() if is_damaged or status(Node(own, whole), snapshot).why_stale]


def _step(analysis: Analysis) -> Step[WholeHome]:
    return Step(
        name=analysis.name,
        description=analysis.description,
        scope="home",
        run=lambda whole: later(analysis.run)(whole.home),
        code=(reference_to(analysis.run),),
        after=(DIAGNOSTICS, RANKING.name, CHANGES.name),
        upstream=lambda whole: [Node(RANKING, whole), Node(CHANGES, whole)],
        settings=lambda whole: {**of_results(whole), **analysis.settings(whole.home)},
        tables=analysis.tables,
    )
