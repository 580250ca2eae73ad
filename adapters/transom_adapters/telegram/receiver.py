"""Hands the updates of one poll to the host. The next poll confirms them all, so every chat waits for the slowest."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import NamedTuple

import telegram

from transom.adapter import Host, Reaction
from transom.events import Event
from transom_adapters import unreadable
from transom_adapters.lanes import offer, persist
from transom_adapters.telegram.content import Json
from transom_adapters.telegram.inbound import from_message, from_press, from_reaction

log = logging.getLogger(__name__)

UPDATES = ["message", "edited_message", "callback_query", "message_reaction"]
_EDITABLE = {"text", "caption", "rich_message"}
"""A live location or a checklist changes too, but nobody has then changed what they said."""
_GATHER_SECONDS = 0.02
"""The least time between polls that bring only a group's talk. A poll and a commit for each would take half a core."""


class _Update(NamedTuple):
    raw: Json
    event: Event | None
    reactions: list[Reaction]


class Receiver:
    def __init__(
        self, bot: telegram.Bot, me: telegram.User, host: Host, note: Callable[[Json], Awaitable[None]]
    ) -> None:
        """`note` is shown each new message, notices included, before it is stored."""
        self._bot = bot
        self._me = me
        self._host = host
        self._note = note
        self._received_at = 0.0

    async def receive(self, updates: list[Json]) -> None:
        """Each chat's updates in order, and different chats side by side."""
        tasks = [asyncio.create_task(self._in_order(lane)) for lane in _by_chat(updates)]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
        if updates and all(map(_is_group_message, updates)):
            await asyncio.sleep(self._received_at + _GATHER_SECONDS - time.monotonic())
        self._received_at = time.monotonic()

    async def _in_order(self, lane: list[Json]) -> None:
        for chat, run in groupby(filter(None, map(self._read, lane)), _chat_written_in):
            if chat:
                await self._take_messages(list(run))
            else:
                for update in run:
                    await self._take_other(update)

    def _read(self, update: Json) -> _Update | None:
        message, edited, query, reacted = (update.get(kind) for kind in UPDATES)
        said = edited if edited and _EDITABLE & edited.keys() else message
        try:
            if said:
                return _Update(update, from_message(said, self._me, self._host.menu), [])
            if query:
                return _Update(update, from_press(query, self._me), [])
            return _Update(update, None, from_reaction(reacted) if reacted else [])
        except unreadable.FAULTS as error:
            log.error("Skipped update %s, which could not be read (%s).", update["update_id"], type(error).__name__)
            return None

    async def _take_messages(self, run: list[_Update]) -> None:
        for update in run:
            await self._note(update.raw["message"])
        await offer(self._host, [update.event for update in run if update.event])

    async def _take_other(self, update: _Update) -> None:
        host, (raw, event, reactions) = self._host, update
        if notice := raw.get("message"):
            await self._note(notice)
        elif query := raw.get("callback_query"):
            await offer(host, [event] if event else [])
            # This only stops the button's spinner, and fails for a press made while the bot was down.
            with suppress(telegram.error.TelegramError):
                await self._bot.answer_callback_query(query["id"])
        elif event:
            await persist(partial(host.edited, event))
        else:
            for reaction in reactions:
                await persist(partial(host.reacted, reaction))


def _is_group_message(update: Json) -> bool:
    match update:
        case {"message": {"chat": {"type": "group" | "supergroup"}}}:
            return True
    return False


def _chat_written_in(update: _Update) -> str:
    """Empty for all but a new message."""
    return update.event.address.chat if update.event and "message" in update.raw else ""


def _by_chat(updates: list[Json]) -> list[list[Json]]:
    """All stay in one line if a group changes its id among them, or if one has a shape that is not known."""
    lanes: dict[int, list[Json]] = {}
    for update in updates:
        try:
            message = update.get("message") or update.get("edited_message") or update.get("message_reaction")
            message = message or update["callback_query"]["message"]
            lanes.setdefault(message["chat"]["id"], []).append(update)
        except (KeyError, TypeError):
            return [updates]
        if "migrate_to_chat_id" in message or "migrate_from_chat_id" in message:
            return [updates]
    return list(lanes.values())
