"""One attempt's answer, put together from the events of a stream."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from io import StringIO

from transom.conversations.messages import Message, ToolCall
from transom.text import storable
from transom_workers.models.backends.protocol import (
    CallDelta,
    Finish,
    Json,
    ReasoningDelta,
    StreamEvent,
    TextDelta,
    ThoughtDelta,
)
from transom_workers.models.failures import Failure, Kind
from transom_workers.models.formats import reasoning, replay, text_calls
from transom_workers.models.records import Completion, ToolSpec, Usage

_WHY_EMPTY: dict[str, Kind] = {"length": "exhausted", "content_filter": "filtered"}

MAX_KEPT_CALLS = 32
"""More than may run in a step, so that the model learns from their errors that it asked for too many."""
MAX_CHARS = 1_000_000
"""Of an answer's text, reasoning and calls. Only a server that ignores the output limit gets this far."""

_ALWAYS_SHOWN = 8000
_GROWTH_TO_SHOW = 0.03
"""Working out what may be shown reads all the text. So a long one is shown only when it has grown by this share."""


@dataclass(slots=True)
class _Call:
    index: int
    id: str
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    extra: Json = field(default_factory=dict)

    @property
    def arguments(self) -> str:
        return "".join(self.pieces)


class PartialAnswer:
    def __init__(self, on_text: Callable[[str], None] | None = None, tools: Sequence[ToolSpec] = ()) -> None:
        self._on_text = on_text
        self._tools = tools
        self._text = ""
        self._unread = StringIO()
        """What has come since `_text` was last brought up to date."""
        self._shown = ""
        self._calls: list[_Call] = []
        self._reasoning = replay.Collector()
        self._thought = StringIO()
        self._usage: Usage | None = None
        self._finish_reason = ""
        self._chars = 0

    @property
    def is_full(self) -> bool:
        """Whether the rest of the stream is to be left unread."""
        return len(self._calls) > MAX_KEPT_CALLS or self._chars + self._reasoning.chars > MAX_CHARS

    def add(self, event: StreamEvent) -> None:
        match event:
            case TextDelta():
                self._add_text(event.text)
            case ReasoningDelta():
                self._reasoning.add(event.fields)
            case ThoughtDelta():
                self._chars += self._thought.write(event.text)
            case CallDelta():
                self._add_call(event)
            case Usage():
                self._usage = event
            case Finish():
                # The model's own reason comes before the stream's plain end.
                self._finish_reason = self._finish_reason or event.reason
        if self.is_full:
            self._finish_reason = "length"

    def show(self) -> None:
        """Pass on the text so far."""
        if self._unread.tell() > max(len(self._text) - _ALWAYS_SHOWN, 0) * _GROWTH_TO_SHOW:
            self._catch_up()

    def finish(self, origin: str) -> Completion:
        if self._finish_reason in ("", "error"):
            raise Failure("cut")
        filtered = self._finish_reason == "content_filter"
        self._catch_up()
        tagged, text = self._split()
        written = text_calls.read(text, self._tools)
        asked_for = self._calls or [_Call(0, "", name, [arguments]) for name, arguments in written.calls]
        # A filter may have stopped the model half-way through its calls, so none of them is run.
        calls = {} if filtered else _by_id(asked_for[:MAX_KEPT_CALLS])
        if not (written.text.strip() or calls):
            raise Failure(_WHY_EMPTY.get(self._finish_reason, "unparsed_call" if written.unparsed else "empty"))
        extras = {id: call.extra for id, call in calls.items() if call.extra}
        thoughts = (self._reasoning.text.strip(), storable(self._thought.getvalue()).strip(), tagged)
        message = Message(
            "assistant",
            written.text,
            calls=tuple(ToolCall(id, storable(c.name), storable(c.arguments) or "{}") for id, c in calls.items()),
            reasoning="\n\n".join(filter(None, thoughts)),
            # Only a tool loop has a next step for it to go back in.
            thinking=self._reasoning.blocks(extras) if calls else (),
            origin=origin,
        )
        unparsed_call = written.unparsed and not calls
        return Completion(message, self._usage, self._finish_reason == "length", filtered, unparsed_call)

    def _add_text(self, piece: str) -> None:
        self._chars += len(piece)
        self._unread.write(piece)

    def _catch_up(self) -> None:
        self._text += storable(self._unread.getvalue())
        self._unread = StringIO()
        if self._on_text and (shown := text_calls.visible(reasoning.visible(self._text))) != self._shown:
            self._shown = shown
            self._on_text(shown)

    def _add_call(self, delta: CallDelta) -> None:
        call = next((call for call in reversed(self._calls) if call.index == delta.index), None)
        if call is None or _begins_another(delta, call):
            self._calls.append(call := _Call(delta.index, delta.id))
        call.name = call.name or delta.name
        self._chars += len(delta.arguments)
        if delta.arguments:
            call.pieces.append(delta.arguments)
        call.extra |= delta.extra

    def _split(self) -> tuple[str, str]:
        """The tagged reasoning and the rest. It is not passed off as an answer that calls or a filter replaced."""
        tagged, text = reasoning.split(self._text)
        if (self._calls or self._finish_reason == "content_filter") and not reasoning.visible(self._text):
            return "\n\n".join(filter(None, (tagged, text.strip()))), ""
        return tagged, text


def _begins_another(delta: CallDelta, call: _Call) -> bool:
    """Some servers send every parallel call whole, under one index or none, and Gemini at times with no id."""
    if not (delta.name and call.name):
        return False
    if delta.id:
        return delta.id != call.id
    return delta.arguments.startswith("{") and bool(call.pieces) and call.pieces[-1].endswith("}")


def _by_id(calls: Sequence[_Call]) -> dict[str, _Call]:
    """A call that came with no id, or with another call's, gets its own."""
    unique: dict[str, _Call] = {}
    for call in calls:
        given = storable(call.id)
        unique[given if given and given not in unique else f"call_{secrets.token_hex(8)}"] = call
    return unique
