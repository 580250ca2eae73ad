"""A channel's history, for channel memory."""

from collections.abc import Sequence

from transom.adapter import Bookmark, HistoryPage, PastMessage
from transom.events import Address
from transom_adapters.slack import content
from transom_adapters.slack.api import Api, Json, Rejected
from transom_adapters.slack.inbound import Reader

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
    reached = [id for id in ids if found and min(found) <= id <= max(found)] if cursor else ids
    return {id: found.get(id) for id in reached}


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
