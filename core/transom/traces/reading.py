"""Who may read an answer, and how much of it. `/why`, the console and a replay all ask here."""

from dataclasses import dataclass, replace

from transom.config import Config
from transom.conversations.archive import HEARTBEAT_SESSION
from transom.conversations.messages import Message
from transom.db.store import Tx
from transom.identity import accounts, audit
from transom.identity.people import FOR_ADMINS, NO_ACCOUNT, OWNER_FILES, UNKNOWN, Person, Scope, may_use
from transom.identity.redactor import Redactor
from transom.knowledge import origins
from transom.knowledge.provenance import Provenance
from transom.knowledge.sources import Source
from transom.traces import requests
from transom.traces.ledger import Kind, Ledger
from transom.traces.records import Answer, Outcome, TracedRequest, TracePart

_CLOSED = "It may come from a document that you may not read."
_OWNERS = "Only admins may read the workspace's own USER.md."
_OPERATORS = "Only admins may read the base prompt."
_OTHERS = "It may hold what others said in the group."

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
    requests: list[TracedRequest]
    shown: TracedRequest
    """The one whose parts these are."""
    parts: list[TracePart]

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
        return is_admin if answer.session == HEARTBEAT_SESSION else not person.blocked
    return is_admin and (answer.shared or not here.direct)


def is_own(person: Person, answer: Answer) -> bool:
    return person.id in (answer.person, answer.conversation.owner)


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
    rag, room = config.context.rag, answer.conversation.room
    viewer = (rag.viewer if in_room else rag.viewer_outside)(person, room)
    redactor, is_asker = origins.redactor(tx, viewer), viewer.was_told(answer.person)
    is_owner = may_use(person, room, OWNER_FILES)
    sent = [_readable_request(request, redactor, is_asker, is_owner) for request in sent]
    shown, parts = sent[position], []
    for part in requests.parts_of(tx, shown):
        told = is_asker if part.place == "turn" else not viewer.outsider
        if shown.header.owner and not is_owner and (part.entry.kind, part.entry.label) == ("file", "USER.md"):
            parts.append(_withheld(part, _OWNERS))
        else:
            parts.append(_readable_part(part, redactor, told))
    if not may_use(person, room, FOR_ADMINS):
        parts = [_for_a_member(part, room) for part in parts]
    return Reading(answer, sent, shown, parts)


def withheld_if_shared(tx: Tx, config: Config, person: Person, answer: Answer) -> str:
    """For whoever is about to share an answer: what some admins will not be shown. Empty if there is nothing."""
    rag, room = config.context.rag, answer.conversation.room
    provenance = Provenance.union(each.header.ledger.provenance for each in requests.of_turn(tx, answer.turn))
    without_roles = rag.viewer_outside(Person(UNKNOWN, NO_ACCOUNT, "", frozenset()), room)
    if not origins.redactor(tx, without_roles).hides(provenance, told=False):
        return ""
    names = sorted(origins.collections_of(tx, room.name, provenance) & rag.viewer(person, room).open)
    files = f"restricted files ({', '.join(names)})" if names else "files that may now be restricted"
    return (
        f"It was made from {files}, directly or through earlier answers. So the answer, and every passage and earlier "
        "answer that came from them, will be withheld from admins who may not read them. What you typed is not."
    )


def audit_reading(tx: Tx, person: Person, answer: Answer, how: str) -> None:
    """Call it before an admin is shown anything of someone else's answer, or a group's words in their own."""
    place, detail = answer.conversation.address.key, f"{how} of answer {answer.turn}"
    audit.record(tx, "read", person.account.key, subject=accounts.key_of(tx, answer.person), place=place, detail=detail)


def _readable_request(request: TracedRequest, redactor: Redactor, told: bool, is_owner: bool) -> TracedRequest:
    header, outcome = request.header, request.outcome
    if header.owner and not is_owner:  # Its notes may name the operator's servers.
        header = replace(header, ledger=replace(header.ledger, notes=()))
    if outcome:
        outcome = replace(outcome, message=redactor.message(outcome.message, told=told))
    return replace(request, header=header, outcome=outcome)


def _readable_part(part: TracePart, redactor: Redactor, told: bool) -> TracePart:
    message = part.message
    if redactor.hides(message.passed_on if message else part.provenance, told=told):
        return _withheld(part, _CLOSED)
    return replace(part, message=redactor.message(message, told=told)) if message else part


def _for_a_member(part: TracePart, room: Scope) -> TracePart:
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


def _withheld(part: TracePart, reason: str) -> TracePart:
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
    # The words of a question that came with files or quotations are still the asker's own.
    typed = part.text if part.entry.kind == "message" and len(part.entries) > 1 else ""
    if message := part.message:
        calls = tuple(replace(call, arguments="{}") for call in message.calls)
        message = Message(message.role, typed or "[Withheld.]", calls=calls, call_id=message.call_id)
    return replace(part, entries=entries, text=typed, source=None, message=message, withheld=reason)
