"""What becomes of each event. One transaction decides and stores it, and only then is the platform told."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Literal
from weakref import WeakValueDictionary

from transom import metrics
from transom.config import Config
from transom.config.schema import Limits
from transom.errors import Forbidden, Refused, RetryLater
from transom.events import UNKNOWN_KIND, Address, Event
from transom.options import Options
from transom.people import Person
from transom.programs import Failure, FailureKind
from transom.store import (
    Store,
    Tx,
    audit,
    blobs,
    channels,
    conversations,
    inbox,
    marks,
    outbox,
    pairings,
    questions,
    requests,
)
from transom.store.questions import Question
from transom.text import storable_record
from transom.turns import Destination, Inbound, hook_refusal, reply_to
from transom_gateway.access import Access
from transom_gateway.batches import batch_to_join, companion
from transom_gateway.commands import table
from transom_gateway.commands.call import Call, Response
from transom_gateway.commands.directives import adjust, bad_value, check_profile
from transom_gateway.grammar import Adjust, BadValue, ForOtherBot, Invoke, Parsed, Prose, Unknown, parse
from transom_gateway.rates import PerMinute
from transom_gateway.remarks import as_remark, remember
from transom_gateway.settings import Settings, conversation_of

log = logging.getLogger(__name__)

_UNVERIFIED = "I could not check whether you have access, so I did not answer. Try again in a minute, or tell an admin."
_UNREADABLE = "⚠️ I could not take that message in. The gateway's log has the cause; try it in another form."

_Limit = Literal["rate", "size", "backlog"]


@dataclass(frozen=True, slots=True)
class IntakeResult:
    """What was stored, and so what the gateway has to set in motion."""

    outcome: Literal["ignored", "duplicate", "overheard", "declined", "answered", "command", "preparing", "queued"]
    to: Destination | None = None
    """Set when something will be posted."""
    row: int = 0
    enqueue: bool = False
    stop: bool = False
    pairing: pairings.Pairing | None = None
    """A request that the admins should hear of."""
    failure: Failure | None = None
    """Why a program's event was declined. Nothing of it is stored, so it can be sent again."""


