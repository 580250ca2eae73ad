"""Which messages are parts of one: an album, a paste that the client split, or forwards and the comment on them."""

from transom.events import Event
from transom.store import Tx, inbox, questions
from transom.store.questions import Question
from transom.turns import Conversation

_SPLIT_SECONDS = 3


def batch_to_join(tx: Tx, conversation: int, event: Event) -> str:
    """The album or split paste, still being gathered, that this event is the next part of."""
    theirs = [row for row in inbox.preparing(tx, conversation) if row.inbound.event.person == event.person]
    if not theirs:
        return ""
    last = theirs[-1].inbound.event
    if event.album:
        return theirs[-1].batch if last.album == event.album else ""
    return theirs[-1].batch if last.may_continue and event.sent_at - last.sent_at <= _SPLIT_SECONDS else ""


def companion(tx: Tx, here: Conversation, event: Event) -> Question | None:
    """The sender's last message, if one of the two is a forward and nothing of an answer has been seen yet.

    Telegram sends a comment before the forwards that it is about, and Discord after them.
    """
    last = questions.latest(tx, here.id, event.person)
    if not (last and last.inbound and last.inbound.purpose == "message"):
        return None
    if last.stopped or last.session != here.session:
        return None
    earlier = last.inbound.event
    comments_on_it = earlier.forwarded and event.sent_at - earlier.sent_at <= _SPLIT_SECONDS
    if not (event.forwarded or comments_on_it) or earlier.reply_token:
        return None
    return None if questions.has_begun_to_answer(tx, last) else last
