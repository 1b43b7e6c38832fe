"""A local model, fine-tuned on an urban dataset. It trains only when told what, as that can take hours."""

import dagster as dg
from pydantic import Field, ValidationError

from assets.options import spec_of
from assets.partitions import DATASETS, sync_partitions
from assets.reporting import reported
from assets.trials import QUESTIONS, score_and_fail
from placebench.automation.runs import carry_out
from placebench.config.tuned import FOLDER, Training
from placebench.errors import ConfigError
from placebench.evaluation.steps import DIAGNOSTICS, node_of
from placebench.evaluation.trials import open_trial
from placebench.graph.ensure import ensure
from placebench.readers.yaml_io import explain
from resources.home import HomeResource

TUNED_MODEL = "tuned_model"
_USUAL = Training()


class TuningOptions(dg.Config):
    model: str | None = Field(None, description="The base: a local model, a Hugging Face name or a folder.")
    name: str | None = Field(None, description="The new model's name.")
    epochs: float = Field(_USUAL.epochs, description="Passes over the training split.")
    learning_rate: float = Field(_USUAL.learning_rate, description="AdamW's, at its peak.")
    rank: int = Field(_USUAL.rank, description="LoRA's rank.")
    batch_size: int = Field(_USUAL.batch_size, description="Examples in one step.")
    seed: int = Field(_USUAL.seed, description="For the adapter's start and the examples' order.")


@dg.asset(name=TUNED_MODEL, group_name="tuning", deps=[QUESTIONS], partitions_def=DATASETS)
def tuned_model(
    context: dg.AssetExecutionContext, config: TuningOptions, home: HomeResource
) -> dg.MaterializeResult:
    """A LoRA adapter in `tuned/`, which is then a model of its own, scored on the dataset's benchmark."""
    from placebench.suites.urban import tuning  # Its libraries would slow every other run.

    with reported(context) as reporter:
        opened, key = home.open(), context.partition_key
        if not (config.model or config.name):  # As when every asset is materialized.
            return dg.MaterializeResult(metadata={"note": "Not trained: set `model` and `name`."})
        if not (config.model and config.name):
            raise ConfigError("Training needs a base and a name for the new model; set `model` and `name`.")
        try:
            training = Training(**config.model_dump(exclude={"model", "name"}))
        except ValidationError as error:
            raise ConfigError(explain(error)) from None
        record = tuning.train(opened, config.model, key, config.name, training, reporter)
        sync_partitions(context.instance, opened := home.open())
        trial = open_trial(opened, config.name, key)
        if (outcome := carry_out(trial, spec_of(context.run, None), on_built=reporter)).failure:
            score_and_fail(trial, outcome, reporter)
        ensure(node_of(trial, DIAGNOSTICS), reporter)
    return dg.MaterializeResult(
        metadata={
            "model": config.name,
            "path": dg.MetadataValue.path(opened.root / FOLDER / config.name),
            "examples": record.n_examples,
            "loss by step": dg.MetadataValue.json([round(loss, 3) for loss in record.losses]),
        }
    )
