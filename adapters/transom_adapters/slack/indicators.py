"""Indicators that an answer is coming: a thread's status line, or a reaction. No failure here reaches the caller."""

import asyncio
import time
import warnings
from contextlib import suppress

from transom.errors import RetryLater, TransomError
from transom.events import Address
from transom.tasks import wait_for
from transom_adapters.refusals import Refusals
from transom_adapters.slack.api import Api, Rejected, refused_in

SHOWN_SECONDS = 7.0
"""A little longer than the time between two calls, so that a reaction does not flicker."""
_EMOJI = "eyes"
_REMOVAL_TRIES = 5
_CLOSING_SECONDS = 2
_OF_ONE_MESSAGE = ("message_not_found", "too_many_emoji", "too_many_reactions")


# Its successor takes no words, stays up after the answer, and works only for an app that is declared as an agent.
warnings.filterwarnings("ignore", "assistant.threads.setStatus is deprecated")


class Status:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._refusals = Refusals("Slack's thread status")

    async def show(self, to: Address, text: str) -> bool:
        if not to.thread or to.chat in self._refusals:
            return False
        try:
            async with self._api.attempt() as web:
                await web.assistant_threads_setStatus(channel_id=to.chat, thread_ts=to.thread, status=text)
        except RetryLater:
            return False
        except TransomError as error:
            self._refusals.add(error, refused_in(error, to.chat))
            return False
        return True


class _Reaction:
    def __init__(self) -> None:
        self.until = time.monotonic() + SHOWN_SECONDS
        self.tried = asyncio.Event()
        self.ended = asyncio.Event()


class Reactions:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._refusals = Refusals("reactions on Slack")
        self._resume_at = 0.0
        self._shown: dict[tuple[str, str], _Reaction] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def show(self, channel: str, message_id: str) -> None:
        is_message = message_id[:1] not in ("", "!")  # A command or a press takes no reaction.
        if reaction := self._shown.get((channel, message_id)):
            reaction.until = time.monotonic() + SHOWN_SECONDS
        elif is_message and channel not in self._refusals and time.monotonic() >= self._resume_at:
            reaction = self._shown[channel, message_id] = _Reaction()
            task = asyncio.create_task(self._keep(channel, message_id, reaction))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
            await reaction.tried.wait()

    def end(self, channel: str, message_id: str) -> None:
        if reaction := self._shown.get((channel, message_id)):
            reaction.ended.set()

    async def clear(self) -> None:
        for reaction in self._shown.values():
            reaction.ended.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await asyncio.gather(*self._tasks)

    async def _keep(self, channel: str, message_id: str, reaction: _Reaction) -> None:
        """One task adds and removes, so that a slow addition cannot arrive after its own removal."""
        try:
            if await self._add(channel, message_id):
                reaction.tried.set()
                while not reaction.ended.is_set() and (left := reaction.until - time.monotonic()) > 0:
                    await wait_for(reaction.ended, left)
                await self._remove(channel, message_id)
        finally:
            reaction.tried.set()
            del self._shown[channel, message_id]

    async def _add(self, channel: str, message_id: str) -> bool:
        """Return whether the reaction may be there."""
        try:
            async with self._api.attempt() as web:
                await web.reactions_add(channel=channel, timestamp=message_id, name=_EMOJI)
        except RetryLater as error:
            self._resume_at = time.monotonic() + (error.after or 0)
            return error.after is None
        except TransomError as error:
            code = error.code if isinstance(error, Rejected) else ""
            if code not in ("already_reacted", *_OF_ONE_MESSAGE):
                self._refusals.add(error, refused_in(error, channel))
            return code == "already_reacted"
        return True

    async def _remove(self, channel: str, message_id: str) -> None:
        for _ in range(_REMOVAL_TRIES):
            try:
                async with self._api.attempt() as web:
                    await web.reactions_remove(channel=channel, timestamp=message_id, name=_EMOJI)
                return
            except RetryLater as error:
                await asyncio.sleep(error.after or 2)
            except TransomError:
                return
