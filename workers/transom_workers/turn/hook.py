"""What is particular to a hook's event: taking its payload in, bringing it to a follow-up, and failing in public."""

from collections.abc import Callable
from dataclasses import replace

from transom.adapter import File
from transom.config import Config
from transom.conversations import blobs, payloads, transcript
from transom.conversations.messages import Attached, View
from transom.db.store import Store, Tx
from transom.errors import Refused, TransomError
from transom.events import Event, split_person_id
from transom.identity.people import HOOK
from transom.markdown import escape, fenced
from transom.tasks import in_slow_thread
from transom.text import excerpt
from transom.traces import answers
from transom.traces.omissions import Omission
from transom.turns import hooks, questions
from transom.turns.records import Turn
from transom_workers.budget import OverBudget, seconds_until_reset
from transom_workers.context.parts import more_room
from transom_workers.context.payloads import SHORT, condensed, how_to_read
from transom_workers.knowledge.documents.opening import open_text
from transom_workers.models.records import Model
from transom_workers.turn.attachments import as_text

_NAME = "payload"
_PRUNED = "Link templates, links into an API and repeated objects are left out of the payload."
_QUOTED_CHARS = 400


async def read_payload(store: Store, turn: Turn, payload: str, model: Model, quota_mb: float) -> tuple[Attached, File]:
    """What the model is shown, and the whole, which is to be stored under the former's `whole` if that is set."""
    whole, blob = File(_NAME, "text/plain", payload.encode()), ""
    if len(payload) > SHORT and await store.read(_has_room, turn, whole, quota_mb):
        blob = payloads.new_id()
    return await in_slow_thread(_shown, payload, blob, model), whole


def _has_room(tx: Tx, turn: Turn, file: File, quota_mb: float) -> bool:
    """Payloads get half of a chat's room for files, so that people can still attach theirs."""
    try:
        blobs.check_quota(tx, turn.conversation.id, len(file.data), quota_mb / 2)
    except Refused:
        return False
    return True


def _shown(payload: str, blob: str, model: Model) -> Attached:
    """Like files, it gets half of the window."""
    text, how = condensed(payload), how_to_read(blob)
    omissions = [Omission(_PRUNED, tell="never", how=how)] if text != payload else []
    start = open_text(text, model.usable // 2).text
    if len(start) < len(text):
        share = f"the first {len(start):,} of the {len(text):,} characters"
        omissions.append(Omission(f"Only {share} of the payload were read.", more_room(model), how=how))
    return replace(as_text(_NAME, start, *omissions), whole=blob)


def unread_payload(payload: str) -> Attached:
    if len(payload) <= SHORT:
        return as_text(_NAME, payload)
    cut = Omission("Only the start of a payload is kept, because its turn ended first.", tell="never")
    return as_text(_NAME, condensed(payload)[:SHORT], cut)


def messages_referred_to(event: Event, *, opens_thread: bool) -> list[str]:
    """The ids of those that it quotes, and of the one that its thread hangs under."""
    root = [event.address.thread] if opens_thread and event.address.thread else []
    return list(dict.fromkeys([*root, *(quote.id for quote in event.quotations)]))


def payloads_behind(tx: Tx, turn: Turn, view: View, message_ids: list[str]) -> list[Attached]:
    """What the hooks had sent, for those of these messages that are answers to one."""
    found: list[Attached] = []
    for id in message_ids:
        answer = answers.posted_as(tx, turn.conversation.address, id)
        if answer is None or split_person_id(answer.person)[0] != HOOK:
            continue
        there = replace(view, conversation=answer.conversation.id, session=answer.session)
        has_same_readers = answer.conversation.scope == turn.conversation.scope
        if has_same_readers and (asked := transcript.question(tx, there, answer.turn)):
            found += asked.message.attached
    return list(dict.fromkeys(found))


def failure_reply(
    config: Config, turn: Turn, cause: Callable[[Tx, TransomError], str], tx: Tx, error: TransomError
) -> str:
    """The sender was told that the event is accepted, so the chat gets its start. It may also be sent again."""
    questions.release_key(tx, turn.id)
    if isinstance(error, OverBudget):
        hooks.pause(tx, config, turn.conversation, turn.lead, seconds_until_reset())
    event = turn.lead.event
    start = fenced(excerpt(condensed(event.payload), _QUOTED_CHARS))
    return f"{cause(tx, error)}\n\n{escape(event.sender.name)} sent:\n{start}"
