"""Trains a LoRA adapter with PEFT and transformers' trainer. Importing this imports torch."""

import logging
import math
import shutil
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import peft
import torch
import transformers

from placebench.config.home import Home
from placebench.config.settings import ModelSettings
from placebench.config.tuned import Training
from placebench.errors import ConfigError
from placebench.output.progress import progress
from placebench.providers.base import Call
from placebench.providers.local_chat import ChatFormat
from placebench.providers.local_loading import commit_of, load, source_of

log = logging.getLogger(__name__)

CHECKPOINT_EVERY_S = 60
_WHOLE = "is_whole"
"""Written last into a checkpoint, since a kill can cut one short."""

Example = tuple[Callable[[], Call], str]
"""A call, whose pictures are read only when it is needed, and its right reply."""


def train_adapter(
    home: Home, base: ModelSettings, examples: Sequence[Example], training: Training, work: Path, out: Path
) -> list[float]:
    """Goes on from the last checkpoint in `work`, and saves the adapter in `out`. Returns the losses."""
    source = source_of(home, base)
    try:
        network, processor, _ = load(source)
    except Exception as error:
        reason = " ".join(str(error).split())[:300]
        raise ConfigError(
            f"{base.id} cannot be loaded ({reason}); check `id`, and the network if it must be downloaded."
        ) from None
    if any("lora_" in name for name, _ in network.named_parameters()):
        raise ConfigError(f"{base.id} is itself an adapter; train from its base model, or merge it first.")
    chat = ChatFormat(network, processor)
    transformers.set_seed(training.seed)
    adapted = peft.get_peft_model(network, _lora(network, training.rank))
    is_cpu = source.device == "cpu"
    arguments = _OneDevice(
        output_dir=str(work),
        num_train_epochs=training.epochs,
        learning_rate=training.learning_rate,
        warmup_steps=0.05,
        # One at a time: architectures pad their pictures in ways of their own.
        per_device_train_batch_size=1,
        gradient_accumulation_steps=training.batch_size,
        **({} if is_cpu else {"gradient_checkpointing": True}),  # A GPU is short of memory, not of time.
        use_cpu=is_cpu,
        seed=training.seed,
        logging_steps=1,
        logging_nan_inf_filter=False,
        save_strategy="no",
        disable_tqdm=True,
        report_to=[],
        remove_unused_columns=False,
        dataloader_pin_memory=False,
    )

    def collate(batch: Sequence[Example]) -> dict[str, Any]:
        [(call, reply)] = batch
        inputs, length = chat.encode_answered(call(), reply)
        return inputs | {"logits_to_keep": length + 1}

    trainer = _ReplyTrainer(adapted, arguments, collate, list(examples))
    trainer.model_accepts_loss_kwargs = False  # So that the trainer averages the examples' losses.
    trainer.remove_callback(transformers.PrinterCallback)
    steps = math.ceil(training.epochs * math.ceil(len(examples) / training.batch_size))
    checkpoint = max((file.parent for file in work.glob(f"*/{_WHOLE}")), key=_step_of, default=None)
    if done := _step_of(checkpoint) if checkpoint else 0:
        log.info("Going on from step %d of %d.", done, steps)
    losses: list[float] = []
    with progress("Training", steps - done, lambda: f"loss {_recent(losses):.3f}") as advance:
        trainer.add_callback(_Watch(work, losses, advance))
        try:
            trainer.train(checkpoint and str(checkpoint))
        except torch.OutOfMemoryError:
            raise ConfigError(
                f"{base.id} ran out of memory in training; lower its `max_images`, or take a smaller model."
            ) from None
    # The home may move, and a model on the Hub may change.
    config = adapted.peft_config["default"]
    config.base_model_name_or_path = base.id
    config.revision = None if source.content_hash else commit_of(source)
    adapted.save_pretrained(out, save_embedding_layers=False)
    return [own["loss"] for own in trainer.state.log_history if "loss" in own]


def _lora(network: Any, rank: int) -> Any:
    """On the language model's layers. The image encoder stays as it is, so that its work can be kept."""
    layers = {id(own) for own in network.get_decoder().modules() if isinstance(own, torch.nn.Linear)}
    layers.discard(id(network.get_output_embeddings()))
    names = [name for name, own in network.named_modules() if id(own) in layers]
    return peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=names or "all-linear")


def _step_of(checkpoint: Path) -> int:
    return int(checkpoint.name.rpartition("-")[2])


def _recent(losses: Sequence[float]) -> float:
    return sum(losses[-10:]) / max(len(losses[-10:]), 1)


class _OneDevice(transformers.TrainingArguments):
    @property
    def n_gpu(self) -> int:
        return min(super().n_gpu, 1)


class _ReplyTrainer(transformers.Trainer):
    """Only the reply's tokens are learnt, and only their logits are computed."""

    def compute_loss(self, model: Any, inputs: dict[str, Any], *_: object, **__: object) -> Any:
        length = inputs["logits_to_keep"] - 1
        logits = model(**inputs, use_cache=False).logits[0, -length - 1 : -1]
        return torch.nn.functional.cross_entropy(logits.float(), inputs["input_ids"][0, -length:])

    def save_model(self, output_dir: str, *_: object, **__: object) -> None:
        self.model.save_pretrained(output_dir, save_embedding_layers=False)  # Else PEFT asks the Hub.


class _Watch(transformers.TrainerCallback):
    """Shows progress, and has a checkpoint saved by the clock, since a step takes seconds or minutes."""

    def __init__(self, work: Path, losses: list[float], advance: Callable[[int], None]) -> None:
        self._work, self._losses, self._advance = work, losses, advance
        self._saved_s = time.monotonic()

    def on_step_end(self, args: Any, state: Any, control: Any, **_: object) -> None:
        control.should_save = time.monotonic() - self._saved_s >= CHECKPOINT_EVERY_S

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: object) -> None:
        if "loss" not in logs:
            return
        if not math.isfinite(logs["loss"] + logs.get("grad_norm", 0)):
            raise ConfigError(
                "Training diverged, so no model was added; lower the learning rate, or set the base "
                "model's `params: {dtype: float32}`."
            )
        self._losses.append(logs["loss"])
        self._advance(1)

    def on_save(self, args: Any, state: Any, control: Any, **_: object) -> None:
        (latest := self._work / f"checkpoint-{state.global_step}").joinpath(_WHOLE).touch()
        for older in set(self._work.glob("checkpoint-*")) - {latest}:
            (older / _WHOLE).unlink(missing_ok=True)
            shutil.rmtree(older)
        self._saved_s = time.monotonic()
