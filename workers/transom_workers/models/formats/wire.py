"""A prompt as the request that one model will accept. Pure, so the same history always gives the same bytes."""

import base64
import hashlib
import json
import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from typing import get_args

from transom.conversations.messages import Message, ToolCall
from transom.turns.options import Effort
from transom_workers import framing
from transom_workers.models.backends.protocol import Json
from transom_workers.models.formats import replay
from transom_workers.models.records import Converted, Model, Prompt
from transom_workers.models.routes import OLLAMA

THINKING_BUDGETS: dict[Effort, int] = {
    "max": 32_768,
    "xhigh": 8192,
    "high": 4096,
    "medium": 2048,
    "low": 1024,
    "minimal": 1024,
}
_OPENING = b'"messages": ['
_ALPHANUMERICS = string.ascii_letters + string.digits
_NOT_IN_A_NAME = re.compile(r"[^a-zA-Z0-9_-]")


class _Entries(list[Json]):
    """A body's messages, of which the first have been serialised already."""

    start = Converted()


def body(model: Model, prompt: Prompt, *, image_data: bool = True) -> Json:
    messages = _messages(model, prompt, image_data)
    route = model.route
    request: Json = {
        "model": route.name if route.direct else route.litellm_name,
        "messages": messages,
        model.output_field: prompt.max_output,
        "stream": True,
        **prompt.sampling.given,
    }
    if model.takes_stream_options:
        request["stream_options"] = {"include_usage": True}
    if prompt.tools and model.tools:
        request["tools"] = [tool.as_function() for tool in prompt.tools]
        if not prompt.may_call:
            request["tool_choice"] = "none"
    if model.reasoning and prompt.effort:
        request |= _effort(model, prompt.effort, prompt.max_output, messages)
    elif model.thinks_unasked:
        request["thinking"] = {"type": "adaptive", "display": "summarized"}
    if route.provider == OLLAMA:
        # Without this, Ollama silently drops whatever does not fit its own small default.
        request["num_ctx"] = model.window
    extra = deepcopy(model.profile.extra_body)
    return request | (extra if route.direct or not extra else {"extra_body": extra})


def encoded(request: Json) -> bytes:
    """The request as JSON, as it is sent."""
    messages = request.get("messages")
    if not isinstance(messages, _Entries):
        return _json(request)
    before, opening, after = _json(request | {"messages": messages[len(messages.start.entries) :]}).partition(_OPENING)
    return b"".join([before, opening, messages.start.json, after])