class Intake:
    def __init__(self, config: Config, store: Store, access: Access) -> None:
        self._config = config
        self._store = store
        self._access = access
        self._notices = PerMinute(0 if access.is_terminal else 1)
        self._chat_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def take(self, event: Event) -> IntakeResult:
        """A chat's events are stored in the order in which they were offered. On `RetryLater`, offer it again."""
        return await self._in_order(self._take, event)

    async def edit(self, event: Event) -> IntakeResult:
        return await self._in_order(self._edit, event)

    async def delete(self, address: Address, message_id: str) -> IntakeResult:
        async with self._lock(address):
            return await self._store.write(_delete, *storable_record((address, message_id)))

    def _lock(self, address: Address) -> asyncio.Lock:
        """A chat shares it with its threads, because a message may open a thread and a deletion names none."""
        return self._chat_locks.setdefault(address.chat, asyncio.Lock())

    async def _in_order(self, step: Callable[[Tx, Event], IntakeResult], event: Event) -> IntakeResult:
        """Every event comes in here. One that fails is not left unacknowledged, or its chat would wait for ever."""
        async with self._lock(event.address):
            event = storable_record(event)
            for attempt in (step, self._apologise):
                try:
                    return await self._store.write(attempt, event)
                except RetryLater:
                    raise
                except Exception:
                    log.exception("Could not take in a message in %s.", event.address.key)
                    metrics.failures.labels("intake").inc()
            return IntakeResult("ignored")

    def is_ignored(self, event: Event) -> bool:
        """Whether the event is none of our business, which takes no transaction to find out."""
        if event.direct:
            return event.sender.is_bot
        rules = self._access.rules
        if rules.admits_group(event) or (event.addressed and event.sender.id in rules.admins):
            return False
        if event.addressed and self._notices.allows(f"ignored:{event.address.key}"):
            log.info("Ignored a mention in %s. To answer there, add it to allow_groups.", event.address.key)
        return True

    async def wants_thread(self, event: Event) -> bool:
        """Whether this is a question in a channel whose questions are each answered in a thread."""
        group = self._access.group(event)
        if not group.answer_in_thread or event.address.thread or event.synthetic or event.sender.is_bot:
            return False
        is_asked = event.addressed or group.activation == "always"
        if not (is_asked and isinstance(self._parse(event), Prose)):
            return False
        return self._access.admits(await self._store.read(self._access.person, event), event)

    def _take(self, tx: Tx, event: Event) -> IntakeResult:
        person = self._access.person(tx, event)
        if not self._access.admits(person, event):
            return self._turn_away(tx, person, event)
        settings = Settings.load(tx, self._config, self._access.group(event), event)
        if inbox.seen(tx, event):
            return IntakeResult("duplicate")
        here = settings.conversation
        depth = inbox.depth(tx, here.id)
        parsed = self._parse(event)
        if settings.group.answer_in_thread and event.address.thread == event.id:
            # The question lies in the channel, and catching up there must not find it again.
            conversations.heard(tx, settings.chat.id, event, joined=settings.chat.joined)
        batch = batch_to_join(tx, here.id, event) if depth.preparing and not isinstance(parsed, Invoke) else ""
        if batch and not event.album:
            parsed = Prose(event.text)
        for_us, restarts = _is_for_us(settings, parsed), False
        may_join = isinstance(parsed, Prose) and (for_us or event.forwarded) and not _is_only_unreadable(event)
        if depth and may_join and not batch and (earlier := companion(tx, here, event)):
            batch, restarts = questions.gather_again(tx, questions.take_back(tx, earlier)), bool(earlier.turn)
        days = self._access.remember_days_at(event)
        if not (batch or for_us):
            remember(tx, here, event, days)
            conversations.heard(tx, here.id, event, joined=here.joined)
            conversations.overhear(tx, here.id, as_remark(event), event.person)
            return IntakeResult("overheard")
        if days and isinstance(parsed, Prose) and not event.program:  # Nobody in the channel saw a hook's prompt.
            remember(tx, here, event, days, settings.options(person, parsed.overrides).profile)
        result = self._respond(tx, person, settings, parsed, depth, batch)
        conversations.heard(tx, here.id, event, joined=here.joined or result.outcome in ("queued", "preparing"))
        return replace(result, enqueue=True, stop=True) if restarts else result

    def _edit(self, tx: Tx, event: Event) -> IntakeResult:
        """A command is run once, as it was first sent. So only questions change, and only into other questions."""
        conversations.reword_overheard(tx, event.address, as_remark(event))
        channels.reword(tx, event.address, event.id, as_remark(event).text)
        question = questions.find(tx, inbox.key(event.address, event.id, event.bot_id))
        parsed, person = self._parse(event), self._access.person(tx, event)
        if not (question and isinstance(parsed, Prose) and self._access.admits(person, event)):
            return IntakeResult("ignored")
        if question.digest in ("", _digest(event)):
            return IntakeResult("duplicate")
        # It may have been answered in a thread that was opened under it.
        event = replace(event, address=conversations.get(tx, question.conversation).address)
        settings = Settings.load(tx, self._config, self._access.group(event), event)
        if question.inbound is None:
            return self._answer_again(tx, person, settings, parsed, question)
        return self._reword(tx, settings, parsed, question, question.inbound.sent_by(person))

    def _reword(self, tx: Tx, settings: Settings, parsed: Prose, question: Question, old: Inbound) -> IntakeResult:
        """An edit that the limits or the sender's rights do not allow leaves the question as it was."""
        event, begun = settings.event, bool(question.turn)
        options = settings.options(old.person, parsed.overrides)
        try:
            check_profile(Call(settings, old), options.profile)
        except Refused:
            return IntakeResult("declined")
        too_long = len(event.text) > self._config.limits.max_message_chars
        if too_long or (begun and (question.stopped or not self._access.allows_message(old.person, event))):
            return IntakeResult("declined")
        row = questions.take_back(tx, question)
        reworded = replace(old, event=replace(old.event, text=parsed.text), options=options)
        questions.reword(tx, row, reworded, _digest(event))
        return IntakeResult("queued", settings.conversation.destination, row, enqueue=True, stop=begun)

    def _answer_again(
        self, tx: Tx, person: Person, settings: Settings, parsed: Prose, question: Question
    ) -> IntakeResult:
        here = settings.conversation
        latest = questions.latest(tx, here.id, settings.event.person)
        turn = questions.answering_turn(tx, question)
        if not (latest and turn and latest.turn == turn and question.session == here.session):
            return IntakeResult("ignored")
        questions.release_key(tx, question.id)
        result = self._respond(tx, person, settings, parsed, inbox.depth(tx, here.id), "")
        # An answer to several messages still stands for the others, so the new one is posted after it.
        if result.outcome in ("queued", "preparing") and questions.is_alone(tx, question):
            questions.replace_turn(tx, replace(question, turn=turn), by=result.row)
        return result

    def _respond(
        self, tx: Tx, person: Person, settings: Settings, parsed: Parsed, depth: inbox.QueueDepth, batch: str
    ) -> IntakeResult:
        event, here, prose = settings.event, settings.conversation, isinstance(parsed, Prose)
        call = Call(settings, self._access.inbound(person, event, settings.options(person)))
        allows = self._access.allows_message if prose else self._access.allows_command
        if not (batch or allows(person, event)):
            return self._decline(tx, call, "rate")
        try:
            result = self._run(tx, call, parsed)
            if isinstance(result, Inbound) and result.purpose != "command":
                check_profile(call, result.options.profile)
        except Refused as refusal:
            if isinstance(refusal, Forbidden):
                audit.record_event(tx, "refused", event, detail=refusal.reason)
            if event.program:
                kind: FailureKind = "forbidden" if isinstance(refusal, Forbidden) else "refused"
                return _decline_program(tx, call, Failure(kind, str(refusal)))
            result = Response(str(refusal))
        if isinstance(result, Response):
            return _answer(tx, call, result)
        if result.purpose == "command":
            return IntakeResult("command", here.destination, inbox.add(tx, here, result, "command"))
        # A command that calls a model counts as a message too.
        if not (batch or prose or self._access.allows_message(person, event)):
            return self._decline(tx, call, "rate")
        return self._queue(tx, call, result, depth, batch, digest=_digest(event) if prose else "")

    def _parse(self, event: Event) -> Parsed:
        is_plain = event.forwarded or (event.program and not event.program.conversing)
        if is_plain or len(event.text) > self._config.limits.max_message_chars:
            return Prose(event.text)
        vocabulary = table.vocabulary(self._config.profile_names)
        parsed = parse(event.text, vocabulary, bot_name=event.bot_name, verbatim=event.verbatim)
        if event.attachments and isinstance(parsed, Adjust):  # A caption of directives is about its file.
            return Prose("", tuple((name, value) for name, value in parsed.changes if value))
        return parsed

    def _run(self, tx: Tx, call: Call, parsed: Parsed) -> Response | Inbound:
        match parsed:
            case Invoke(name, argument):
                return table.dispatch(tx, name, replace(call, argument=argument))
            case Adjust(changes):
                return adjust(tx, call, changes)
            case BadValue(directive, value):
                return bad_value(call, directive, value)
            case Unknown(word, nearest):
                return table.unknown(word, nearest)
            case Prose() if _is_only_unreadable(call.event):
                return Response(f"I cannot read {call.event.unreadable}. Send its text, or a picture of it.")
            case Prose(text, overrides):
                return replace(call.saying(text), options=call.settings.options(call.inbound.person, overrides))
            case ForOtherBot():
                return call.inbound

    def _queue(
        self, tx: Tx, call: Call, inbound: Inbound, depth: inbox.QueueDepth, batch: str, *, digest: str
    ) -> IntakeResult:
        here, event, limits = call.conversation, inbound.event, self._config.limits
        if len(event.text) > limits.max_message_chars:
            return self._decline(tx, call, "size")
        if len(depth) >= limits.max_waiting or inbox.backlog(tx) >= limits.max_backlog:
            return self._decline(tx, call, "backlog")
        interrupts = bool(depth) and not batch and inbound.purpose == "message" and inbound.options.queue == "interrupt"
        if interrupts:
            inbox.stop(tx, here.id, person=None if event.direct else event.person)
        elif depth.parked and self._notices.allows(f"parked:{here.id}", event):
            outbox.add(tx, here.id, reply_to(event, "I will answer once the command above is approved or denied."))
        joins_thread = bool(event.address.thread) and not here.joined
        if event.unreadable:
            inbound = replace(
                inbound,
                notices=(
                    *inbound.notices,
                    f"I cannot read {event.unreadable}, so I saw only the rest.",
                ),
            )
        if batch or joins_thread or _has_parts_to_fetch(tx, here.id, event):
            batch = batch or (f"album:{event.album}" if event.album else event.id)
            inbound = replace(inbound, joins_thread=joins_thread)
            row = inbox.add(tx, here, inbound, "preparing", behind=bool(depth), batch=batch, digest=digest)
            return IntakeResult("preparing", here.destination, row, enqueue=interrupts, stop=interrupts)
        row = inbox.add(tx, here, inbound, "waiting", behind=bool(depth), digest=digest)
        return IntakeResult("queued", here.destination, row, enqueue=interrupts or not depth, stop=interrupts)

    def _decline(self, tx: Tx, call: Call, reason: _Limit) -> IntakeResult:
        limits = self._config.limits_for(call.inbound.person)
        failure = _past_limit(limits, reason)
        if call.event.program:
            audit.record(tx, "refused", call.event.person, place=call.event.address.platform, detail=f"{reason} limit")
            return _decline_program(tx, call, failure)
        if self._notices.allows(f"{reason}:{call.event.person}:{call.conversation.id}", call.event):
            audit.record_event(tx, "refused", call.event, detail=f"{reason} limit")
            return replace(_answer(tx, call, Response(failure.message)), outcome="declined")
        inbox.add(tx, call.conversation, call.inbound, "done")
        return IntakeResult("declined")

    def _turn_away(self, tx: Tx, person: Person, event: Event) -> IntakeResult:
        """Nothing that was said is stored."""
        if inbox.seen(tx, event):
            return IntakeResult("duplicate")
        is_asked = (event.direct or event.addressed) and not event.sender.is_bot
        if is_asked:
            audit.record_event(tx, "refused", event, detail=_why_turned_away(person, event))
        if person.unverified and is_asked and (event.direct or person.shut_out):
            is_news = self._notices.allows(f"unverified:{person.id}", event)
            return _notify(tx, event, _UNVERIFIED) if is_news else IntakeResult("ignored")
        if person.shut_out or event.account:  # Pairing is asked for on a platform.
            return IntakeResult("ignored")
        if not event.direct:
            advice = f"Add `{event.address.chat}` to `allow_groups`, and run `transom reload`."
            return _notify(tx, event, f"I am not allowed here yet. {advice}")
        if (request := pairings.offer(tx, event)) is None:
            return IntakeResult("ignored")
        text = (
            f"I only talk to people whom an admin has let in. Your pairing code is `{request.code}`, good for an hour. "
            f"An admin approves it with `{event.prefix}pair approve {request.code}`. Your user id is `{request.user}`."
        )
        return replace(_notify(tx, event, text), pairing=request)

    def _apologise(self, tx: Tx, event: Event) -> IntakeResult:
        is_admitted = self._access.admits(self._access.person(tx, event), event)
        if not ((event.direct or event.addressed) and is_admitted) or inbox.seen(tx, event):
            return IntakeResult("ignored")
        return _notify(tx, event, _UNREADABLE)


