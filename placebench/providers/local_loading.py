"""Loads a Hugging Face model, with its adapter if it is one. Importing this imports torch."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

from placebench.config.home import Home
from placebench.config.settings import ModelSettings
from placebench.errors import import_extra
from placebench.providers import capabilities, checkpoints
from placebench.providers.hub import announce_download
from placebench.providers.image_features import keep_image_features

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """All that decides what is loaded."""

    name: str
    root: Path
    features: Path
    content_hash: str | None
    device: str
    dtype: str
    revision: str
    is_trusted: bool


def source_of(home: Home, model: ModelSettings) -> Source:
    device = str(model.params.get("device") or torch.accelerator.current_accelerator(True) or "cpu")
    return Source(
        str(checkpoints.folder_of(home.root, model.id) or model.id),
        home.root,
        home.state / "image-features",
        capabilities.revision(home, model),
        device,
        str(model.params.get("dtype") or _fastest_dtype(device)),
        str(model.params.get("revision") or "main"),
        model.params.get("trust_remote_code") is True,
    )


def _fastest_dtype(device: str) -> str:
    if device != "cpu":
        return "auto"
    # Without hardware support, bfloat16 is emulated and several times slower.
    capabilities: dict[str, bool] = getattr(torch.cpu, "get_capabilities", dict)()
    return "bfloat16" if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16") else "float32"


def load(given: Source) -> tuple[Any, Any, str]:
    """The network, its processor or tokenizer, and its version."""
    source, revision = given.name, given.revision
    log.info("Loading %s on %s.", Path(source).name, given.device)
    announce_download(source, revision)
    options = {"revision": revision, "trust_remote_code": given.is_trusted}
    base, base_options = source, options
    if adapter_file := transformers.utils.find_adapter_config_file(source, revision=revision):
        adapter = checkpoints.read_adapter(Path(adapter_file))
        name = adapter["base_model_name_or_path"]
        base = str(checkpoints.folder_of(given.root, name) or name)
        base_options = options | {"revision": adapter.get("revision") or "main"}
        announce_download(base, adapter.get("revision"))
    config = transformers.AutoConfig.from_pretrained(base, **base_options)
    sees = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    loader = transformers.AutoModelForImageTextToText if sees else transformers.AutoModelForCausalLM
    network, report = loader.from_pretrained(
        base, dtype=given.dtype, device_map=given.device, output_loading_info=True, **base_options
    )
    if missing := sorted(report["missing_keys"]):
        raise ValueError(f"its files lack {len(missing)} weights, such as {missing[0]}")
    if adapter_file:
        _adapt(network, source, revision)
    keep_image_features(network, given.features)
    # Training may have changed the chat template, and then saved it beside the adapter.
    has_own = Path(source, "tokenizer_config.json").is_file() and (
        not sees or any(Path(source).glob("*processor_config.json"))
    )
    reader = transformers.AutoProcessor if sees else transformers.AutoTokenizer
    processor = reader.from_pretrained(source if has_own else base, **(options if has_own else base_options))
    if given.content_hash:
        return network.eval(), processor, f"local@{given.content_hash[:12]}"
    return network.eval(), processor, f"{source}@{commit_of(given, adapter_file)[:12]}"


def commit_of(source: Source, cached: str | None = None) -> str:
    """Of a model on the Hub, whose cache names each folder after its commit."""
    cached = cached or transformers.utils.cached_file(source.name, "config.json", revision=source.revision)
    return Path(cached).parent.name


def _adapt(network: Any, source: str, revision: str) -> None:
    """Left unmerged, since merging in 16 bits rounds small updates away."""
    peft = import_extra("peft", "local")
    wrapped = peft.PeftModel(network, peft.PeftConfig.from_pretrained(source, revision=revision))
    if missing := wrapped.load_adapter(source, "default", revision=revision).missing_keys:
        raise ValueError(f"the adapter does not fit its base model: it lacks {missing[0]}")
