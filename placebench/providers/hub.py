"""What a user sees while a model comes from the Hugging Face Hub."""

import logging
from pathlib import Path

from placebench.providers.checkpoints import WEIGHTS

log = logging.getLogger(__name__)


def announce_download(name: str, revision: str | None = None) -> None:
    """Call before loading a model. One line replaces the libraries' bars, which would garble ours."""
    import transformers
    from huggingface_hub import try_to_load_from_cache

    transformers.logging.disable_progress_bar()  # And those of the Hub's client.
    if Path(name).is_dir():
        return
    for file in ("config.json", "adapter_config.json"):
        cached = try_to_load_from_cache(name, file, revision=revision)
        if isinstance(cached, str) and any(any(Path(cached).parent.glob(own)) for own in WEIGHTS):
            return
    log.info("Downloading %s from Hugging Face. That happens once, and can take minutes.", name)
