"""Embeddings from Hugging Face encoders. Each is computed once, and kept in the lake."""

import contextlib
import io
import logging
import uuid
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

from placebench.config.home import Home
from placebench.errors import ConfigError, PlacebenchError, import_extra
from placebench.output.progress import progress
from placebench.providers import checkpoints
from placebench.providers.hub import announce_download
from placebench.readers import images
from placebench.storage.hashing import digest
from placebench.storage.store import Store

log = logging.getLogger(__name__)

_BATCH = 16
_ROWS_IN_FILE = 512
_MOST_TOKENS = 512

Embed = Callable[[Sequence[str]], Any]


def embed_texts(home: Home, encoder: str, texts: Sequence[str]) -> np.ndarray:
    """One row a text: the mean of its tokens' last hidden states."""

    def load() -> Embed:
        network, _ = _network(home, encoder)
        tokenizer = _pretrained("AutoTokenizer", home, encoder)
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        longest = min(tokenizer.model_max_length, _MOST_TOKENS)

        def embed(batch: Sequence[str]) -> Any:
            tokens = tokenizer(
                list(batch), padding=True, truncation=True, max_length=longest, return_tensors="pt"
            )
            states = network(**tokens.to(network.device)).last_hidden_state
            mask = tokens["attention_mask"].unsqueeze(-1)
            return (states * mask).sum(1) / mask.sum(1)

        return embed

    return _remembered(home, encoder, "captions", texts, load)


def embed_prompts(home: Home, encoder: str, texts: Sequence[str]) -> np.ndarray:
    """One row a text, in the space of the same encoder's `embed_images`."""

    def load() -> Embed:
        network, _ = _network(home, encoder)
        if not hasattr(network, "get_text_features") or not hasattr(network, "get_image_features"):
            raise ConfigError(
                f"{encoder} does not encode both texts and pictures; name one like CLIP or SigLIP."
            )
        tokenizer = _pretrained("AutoTokenizer", home, encoder)
        # SigLIP was trained on lower-case texts padded to one length, and reads the last position.
        is_siglip = "siglip" in network.config.model_type
        length = network.config.text_config.max_position_embeddings
        padding = "max_length" if is_siglip else "longest"

        def embed(batch: Sequence[str]) -> Any:
            batch = [text.lower() if is_siglip else text for text in batch]
            tokens = tokenizer(
                batch, padding=padding, truncation=True, max_length=length, return_tensors="pt"
            )
            given = {"input_ids": tokens["input_ids"]} if is_siglip else tokens
            on_device = {name: values.to(network.device) for name, values in given.items()}
            return network.get_text_features(**on_device).pooler_output

        return embed

    return _remembered(home, encoder, "prompts", texts, load)


def embed_images(home: Home, encoder: str, image_ids: Sequence[str]) -> np.ndarray:
    """One row a picture: the encoder's own pooled output, else the mean over its patches."""

    def load() -> Embed:
        network, has_pooler = _network(home, encoder)
        processor = _pretrained("AutoImageProcessor", home, encoder)
        # CLIP and its kin hold a text encoder too.
        forward = getattr(network, "get_image_features", network)

        def embed(batch: Sequence[str]) -> Any:
            pictures = [Image.open(io.BytesIO(images.load(home.lake.images, image))) for image in batch]
            output = forward(**processor(images=pictures, return_tensors="pt").to(network.device))
            if has_pooler and output.get("pooler_output") is not None:
                return output.pooler_output.flatten(1)
            states = output.last_hidden_state
            return states.mean(1) if states.ndim == 3 else states.mean((2, 3))

        return embed

    return _remembered(home, encoder, "pictures", image_ids, load)


def version_of(home: Home, encoder: str) -> str:
    """A folder's content or a Hub commit, so that versions never mix. Fails if the encoder is absent."""
    with _explained(encoder):
        if content_hash := checkpoints.folder_hash(home, encoder):
            return content_hash
        import_extra("torch", "local")
        config = import_extra("transformers", "local").utils.cached_file(encoder, "config.json")
        return f"{encoder}@{Path(config).parent.name}"  # The Hub's cache names a folder after its commit.


