"""A channel's history, and its messages as they now stand. Threads are listed apart: not all hang under a message."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, cast

import discord

from transom.adapter import Bookmark, HistoryPage, PastMessage, Reaction
from transom.errors import RetryLater
from transom.events import Address
from transom_adapters import thumbs
from transom_adapters.discord import content
from transom_adapters.discord.client import Client, Rejected, attempt
from transom_adapters.discord.inbound import Place, channel_id, message_event, place_of, remark

_PAGE = 100
_ARCHIVED = "archived:"
"""Begins the cursor of the list of archived threads. Any other is the id of the oldest message so far."""
_UNKNOWN_CHANNEL = 10003
_UNKNOWN_MESSAGE = 10008


def admitted_chats(client: Client, allowed: Collection[str]) -> dict[str, tuple[str, ...]]:
    places = [place_of(channel) for guild in client.guilds for channel in (*guild.text_channels, *guild.forums)]
    return {place.address.chat: place.groups for place in places if not set(allowed).isdisjoint(place.groups)}


async def read_history(client: Client, chat: int, bookmark: Bookmark, since: float) -> HistoryPage:
    if bookmark.cursor.startswith(_ARCHIVED):
        return await _archived_threads(client, chat, bookmark.cursor.removeprefix(_ARCHIVED), since)
    channel = _described(client, chat)
    threads: list[Bookmark] = []
    if bookmark == Bookmark() and isinstance(channel, discord.TextChannel | discord.ForumChannel):
        threads = [Bookmark(str(thread.id)) for thread in channel.threads if not thread.is_private()]
        threads.append(Bookmark(cursor=_ARCHIVED))
        if isinstance(channel, discord.ForumChannel):  # It has no messages of its own.
            return HistoryPage((), tuple(threads))

    source = _source(client, channel, int(bookmark.thread or chat))
    before = discord.Object(bookmark.cursor) if bookmark.cursor else None
    try:
        async with attempt():
            messages = [message async for message in source.history(limit=_PAGE, before=before)]
    except Rejected as error:
        if bookmark.thread and error.code == _UNKNOWN_CHANNEL:
            return HistoryPage(())
        raise
    goes_on = len(messages) == _PAGE and messages[-1].created_at.timestamp() > since
    older = [Bookmark(bookmark.thread, str(messages[-1].id))] if goes_on else []
    return HistoryPage(_in_order(client, messages[::-1]), (*threads, *older))


async def reread(client: Client, address: Address, ids: Sequence[str]) -> dict[str, PastMessage | None]:
    try:
        return await _reread(client, address, ids)
    except Rejected as error:
        if error.code in (_UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE):
            return dict.fromkeys(ids)
        raise


async def _reread(client: Client, address: Address, ids: Sequence[str]) -> dict[str, PastMessage | None]:
    channel: object = client.get_channel(int(address.chat))
    if channel is None and any(guild.unavailable for guild in client.guilds):
        async with attempt():  # A question may be waiting, and a server can stay undescribed for hours.
            channel = await client.fetch_channel(int(address.chat))
    if isinstance(channel, discord.ForumChannel) and not address.thread:
        # A post's first message has the id of the post, and lies inside it.
        return await reread(client, Address(address.platform, address.chat, ids[0]), ids[:1])
    source, newest = _source(client, channel, channel_id(address)), max(map(int, ids))
    async with attempt():
        messages = [message async for message in source.history(limit=_PAGE, before=discord.Object(newest + 1))]
        # A bot that may not read history is given none, and is refused only when it asks for one message.
        messages = messages or [await source.fetch_message(newest)]
    reached = messages[-1].id if len(messages) == _PAGE else 0
    found = {past.remark.id: past for past in _in_order(client, messages[::-1])}
    place, me = Place(address, str(source.guild_id or "")), cast(discord.ClientUser, client.user)
    for message in messages:
        if (past := found.get(id := str(message.id))) and id in ids:
            event = message_event(message, place, me) if past.edited else None
            names = tuple(name for each in message.reactions if thumbs.of_emoji(name := str(each.emoji)))
            found[id] = replace(past, event=event, thumbs=names)
    return {id: found.get(id) for id in ids if int(id) >= reached}


async def read_reactions(client: Client, address: Address, message_id: str, emoji: str) -> list[Reaction]:
    users: list[Any] = []
    while len(users) % _PAGE == 0:
        async with attempt():
            after = users[-1]["id"] if users else None
            page = await client.http.get_reaction_users(channel_id(address), message_id, emoji, _PAGE, after)
        if not page:
            break
        users += page
    verdict = thumbs.of_emoji(emoji)
    return [
        Reaction(address, message_id, str(user["id"]), verdict) for user in users if verdict and not user.get("bot")
    ]


def _described(client: Client, chat: int) -> object:
    channel = client.get_channel(chat)
    if channel is None and any(guild.unavailable for guild in client.guilds):
        raise RetryLater("Discord has not yet described its servers, and their threads.")
    return channel


def _source(client: Client, chat: object, id: int) -> discord.PartialMessageable:
    server = chat.guild.id if isinstance(chat, discord.abc.GuildChannel) else None
    return client.get_partial_messageable(id, guild_id=server)


def _in_order(client: Client, oldest_first: Sequence[discord.Message]) -> tuple[PastMessage, ...]:
    past, asker = [], ""
    for message in oldest_first:
        mine = message.author == client.user
        asker = _asker(message, mine) or asker
        if said := remark(message):
            outside = not mine and (message.author.bot or content.source_of(message) is not message)
            edited = not mine and message.edited_at is not None
            past.append(PastMessage(said, message.created_at.timestamp(), mine, outside, asker if mine else "", edited))
    return tuple(past)


def _asker(message: discord.Message, mine: bool) -> str:
    """Whom the bot answers from this message on, if that changes: the last to speak, unless its own message says."""
    person = message.author
    if mine and message.interaction_metadata:
        person = message.interaction_metadata.user
    elif mine and message.reference and isinstance(message.reference.resolved, discord.Message):
        person = message.reference.resolved.author
    return "" if person.bot else str(person.id)


async def _archived_threads(client: Client, chat: int, before: str, since: float) -> HistoryPage:
    """They come by the time of archiving, latest first, and nothing was said in one after that time."""
    async with attempt():
        page = await client.http.get_public_archived_threads(chat, before=before or None, limit=_PAGE)
    times = {thread["id"]: thread["thread_metadata"]["archive_timestamp"] for thread in page["threads"]}
    recent = {id: at for id, at in times.items() if datetime.fromisoformat(at).timestamp() > since}
    more = [Bookmark(str(id)) for id in recent]
    if page["has_more"] and recent and len(recent) == len(times):
        more.append(Bookmark(cursor=_ARCHIVED + min(recent.values(), key=datetime.fromisoformat)))
    return HistoryPage((), tuple(more))
