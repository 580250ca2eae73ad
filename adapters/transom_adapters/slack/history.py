"""A channel's history, for channel memory."""

from transom.adapter import Bookmark, HistoryPage, PastMessage
from transom_adapters.slack import content
from transom_adapters.slack.api import Api, Rejected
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
    past = []
    for message in messages:
        # Every page of a thread repeats its root, which lies in the channel.
        if message["ts"] != thread and (remark := await reader.remark(message)):
            mine = reader.is_mine(message)
            outside = not mine and bool(message.get("bot_id") or content.shares(message))
            past.append(PastMessage(remark, float(message["ts"]), mine, outside))
    threads = [] if thread else [Bookmark(message["ts"]) for message in messages if message.get("reply_count")]
    return HistoryPage(tuple(past), (*threads, *([Bookmark(thread, cursor)] if cursor else [])))
