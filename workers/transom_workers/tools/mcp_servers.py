"""The tools of MCP servers, through the official SDK."""

import asyncio
import base64
import hashlib
import importlib
import json
import logging
import mimetypes
import os
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transom.adapter import File
from transom.backoff import Backoff
from transom.config.schema import McpServer
from transom.errors import Refused
from transom.text import excerpt, storable
from transom_workers.models.records import ToolSpec
from transom_workers.tools.base import Caller, Output, Tool, always

if TYPE_CHECKING:
    from mcp import Client, types

log = logging.getLogger(__name__)

CONNECT_SECONDS = 30
CHECK_SECONDS = 20
RETRY_SECONDS = (0.5, 60)
_MAX_PAGES = 100
_MAX_NAME = 64


def tool_name(server: str, tool: str) -> str:
    """A name that every provider accepts, the same on every worker, and no other tool's."""
    plain = f"{server}__{tool}"
    name = re.sub(r"^(?![A-Za-z_])|[^A-Za-z0-9_-]", "_", plain)
    if name == plain and len(name) <= _MAX_NAME and plain.partition("__")[0] == server:
        return name
    digest = hashlib.sha256(json.dumps([server, tool]).encode()).hexdigest()[:8]
    return f"{name[: _MAX_NAME - 9]}_{digest}"


