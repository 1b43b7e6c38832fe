"""The bodies of Chat Completions, as OpenAI and the hosts that copy it write them."""

from collections.abc import Iterable
from typing import Any

from pybase64 import b64encode_as_string

from placebench.journal.messages import Reply, Status
from placebench.providers import schemas, streams
from placebench.providers.base import Call
from placebench.providers.endings import judged
from placebench.providers.wire import NO_ANSWER, Json, count, fields, first, label, merged, objects, text_of

ENDINGS: dict[str, Status] = {
    **dict.fromkeys(("stop", "eos", "eos_token", "end", "end_turn", "stop_sequence", "stop_word"), "ok"),
    **dict.fromkeys(("complete", "completed", "finished", "normal"), "ok"),
    **dict.fromkeys(("length", "model_length", "max_tokens", "max_output_tokens"), "truncated"),
    "model_context_window_exceeded": "truncated",
    **dict.fromkeys(("content_filter", "content_filtered", "refusal", "safety", "sensitive"), "refused"),
    **dict.fromkeys(("recitation", "prohibited_content", "guardrail_intervened"), "refused"),
}
TEXTS = ("content", "reasoning_content", "reasoning", "refusal")


def data_url(jpeg: bytes) -> str:
    return "data:image/jpeg;base64," + b64encode_as_string(jpeg)


def request(call: Call, detail: Any) -> Json:
    """The messages and the schema."""
    pictures = [
        {"type": "image_url", "image_url": merged({"url": data_url(jpeg)}, {"detail": detail})}
        for jpeg in call.images
    ]
    content = [*pictures, {"type": "text", "text": call.prompt}] if pictures else call.prompt
    system = [{"role": "system", "content": call.system}] if call.system else []
    body: Json = {"messages": [*system, {"role": "user", "content": content}]}
    if call.schema is not None:
        schema = {"name": "answer", "strict": True, "schema": schemas.strict(call.schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body


def read(body: Json) -> Reply:
    choice, usage = first(body.get("choices")), fields(body.get("usage"))
    message, finish = fields(choice.get("message")), label(choice.get("finish_reason"))
    text, refusal = text_of(message.get("content")), text_of(message.get("refusal"))
    prompt, written = count(usage, "prompt_tokens"), count(usage, "completion_tokens")
    if prompt and written is not None:
        # Some hosts count reasoning in the total alone.
        written = max(written, (count(usage, "total_tokens") or 0) - prompt)
    reply = Reply(
        "refused" if refusal else "ok",
        text or refusal,
        input_tokens=prompt,
        output_tokens=written,
        cached_tokens=count(usage, "prompt_tokens_details", "cached_tokens"),
        cache_write_tokens=count(usage, "prompt_tokens_details", "cache_write_tokens"),
        reasoning_tokens=count(usage, "completion_tokens_details", "reasoning_tokens"),
        cost_usd=reported_cost(usage),
        model_version=label(body.get("model")),
        reasoning=_reasoning(message) or None,
        stop_reason=finish,
        stop_details=_details(choice, finish) or label(refusal),
        service_tier=label(body.get("service_tier")),
        response_id=label(body.get("id")),
    )
    # A gateway may call any ending `stop`, and keep the true one beside it.
    native = (label(choice.get("native_finish_reason")) or "").lower()
    if finish == "stop" and (native.startswith("malformed") or native in ("other", "abort", "pause_turn")):
        reply.stop_reason = label(choice["native_finish_reason"])
    elif finish in (None, "stop") and message.get("tool_calls") and not text.strip():
        reply.stop_reason = "tool_calls"
    error = choice.get("error") or (body.get("error") if finish in (None, "error") else None)
    judged(reply, ENDINGS, error or (None if choice else NO_ANSWER))
    if reply.status == "ok" and reply.reasoning and not text.strip():
        reply.text = reply.reasoning
        reply.notes += ("the answer was read from the reasoning: the host sent no other text",)
    return reply


def joined(events: Iterable[Json]) -> Json:
    body: Json = {}
    choice: Json = {}
    pieces: dict[str, list[str]] = {name: [] for name in TEXTS}
    tool_calls: list[Json] = []
    is_done = False
    for event in events:
        is_done |= event is streams.DONE
        part = first(event.get("choices"))
        body |= {name: value for name, value in event.items() if value}
        choice |= {name: value for name, value in part.items() if value}
        delta = fields(part.get("delta"))
        tool_calls += objects(delta.get("tool_calls"))
        for name in TEXTS:
            pieces[name].append(_reasoning(delta) if name == "reasoning" else text_of(delta.get(name)))
    choice["message"] = {name: "".join(texts) for name, texts in pieces.items()} | {"tool_calls": tool_calls}
    if not (is_done or choice.get("finish_reason")):
        # A running count of output is too low.
        body["usage"] = {"prompt_tokens": count(body, "usage", "prompt_tokens")}
        body.setdefault("error", streams.CUT)
    return body | {"choices": [{"error": body.get("error")} | choice]}


def reported_cost(usage: Json) -> float | None:
    if (cost := _usd(usage.get("cost"))) is None or not usage.get("is_byok"):
        return cost
    # With the user's own key at OpenRouter, `cost` is only OpenRouter's fee.
    return cost + (_usd(fields(usage.get("cost_details")).get("upstream_inference_cost")) or 0)


def _usd(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value < 1e6 else None


def _reasoning(message: Json) -> str:
    return (
        text_of(message.get("reasoning_content"))
        or text_of(message.get("reasoning"))
        or "".join(text_of(part.get("thinking")) for part in objects(message.get("content")))
    )


def _details(choice: Json, finish: str | None) -> str | None:
    if finish == "content_filter":  # Azure names each filter, whether it applied or not.
        results = fields(choice.get("content_filter_results"))
        if applied := [name for name, result in results.items() if fields(result).get("filtered")]:
            return label(", ".join(applied))
    details = choice.get("stop_details") or fields(choice.get("message")).get("stop_details")
    native = label(choice.get("native_finish_reason"))
    return label(details) or (native if native != finish else None)
