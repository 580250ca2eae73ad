"""Who may read an answer, and how much of it. `/why`, the console and a replay all ask here."""

from dataclasses import dataclass, replace

from transom.config import Config
from transom.kept import Answer, Header, KeptPart, KeptRequest, Outcome
from transom.ledger import Kind, Ledger
from transom.people import FOR_ADMINS, OWNER_FILES, Person, Scope, may_use
from transom.sources import Source
from transom.store import Tx, audit, requests
from transom.store.archive import HEARTBEAT_SESSION
from transom.transcript import Message

_CLOSED = "It may come from a collection that you may not use."
_OWNERS = "Only admins may read the workspace's own USER.md."
_OPERATORS = "Only admins may read the base prompt."
_OTHERS = "It may hold what others said in the group."

_FROM_COLLECTIONS: tuple[Kind, ...] = ("retrieved", "results", "recalled", "shared")
"""The kinds that can hold a collection's text. A tool's result can be recalled in a later turn."""
_ANYONES: tuple[Kind, ...] = ("tools", "skills", "clock", "retrieved", "framing")
_A_ROOMS_OWN_FILES = ("MEMORY.md", "USER.md")
_BARE_LABELS: dict[Kind, str] = {
    "retrieved": "A passage",
    "overheard": "A remark",
    "channel": "A remark",
    "attachments": "An attachment",
}
"""For the kinds whose labels name a file or a person."""


@dataclass(frozen=True, slots=True)
class Reading:
    """An answer's requests, less all that one person may not read."""

    answer: Answer
    requests: list[KeptRequest]
    shown: KeptRequest
    """The one whose parts these are."""
    parts: list[KeptPart]
    usable: list[KeptPart]
    """The same parts for a replay. They include what the reader's own turns are sent, but the reader is not shown."""

    @property
    def ledger(self) -> Ledger:
        return requests.ledger_of(self.shown, self.parts)

    @property
    def is_whole(self) -> bool:
        return not any(part.withheld for part in self.parts)

    @property
    def outcomes(self) -> list[Outcome]:
        return [request.outcome for request in self.requests if request.outcome]

    @property
    def question(self) -> str:
        return next((part.text for part in self.parts if part.entry.kind == "message"), "")

    @property
    def text(self) -> str:
        """All that the model wrote."""
        return "\n\n".join(outcome.message.text for outcome in self.outcomes if outcome.message.text.strip())

    @property
    def seconds(self) -> float:
        return max([self.requests[-1].at, *(outcome.at for outcome in self.outcomes)]) - self.requests[0].at

    @property
    def usd(self) -> float | None:
        """None if no call has a known price."""
        priced = [outcome.usd for outcome in self.outcomes if outcome.usd is not None]
        return sum(priced) if priced else None

    @property
    def cited(self) -> list[Source]:
        by_number = {source.number: source for outcome in self.outcomes for source in outcome.message.sources}
        return [by_number[number] for number in sorted(by_number)]

    @property
    def passed_over(self) -> list[Source]:
        """The sources that the model was offered, and did not cite."""
        offered = {source.number: source for part in self.parts for source in part.sources}
        return [offered[number] for number in sorted(offered.keys() - {source.number for source in self.cited})]


def may_read(person: Person, answer: Answer) -> bool:
    """A person reads what they asked for. An admin also reads what was said in a group, and what was shared."""
    here = answer.conversation
    is_admin = may_use(person, here.room, FOR_ADMINS)
    if is_own(person, answer):
        return is_admin if answer.session == HEARTBEAT_SESSION else not person.shut_out
    return is_admin and (answer.shared or not here.direct)


def is_own(person: Person, answer: Answer) -> bool:
    return person.id in (answer.person, answer.conversation.scope)


def closed_elsewhere(config: Config, person: Person, room: Scope) -> frozenset[str]:
    """What is closed to someone who reads a room's words outside it: all that is closed there, or in their own DM."""
    rag = config.context.rag
    return rag.closed_to(person, room) | rag.closed_to(person, Scope(person.id, direct=True))