class Connection:
    """One server, kept connected. While it is down it has no tools, and `problem` says why."""

    def __init__(self, config: McpServer, folder: Path) -> None:
        self.config = config
        self.tools: tuple[Tool, ...] = ()
        self.problem: str | None = None
        self.tried = asyncio.Event()
        self._folder = folder
        self._client: Client | None = None
        self._check_now = asyncio.Event()

    async def run(self) -> None:
        await asyncio.to_thread(importlib.import_module, "mcp")  # It takes about a second.
        first, longest = RETRY_SECONDS
        backoff = Backoff(first, longest, reset_after=longest)
        while True:
            try:
                await self._serve()
            except Exception as error:
                # A failure while the SDK shuts down can replace the cancellation that caused it.
                if (task := asyncio.current_task()) and task.cancelling():
                    raise asyncio.CancelledError from None
                self._report(error)
            self.tried.set()
            await asyncio.sleep(backoff.pause())

    async def _serve(self) -> None:
        async with asyncio.timeout(CONNECT_SECONDS) as deadline, self._connect() as client:
            try:
                self._publish(client, await self._list(client))
                deadline.reschedule(None)
                log.info("The MCP server %s offers %d tools.", self.config.name, len(self.tools))
                self.problem = None
                self.tried.set()
                while True:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._check_now.wait(), CHECK_SECONDS)
                    self._check_now.clear()
                    # Listing is the one sign of life that every version of the protocol has.
                    self._publish(client, await self._list(client))
            finally:
                self._publish(None, ())

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator["Client"]:
        import httpx2
        from mcp import Client, StdioServerParameters, stdio_client
        from mcp.client.streamable_http import streamable_http_client

        config = self.config
        async with AsyncExitStack() as stack:
            if config.command:
                env = {name: value.get_secret_value() for name, value in config.env.items()}
                program = StdioServerParameters(
                    command=config.command, args=list(config.args), env=env, cwd=self._folder
                )
                # What a server prints may hold its keys or people's words, so it stays out of our log.
                nowhere = stack.enter_context(Path(os.devnull).open("w"))  # noqa: SIM115 (the stack closes it)
                transport = stdio_client(program, errlog=nowhere)
            else:
                headers = {name: value.get_secret_value() for name, value in config.headers.items()}
                http = httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(CONNECT_SECONDS, read=None))
                transport = streamable_http_client(config.url or "", http_client=await stack.enter_async_context(http))
            client = Client(transport, cache=None, message_handler=self._notified)
            yield await stack.enter_async_context(client)

    async def _notified(self, message: object) -> None:
        from mcp.types import ToolListChangedNotification

        if isinstance(message, ToolListChangedNotification):
            self._check_now.set()

    async def _list(self, client: "Client") -> tuple[Tool, ...]:
        found: dict[str, types.Tool] = {}
        cursor = None
        # A server that does one thing at a time answers only after the call that it is busy with.
        async with asyncio.timeout(self.config.timeout_seconds + CONNECT_SECONDS):
            for _ in range(_MAX_PAGES):
                listing = await client.list_tools(cursor=cursor)
                found |= {tool.name: tool for tool in listing.tools}
                if not (cursor := listing.next_cursor):
                    break
        return tuple(self._tool(found[name]) for name in sorted(found))

    def _tool(self, tool: "types.Tool") -> Tool:
        description = storable(tool.description or tool.title or tool.name).strip()
        schema = {"type": "object", "properties": {}} | tool.input_schema
        return Tool(
            ToolSpec(tool_name(self.config.name, tool.name), description, schema),
            partial(self._call, tool.name),
            side_effects=not (tool.annotations and tool.annotations.read_only_hint),
            outside=not self.config.trusted,
            harmless=always if self.config.trusted else None,
            audited_as="mcp",
        )

    def _publish(self, client: "Client | None", tools: tuple[Tool, ...]) -> None:
        self._client, self.tools = client, tools

    def _report(self, error: BaseException) -> None:
        advice = "Run its command by hand to see why" if self.config.command else "Check its url and headers"
        problem = f"The MCP server {self.config.name} is down ({self._cause(error)}). {advice}."
        if problem != self.problem:
            log.warning("%s", problem)
        self.problem = problem

    def _cause(self, error: BaseException) -> str:
        from mcp import MCPError

        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            return "it did not answer in time"
        if isinstance(error, MCPError):
            return excerpt(self._redacted(error.message), 500)
        # Other errors' texts can quote the URL or a header.
        return (error.strerror if isinstance(error, OSError) else None) or type(error).__name__

    def _redacted(self, text: str) -> str:
        """Servers quote the key that they refuse. Short values are settings, such as `1` or `Bearer`."""
        values = [secret.get_secret_value() for secret in (*self.config.env.values(), *self.config.headers.values())]
        for word in " ".join([self.config.url or "", *values]).split():
            if len(word) >= 8:
                text = text.replace(word, "[hidden]")
        return text

    async def _call(self, name: str, caller: Caller, arguments: Mapping[str, Any]) -> Output:
        server = f"The MCP server {self.config.name}"
        if self._client is None:
            raise Refused(f"{server} is down, so the call was not made.")
        try:
            async with asyncio.timeout(self.config.timeout_seconds):
                result = await self._client.call_tool(name, dict(arguments))
        except Exception as error:
            self._check_now.set()
            raise Refused(
                f"{server} failed: {self._cause(error)}. The call may or may not have taken effect."
            ) from None
        output = _output(result)
        if result.is_error:
            raise Refused(self._redacted(output.text))
        return output


def _output(result: "types.CallToolResult") -> Output:
    from mcp import types

    lines: list[str] = []
    files: list[File] = []

    def post(data: str, media_type: str) -> None:
        name = f"result-{len(files) + 1}{mimetypes.guess_extension(media_type) or ''}"
        files.append(File(name, media_type, base64.b64decode(data)))
        lines.append(f"[{name} was posted in the chat]")

    for block in result.content:
        match block:
            case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
                lines.append(text)
            case types.ImageContent() | types.AudioContent():
                post(block.data, block.mime_type)
            case types.EmbeddedResource(resource=types.BlobResourceContents() as blob):
                post(blob.blob, blob.mime_type or "application/octet-stream")
            case types.ResourceLink():
                lines.append(f"{block.name}: {block.uri}")
    if not lines and result.structured_content is not None:
        lines.append(json.dumps(result.structured_content, ensure_ascii=False))
    return Output("\n".join(lines), tuple(files))
