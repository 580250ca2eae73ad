"""Reading responses in OpenAI's format, which compatible servers send and litellm translates into."""

import re

from transom_workers.models.backends.protocol import (
    CallDelta,
    Finish,
    Json,
    KeepAlive,
    ReasoningDelta,
    StreamEvent,
    TextDelta,
    ThoughtDelta,
)
from transom_workers.models.formats import replay
from transom_workers.models.records import Usage

_UNFINISHED = {
    "content_filter": re.compile(r"content_filter|refusal|safety|recitation|prohibited|blocklist|sensitive|guardrail"),
    "length": re.compile(r"length|max_tokens|context_window"),
    "error": re.compile(r"error|abort|malformed|insufficient"),
}
"""Compatible servers pass on the finish reasons of whoever is behind them, such as `content_filter: RECITATION`."""


def read_chunk(chunk: Json) -> list[StreamEvent]:
    events: list[StreamEvent] = []
    if choices := chunk.get("choices"):
        events += _read_delta(choices[0].get("delta") or {})
        if choices[0].get("finish_reason"):
            events.append(_read_finish(choices[0]))
    usage = chunk.get("usage")
    if usage and usage.get("prompt_tokens"):
        events.append(_read_usage(usage))
    return events or [KeepAlive()]


def read_embeddings(items: list[Json]) -> list[list[float]]:
    # Gemini leaves out an index of zero.
    return [item["embedding"] for item in sorted(items, key=lambda item: item.get("index") or 0)]


def _read_delta(delta: Json) -> list[StreamEvent]:
    events: list[StreamEvent] = []
    content = delta.get("content")
    if isinstance(content, list):
        # Mistral sends its reasoning and its answer as typed parts.
        thoughts = [part for each in content if each["type"] == "thinking" for part in each["thinking"]]
        if thought := _text_of(thoughts):
            events.append(ThoughtDelta(thought))
        content = _text_of(content)
    reasoning = {name: _string(delta[name]) for name in replay.TEXT_FIELDS if delta.get(name)}
    blocks = {name: [{**block} for block in delta[name]] for name in replay.BLOCK_FIELDS if delta.get(name)}
    if reasoning or blocks:
        events.append(ReasoningDelta(reasoning | blocks))
    if text := content or delta.get("refusal"):
        events.append(TextDelta(_string(text)))
    for call in delta.get("tool_calls") or ():
        events.append(_read_call(call))
    return events


def _text_of(parts: list[Json]) -> str:
    return "".join(_string(part["text"]) for part in parts if part.get("type", "text") == "text")


def _read_call(call: Json) -> CallDelta:
    function = call.get("function") or {}
    return CallDelta(
        index=call.get("index") or 0,
        id=_string(call.get("id")),
        name=_string(function.get("name")),
        arguments=_string(function.get("arguments")),
        extra={name: call[name] for name in replay.CALL_FIELDS if call.get(name)},
    )


def _read_finish(choice: Json) -> Finish:
    """OpenRouter and litellm translate some reasons into `stop`, and keep the provider's own word beside it."""
    native = (choice.get("provider_specific_fields") or choice).get("native_finish_reason")
    words = f"{choice['finish_reason']} {native}".lower()
    return Finish(next((reason for reason, pattern in _UNFINISHED.items() if pattern.search(words)), "stop"))


def _read_usage(usage: Json) -> Usage:
    details = usage.get("prompt_tokens_details") or {}
    prompt = int(usage["prompt_tokens"])
    return Usage(
        prompt=prompt,
        # xAI counts reasoning only in the total, and charges for it as output.
        output=max(int(usage.get("completion_tokens") or 0), int(usage.get("total_tokens") or 0) - prompt),
        cache_read=int(details.get("cached_tokens") or 0),
        cache_write=int(usage.get("cache_creation_input_tokens") or details.get("cache_write_tokens") or 0),
    )


def _string(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    raise TypeError(f"expected text, got {type(value).__name__}")
