"""Keeping an open Chat page up to date, with server-sent events."""

import asyncio
import json
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from aiohttp import web

from transom.broker import Draft
from transom.errors import RetryLater
from transom.events import Address
from transom.people import WEB
from transom.store import Tx, conversations, inbox, ledgers, outbox, posts
from transom.store.posts import Posted
from transom.tasks import in_slow_thread
from transom_web.adapter import Watcher
from transom_web.console import door
from transom_web.console.markdown import to_html
from transom_web.console.rendering import fragment
from transom_web.routing import Visit

SHOWN_POSTS = 60

_BUSY_SECONDS, _IDLE_SECONDS = 0.5, 2
"""Between looks at the store, for what another process has posted."""
_FRAME_SECONDS = 0.05
_PAUSE_PER_CHAR = 0.000_03
"""A draft is rendered whole each time, so a longer one is rendered less often."""
_HEADERS = door.HEADERS | {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}


@dataclass(frozen=True, slots=True)
class ChatState:
    conversation: int = 0
    posts: tuple[Posted, ...] = ()
    is_busy: bool = False
    context_version: str = ""
    """It changes when the context map would."""


def look(tx: Tx, address: Address, before: int | None = None) -> ChatState:
    if (here := conversations.find(tx, address)) is None:
        return ChatState()
    # In the order in which an answer moves, so that it is seen somewhere.
    is_busy = not inbox.at_rest(tx, here.id) or outbox.next_for(tx, here.id) is not None
    shown = tuple(posts.latest(tx, here.id, SHOWN_POSTS, before=before))
    version = f"{ledgers.last_sent(tx, here)}-{shown[-1].id if shown else 0}"
    return ChatState(here.id, shown, is_busy, version)


async def follow(visit: Visit, address: Address) -> web.StreamResponse:
    response = web.StreamResponse(headers=_HEADERS)
    adapter = visit.adapters[WEB]
    async with adapter.watch(address) as watcher:
        watcher.draft = adapter.last_draft(address)
        # The page connects again by itself, and is then sent all that it shows.
        with suppress(ConnectionError, RetryLater):
            await response.prepare(visit.request)
            await _Feed(visit, address, watcher, response).run()
    return response


class _Feed:
    """Sends what differs from what this page was last sent."""

    def __init__(self, visit: Visit, address: Address, watcher: Watcher, response: web.StreamResponse) -> None:
        self._visit = visit
        self._address = address
        self._watcher = watcher
        self._response = response
        self._state = ChatState()
        self._progress: tuple[bool, Draft | None] | None = None

    async def run(self) -> None:
        watcher, look_at = self._watcher, 0.0
        while True:
            if watcher.posted or time.monotonic() >= look_at:
                watcher.posted = False
                if not await door.still_signed_in(self._visit):
                    return
                await self._send_changes()
                look_at = time.monotonic() + (_BUSY_SECONDS if self._state.is_busy else _IDLE_SECONDS)
            await self._send_progress()
            await asyncio.sleep(_FRAME_SECONDS + _PAUSE_PER_CHAR * len(watcher.draft.text if watcher.draft else ""))
            await watcher.wait(look_at - time.monotonic())

    async def _send_changes(self) -> None:
        heard = self._watcher.draft
        old, new = self._state, await self._visit.store.read(look, self._address)
        self._state = new
        changed = [post for post in new.posts if post not in old.posts]
        draft = self._watcher.draft
        is_answered = draft is not None and any(post.content.turn == draft.turn for post in changed)
        if is_answered or (draft is heard and not new.is_busy):
            self._watcher.draft = None

        for post in changed:
            html = await in_slow_thread(partial(fragment, "chat_post.html", post=post, address=self._address))
            await self._send("post", id=post.id, html=html)
        if new.context_version != old.context_version:
            await self._send("context")
        # This also keeps a proxy from closing a quiet connection, and finds one that the browser has closed.
        await self._response.write(b":\n\n")

    async def _send_progress(self) -> None:
        draft = self._watcher.draft
        progress = (self._state.is_busy or draft is not None, draft)
        if progress != self._progress:
            self._progress = progress
            html = await in_slow_thread(to_html, draft.text) if draft else ""
            await self._send("progress", busy=progress[0], html=html, activity=draft.activity if draft else "")

    async def _send(self, event: str, **values: object) -> None:
        await self._response.write(f"event: {event}\ndata: {json.dumps(values)}\n\n".encode())