def _past_limit(limits: Limits, limit: _Limit) -> Failure:
    rate = (
        f"That is more than {limits.messages_per_minute} messages in a minute, so I am skipping the extra ones. "
        "Wait a minute, then send them again."
    )
    size = f"I skip messages of more than {limits.max_message_chars:,} characters. Send a shorter one."
    backlog = "Too many messages are waiting, so I am skipping new ones. Send yours again in a minute."
    failures = {
        "rate": Failure("rate", rate, retry_after=60),
        "size": Failure("too_large", size),
        "backlog": Failure("rate", backlog, retry_after=60),
    }
    return failures[limit]


def _decline_program(tx: Tx, call: Call, failure: Failure) -> IntakeResult:
    """The caller is told every time. The people who read a hook's answers are told now and then."""
    event, here = call.event, call.conversation
    if event.program and not event.program.waits and marks.is_first_refusal(tx, here.id, event.person):
        outbox.add(tx, here.id, reply_to(event, hook_refusal(event, failure.message)))
        return IntakeResult("declined", here.destination, failure=failure)
    return IntakeResult("declined", failure=failure)


def _why_turned_away(person: Person, event: Event) -> str:
    if person.unverified:
        return "lookup failed"
    if person.shut_out:
        return "deny_from"
    return "not let in" if event.direct else "group not allowed"


