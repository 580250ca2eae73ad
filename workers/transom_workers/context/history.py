"""A conversation's history as a turn reads it, and what a worker keeps of it so that a turn costs what is new in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from transom.conversations import transcript
from transom.conversations.messages import Message, Stored, Summary, View
from transom.db.store import Tx
from transom.knowledge.provenance import NOTHING, Provenance
from transom.traces.ledger import Entry, extra_bytes
from transom_workers.caches import Fold
from transom_workers.context.parts import SentMessage, say
from transom_workers.models.records import Converted

_FIRST_PAGE = 1000


@dataclass(frozen=True, slots=True)
class Earlier:
    """The turns before the running one, as they are sent if no image or payload is among them."""

    said: tuple[SentMessage, ...] = ()
    with_files: tuple[Stored, ...] = ()

    def plus(self, turns: Sequence[Stored]) -> "Earlier":
        with_files = (each for each in turns if each.message.attached)
        return Earlier(self.said + tuple(say(turns, {}, None)), (*self.with_files, *with_files))


@dataclass(frozen=True, slots=True)
class Totals:
    """All that a request needs to know of its history without going through it."""

    messages: tuple[Message, ...] = ()
    tokens: int = 0
    extra_bytes: int = 0
    provenance: Provenance = NOTHING
    about_omissions: tuple[Entry, ...] = ()

    def plus(self, more: Sequence[SentMessage]) -> "Totals":
        messages = tuple(said.message for said in more)
        entries = [entry for said in more for entry in said.entries]
        return Totals(
            self.messages + messages,
            self.tokens + sum(entry.tokens for entry in entries),
            self.extra_bytes + sum(extra_bytes(message.text) for message in messages),
            Provenance.union([self.provenance, *(message.passed_on for message in messages)]),
            (*self.about_omissions, *(entry for entry in entries if entry.omissions or entry.continues)),
        )


class Memo:
    """The work that went into a conversation's last request, for its next one to go on from."""

    def __init__(self) -> None:
        self.earlier = Fold[Stored, Earlier](Earlier())
        self.totals = Fold[SentMessage, Totals](Totals())
        self.converted = Fold[Message, Converted](Converted())


@dataclass(frozen=True, slots=True)
class History:
    """What the store holds for one view: its newest summary, and only what follows that."""

    summary: Summary | None = None
    pins: Sequence[transcript.Pin] = ()
    messages: Sequence[Stored] = ()
    whole: bool = True
    """False when more follows the summary than any request could hold, and the oldest were not read."""
    replaced_turn: int = 0
    """A turn that is being retried. It is still in the store, and must not be looked up."""
    memo: Memo = field(default_factory=Memo, compare=False)

    def start_of(self, turn: int) -> int:
        """The position of the running turn's first message. Turns are written one after another, so it is last."""
        position = len(self.messages)
        while position and self.messages[position - 1].turn == turn:
            position -= 1
        return position


def load_history(tx: Tx, view: View, window: int) -> History:
    summary, limit = transcript.summary(tx, view), _FIRST_PAGE
    while True:
        messages = transcript.newest(tx, view, limit, after=summary.through if summary else 0)
        whole = len(messages) < limit
        if whole or sum(each.tokens for each in messages) > window:
            break
        limit *= 4
    if not whole:
        messages = [each for each in messages if each.turn != messages[0].turn] or messages
    return History(summary, transcript.pins(tx, view), messages, whole)


def load_turn_alone(tx: Tx, view: View, turn: int) -> History:
    """For a hook's event, whose cost must not grow with all that came before it."""
    return History(pins=transcript.pins(tx, view), messages=transcript.of_turn(tx, view, turn))
