"""One message for each line of standard input, and plain replies on standard output."""

import asyncio
import codecs
import io
import os
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import Future

from transom.adapter import MenuItem
from transom.errors import ConfigError, Refused
from transom.text import decode_text, is_binary
from transom_adapters.markup.parse import parse
from transom_adapters.markup.runs import plain

_TABLE_WIDTH = 120


class Piped:
    def __init__(self) -> None:
        self._heard = True
        """False once whatever reads the output has left, as `head` does."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")

    async def messages(self, menu: Sequence[MenuItem]) -> AsyncIterator[str]:
        async for data in _whole_lines():
            if is_binary(text := decode_text(data)):
                raise ConfigError("Standard input is not text. Pipe in one message on each line.")
            for line in text.split("\n"):
                if not self._heard:
                    return
                yield line

    async def attend(self, turn: Awaitable[None], stop: Callable[[], Awaitable[None]]) -> None:
        await turn

    def busy(self) -> None:
        """A pipe gets finished replies only."""

    def draft(self, markdown: str) -> None:
        """A pipe gets finished replies only."""

    async def show(self, markdown: str, notes: Sequence[str], *, asks: bool) -> None:
        try:
            await asyncio.to_thread(_print, markdown, notes)
        except BrokenPipeError:
            self._heard = False
            # Otherwise Python tries the flush again on exit, and prints the failure.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise Refused("Standard output was closed before this reply.") from None


def _print(markdown: str, notes: Sequence[str]) -> None:
    print(*filter(None, [plain(parse(markdown, _TABLE_WIDTH)), *notes]), sep="\n", flush=True)


async def _whole_lines() -> AsyncIterator[bytes]:
    """Input as soon as it ends with a line, since the writer may wait for the reply before it writes more."""
    mark, pending = None, b""
    while data := await _read():
        pending += data
        if mark is None and len(pending) > 1:
            # UTF-16, as PowerShell pipes it, has two bytes to a line end and says so only at the start.
            mark = pending[:2] if pending.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else b""
            pending = pending.removeprefix(mark)
        if pending.endswith(b"\n\0" if mark == codecs.BOM_UTF16_LE else b"\n"):
            yield (mark or b"") + pending
            pending = b""
    if pending:
        yield (mark or b"") + pending


async def _read() -> bytes:
    """On a daemon thread: the loop cannot watch a file, and a blocked pool thread would hold up the exit."""
    result: Future[bytes] = Future()
    result.set_running_or_notify_cancel()
    stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)

    def read() -> None:
        try:
            result.set_result(stream.read(2**16))
        except OSError as error:
            result.set_exception(ConfigError(f"Standard input cannot be read: {error.strerror}. Pipe in some text."))

    threading.Thread(target=read, name="stdin", daemon=True).start()
    return await asyncio.wrap_future(result)
