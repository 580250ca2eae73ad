"""Turning a request into its trace, at a cost that follows what is new in it."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from transom.db.codec import encode
from transom.traces import parts, requests
from transom.traces.records import Place, TracePart
from transom.turns.records import Turn
from transom_workers.caches import ExpiringCache
from transom_workers.context.parts import Part, SentMessage
from transom_workers.context.request import CONTEXT_OPENS, Request

T = TypeVar("T")

_REMEMBERED_TOKENS = 1_000_000
"""Of all conversations together. Each token takes some 20 bytes."""
_LOOK_AHEAD = 32
"""How far an item may have moved up, as when the oldest turns are left out, and still be recognised."""

_CONTEXT_IN_JSON = json.dumps(CONTEXT_OPENS).strip('"')

_Placed = tuple[Place, Part | SentMessage]
_Fragment = tuple[str, dict[str, Any] | None]
"""Some JSON text, and perhaps a message that follows it."""


class _LastList(Generic[T]):
    """The leaves of a list as it last stood. An item that is still there is not serialised or hashed again."""

    def __init__(self) -> None:
        self._items: Sequence[T] = ()
        self._leaves: Sequence[parts.Node] = ()

    def tree(self, items: Sequence[T], make_leaf: Callable[[T], parts.Node]) -> parts.Node:
        leaves, at = [], 0
        for item in items:
            try:
                at = self._items.index(item, at, at + _LOOK_AHEAD) + 1
                leaves.append(self._leaves[at - 1])
            except ValueError:
                leaves.append(make_leaf(item))
        self._items, self._leaves = items, leaves
        return parts.tree(leaves)


@dataclass(slots=True)
class _LastRequest:
    tokens: int = 0
    parts: _LastList[_Placed] = field(default_factory=_LastList)
    body: _LastList[_Fragment] = field(default_factory=_LastList)


class Packer:
    """One for a worker. It knows nothing of what is stored, so neither an erasure nor another worker can mislead it."""

    def __init__(self) -> None:
        self._last = ExpiringCache[int, _LastRequest](_REMEMBERED_TOKENS, lambda last: last.tokens)

    def pack(self, turn: Turn, request: Request, body: dict[str, Any]) -> tuple[parts.Node, parts.Node]:
        """The trees of a request's parts and of its body."""
        last = self._recall(turn.conversation.id, request.total)
        in_context = [name for each in request.extras for name in _quoted(each)]
        in_steps = [name for each in request.turn for name in _quoted(each)]
        steps = body["messages"][-len(request.turn) :] if in_steps else []

        def part_leaf(placed: _Placed) -> parts.Node:
            place, part = placed
            return parts.leaf(encode(_trace_part(place, part)), _quoted(part))

        def body_leaf(fragment: _Fragment) -> parts.Node:
            start, message = fragment
            text = start if message is None else start + _json(message)
            quotes = in_context if _CONTEXT_IN_JSON in text else []
            return parts.leaf(text, [*quotes, *(in_steps if message in steps else [])])

        return last.parts.tree(list(_placed(request)), part_leaf), last.body.tree(list(_fragments(body)), body_leaf)

    def _recall(self, conversation: int, tokens: int) -> _LastRequest:
        last = self._last.get(conversation) or _LastRequest()
        last.tokens = tokens
        self._last.put(conversation, last)
        return last


def _trace_part(place: Place, part: Part | SentMessage) -> TracePart:
    if isinstance(part, Part):
        return TracePart(place, (part.entry,), part.text, part.source, provenance=part.provenance, author=part.author)
    stored = part.stored
    typed = stored.message.text if part.entries[0].kind == "message" else ""
    return TracePart(place, part.entries, typed, None, part.message, stored.profile, stored.at)


def _quoted(part: Part | SentMessage) -> list[str]:
    """The names of the chat's messages that it repeats, and must not outlast."""
    if isinstance(part, SentMessage):
        sources = part.message.sources if part.message.role == "tool" else ()
        return [requests.remembered_name(source.message) for source in sources if source.message]
    if part.source and part.source.message:
        return [requests.remembered_name(part.source.message)]
    return [part.quotes] if part.quotes else []


def _placed(request: Request) -> Iterator[_Placed]:
    fields: dict[Place, Sequence[Part | SentMessage]] = {
        "tools": request.system.schemas,
        "system": request.system.sections,
        "lead": request.lead,
        "history": request.history,
        "extras": request.extras,
        "turn": request.turn_as_sent,
        "framing": request.framing,
    }
    return ((place, part) for place, found in fields.items() for part in found)


def _fragments(body: dict[str, Any]) -> Iterator[_Fragment]:
    """Joined, they are the body's JSON."""
    for position, (key, value) in enumerate(body.items()):
        start = f"{', ' if position else '{'}{_json(key)}: "
        if key == "messages":
            yield f"{start}[", None
            yield from ((", " if at else "", message) for at, message in enumerate(value))
            yield "]", None
        else:
            yield start + _json(value), None
    yield "}", None


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