def _notify(tx: Tx, event: Event, text: str) -> IntakeResult:
    here = conversation_of(tx, event)
    row = inbox.add(tx, here, Inbound(event, Options(""), admin=False), "done")
    outbox.add(tx, here.id, reply_to(event, text))
    return IntakeResult("declined", here.destination, row)


def _answer(tx: Tx, call: Call, response: Response) -> IntakeResult:
    here = call.conversation
    row = inbox.add(tx, here, call.inbound, "done")
    post(tx, here.id, call.event, response)
    return IntakeResult("answered", here.destination, row, enqueue=response.wakes, stop=response.wakes)


def post(tx: Tx, conversation: int, event: Event, response: Response) -> None:
    files = tuple(blobs.put(tx, conversation, event.person, file, report=True) for file in response.files)
    only_for = event.sender.id if response.private and not event.direct else ""
    outbox.add(tx, conversation, replace(reply_to(event, response.text, blobs=files), only_for=only_for))


def _is_for_us(settings: Settings, parsed: Parsed) -> bool:
    event = settings.event
    if event.direct:
        return True
    if event.sender.is_bot or isinstance(parsed, ForOtherBot):
        return False
    if event.addressed or isinstance(parsed, Invoke | Adjust):
        return True
    if event.unreadable == UNKNOWN_KIND:  # It may be a new kind of notice, which nobody sent.
        return False
    if settings.get("quiet").value == "on":
        return False
    in_joined_thread = bool(event.address.thread) and not event.topic and settings.conversation.joined
    return in_joined_thread or settings.get("activation").value == "always"


