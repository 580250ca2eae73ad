"""HTTP plumbing that the adapters have in common."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Generic, TypeVar

import aiohttp

from transom.errors import Refused, RetryLater
from transom.events import Attachment

T = TypeVar("T")


class Shared(Generic[T]):
    """A client that is open for as long as anyone uses it.

    A running adapter holds it, so calls share its connections. A call made at any other time still works, and leaves
    nothing open.
    """

    def __init__(self, connect: Callable[[], AbstractAsyncContextManager[T]]) -> None:
        self._connect = connect
        self._opening = asyncio.Lock()
        self._open: tuple[T, AsyncExitStack] | None = None
        self._users = 0

    @asynccontextmanager
    async def use(self) -> AsyncIterator[T]:
        self._users += 1
        try:
            async with self._opening:
                if self._open is None:
                    stack = AsyncExitStack()
                    self._open = await stack.enter_async_context(self._connect()), stack
            yield self._open[0]
        finally:
            self._users -= 1
            if self._open and not self._users:
                (_, stack), self._open = self._open, None
                await stack.aclose()


@asynccontextmanager
async def open_file(
    attachment: Attachment, limit: int, *, headers: dict[str, str] | None = None, proxy: str | None = None
) -> AsyncIterator[aiohttp.ClientResponse]:
    """Start a download. aiohttp drops an `Authorization` header when it is redirected to another host."""
    check_size(attachment.size, limit)
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=120)) as session,
            session.get(attachment.ref, headers=headers, proxy=proxy) as response,
        ):
            if response.status == 429 or response.status >= 500:
                raise RetryLater(f"The file server answered {response.status}. Try again shortly.")
            if response.status != 200:
                raise Refused("The file is no longer available. Send it again.")
            yield response
    except (aiohttp.ClientError, OSError) as error:
        raise RetryLater(f"The download failed ({type(error).__name__}). Try again shortly.") from None


async def read_capped(response: aiohttp.ClientResponse, limit: int) -> bytes:
    """The body, counted as it arrives, because the announced size may be missing or wrong."""
    data = bytearray()
    async for piece in response.content.iter_any():
        data += piece
        check_size(len(data), limit)
    return bytes(data)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refused(f"The file is larger than the limit of {limit:,} bytes. Send a smaller one.")
