"""Stores as long use would leave them, written through Transom's own store."""

import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace

from benchmarks.query_time import RandomDocuments
from benchmarks.speed.prose import prose
from benchmarks.speed.stage import Failed, Stage
from transom.config import Config
from transom.conversations import conversations, transcript
from transom.conversations.messages import Message, View
from transom.db.store import Store, Tx
from transom.events import Address, Event, Sender
from transom.identity.rights import UNRESTRICTED
from transom.turns import inbox, reminders
from transom.turns.options import Options
from transom.turns.records import Conversation, Inbound
from transom_workers import tokens
from transom_workers.knowledge.recall.recall import Recall
from transom_workers.knowledge.search.embedder import NoEmbedder
from transom_workers.knowledge.search.local import LocalEmbedder

UNSUMMARISED = 200
"""The newest messages, which are sent word for word. The same at every size, so that the sizes can be compared."""
FACT = "my sailing boat is called Kestrel and is moored at Falmouth"
"""The oldest message of a long conversation."""

_MESSAGES_PER_SUMMARY = 1600
_PROFILE = "main"
_WORDS = 25
_SECONDS_PER_TURN = 600


async def need_embedder() -> None:
    """Fetch it now, because a bot that lacks it searches by words alone, which is less work."""
    try:
        await LocalEmbedder().embed(["ready"])
    except NoEmbedder as error:
        raise Failed(f"This part needs the local embedder: {error}.") from None


async def long_conversation(stage: Stage, user: int, messages: int) -> None:
    """Summarised all along, and made ready for recall. The vectors are random, which costs a search the same."""
    async with _opened(stage) as (config, store):
        view, through = await store.write(_write_long, user, messages // 2)
        recall = Recall(config, store, RandomDocuments())
        await recall.prepare(view, through)
        await recall.aclose()


async def many_conversations(stage: Stage, count: int) -> None:
    """Of one exchange each, with users 1 to `count`."""

    def write(tx: Tx) -> None:
        for user in range(1, count + 1):
            _write_exchange(tx, _enter(tx, user), 1, prose(user, _WORDS), time.time())

    async with _opened(stage) as (_, store):
        await store.write(write)


async def due_reminders(stage: Stage, users: Iterable[int], text: str) -> None:
    """One in each user's chat."""

    def write(tx: Tx) -> None:
        for user in users:
            here = _enter(tx, user)
            inbound = Inbound(replace(_event(str(user)), text=text), Options(_PROFILE), "reminder", asker=here.owner)
            reminders.add(tx, here.id, inbound, "", time.time())

    async with _opened(stage) as (_, store):
        await store.write(write)


@asynccontextmanager
async def _opened(stage: Stage) -> AsyncIterator[tuple[Config, Store]]:
    store = Store(url := f"sqlite:///{stage.folder / 'transom.db'}")
    try:
        await store.open()
        yield Config.model_validate({"home": stage.folder, "database_url": url}), store
    finally:
        await store.aclose()


def _write_long(tx: Tx, user: int, turns: int) -> tuple[View, int]:
    conversation, through = _enter(tx, user), 0
    view = View(conversation.id, conversation.session, UNRESTRICTED)
    for turn in range(1, turns + 1):
        at = time.time() - (turns - turn) * _SECONDS_PER_TURN
        last = _write_exchange(tx, conversation, turn, FACT if turn == 1 else prose(turn, _WORDS), at)
        later = 2 * (turns - turn) - UNSUMMARISED
        if later >= 0 and later % _MESSAGES_PER_SUMMARY == 0:
            text, through = prose(turn, 800), last
            transcript.add_summary(tx, view, transcript.summary(tx, view), through, text, tokens.count(text))
    return view, through


def _event(chat: str, id: int = 0) -> Event:
    return Event(str(-id), Address("telegram", chat), Sender(chat, f"User {chat}"), "", 0, direct=True)


def _enter(tx: Tx, user: int) -> Conversation:
    event = _event(str(user))
    conversation = conversations.enter(tx, event.address, event.scope, True)
    conversations.heard(tx, conversation.id, event, joined=True)
    return conversation


def _write_exchange(tx: Tx, conversation: Conversation, number: int, question: str, at: float) -> int:
    """Returns the id of the answer."""
    event, view = _event(conversation.address.chat, number), View(conversation.id, conversation.session, UNRESTRICTED)
    turn = inbox.add(tx, conversation, Inbound(event, Options(_PROFILE), asker=conversation.owner), "done")
    for message in (Message("user", question), Message("assistant", prose(2**34 + turn, _WORDS))):
        size = tokens.count(message.text)
        stored = transcript.append(
            tx, view, message, turn=turn, tokens=size, profile=_PROFILE, person=conversation.owner, at=at
        )
    return stored.id