def _is_only_unreadable(event: Event) -> bool:
    return bool(event.unreadable) and not (event.text or event.attachments)


def _has_parts_to_fetch(tx: Tx, conversation: int, event: Event) -> bool:
    """Files, or the further messages that a client may be about to send."""
    if event.attachments or event.album or event.may_continue or event.forwarded:
        return True
    if any(quote.attachments for quote in event.quotations):
        return True
    return not event.direct and bool(conversations.nearby_pictures(tx, conversation, event))


def _digest(event: Event) -> str:
    return sha256(event.text.encode()).hexdigest()[:16]


def _delete(tx: Tx, address: Address, message_id: str) -> IntakeResult:
    conversations.forget_overheard(tx, address, message_id)
    requests.forget_quoted(tx, address, [message_id])
    channels.remove(tx, address, message_id)
    question = questions.find(tx, inbox.key(address, message_id))
    if question is None:
        return IntakeResult("ignored")
    if question.inbound is None:
        if question.turn and question.digest:  # Tidying a command away undoes nothing.
            questions.forget_answered(tx, question)
        return IntakeResult("ignored")
    questions.withdraw(tx, questions.take_back(tx, question))
    requests.forget_question(tx, question.conversation, question.turn)
    here = conversations.get(tx, question.conversation)
    return IntakeResult("ignored", here.destination, enqueue=True, stop=bool(question.turn))
