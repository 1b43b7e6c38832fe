"""Answers batches with a Hugging Face model. Importing this imports torch."""

import logging
import sys
import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import torch
import transformers

from placebench.config.home import Home
from placebench.config.settings import ModelSettings
from placebench.journal.messages import Reply
from placebench.providers.base import CallError
from placebench.providers.expected_value import ExpectedDigits
from placebench.providers.local_chat import ChatFormat
from placebench.providers.local_jobs import REPETITION, SAMPLING, Job
from placebench.providers.local_loading import Source, load, source_of

log = logging.getLogger(__name__)
_loading = threading.Lock()


class _Abandoned(Exception):
    """Nobody waits for this batch any more."""


def load_engine(home: Home, model: ModelSettings) -> "Engine":
    with _loading:
        return _engine(source_of(home, model))


@lru_cache(maxsize=2)  # A model and its judge.
def _engine(source: Source) -> "Engine":
    return Engine(*load(source))


class Engine:
    def __init__(self, network: Any, processor: Any, version: str) -> None:
        self.most_rows = sys.maxsize
        """Lowered when a batch runs out of memory."""
        self._network, self._chat, self._version = network, ChatFormat(network, processor), version
        self._window = getattr(network.config.get_text_config(), "max_position_embeddings", None)
        self._turn = threading.Lock()
        self._jobs: Sequence[Job] = ()
        # Reading a batch of pictures takes many seconds, so look up between layers, not between tokens.
        for layers in network.modules():
            for layer in layers if isinstance(layers, torch.nn.ModuleList) else ():
                layer.register_forward_pre_hook(self._stop_if_abandoned)

    def answer(self, jobs: Sequence[Job]) -> None:
        """Settle every job, each as soon as its own reply ends. A failed batch is tried in halves."""
        jobs = [job for job in jobs if not job.outcome.done()]
        try:
            if jobs:
                with self._turn, torch.inference_mode():
                    self._jobs = jobs
                    self._generate(jobs)
            return
        except _Abandoned:
            return
        except Exception as error:  # Only the words are kept: a traceback would hold on to the tensors.
            reason = " ".join(str(error).split())[:300] or type(error).__name__
        is_memory = any(words in reason for words in ("out of memory", "allocate memory", "MemoryError"))
        if len(jobs) == 1:
            remedy = "; lower `max_images` or `max_tokens`" if is_memory else ""
            jobs[0].settle(CallError("rejected", f"The model could not answer ({reason}){remedy}."))
            return
        half = (len(jobs) + 1) // 2
        if is_memory and half < self.most_rows:
            self.most_rows = half
            log.warning("Out of memory; going on in batches of %d.", half)
        self.answer(jobs[:half])
        self.answer(jobs[half:])

    def _stop_if_abandoned(self, *_: object) -> None:
        if all(job.outcome.done() for job in self._jobs):
            raise _Abandoned

    def _generate(self, jobs: Sequence[Job]) -> None:
        params = jobs[0].call.params
        inputs, notes = self._chat.encode([job.call for job in jobs])
        lengths = inputs["attention_mask"].sum(dim=1).tolist()
        if self._window and max(lengths) >= self._window:
            raise ValueError(f"the prompt has {max(lengths):,} tokens, and the model reads {self._window:,}")
        caps = [
            min(job.call.max_tokens, (self._window or sys.maxsize) - length)
            for job, length in zip(jobs, lengths, strict=True)
        ]
        steps, digits = 0, ExpectedDigits(self._chat.tokenizer) if params.get("expected_value") else None

        def settle_finished(tokens: Any, *_: object, **__: object) -> Any:
            nonlocal steps
            steps += 1
            for row, (job, last) in enumerate(zip(jobs, tokens[:, -1].tolist(), strict=True)):
                if not job.outcome.done() and (last in self._chat.ends or steps >= caps[row]):
                    text = self._chat.tokenizer.decode(tokens[row, -steps:], skip_special_tokens=True)
                    if digits and last in self._chat.ends:
                        text = digits.rewrite(row, tokens[row, -steps:].tolist()) or text
                    reply = Reply(
                        "ok" if last in self._chat.ends else "truncated",
                        text.strip(),
                        input_tokens=lengths[row],
                        output_tokens=steps,
                        model_version=self._version,
                        notes=notes[row],
                        stop_reason="eos" if last in self._chat.ends else "length",
                    )
                    job.settle(reply)
            return torch.tensor([job.outcome.done() for job in jobs], device=tokens.device)

        self._network.generate(
            **inputs,
            **_decoding(params),
            num_beams=1,
            max_new_tokens=max(caps),
            pad_token_id=self._chat.tokenizer.pad_token_id,
            logits_processor=transformers.LogitsProcessorList([digits] if digits else []),
            stopping_criteria=transformers.StoppingCriteriaList([settle_finished]),
        )
        if not all(job.outcome.done() for job in jobs):
            raise ValueError("its generation settings stopped it early")


def _decoding(params: Mapping[str, Any]) -> dict[str, Any]:
    """Greedy unless asked otherwise, whatever the model's own default."""
    is_sampled = params.get("do_sample", bool(params.get("temperature"))) and params.get("temperature") != 0
    names = (*SAMPLING, *REPETITION) if is_sampled else REPETITION
    options = {name: params[name] for name in names if params.get(name) is not None}
    # transformers refuses a whole number for these.
    options |= {name: float(options[name]) for name in options.keys() & {"temperature", "repetition_penalty"}}
    return options | {"do_sample": bool(is_sampled)}
