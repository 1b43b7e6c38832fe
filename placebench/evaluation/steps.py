"""The graph's steps for a dataset and for a trial, made from what each suite declares.

    a suite's build steps → items → answers → predictions → scores → diagnostics

Every query of the leaderboard asks for their status, so their code is named here and not imported.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pkgutil import resolve_name
from typing import Any

from placebench.config.home import Home
from placebench.config.settings import DELIVERY_SETTINGS, EXPERIMENT_SETTINGS, Ablation
from placebench.evaluation.registry import all_suites
from placebench.evaluation.suite import BuildStep, Dataset, Suite, Trial
from placebench.evaluation.tables import ANSWERS, METRICS, RESULTS
from placebench.evaluation.trials import imports_of, open_dataset
from placebench.graph.code import reference_to
from placebench.graph.step import Node, Output, Step
from placebench.inference.identity import ModelIdentity
from placebench.journal.index import set_aside_store
from placebench.providers.capabilities import revision

ITEMS = "items"
TRIAL_STEPS = ("answers", "predictions", "scores", "diagnostics")
ANSWERS_STEP, PREDICTIONS, SCORES, DIAGNOSTICS = TRIAL_STEPS
OTHER_WARNINGS = "has_no_warnings"
"""The check that a finding counts against when it names none of its step's."""

_NO_WARNINGS = {OTHER_WARNINGS: "Nothing casts doubt on these rows."}
_ASKING_METHODS = (
    *("items", "why_not", "ask", "baselines", "template_columns", "is_answer_stage"),
    *("read_log", "read_predictions"),
)
# What turns a request into its journal key, and a record into a reply with its cost.
_JOURNAL_CODE = (
    "placebench.inference.identity:ModelIdentity",
    "placebench.inference.cost_model:CostModel.cost_usd",
    "placebench.inference.client:ModelClient.recall",
)


def node_of(target: Dataset[Any] | Trial[Any], step: str) -> Node:
    dataset = target.dataset if isinstance(target, Trial) else target
    found = steps_of(dataset.settings.suite)[step]
    return Node(found, dataset if found.scope == "dataset" else target)


def build_nodes(dataset: Dataset[Any]) -> list[Node]:
    """The steps that this dataset needs, in order, ending in `items`."""
    own = [step.name for step in all_suites()[dataset.settings.suite].steps if step.applies(dataset.settings)]
    return [node_of(dataset, name) for name in (*own, ITEMS)]


def model_nodes(dataset: Dataset[Any]) -> list[Node]:
    """Those of them that ask a model."""
    asking = {step.name for step in all_suites()[dataset.settings.suite].steps if step.asks_a_model}
    return [node for node in build_nodes(dataset) if node.step.name in asking]


@cache
def steps_of(suite_name: str) -> dict[str, Step[Any]]:
    suite = all_suites()[suite_name]
    own = [_build_step(suite, step) for step in suite.steps]
    return {step.name: step for step in (*own, _items_step(suite), *_trial_steps(suite))}


def steps_named(name: str) -> list[Step[Any]]:
    """One for each suite that has it."""
    return [steps_of(suite)[name] for suite in all_suites() if name in steps_of(suite)]


def later(code: str | Callable[..., Output]) -> Callable[..., Output]:
    """A function that is imported when it is first called."""
    return (lambda *given: resolve_name(code)(*given)) if isinstance(code, str) else code


def _build_step(suite: Suite[Any], declared: BuildStep[Any]) -> Step[Any]:
    def upstream(dataset: Dataset[Any]) -> Iterator[Node]:
        for other in dict.fromkeys(dataset.settings.other_datasets()):
            member = replace(dataset, name=other, settings=open_dataset(dataset.home, other).settings)
            yield node_of(member, ITEMS)
        yield from (node for node in build_nodes(dataset) if node.step.name in declared.after)

    def settings(dataset: Dataset[Any]) -> Mapping[str, Any]:
        names = set(
            declared.settings or type(dataset.settings).model_fields.keys() - {*suite.scoring_settings}
        )
        models = dataset.settings.other_models() if declared.asks_a_model else []
        slugs = (ModelIdentity(dataset.home, dataset.home.model(name)).slug for name in models)
        lists = [name for slug in slugs for name in (set_aside_store(dataset.home) / slug).sizes()]
        found = _models(dataset.home, models) | {"set-aside answers": lists or None}
        return dataset.settings.model_dump(include=names - EXPERIMENT_SETTINGS) | found

    def unneeded(dataset: Dataset[Any]) -> set[str]:
        return dataset.tables.published().keys() - {node.step.name for node in build_nodes(dataset)}

    run = later("placebench.evaluation.building:run_step")
    return Step(
        name=declared.name,
        description=declared.description,
        scope="dataset",
        run=lambda dataset: run(dataset, later(declared.run)),
        code=(reference_to(declared.run), reference_to(suite.settings_type)),
        after=declared.after,
        upstream=upstream,
        settings=settings,
        tables=declared.tables,
        checks=declared.checks,
        replaces=unneeded,
        must_finish=lambda dataset, facts: dataset.needs_images and "is_put_off" in facts,
    )


