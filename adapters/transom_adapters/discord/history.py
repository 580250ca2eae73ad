"""A channel's history, for channel memory. A thread need not hang under a message, so threads are listed apart."""

from collections.abc import Collection
from datetime import datetime

import discord

from transom.adapter import Bookmark, HistoryPage, PastMessage
from transom.errors import RetryLater
from transom_adapters.discord import content
from transom_adapters.discord.client import Client, Rejected, attempt
from transom_adapters.discord.inbound import place_of, remark

_PAGE = 100
_ARCHIVED = "archived:"
"""Begins the cursor of the list of archived threads. Any other is the id of the oldest message so far."""
_UNKNOWN_CHANNEL = 10003


def admitted_chats(client: Client, allowed: Collection[str]) -> dict[str, tuple[str, ...]]:
    places = [place_of(channel) for guild in client.guilds for channel in (*guild.text_channels, *guild.forums)]
    return {place.address.chat: place.groups for place in places if not set(allowed).isdisjoint(place.groups)}


async def read_history(client: Client, chat: int, bookmark: Bookmark, since: float) -> HistoryPage:
    if bookmark.cursor.startswith(_ARCHIVED):
        return await _archived_threads(client, chat, bookmark.cursor.removeprefix(_ARCHIVED), since)
    channel = client.get_channel(chat)
    if channel is None and any(guild.unavailable for guild in client.guilds):
        raise RetryLater("Discord has not yet described its servers, and their threads.")
    threads: list[Bookmark] = []
    if bookmark == Bookmark() and isinstance(channel, discord.TextChannel | discord.ForumChannel):
        threads = [Bookmark(str(thread.id)) for thread in channel.threads if not thread.is_private()]
        threads.append(Bookmark(cursor=_ARCHIVED))
        if isinstance(channel, discord.ForumChannel):  # It has no messages of its own.
            return HistoryPage((), tuple(threads))

    server = channel.guild.id if isinstance(channel, discord.abc.GuildChannel) else None
    source = client.get_partial_messageable(int(bookmark.thread or chat), guild_id=server)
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
    past = tuple(each for message in reversed(messages) if (each := _past(client, message)))
    return HistoryPage(past, (*threads, *older))


def _past(client: Client, message: discord.Message) -> PastMessage | None:
    if not (said := remark(message)):
        return None
    mine = message.author == client.user
    outside = not mine and (message.author.bot or content.source_of(message) is not message)
    return PastMessage(said, message.created_at.timestamp(), mine, outside)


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
