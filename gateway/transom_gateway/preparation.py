"""The slow part of intake, after the acknowledgement: gathering albums and split pastes, and fetching files."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from transom.adapter import Adapter, File
from transom.errors import RetryLater, TransomError
from transom.events import Attachment, Remark
from transom.store import Store, Tx, blobs, conversations, inbox
from transom.turns import Upload
from transom_gateway.intake import storable_remark

T = TypeVar("T")

log = logging.getLogger(__name__)

GATHER_SECONDS = 0.8
_FETCH_SECONDS = 60
_DOWNLOADS_AT_ONCE = 8


@dataclass(frozen=True, slots=True)
class _Fetched:
    files: list[File | Upload]
    """An `Upload` stands for one that could not be had."""
    thread: list[Remark]


class Preparation:
    def __init__(self, adapter: Adapter, store: Store, max_megabytes: float) -> None:
        self._adapter = adapter
        self._store = store
        self._max_megabytes = max_megabytes
        self._downloads = asyncio.Semaphore(_DOWNLOADS_AT_ONCE)

    async def prepare(self, conversation: int, batch: str) -> None:
        """Return once every part of the batch is waiting for its turn."""
        fetched: dict[int, _Fetched] = {}
        while rows := await self._store.write(_release_if_whole, conversation, batch, fetched):
            new = [row for row in rows if row.id not in fetched]
            results = await asyncio.gather(*map(self._fetch, new))
            fetched |= {row.id: result for row, result in zip(new, results, strict=True)}
            last = rows[-1]
            if last.inbound.event.album or last.inbound.event.may_continue:
                await asyncio.sleep(min(last.at + GATHER_SECONDS - time.time(), GATHER_SECONDS))

    async def _fetch(self, row: inbox.Preparing) -> _Fetched:
        event = row.inbound.event
        thread: list[Remark] = []
        if row.inbound.joins_thread:
            try:
                thread = await _patiently(lambda: self._adapter.backlog(event))
            except TransomError as error:
                log.warning("Answering in %s without the thread's earlier messages: %s", event.address.key, error)
        return _Fetched(await asyncio.gather(*map(self._download, event.attachments)), thread)

    async def _download(self, attachment: Attachment) -> File | Upload:
        limit = int(self._max_megabytes * 2**20)
        if attachment.size > limit:
            return Upload(attachment.name, attachment.media_type, problem=f"It is over {self._max_megabytes:g} MB.")
        try:
            async with self._downloads:
                data = await _patiently(lambda: self._adapter.download(attachment, limit))
        except TransomError as error:
            return Upload(attachment.name, attachment.media_type, problem=str(error))
        return File(attachment.name, attachment.media_type, data)


async def _patiently(fetch: Callable[[], Awaitable[T]]) -> T:
    """Whatever goes wrong comes out as a `TransomError`: the message is answered without it, and never stuck."""
    try:
        async with asyncio.timeout(_FETCH_SECONDS):
            for pause in (0.5, 2):
                try:
                    return await fetch()
                except RetryLater as error:
                    await asyncio.sleep(error.after or pause)
            return await fetch()
    except TransomError:
        raise
    except Exception as error:
        log.exception("A fetch from the platform failed.")
        raise RetryLater("It could not be fetched from the platform. Send it again.") from error


def _release_if_whole(tx: Tx, conversation: int, batch: str, fetched: dict[int, _Fetched]) -> list[inbox.Preparing]:
    """Return the batch's rows if a part has come that is not yet fetched."""
    conversations.lock(tx, conversation)
    rows = [row for row in inbox.preparing(tx, conversation) if row.batch == batch]
    if any(row.id not in fetched for row in rows):
        return rows
    # Telegram puts the caption of an album of files on its last part.
    captioned = next((row.inbound for row in rows if row.inbound.event.text), None)
    for row in rows:
        person = row.inbound.event.person
        uploads = tuple(
            Upload(file.name, file.media_type, blobs.put(tx, conversation, person, file))
            if isinstance(file, File)
            else file
            for file in fetched[row.id].files
        )
        inbox.release(tx, row.id, replace(row.inbound, uploads=uploads, options=(captioned or row.inbound).options))
        if thread := fetched[row.id].thread:
            platform = row.inbound.event.address.platform
            conversations.replace_overheard(tx, conversation, platform, list(map(storable_remark, thread)))
    return []