def size(request: Json) -> int:
    return len(encoded(request))


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def _effort(model: Model, effort: Effort, max_output: int, messages: list[Json]) -> Json:
    if model.thinks_on_budget:
        budget = min(THINKING_BUDGETS.get(effort, 0), max_output // 2)
        if budget < THINKING_BUDGETS["minimal"] or _loop_began_without_thinking(messages):
            return {}
        return {"thinking": {"type": "enabled", "budget_tokens": budget}}
    levels = get_args(Effort)
    nearest = min(reversed(model.efforts), key=lambda level: abs(levels.index(level) - levels.index(effort)))
    return {"reasoning_effort": "none" if nearest == "off" else nearest}


def _loop_began_without_thinking(messages: list[Json]) -> bool:
    """Claude refuses to start thinking in the middle of a tool loop, as after a fallback from another model."""
    opening = None
    for message, before in pairwise(reversed(messages)):
        if message["role"] == "assistant":
            opening = message
        elif message["role"] == "user" and before["role"] != "tool":
            break
    return opening is not None and "thinking_blocks" not in opening


def _messages(model: Model, prompt: Prompt, image_data: bool) -> list[Json]:
    """Earlier exchanges are converted once. Images are too large to keep, so a prompt with any is converted whole."""
    start = Converted()

    def convert_more(done: Converted, more: Sequence[Message]) -> Converted:
        uses, taken = done.call_uses.copy(), set(done.call_ids)
        stretch = replace(prompt, system="" if done.entries else prompt.system, messages=tuple(more), stable=len(more))
        entries = _convert(model, stretch, image_data, uses, taken, is_last=False)
        text = b"".join([done.json, *(_json(entry) + b", " for entry in entries)])
        return Converted((*done.entries, *entries), text, uses, frozenset(taken))

    if prompt.converted and not prompt.images and (cut := _last_exchange(prompt)):
        given = model, prompt.system, bool(prompt.tools)
        start = prompt.converted.over(prompt.messages[:cut], convert_more, given)
        prompt = replace(prompt, system="", messages=prompt.messages[cut:], stable=prompt.stable - cut)
    entries = _Entries(start.entries)
    entries.start = start
    entries += _convert(model, prompt, image_data, start.call_uses.copy(), set(start.call_ids), is_last=True)
    return entries


def _last_exchange(prompt: Prompt) -> int:
    """Where the newest stable question follows an answer. Nothing after it changes how those before it are sent."""
    for position in range(prompt.stable - 1, 0, -1):
        answer, question = prompt.messages[position - 1 : position + 1]
        is_answer = answer.role == "assistant" and not answer.calls and answer.text.strip()
        if is_answer and question.role == "user" and question.text.strip():
            return position
    return 0


def _convert(
    model: Model, prompt: Prompt, image_data: bool, uses: Counter[str], taken: set[str], *, is_last: bool
) -> list[Json]:
    """`uses` and `taken` hold the ids of earlier calls, as they were given and as they were sent. Both are added to."""
    entries: list[Json] = []
    stable_end: Json | None = None
    newest_result: Json | None = None
    has_tools = prompt.tools and model.tools
    history = _paired(_replayable(model, prompt), uses, taken) if has_tools else _flattened(prompt.messages)
    for position, message in history:
        if message.role == "tool":
            end = {"role": "tool", "tool_call_id": message.call_id, "content": _or_placeholder(message.text)}
            entries.append(end)
            if model.route.direct and model.route.takes_cache_markers:
                # OpenRouter reads a marker only on a part. litellm moves it there by itself.
                entries[-1]["content"] = [end := _text(end["content"])]
            newest_result = end if position >= prompt.stable else None
        else:
            parts = _parts(message, model, prompt, image_data)
            if not (parts or message.calls):
                continue
            if not entries and message.role == "assistant":
                # Several providers and most chat templates insist that the user speaks first.
                entries.append({"role": "user", "content": [_text("(Earlier messages are left out.)")]})
            if not entries or entries[-1]["role"] != message.role:
                entries.append({"role": message.role, "content": []})
            _extend(entries[-1], parts, message)
            if not parts:
                continue
            end = parts[-1]
        if position < prompt.stable:
            stable_end = end

    if model.demands:
        for entry in entries:
            if entry["role"] == "assistant":
                replay.stand_in(entry, model.demands)
    system = _text(prompt.system) if prompt.system.strip() else None
    if system:
        entries.insert(0, {"role": "system", "content": [system]})
    if model.route.takes_cache_markers:
        for marked in filter(None, (system, stable_end if is_last else None, newest_result)):
            marked["cache_control"] = {"type": "ephemeral"}
    else:
        for entry in entries:
            # Plain strings are the one form that every server takes.
            if entry["role"] != "tool" and all(part["type"] == "text" for part in entry["content"]):
                entry["content"] = "\n\n".join(part["text"] for part in entry["content"])
    return entries


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _or_placeholder(result: str) -> str:
    return result if result.strip() else "(no output)"


def _parts(message: Message, model: Model, prompt: Prompt, image_data: bool) -> list[Json]:
    parts = []
    for image in message.attached:
        data = prompt.images.get(image.blob)
        if data and model.vision and message.role == "user":
            encoded = base64.b64encode(data).decode() if image_data else f"({len(data):,} bytes left out)"
            parts.append({"type": "image_url", "image_url": {"url": f"data:{image.media_type};base64,{encoded}"}})
        elif image.blob:
            parts.append(_text(f"[Image not shown: {framing.name(image.name)}]"))
    return [*parts, _text(message.text)] if message.text.strip() else parts


def _extend(entry: Json, parts: list[Json], message: Message) -> None:
    entry["content"] += parts
    if message.calls:
        entry["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in message.calls
        ]
        replay.restore(entry, message.thinking)


def _replayable(model: Model, prompt: Prompt) -> tuple[Message, ...]:
    """The messages, with reasoning left only where this model wrote it in the running turn."""
    return tuple(
        replace(message, thinking=())
        if message.thinking and (position < prompt.stable or message.origin != model.origin)
        else message
        for position, message in enumerate(prompt.messages)
    )


def _flattened(messages: tuple[Message, ...]) -> Iterator[tuple[int, Message]]:
    """Tool history as prose, for a request that offers no tools."""
    for position, message in enumerate(messages):
        if message.role == "tool":
            yield position, _result_as_prose(message)
        elif message.calls:
            lines = [message.text, *(f"[Called {call.name} with {call.arguments}]" for call in message.calls)]
            yield position, Message("assistant", "\n".join(filter(None, lines)))
        else:
            yield position, message


def _result_as_prose(result: Message) -> Message:
    return Message("user", framing.frame("attachment", _or_placeholder(result.text), name="tool result"))


def _paired(messages: tuple[Message, ...], uses: Counter[str], taken: set[str]) -> Iterator[tuple[int, Message]]:
    """Each call under an id that every provider takes, followed at once by exactly one result."""
    placed: set[int] = set()
    for position, message in enumerate(messages):
        if not message.calls:
            if position not in placed:
                yield position, _result_as_prose(message) if message.role == "tool" else message
            continue
        calls, keeps_ids = [], replay.needs_call_ids(message.thinking)
        for call in message.calls:
            # Some servers number their calls afresh in every answer, and others refuse an id seen before.
            call_id = call.id if keeps_ids and call.id not in taken else _portable_id(call.id, uses[call.id])
            calls.append(ToolCall(call_id, _portable_name(call.name), _as_object(call.arguments)))
            taken.add(call_id)
            uses[call.id] += 1
        yield position, replace(message, calls=tuple(calls))
        later = range(position + 1, len(messages))
        step = range(later.start, next((at for at in later if messages[at].role == "assistant"), later.stop))
        for call, sent in zip(message.calls, calls, strict=True):
            answers = (at for at in step if messages[at].role == "tool" and messages[at].call_id == call.id)
            found = next((at for at in answers if at not in placed), None)
            if found is None:
                yield position, Message("tool", "(No result was recorded.)", call_id=sent.id)
            else:
                placed.add(found)
                yield found, Message("tool", messages[found].text, call_id=sent.id)


def _portable_id(call_id: str, use: int) -> str:
    digest = hashlib.blake2b(f"{use} {call_id}".encode(), digest_size=9).digest()
    return "".join(_ALPHANUMERICS[byte % len(_ALPHANUMERICS)] for byte in digest)


def _portable_name(name: str) -> str:
    return _NOT_IN_A_NAME.sub("_", name)[:64] or "unnamed"


def _as_object(arguments: str) -> str:
    """Providers parse old calls again, so one broken call would fail every later request."""
    try:
        # Python reads NaN and 1e999, which are not JSON once written back.
        parsed = json.loads(arguments)
        json.dumps(parsed, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        parsed = None
    if isinstance(parsed, dict):
        return arguments
    return json.dumps({"invalid_arguments": arguments} if arguments.strip() else {})
