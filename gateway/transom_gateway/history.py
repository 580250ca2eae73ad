"""Reading a platform's history within its rate limit. Channel memory and the checks after a gap share one pace."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from transom.adapter import PastMessage, ReadsHistory
from transom.errors import RetryLater
from transom.events import Address
from transom_gateway.delivery.pacing import Bucket

T = TypeVar("T")

_SECONDS_PER_PAGE = 3
_BURST = 15
"""Slack allows 50 reads of history in a minute. These make at most 35, and leave the rest for new threads."""
_REREAD_AT_ONCE = 100


class History:
    def __init__(self, source: ReadsHistory, *, paced: bool) -> None:
        self.source = source
        self._bucket = Bucket(_SECONDS_PER_PAGE if paced else 0, _BURST)

    async def request(self, read: Callable[[], Awaitable[T]], *, urgent: bool = False) -> T:
        """Make one request, waiting out any outage. Only a request that someone waits for may use the burst."""
        while True:
            while delay := self._bucket.delay(time.monotonic(), spare=0 if urgent else _BURST):
                await asyncio.sleep(delay)
            self._bucket.take(time.monotonic())
            try:
                return await read()
            except RetryLater as error:
                self._bucket.closed_until = time.monotonic() + (error.after or _SECONDS_PER_PAGE)

    async def reread(
        self, address: Address, ids: Sequence[str], *, urgent: bool = False
    ) -> AsyncIterator[Mapping[str, PastMessage | None]]:
        """Yield these messages of one thread as they now stand, a request's worth at a time. The newest come first."""
        while ids:
            asked = ids[:_REREAD_AT_ONCE]
            page = await self.request(partial(self.source.reread, address, asked), urgent=urgent)
            yield page
            ids = [id for id in ids if id not in (page or asked)]
