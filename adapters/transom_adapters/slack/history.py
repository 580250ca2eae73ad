"""A channel's history, and its messages as they now stand."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from transom.adapter import Bookmark, HistoryPage, Host, PastMessage, Reaction
from transom.errors import ConfigError, Refused
from transom.events import Address
from transom_adapters import thumbs
from transom_adapters.lanes import Job, Lanes, persist
from transom_adapters.slack import content
from transom_adapters.slack.api import Api, Json, Rejected
from transom_adapters.slack.inbound import PLATFORM, Reader

_PAGE = 200


async def read_history(api: Api, reader: Reader, channel: str, bookmark: Bookmark, since: float) -> HistoryPage:
    thread = bookmark.thread
    try:
        messages, cursor = await api.page(
            channel, thread, oldest=f"{max(since, 0):.6f}", limit=_PAGE, cursor=bookmark.cursor or None
        )
    except Rejected as error:
        if error.code == "invalid_cursor":  # Cursors expire.
            return HistoryPage((), (Bookmark(thread),))
        if error.code == "thread_not_found":
            return HistoryPage(())
        raise
    past = await _in_order(reader, messages, thread)
    threads = [] if thread else [Bookmark(message["ts"]) for message in messages if message.get("reply_count")]
    return HistoryPage(past, (*threads, *([Bookmark(thread, cursor)] if cursor else [])))


async def reread(api: Api, reader: Reader, address: Address, ids: Sequence[str]) -> dict[str, PastMessage | None]:
    try:
        messages, cursor = await api.page(
            address.chat, address.thread, oldest=min(ids), latest=max(ids), inclusive=True, limit=_PAGE
        )
    except Rejected as error:
        # Slack does not say whether a private channel is gone, or has only shut the bot out.
        if error.code in ("thread_not_found", "channel_not_found"):
            return dict.fromkeys(ids)
        raise
    found = {past.remark.id: past for past in await _in_order(reader, messages, address.thread)}
    for message in messages:
        if (past := found.get(id := message["ts"])) and id in ids:
            event = await reader.message(address.chat, message, {}) if past.edited else None
            names = tuple(each["name"] for each in message.get("reactions", ()) if thumbs.of_name(each["name"]))
            found[id] = replace(past, event=event, thumbs=names)
    if cursor and messages:  # A thread's page begins with its oldest replies, and a channel's with its newest.
        times = [message["ts"] for message in messages]
        ids = [id for id in ids if (id <= max(times) if address.thread else id >= min(times))]
    return {id: found.get(id) for id in ids}


async def read_reactions(api: Api, address: Address, message_id: str, name: str) -> list[Reaction]:
    """History lists only some of those who reacted."""
    async with api.attempt() as web:
        message = (await web.reactions_get(channel=address.chat, timestamp=message_id, full=True))["message"]
    users = [user for each in message.get("reactions", ()) if each["name"] == name for user in each["users"]]
    return [Reaction(address, message_id, user, verdict) for user in users if (verdict := thumbs.of_name(name))]


async def _in_order(reader: Reader, messages: list[Json], thread: str) -> tuple[PastMessage, ...]:
    """The bot is taken to answer the last person who spoke, since Slack does not say."""
    past, asker = [], ""
    for message in sorted(messages, key=lambda message: message["ts"]):
        mine = reader.is_mine(message)
        if not (mine or message.get("bot_id")):
            asker = message.get("user", asker)
        # Every page of a thread repeats its root, which lies in the channel.
        if message["ts"] != thread and (remark := await reader.remark(message)):
            outside = not mine and bool(message.get("bot_id") or content.shares(message))
            edited = not mine and "edited" in message
            past.append(PastMessage(remark, float(message["ts"]), mine, outside, asker if mine else "", edited))
    return tuple(past)


log = logging.getLogger(__name__)

_LOOK_BACK_SECONDS = 24 * 3600
THREADS_AT_ONCE = 20
SECONDS_PER_THREAD = 2.0
"""After the first few. Slack allows 50 reads of a thread in a minute, and new questions need some of them."""


class CatchUp:
    """A channel's recent roots say which threads have news. Older threads must each be asked, in the background."""

    def __init__(self, api: Api, host: Host, lanes: Lanes, offer: Callable[[str, list[Json]], Awaitable[None]]) -> None:
        self._api = api
        self._host = host
        self._lanes = lanes
        self._offer = offer
        self._old: dict[tuple[str, str], str] = {}
        """The newest stored message in each old thread that has yet to be asked, by channel and thread."""
        self._sweep: asyncio.Task[None] | None = None
        self.is_sharing = False
        """Another connection is given some of the events, so any message may follow one that was missed."""

    async def plan(self) -> dict[str, Job]:
        marks = await self._host.latest()
        channels: dict[str, str] = defaultdict(str)
        for address, newest in _newest_first(marks):
            channels[address.chat] = max(channels[address.chat], newest)
        # Each goes by its own mark, so a restart finds what is still owed, whatever has been stored elsewhere since.
        self._old = {
            (address.chat, address.thread): newest
            for address, newest in _newest_first(marks)
            if address.thread and address.thread <= _horizon(channels[address.chat])
        }
        if self._sweep:
            self._sweep.cancel()
        self._sweep = self._lanes.spawn(self._ask_old_threads(self._old))
        return {channel: partial(self._channel, channel, newest) for channel, newest in channels.items()}

    async def before(self, channel: str, thread: str) -> None:
        """Someone has spoken, so what was missed there cannot wait any longer."""
        owed = self._old
        if after := owed.get((channel, thread)):
            await self._settle(owed, channel, thread, await self._replies(channel, thread, after))
        elif self.is_sharing and (after := (await self._host.latest()).get(Address(PLATFORM, channel, thread))):
            missed = await self._replies(channel, thread, after)
            await self._offer(channel, sorted(missed, key=lambda message: message["ts"]))

    async def _channel(self, channel: str, after: str) -> None:
        roots = await persist(partial(self._api.history, channel, oldest=_horizon(after)))
        messages = {root["ts"]: root for root in roots if root["ts"] > after}
        for root in roots:
            if root.get("latest_reply", "") > after:
                messages |= {reply["ts"]: reply for reply in await self._replies(channel, root["ts"], after)}
        await self._offer(channel, [messages[ts] for ts in sorted(messages)])

    async def _ask_old_threads(self, owed: dict[tuple[str, str], str]) -> None:
        for asked, (channel, thread) in enumerate(list(owed)):
            if asked >= THREADS_AT_ONCE:
                await asyncio.sleep(SECONDS_PER_THREAD)
            if after := owed.get((channel, thread)):
                # Outside the channel's lane, so that waiting out a rate limit holds up no new message.
                replies = await self._replies(channel, thread, after)
                await self._lanes.submit(channel, partial(self._settle, owed, channel, thread, replies))

    async def _settle(self, owed: dict[tuple[str, str], str], channel: str, thread: str, replies: list[Json]) -> None:
        if (channel, thread) in owed:
            await self._offer(channel, replies)
            del owed[channel, thread]

    async def _replies(self, channel: str, thread: str, after: str) -> list[Json]:
        try:
            replies = await persist(partial(self._api.history, channel, thread, oldest=after))
        except (Refused, ConfigError) as error:  # Most often the thread has been deleted.
            log.info("Could not catch up on a thread in %s: %s", channel, error)
            return []
        return [reply for reply in replies if reply["ts"] > after]


def _newest_first(marks: Mapping[Address, str]) -> list[tuple[Address, str]]:
    return sorted(marks.items(), key=lambda mark: mark[1], reverse=True)


def _horizon(ts: str) -> str:
    return f"{int(ts.partition('.')[0]) - _LOOK_BACK_SECONDS}.000000"
