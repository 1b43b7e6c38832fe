"""Keeps what SmolVLM's frozen image encoder makes of each picture. Importing this imports torch.

On a CPU the encoder is most of a request's work, and every indicator and epoch shows the same pictures.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from transformers.modeling_outputs import BaseModelOutput

from placebench.storage.files import atomic

_MODEL_TYPES = ("idefics3", "smolvlm")


def keep_image_features(network: Any, folder: Path) -> None:
    """Does nothing on a GPU, for another architecture, or if an adapter has changed the encoder."""
    if network.device.type != "cpu" or network.config.model_type not in _MODEL_TYPES:
        return
    encoder, connector = network.model.vision_model, network.model.connector
    weights = [*encoder.named_parameters(), *connector.named_parameters()]
    if any("lora_" in name or "modules_to_save" in name for name, _ in weights):
        return
    folder /= _hash(tensor for _, tensor in weights)
    encode, connect = encoder.forward, connector.forward

    @torch.no_grad()
    def features_of(pixels: Any, mask: Any) -> Any:
        file = folder / f"{_hash([pixels, mask])}.safetensors"
        with suppress(OSError, SafetensorError, KeyError):
            return load_file(file)["features"]
        features = connect(encode(pixel_values=pixels, patch_attention_mask=mask).last_hidden_state)
        with suppress(OSError, SafetensorError), atomic(file) as partial:
            save_file({"features": features.contiguous()}, partial)
        return features

    def forward(pixel_values: Any, patch_attention_mask: Any, **_: object) -> Any:
        pictures = map(features_of, pixel_values.split(1), patch_attention_mask.split(1))
        return BaseModelOutput(last_hidden_state=torch.cat(list(pictures)))

    # The connector's output is a twentieth of the encoder's, so that is what is kept.
    encoder.forward, connector.forward = forward, lambda features: features


def _hash(tensors: Iterable[Any]) -> str:
    found = hashlib.sha256()
    for tensor in tensors:
        found.update(f"{tensor.dtype}{tuple(tensor.shape)}".encode())
        found.update(tensor.detach().contiguous().view(torch.uint8).numpy())
    return found.hexdigest()[:32]
