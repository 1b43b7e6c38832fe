"""Calls as a Hugging Face model reads them: in its own chat format, as tensors."""

import io
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import jinja2
import torch
from PIL import Image

from placebench.providers.base import Call
from placebench.providers.local_jobs import IMAGING, PARAMS


class ChatFormat:
    def __init__(self, network: Any, processor: Any) -> None:
        self._network, self._processor = network, processor
        self.tokenizer = getattr(processor, "tokenizer", processor)
        self.tokenizer.padding_side = "left"
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        self._controls = [t.content for t in self.tokenizer.added_tokens_decoder.values() if t.special]
        ends = network.generation_config.eos_token_id
        self.ends = {*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id} - {None}
        """The tokens that end a reply."""

    def encode(self, calls: Sequence[Call]) -> tuple[dict[str, Any], list[tuple[str, ...]]]:
        """The model's inputs, and each call's notes."""
        texts, notes = zip(*map(self._render, calls), strict=True)
        return self._tensors(calls, texts), list(notes)

    def encode_answered(self, call: Call, reply: str) -> tuple[dict[str, Any], int]:
        """The inputs of a call followed by this reply, and how many of their tokens are the reply's."""
        prompt, written = self._render(call)[0], self._written(reply)
        own = self.tokenizer(written, add_special_tokens=False)["input_ids"]
        return self._tensors([call], [prompt + written]), len(own)

    def _written(self, reply: str) -> str:
        """As the model would go on from its prompt, up to the token that ends its turn."""
        ends = self.tokenizer.convert_ids_to_tokens(sorted(self.ends))
        if self._processor.chat_template:
            turns = [self._message("user", "?", 0), self._message("assistant", reply, 0)]
            asked = self._processor.apply_chat_template(turns[:1], add_generation_prompt=True, tokenize=False)
            whole = self._processor.apply_chat_template(turns, tokenize=False)
            before, _, after = whole.rpartition(reply)
            space = before.removeprefix(asked)
            end = next((token for token in ends if after.lstrip().startswith(token)), ends[0])
            return (space if space.isspace() else "") + reply + end
        return reply + ends[0]

    def _tensors(self, calls: Sequence[Call], texts: Sequence[str]) -> dict[str, Any]:
        start = self.tokenizer.bos_token
        options: dict[str, Any] = {"add_special_tokens": not (start and texts[0].startswith(start))}
        if calls[0].images:
            if self._processor is self.tokenizer:
                raise ValueError("it is text-only; set `vision: false`")
            options["images"] = [
                [Image.open(io.BytesIO(jpeg)).convert("RGB") for jpeg in c.images] for c in calls
            ]
            if hasattr(self._processor.image_processor, "do_image_splitting"):
                options["do_image_splitting"] = False
            options |= {name: calls[0].params[name] for name in IMAGING if name in calls[0].params}
        encoded = self._processor(text=list(texts), padding=True, return_tensors="pt", **options)
        device, dtype = self._network.device, self._network.dtype
        return {
            name: value.to(device, dtype if value.is_floating_point() else None)
            if torch.is_tensor(value)
            else value
            for name, value in encoded.items()
        }

    def _render(self, call: Call) -> tuple[str, tuple[str, ...]]:
        """The prompt in the model's own chat format, with notes on what it cannot honour."""
        template = str(self._processor.chat_template or "")
        unused = [name for name in call.params if name not in PARAMS]
        unused += ["structured_output"] if call.schema is not None else []
        switches = {}
        if effort := call.params.get("reasoning_effort"):
            offered = {"enable_thinking": effort != "none", "reasoning_effort": effort}
            switches = {name: value for name, value in offered.items() if name in template}
            unused += [] if switches else ["reasoning_effort"]
        notes = tuple(f"{name} dropped: the model has no such setting" for name in unused)
        prompt, system = self._as_text(call.prompt), self._as_text(call.system or "")
        joined = f"{system}\n\n{prompt}" if system else prompt
        if not template:
            return str(getattr(self._processor, "image_token", "")) * len(call.images) + joined, notes

        def chat(prompt: str, system: str) -> str:
            turns = [self._message("system", system, 0)] if system else []
            turns.append(self._message("user", prompt, len(call.images)))
            return self._processor.apply_chat_template(
                turns, add_generation_prompt=True, tokenize=False, **switches
            )

        with suppress(jinja2.TemplateError):
            if system.strip() in (text := chat(prompt, system)):
                return text, notes
        return chat(joined, ""), (*notes, "system prompt put before the prompt: the model has no system role")

    def _message(self, role: str, text: str, images: int) -> dict[str, Any]:
        if self._processor is self.tokenizer:
            return {"role": role, "content": text}
        return {"role": role, "content": [*[{"type": "image"}] * images, {"type": "text", "text": text}]}

    def _as_text(self, text: str) -> str:
        """Break up control tokens, so that `<image>` in a user's text stays text."""
        for token in self._controls:
            text = text.replace(token, f"{token[0]} {token[1:]}")
        return text