def _remembered(
    home: Home, encoder: str, kind: str, inputs: Sequence[str], load: Callable[[], Embed]
) -> np.ndarray:
    if not inputs:
        return np.empty((0, 1))
    store = home.lake.store / f"derived/embeddings/{digest([kind, version_of(home, encoder)])[:32]}"
    known = _recall(store, inputs)
    # By length, so that a batch needs little padding.
    if lacking := sorted(set(inputs) - known.keys(), key=lambda given: (len(given), given)):
        torch = import_extra("torch", "local")
        with (
            _explained(encoder),
            torch.inference_mode(),
            progress(f"Embedding {kind}", len(lacking)) as advance,
        ):
            embed = load()
            for part in _pieces(lacking, _ROWS_IN_FILE):
                for batch in _pieces(part, _BATCH):
                    known.update(zip(batch, embed(batch).cpu().numpy(), strict=True))
                    advance(len(batch))
                with store.create(f"{uuid.uuid4().hex}.parquet") as file:
                    pq.write_table(
                        pa.table({"input": part, "vector": [known[given] for given in part]}), file
                    )
    return np.array([known[given] for given in inputs], float)


def _recall(store: Store, inputs: Sequence[str]) -> dict[str, np.ndarray]:
    known, wanted = {}, set(inputs)
    for name in store.sizes():
        try:
            with store.open(name) as file:
                rows = pq.ParquetFile(file).read()
        except (pa.ArrowInvalid, OSError):
            log.warning("%s is damaged, so it is being rebuilt.", store.path(name))
            store.delete(name)
            continue
        pairs = zip(rows["input"].to_pylist(), rows["vector"].to_numpy(), strict=True)
        known.update({given: vector for given, vector in pairs if given in wanted})
    return known


def _pieces(inputs: list[str], size: int) -> Iterator[list[str]]:
    return (inputs[start : start + size] for start in range(0, len(inputs), size))


def _network(home: Home, encoder: str) -> tuple[Any, bool]:
    """The network, and whether its pooler was trained: a classifier's files leave it random."""
    torch = import_extra("torch", "local")
    network, report = _pretrained("AutoModel", home, encoder, dtype="float32", output_loading_info=True)
    if missing := sorted(name for name in report["missing_keys"] if "pooler" not in name):
        raise ValueError(f"its files lack {len(missing)} weights, such as {missing[0]}")
    return network.to(torch.accelerator.current_accelerator(True) or "cpu").eval(), not report["missing_keys"]


def _pretrained(loader: str, home: Home, encoder: str, **options: Any) -> Any:
    """Quietly, since transformers lists every weight of a head that an encoder does not use."""
    transformers = import_extra("transformers", "local")
    source, verbosity = (
        checkpoints.folder_of(home.root, encoder) or encoder,
        transformers.logging.get_verbosity(),
    )
    transformers.logging.set_verbosity_error()
    try:
        announce_download(str(source))
        return getattr(transformers, loader).from_pretrained(str(source), trust_remote_code=False, **options)
    finally:
        transformers.logging.set_verbosity(verbosity)


@contextlib.contextmanager
def _explained(encoder: str) -> Iterator[None]:
    try:
        yield
    except PlacebenchError:
        raise
    except ImportError as error:  # Such as a tokenizer's sentencepiece.
        raise ConfigError(
            f"The encoder {encoder} needs a library ({' '.join(str(error).split())[:100]}); "
            "install the 'local' extra, with pip install '.[local]' in Placebench's folder."
        ) from None
    except Exception as error:  # Each architecture fails in its own way.
        reason = " ".join(str(error).split())[:200]
        raise ConfigError(
            f"The encoder {encoder} cannot be run ({reason}); check `encoder`, and the network if it must "
            "be downloaded."
        ) from None