def _items_step(suite: Suite[Any]) -> Step[Any]:
    declared = BuildStep[Any](
        ITEMS,
        "One row for each photo, region or request that models are asked about, with its truth.",
        "placebench.evaluation.building:build_items",
        (suite.items_table,),
        tuple(step.name for step in suite.steps),
        {**suite.checks, "has_items": "The dataset has at least one item."},
    )
    step = _build_step(suite, declared)
    return replace(step, code=(*step.code, *_methods(suite, "build")), blocking=("has_items",))


def _trial_steps(suite: Suite[Any]) -> list[Step[Any]]:
    settings = partial(_trial_settings, suite)

    def step(name: str, above: str, function: str, code: Iterable[str], **rest: Any) -> Step[Any]:
        function = f"placebench.evaluation.{function}"
        return Step(
            name=name,
            scope="trial",
            run=later(function),
            code=(function, reference_to(suite.settings_type), *code),
            after=(above,),
            upstream=lambda trial: [node_of(trial, above)],
            settings=settings,
            **rest,
        )

    return [
        step(
            ANSWERS_STEP,
            ITEMS,
            "answers:collect",
            (*_methods(suite, *_ASKING_METHODS), *_JOURNAL_CODE),
            description="One row for each request, with its reply. It buys only what the journal lacks.",
            tables=(ANSWERS,),
            checks={
                "is_answered": "Every request got a reply, or every request of the sample that was asked.",
                "imports_are_read": "Every file that was imported still fits the dataset.",
            },
        ),
        step(
            PREDICTIONS,
            ANSWERS_STEP,
            "scores:predict",
            _methods(suite, "predict", "is_readable", "truth_columns"),
            description="One row for each item that a model received: parsed, judged or regressed.",
            tables=suite.all_tables,
            checks={
                **_NO_WARNINGS,
                "is_healthy": "Not nearly all replies are refused, empty or unreadable.",
                "keeps_truth_hidden": "No prompt of an ablation gives the truth away.",
            },
        ),
        step(
            SCORES,
            PREDICTIONS,
            "scores:score",
            _methods(
                suite, "items", "score", "clusters", "rank_metric", "rank_metric_of", "paper_counts_failures"
            ),
            description="One row for each metric of a result, under both protocols, with intervals.",
            tables=(METRICS, RESULTS),
            checks={
                **_NO_WARNINGS,
                "is_complete": "The model received every item, and every answer was scored.",
                "is_current": "Its data, prompt, model and code have not changed since it was scored.",
            },
            # Diagnostics add rows to `metrics`, and old ones must not stand beside new scores.
            replaces=lambda _: [DIAGNOSTICS],
        ),
        step(
            DIAGNOSTICS,
            SCORES,
            "scores:diagnose",
            _methods(suite, "diagnose"),
            description="Tables that explain one result, such as where and on what the model fails.",
            tables=suite.all_tables,
            checks=_NO_WARNINGS,
        ),
    ]


def _methods(suite: Suite[Any], *names: str) -> list[str]:
    """Each as `module:Class.name`, in every class that defines it, since one may call the next."""
    kinds = type(suite).__mro__
    return [f"{reference_to(kind)}.{name}" for name in names for kind in kinds if name in vars(kind)]


def _trial_settings(suite: Suite[Any], trial: Trial[Any]) -> dict[str, Any]:
    home, settings = trial.home, trial.dataset.settings
    models = [trial.model_name] * bool(trial.model) + settings.other_models()
    return {
        **suite.trial_settings(trial),
        **_models(home, models),
        "repeats": settings.repeats if settings.repeats > 1 and trial.source == "live" else None,
        "ablation": trial.ablation and trial.ablation.model_dump(include=set(Ablation.model_fields)),
        "caveat": suite.caveat(settings),
        "imported logs": list(imports_of(home, trial.key, trial.model_name).sizes()),
    }


def _models(home: Home, names: Iterable[str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name in names:
        model = home.model(name)
        given = model.model_dump(mode="json", exclude={*DELIVERY_SETTINGS, "cutoff"}, exclude_defaults=True)
        given["weights"] = revision(home, model)
        found |= {f"models.{name}.{setting}": value for setting, value in given.items()}
    return found
