"""Keeping channel memory as the config says: switched on or off, and filled in from the platform's history."""

import asyncio
import logging
import time
from collections.abc import Mapping

from transom.adapter import Adapter, Bookmark, PastMessage, ReadsHistory
from transom.errors import ConfigError, Refused, RetryLater
from transom.events import Address, Event, Sender, person_id
from transom.store import Store, Tx, channels
from transom.store.channels import Channel, Said
from transom.text import storable_record
from transom_gateway.access import Access
from transom_gateway.directory import Directory
from transom_gateway.settings import conversation_of

log = logging.getLogger(__name__)

_SECONDS_PER_PAGE = 3
"""Slack allows 50 reads of history in a minute, and questions and catching up need some of them."""
_REFUSED_SECONDS = 600


class ChannelMemory:
    def __init__(self, store: Store, adapter: Adapter, access: Access, directory: Directory) -> None:
        self._store = store
        self._platform = adapter.name
        self._source = adapter if isinstance(adapter, ReadsHistory) else None
        self._access = access
        self._directory = directory
        self._not_before: dict[int, float] = {}
        """By channel, for those whose history was refused. The bot may yet be invited, or given the right."""

    async def follow_config(self) -> None:
        """A channel that is switched off loses its messages now, and does not wait for a worker's pruning."""
        known = await self._store.read(channels.switched_on, self._platform)
        changed = {each: days for each in known if (days := self._days(each.chat, each.groups)) != each.days}
        for channel, days in changed.items():
            await self._store.write(channels.set_days, channel, days)
        more = bool(changed)
        while more:
            more = await self._store.write(channels.prune, time.time())

    async def fill_in(self) -> None:
        """Read history until none is left, a page at a time. The bookmarks are stored, so a restart goes on."""
        if self._source is None:
            return
        while True:
            await self._switch_on(await self._source.chats(self._access.rules.allow_groups))
            if not (due := await self._due()):
                return
            for channel, bookmarks in due.items():
                await self._read_page(self._source, channel, bookmarks)
                await asyncio.sleep(_SECONDS_PER_PAGE if self._access.rules.rate_limit else 0)

    def _days(self, chat: str, groups: tuple[str, ...]) -> int:
        return self._access.remember_days((chat, *groups))

    async def _switch_on(self, chats: Mapping[str, tuple[str, ...]]) -> None:
        """Also where nobody has spoken yet, so that the first question finds the history there."""
        wanted = {chat: groups for chat, groups in chats.items() if self._days(chat, groups)}
        known = await self._store.read(channels.switched_on, self._platform) if wanted else []
        for chat in wanted.keys() - {each.chat for each in known}:
            await self._store.write(self._open, Address(self._platform, chat), wanted[chat])

    def _open(self, tx: Tx, address: Address, groups: tuple[str, ...]) -> None:
        scope = conversation_of(tx, Event("", address, Sender("", ""), "", 0, direct=False)).scope
        channels.switch_on(tx, scope, address, groups, self._days(address.chat, groups))

    async def _due(self) -> dict[Channel, tuple[Bookmark, ...]]:
        unfilled, allowed = await self._store.read(channels.unfilled, self._platform), self._access.rules.allow_groups
        return {
            channel: bookmarks
            for channel, bookmarks in unfilled.items()
            if self._not_before.get(channel.id, 0) <= time.monotonic() and {channel.chat, *channel.groups} & {*allowed}
        }

    async def _read_page(self, source: ReadsHistory, channel: Channel, bookmarks: tuple[Bookmark, ...]) -> None:
        bookmark, *later = bookmarks
        try:
            page = storable_record(await source.history(channel.chat, bookmark, channel.oldest))
        except RetryLater as error:
            await asyncio.sleep(error.after or _SECONDS_PER_PAGE)
            return
        except (Refused, ConfigError) as error:
            if channel.id not in self._not_before:
                log.warning("The history of %s:%s cannot be read yet. %s", self._platform, channel.chat, error)
            self._not_before[channel.id] = time.monotonic() + _REFUSED_SECONDS
            return
        denied = {user for user in {each.remark.user for each in page.messages} if await self._is_denied(user)}
        kept = [self._said(channel, bookmark, each) for each in page.messages if each.remark.user not in denied]
        left = tuple(dict.fromkeys([*page.more, *later]))
        await self._store.write(channels.fill, channel, kept, left)

    async def _is_denied(self, user: str) -> bool:
        rules = self._access.rules
        if not rules.deny_from:
            return False
        if any(map(rules.is_group, rules.deny_from)):
            await self._directory.refresh(user)
        return await self._store.read(self._access.shuts_out, user)

    def _said(self, channel: Channel, bookmark: Bookmark, past: PastMessage) -> Said:
        remark = past.remark
        speaker = channels.ASSISTANT if past.from_me else channels.speaker(remark.speaker)
        person = person_id(self._platform, remark.user)
        return Said(channel.chat, bookmark.thread, remark.id, person, speaker, remark.text, past.sent_at, past.outside)
