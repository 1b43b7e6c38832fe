"""The bodies of Anthropic's Messages API."""

import re
from collections.abc import Iterable

from pybase64 import b64encode_as_string

from placebench.journal.messages import Reply, Status
from placebench.providers import schemas, streams
from placebench.providers.base import Call
from placebench.providers.endings import judged
from placebench.providers.wire import NO_ANSWER, Json, count, fields, label, merged, objects, text_of

ENDINGS: dict[str, Status] = {
    "end_turn": "ok",
    "stop_sequence": "ok",
    # It is paid for, and the suites' parsers take a reply of any shape.
    "schema_enforcement_failed": "ok",
    "refusal": "refused",
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
}
# Models up to Claude 4.5 think to a budget of tokens; later ones take an effort. Clouds add to the name.
TAKES_BUDGET = re.compile(r"claude-3|claude-[a-z]+-4(-[015])?([-@]\d{8})?(-v\d(:\d)?)?$")
BUDGETS = {"minimal": 1024, "low": 1024, "medium": 4096, "high": 16_384, "xhigh": 32_768, "max": 32_768}


def request(model_id: str, call: Call, is_streamed: bool = False) -> Json:
    params = dict(call.params)
    body: Json = {"system": call.system} if call.system else {}
    if effort := params.pop("reasoning_effort", None):
        body |= _thinking(model_id, str(effort), call.max_tokens)
        params.pop("thinking", None)
    if call.schema is not None:
        answer_format = {"type": "json_schema", "schema": schemas.strict(call.schema)}
        body = merged(body, {"output_config": {"format": answer_format}})
    if stop := params.pop("stop", None):
        body["stop_sequences"] = [stop] if isinstance(stop, str) else stop
    pictures = [
        {
            "type": "image",
            "source": {"type": "base64", "media_type": "image/jpeg", "data": b64encode_as_string(jpeg)},
        }
        for jpeg in call.images
    ]
    messages = [{"role": "user", "content": [*pictures, {"type": "text", "text": call.prompt}]}]
    extra = params.pop("extra_body", None) or {}
    fixed = {"model": model_id, "max_tokens": call.max_tokens, "messages": messages}
    return merged(body, {**params, **extra, **fixed, "stream": is_streamed or None})


def budgets(model_id: str, cap: int) -> dict[str, int]:
    """The tokens of thinking for each effort; empty for a model that takes the effort itself."""
    if not TAKES_BUDGET.search(model_id):
        return {}
    # Thinking counts towards the cap, so leave room for the answer.
    return {effort: max(min(budget, cap * 3 // 4), 1024) for effort, budget in BUDGETS.items()}


def _thinking(model_id: str, effort: str, cap: int) -> Json:
    if effort == "none":
        return {"thinking": {"type": "disabled"}}
    if by_effort := budgets(model_id, cap):
        return {"thinking": {"type": "enabled", "budget_tokens": by_effort[effort]}}
    effort = "low" if effort == "minimal" else effort
    return {"thinking": {"type": "adaptive"}, "output_config": {"effort": effort}}


def read(body: Json) -> Reply:
    stop, usage = label(body.get("stop_reason")), fields(body.get("usage"))
    fresh = count(usage, "input_tokens")
    reads, writes = count(usage, "cache_read_input_tokens"), count(usage, "cache_creation_input_tokens")
    reply = Reply(
        "ok",
        text_of(body.get("content")),
        input_tokens=None if fresh is None else fresh + (reads or 0) + (writes or 0),
        output_tokens=count(usage, "output_tokens"),
        cached_tokens=reads,
        cache_write_tokens=writes,
        reasoning_tokens=count(usage, "output_tokens_details", "thinking_tokens"),
        model_version=label(body.get("model")),
        notes=("the reply broke its schema",) if stop == "schema_enforcement_failed" else (),
        reasoning="".join(text_of(block.get("thinking")) for block in objects(body.get("content"))) or None,
        stop_reason=stop,
        stop_details=label(body.get("stop_details")),
        service_tier="fast" if usage.get("speed") == "fast" else label(usage.get("service_tier")),
        response_id=label(body.get("id")),
    )
    return judged(reply, ENDINGS, body.get("error") or (None if stop or "content" in body else NO_ANSWER))


def joined(events: Iterable[Json]) -> Json:
    body: Json = {}
    usage: Json = {}
    texts, thoughts = [], []
    for event in events:
        delta = fields(event.get("delta") or event.get("content_block"))
        match event.get("type"):
            case "message_start":
                body |= fields(event.get("message"))
                # The output is counted at the end.
                usage = fields(body.get("usage")) | {"output_tokens": None}
            case "content_block_start" | "content_block_delta":
                texts.append(text_of(delta.get("text")))
                thoughts.append(text_of(delta.get("thinking")))
            case "message_delta":
                body |= delta
                usage |= {name: value for name, value in fields(event.get("usage")).items() if value}
                usage["output_tokens"] = count(event, "usage", "output_tokens")
            case "error":
                body["error"] = event.get("error") or streams.CUT
    if not body.get("stop_reason"):
        body["error"] = body.get("error") or streams.CUT
    content = [{"type": "thinking", "thinking": "".join(thoughts)}, {"type": "text", "text": "".join(texts)}]
    return body | {"content": content, "usage": usage}