def read(
    tx: Tx, config: Config, person: Person, answer: Answer, step: int | None = None, *, in_room: bool = False
) -> Reading | None:
    """With the parts of its last request, or of the one at position `step`. None if the person may not read it.

    With `in_room`, it is shown where it was given, so the room's collections are open whatever the person's roles.
    """
    sent = requests.of_turn(tx, answer.turn) if may_read(person, answer) else []
    position = len(sent) - 1 if step is None else step
    if not 0 <= position < len(sent):
        return None
    room = answer.conversation.room
    closed = config.context.rag.closed_to(person, room) if in_room else closed_elsewhere(config, person, room)
    is_owner = may_use(person, room, OWNER_FILES)
    sent = [_without_closed(request, closed, is_owner) for request in sent]
    shown = sent[position]
    usable = [_usable(part, shown.header, closed, is_owner) for part in requests.parts_of(tx, shown)]
    if may_use(person, room, FOR_ADMINS):
        return Reading(answer, sent, shown, usable, usable)
    return Reading(answer, sent, shown, [_for_a_member(part, room) for part in usable], usable)


def audit_reading(tx: Tx, person: Person, answer: Answer, how: str) -> None:
    """Call it before an admin is shown anything of someone else's answer, or a group's words in their own."""
    place, detail = answer.conversation.address.key, f"{how} of answer {answer.turn}"
    audit.record(tx, "read", person.id, name=person.name, subject=answer.person, place=place, detail=detail)


def _without_closed(request: KeptRequest, closed: frozenset[str], is_owner: bool) -> KeptRequest:
    header, outcome = request.header, request.outcome
    if header.owner and not is_owner:  # Its notes may name the operator's servers.
        header = replace(header, ledger=replace(header.ledger, notes=()))
    if outcome:
        cited = tuple(each for each in outcome.message.sources if not _may_be_closed(each.collections, header, closed))
        outcome = replace(outcome, message=replace(outcome.message, sources=cited))
    return replace(request, header=header, outcome=outcome)


def _usable(part: KeptPart, header: Header, closed: frozenset[str], is_owner: bool) -> KeptPart:
    entry, message = part.entry, part.message
    if header.owner and not is_owner and (entry.kind, entry.label) == ("file", "USER.md"):
        return _withheld(part, _OWNERS)
    if entry.kind in _FROM_COLLECTIONS:
        collections = (message or part.source or part).collections
        if _may_be_closed(collections, header, closed):
            return _withheld(part, _CLOSED)
    if message and message.sources and message.role == "assistant":
        return replace(part, message=replace(message, sources=()))
    return part


def _for_a_member(part: KeptPart, room: Scope) -> KeptPart:
    """They may have left a group since they asked there, so they are shown only their own words in it."""
    kind, message = part.entry.kind, part.message
    if part.withheld or kind in _ANYONES:
        return part
    if kind == "prompt":
        return _withheld(part, _OPERATORS)
    if room.direct or (kind == "file" and part.entry.label not in _A_ROOMS_OWN_FILES):
        return part
    is_bare_question = kind == "message" and len(part.entries) == 1
    is_step = part.place == "turn" and message is not None and message.role == "assistant"
    return part if is_bare_question or is_step else _withheld(part, _OTHERS)


def _withheld(part: KeptPart, reason: str) -> KeptPart:
    """Its size stays, and a message's place in its exchange."""
    was_told = reason == _OTHERS and part.entry.kind == "message"  # What their own question lacked.
    entries = tuple(
        replace(
            each,
            label=_BARE_LABELS.get(each.kind, each.label),
            excerpt="",
            omissions=each.omissions if was_told else (),
        )
        for each in part.entries
    )
    message = part.message and Message(part.message.role, "[Withheld.]", call_id=part.message.call_id)
    return replace(part, entries=entries, text="", source=None, message=message, withheld=reason)


def _may_be_closed(collections: tuple[str, ...], header: Header, closed: frozenset[str]) -> bool:
    """A collection that was made after the request may hold any file."""
    return not closed.isdisjoint(collections) or not closed <= header.collections
