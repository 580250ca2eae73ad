"""One attempt's answer, put together from the events of a stream."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from transom.text import storable
from transom.transcript import Message, ToolCall
from transom_workers.models import reasoning
from transom_workers.models.backend import CallDelta, Finish, ReasoningDelta, StreamEvent, TextDelta, ThinkingDelta
from transom_workers.models.failures import Failure, Kind
from transom_workers.models.records import Answer, Usage


@dataclass(slots=True)
class _Call:
    index: int
    id: str
    name: str = ""
    arguments: str = ""


class Draft:
    def __init__(self, on_text: Callable[[str], None] | None = None) -> None:
        self._reasoning = ""
        self._finish_reason: str | None = None
        self._usage: Usage | None = None
        self._on_text = on_text
        self._text = ""
        self._shown = ""
        self._calls: list[_Call] = []
        self._thinking: list[dict[str, Any]] = []
        self._unsigned = ""

    def add(self, event: StreamEvent) -> None:
        match event:
            case TextDelta():
                self._add_text(event.text)
            case ReasoningDelta():
                self._reasoning += event.text
            case ThinkingDelta():
                self._add_thinking(event.block)
            case CallDelta():
                self._add_call(event)
            case Usage():
                self._usage = event
            case Finish():
                # The model's own reason comes before the stream's plain end.
                self._finish_reason = self._finish_reason or event.reason

    def _add_text(self, piece: str) -> None:
        self._text += storable(piece)
        if self._on_text and (shown := reasoning.visible(self._text)) != self._shown:
            self._shown = shown
            self._on_text(shown)

    def _add_call(self, delta: CallDelta) -> None:
        call = next((call for call in reversed(self._calls) if call.index == delta.index), None)
        # Some servers send every parallel call whole, under index 0.
        if call is None or (delta.name and call.name and delta.id and delta.id != call.id):
            self._calls.append(call := _Call(delta.index, delta.id))
        call.name = call.name or delta.name
        call.arguments += delta.arguments

    def _add_thinking(self, block: dict[str, Any]) -> None:
        """Text arrives in pieces and its signature last. Only signed or redacted blocks can be sent back."""
        if block.get("type") == "redacted_thinking":
            self._thinking.append({"type": "redacted_thinking", "data": block["data"]})
        elif block.get("signature"):
            # litellm repeats the whole text beside the signature for some providers, and none of it for others.
            last = block.get("thinking") or ""
            text = last if last.startswith(self._unsigned) else self._unsigned + last
            self._thinking.append({"type": "thinking", "thinking": text, "signature": block["signature"]})
            self._unsigned = ""
        else:
            self._unsigned += block.get("thinking") or ""

    def finish(self, origin: str) -> Answer:
        if not self._finish_reason:
            raise Failure("cut")
        tagged, text = reasoning.split(self._text)
        calls: dict[str, ToolCall] = {}
        for call in self._calls:
            call_id = storable(call.id) if call.id and call.id not in calls else f"call_{secrets.token_hex(8)}"
            calls[call_id] = ToolCall(call_id, storable(call.name), storable(call.arguments) or "{}")
        if calls and not reasoning.visible(self._text):
            # The calls are the answer, so there is no need to pass the reasoning off as one.
            tagged, text = "\n\n".join(filter(None, (tagged, text.strip()))), ""
        if not (text.strip() or calls):
            empty: dict[str, Kind] = {"length": "exhausted", "content_filter": "filtered"}
            raise Failure(empty.get(self._finish_reason, "empty"))
        message = Message(
            "assistant",
            text,
            calls=tuple(calls.values()),
            reasoning="\n\n".join(filter(None, (storable(self._reasoning).strip(), tagged))),
            thinking=tuple(self._thinking),
            origin=origin,
        )
        return Answer(message, self._usage, cut_short=self._finish_reason == "length")
