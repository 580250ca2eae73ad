"""Reading responses in OpenAI's format, which compatible servers send and litellm translates into."""

from transom_workers.models.backend import (
    CallDelta,
    Finish,
    Json,
    KeepAlive,
    ReasoningDelta,
    StreamEvent,
    TextDelta,
    ThinkingDelta,
)
from transom_workers.models.records import Usage


def read_chunk(chunk: Json) -> list[StreamEvent]:
    events: list[StreamEvent] = []
    if choices := chunk.get("choices"):
        events += _read_delta(choices[0].get("delta") or {})
        if reason := choices[0].get("finish_reason"):
            events.append(Finish(reason))
    usage = chunk.get("usage")
    if usage and usage.get("prompt_tokens"):
        events.append(_read_usage(usage))
    return events or [KeepAlive()]


def read_embeddings(items: list[Json]) -> list[list[float]]:
    # Gemini leaves out an index of zero.
    return [item["embedding"] for item in sorted(items, key=lambda item: item.get("index") or 0)]


def _read_delta(delta: Json) -> list[StreamEvent]:
    events: list[StreamEvent] = []
    if reasoning := delta.get("reasoning_content") or delta.get("reasoning"):
        events.append(ReasoningDelta(_string(reasoning)))
    for block in delta.get("thinking_blocks") or ():
        events.append(ThinkingDelta(block))
    if text := delta.get("content"):
        events.append(TextDelta(_string(text)))
    for call in delta.get("tool_calls") or ():
        events.append(_read_call(call))
    return events


def _read_call(call: Json) -> CallDelta:
    function = call.get("function") or {}
    return CallDelta(
        index=call.get("index") or 0,
        id=_string(call.get("id")),
        name=_string(function.get("name")),
        arguments=_string(function.get("arguments")),
    )


def _read_usage(usage: Json) -> Usage:
    details = usage.get("prompt_tokens_details") or {}
    return Usage(
        prompt=int(usage["prompt_tokens"]),
        output=int(usage.get("completion_tokens") or 0),
        cache_read=int(details.get("cached_tokens") or 0),
        cache_write=int(usage.get("cache_creation_input_tokens") or details.get("cache_write_tokens") or 0),
    )


def _string(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    raise TypeError(f"expected text, got {type(value).__name__}")
