"""A kept answer, laid out for its page: the request's parts in rows, and its steps on a timeline."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from transom.kept import KeptPart, KeptRequest
from transom.ledger import Ledger
from transom.reading import Reading
from transom.transcript import ToolCall
from transom_gateway.views.diff import changed_entries
from transom_gateway.views.parts import BANDS, NAMES

_BAND_OF = {kind: number for number, band in enumerate(BANDS) for kind in band.kinds}


@dataclass(frozen=True, slots=True)
class Row:
    position: int
    part: KeptPart
    start: float
    width: float
    """With `start`, its share of the request, in percent."""
    change: str
    """`new` or `changed` since the turn before, or empty."""

    @property
    def band(self) -> int:
        return _BAND_OF[self.part.entry.kind]

    @property
    def kind(self) -> str:
        return NAMES[self.part.entry.kind]

    @property
    def text(self) -> str:
        if message := self.part.message:
            calls = (f"{call.name}({call.arguments})" for call in message.calls)
            pictures = (f"[Picture: {file.name}]" for file in message.attached)
            return "\n".join(filter(None, [*pictures, message.text, *calls]))
        if self.part.place == "tools":
            return json.dumps(json.loads(self.part.text), indent=2, ensure_ascii=False)
        return self.part.text

    @property
    def can_be_left_out(self) -> bool:
        part = self.part
        return bool(part.tokens) and part.place != "framing" and part.entry.kind != "message"


def rows(reading: Reading, before: Ledger | None) -> list[Row]:
    changes = changed_entries(before, reading.ledger) if before else {}
    total, done, found = sum(part.tokens for part in reading.parts) or 1, 0, []
    for position, part in enumerate(reading.parts):
        found.append(Row(position, part, 100 * done / total, 100 * part.tokens / total, changes.get(part.entry, "")))
        done += part.tokens
    return found


@dataclass(frozen=True, slots=True)
class Span:
    """A call to a model or, with `call`, to a tool."""

    step: int
    request: KeptRequest
    start: float
    """Seconds since the first request."""
    seconds: float | None
    """None if its end is not known."""
    call: ToolCall | None = None
    result: KeptPart | None = None


def timeline(reading: Reading) -> Iterator[Span]:
    """The reading is of the last request, which holds every result. A tool's time includes any wait for approval."""
    origin = reading.requests[0].at
    for step, request in enumerate(reading.requests):
        outcome = request.outcome
        yield Span(step, request, request.at - origin, outcome.at - request.at if outcome else None)
        if outcome is None:
            continue
        # Some servers number their calls afresh in each step, so the first result under an id is the one.
        later = [part for part in reading.parts if part.place == "turn" and part.at >= outcome.at]
        results = {part.message.call_id: part for part in reversed(later) if part.message}
        for call in outcome.message.calls:
            result = results.get(call.id)
            yield Span(step, request, outcome.at - origin, result.at - outcome.at if result else None, call, result)
