"""The demo: baselines and a small local model on each suite's drawn sample."""

import importlib.util
import logging
import os
from pathlib import Path

from pipelines.workflows import Workflow
from placebench.config.home import Home, home_folder
from placebench.config.scaffold import DEMO_MODEL, is_free_for_demo, write_demo_home
from placebench.evaluation.answers import why_not
from placebench.evaluation.trials import dataset_keys, open_trial
from placebench.providers.hub import announce_download
from placebench.report.step import REPORT_NAME

log = logging.getLogger("placebench")


def run_demo(folder: Path | None, baselines_only: bool) -> Workflow:
    root = home_folder(folder)
    # Drawn samples must not land among a user's own files or results.
    if not (folder or os.environ.get("PLACEBENCH_HOME")) or not is_free_for_demo(root):
        root /= "placebench-demo"
    log.info("Drawing synthetic samples in %s.", root)
    write_demo_home(root)
    home = Home.open(root)
    workflow = Workflow(home)
    keys = workflow.build(dataset_keys(home))
    for model, settings in reversed(home.config.models.items()):
        is_local = model == DEMO_MODEL and settings.provider == "transformers" and not baselines_only
        if settings.provider == "baseline" or (is_local and _is_local_model_ready(home)):
            log.info("Running %s.", model)
            workflow.evaluate(model, [key for key in keys if not why_not(open_trial(home, model, key))])
    workflow.report(root / REPORT_NAME, is_private=False)
    return workflow


def _is_local_model_ready(home: Home) -> bool:
    model_id = home.model(DEMO_MODEL).id
    if not all(importlib.util.find_spec(name) for name in ("torch", "transformers")):
        log.warning(
            "%s needs the `local` extra (pip install '.[local]'), so only the baselines run.", model_id
        )
        return False
    from huggingface_hub import snapshot_download

    announce_download(model_id)
    try:
        snapshot_download(model_id, allow_patterns=["*.json", "*.txt", "*.jinja", "*.safetensors"])
    except Exception as error:  # The hub's client raises its own errors, and those of its HTTP library.
        log.warning(
            "%s could not be downloaded (%s), so only the baselines run.", model_id, type(error).__name__
        )
        return False
    return True
