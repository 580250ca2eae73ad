"""Writing a chat completion, whole or as server-sent events."""

import json
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from aiohttp import web

from transom.programs import Result
from transom_web.api.request import ChatRequest
from transom_web.calls import Call, details
from transom_web.programs import as_http_error

STARTS_AGAIN = "\n\n[The answer starts again.]\n\n"

_QUIET_SECONDS = 15
"""A proxy may close a connection that is silent for longer."""
_STREAM_HEADERS = {"Content-Type": "text/event-stream", "Cache-Control": "no-store", "X-Accel-Buffering": "no"}


async def whole(http: web.Request, asked: ChatRequest, call: Call) -> web.Response:
    async for _ in _while_connected(http, call):
        pass
    answer = call.answer
    message = {"role": "assistant", "content": _content(answer)}
    choice = {"index": 0, "message": message, "finish_reason": answer.finish}
    return web.json_response(_head("chat.completion", asked, call) | {"choices": [choice]} | details(answer))


async def streamed(http: web.Request, asked: ChatRequest, call: Call) -> web.StreamResponse:
    """The response begins with the first text, so that a turn which fails before that still gets its status."""
    stream = _Stream(http, _head("chat.completion.chunk", asked, call))
    try:
        async for draft in _while_connected(http, call):
            await stream.show(draft)
        await stream.finish(call.answer, with_usage=asked.stream_usage)
    except ConnectionError:
        pass
    except Exception as error:
        if not stream.response.prepared:
            raise
        with suppress(ConnectionError):
            await stream.send(as_http_error(error).body)
    return stream.response


async def _while_connected(http: web.Request, call: Call) -> AsyncIterator[str]:
    async for draft in call.drafts():
        if http.transport is None or http.transport.is_closing():
            raise ConnectionResetError
        yield draft


def _head(kind: str, asked: ChatRequest, call: Call) -> dict[str, Any]:
    return {"id": f"chatcmpl-{call.turn}", "object": kind, "created": int(time.time()), "model": asked.model}


def _content(answer: Result) -> str:
    """Most clients show nothing but this, so what its numbers cite is listed under it, as in a chat."""
    sources = "\n".join(source.markdown for source in answer.sources)
    return f"{answer.text}\n\n{sources}" if sources else answer.text


def continuation(sent: str, text: str) -> str | None:
    """What `text` adds to `sent`, or None if it starts otherwise. A step's blank edges change when it is stored."""
    if text.startswith(sent):
        return text[len(sent) :]
    rest = text
    for word in sent.split():
        rest = rest.lstrip()
        if not rest.startswith(word):
            return None
        rest = rest[len(word) :]
    return rest


class _Stream:
    """What has been sent cannot be taken back, though a model that is retried writes its answer afresh."""

    def __init__(self, http: web.Request, head: dict[str, Any]) -> None:
        self.response = web.StreamResponse(headers=_STREAM_HEADERS)
        self._http = http
        self._head = head
        self._sent = ""
        self._written_at = time.monotonic()

    async def show(self, draft: str) -> None:
        if more := continuation(self._sent, draft.rstrip()):
            self._sent = draft.rstrip()
            await self._chunk({"content": more})
        elif time.monotonic() > self._written_at + _QUIET_SECONDS:
            await self._write(": waiting")

    async def finish(self, answer: Result, *, with_usage: bool) -> None:
        content, figures = _content(answer), details(answer)
        rest = continuation(self._sent, content)
        if rest != "":
            await self._chunk({"content": rest or STARTS_AGAIN + content})
        usage = figures.pop("usage")
        await self._chunk({}, answer.finish, figures)
        if with_usage:
            await self.send(self._head | {"choices": [], "usage": usage})
        await self._write("data: [DONE]")

    async def send(self, event: dict[str, Any]) -> None:
        await self._write(f"data: {json.dumps(event)}")

    async def _chunk(
        self, delta: dict[str, str], finish: str | None = None, more: dict[str, Any] | None = None
    ) -> None:
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        await self.send(self._head | {"choices": [choice]} | (more or {}))

    async def _write(self, line: str) -> None:
        if not self.response.prepared:
            await self.response.prepare(self._http)
            await self._chunk({"role": "assistant", "content": ""})
        self._written_at = time.monotonic()
        await self.response.write(f"{line}\n\n".encode())
