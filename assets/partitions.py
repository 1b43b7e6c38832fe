"""One grid for all suites. Both dimensions are dynamic, and follow the config."""

import dagster as dg

from placebench.chain.keys import dataset_keys, model_names
from placebench.home import Home

MODELS = dg.DynamicPartitionsDefinition(name="model")
DATASETS = dg.DynamicPartitionsDefinition(name="dataset")
TRIALS = dg.MultiPartitionsDefinition({"model": MODELS, "dataset": DATASETS})


def trial_key(model: str, dataset: str) -> dg.MultiPartitionKey:
    return dg.MultiPartitionKey({"model": model, "dataset": dataset})


def model_and_dataset(partition_key: str) -> tuple[str, str]:
    keys = TRIALS.get_partition_key_from_str(partition_key).keys_by_dimension
    return keys["model"], keys["dataset"]


def sync_partitions(instance: dg.DagsterInstance, home: Home) -> None:
    for dimension, wanted in {"model": model_names(home), "dataset": dataset_keys(home)}.items():
        known = set(instance.get_dynamic_partitions(dimension))
        if new := [key for key in wanted if key not in known]:
            instance.add_dynamic_partitions(dimension, new)
        for key in known.difference(wanted):
            instance.delete_dynamic_partition(dimension, key)
