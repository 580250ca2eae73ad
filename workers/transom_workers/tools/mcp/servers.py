"""The tools of MCP servers: what the model is offered, and what it is told of a call."""

import asyncio
import base64
import hashlib
import importlib
import json
import logging
import mimetypes
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transom.adapter import File
from transom.config.schema import McpServer
from transom.errors import Refused
from transom.tasks import Backoff, Tasks, in_slow_thread
from transom.text import excerpt, storable
from transom_workers.models.records import ToolSpec
from transom_workers.tools.base import Caller, Output, Tool, always
from transom_workers.tools.mcp.schemas import mend, unwrapped

if TYPE_CHECKING:
    from mcp import types

    from transom_workers.tools.mcp.session import Session

log = logging.getLogger(__name__)

RETRY_SECONDS = (0.5, 60)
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
        self.left_out: tuple[str, ...] = ()
        """A sentence for each tool that cannot be offered."""
        self.tried = asyncio.Event()
        self._folder = folder
        self._session: Session | None = None
        self._session_changed = asyncio.Condition()

    async def run(self) -> None:
        await asyncio.to_thread(importlib.import_module, "mcp")  # It takes about a second.
        from mcp import SessionNotFoundError

        from transom_workers.tools.mcp.session import Session

        first, longest = RETRY_SECONDS
        backoff, sessions = Backoff(first, longest, reset_after=longest), Tasks()
        try:
            while True:
                # An old session stays open for the calls that it has begun, and the new one does not wait for them.
                session = Session(self.config, self._folder, self._publish)
                sessions.start(session.run())
                cause = await session.ended
                if not (self._session is session and isinstance(cause, SessionNotFoundError)):
                    self.tools, self.left_out = (), ()
                    self._report(cause)
                    await self._switch_to(None)
                    await asyncio.sleep(backoff.pause())
        finally:
            await sessions.cancel()

    async def _publish(self, session: "Session", listed: Sequence["types.Tool"]) -> None:
        tools, left_out = await in_slow_thread(self._offered, listed)
        if session.ended.done():
            return
        for sentence in left_out:
            if sentence not in self.left_out:
                log.warning("%s", sentence)
        if self._session is None:
            log.info("The MCP server %s offers %d tools.", self.config.name, len(tools))
        self.tools, self.left_out, self.problem = tools, left_out, None
        await self._switch_to(session)

    async def _switch_to(self, session: "Session | None") -> None:
        self._session = session
        self.tried.set()
        async with self._session_changed:
            self._session_changed.notify_all()

    def _offered(self, listed: Sequence["types.Tool"]) -> tuple[tuple[Tool, ...], tuple[str, ...]]:
        tools, left_out = [], []
        for each in listed:
            try:
                tools.append(self._tool(each))
            except Refused as cause:
                name = storable(excerpt(each.name))
                left_out.append(f"The tool {name} of the MCP server {self.config.name} is left out: {cause}.")
        return tuple(tools), tuple(left_out)

    def _tool(self, tool: "types.Tool") -> Tool:
        written = unwrapped(tool.input_schema)
        shown = mend(written)
        # A description at the top of a schema does not reach every provider.
        description = storable(f"{tool.description or tool.title or tool.name} {shown.pop('description', '')}").strip()
        return Tool(
            ToolSpec(tool_name(self.config.name, tool.name), description, shown),
            partial(self._call, tool.name),
            side_effects=not (tool.annotations and tool.annotations.read_only_hint),
            outside=not self.config.trusted,
            harmless=always if self.config.trusted else None,
            audited_as="mcp",
            schema=written,
        )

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
        try:
            async with asyncio.timeout(self.config.timeout_seconds):
                result = await self._call_once(name, arguments)
        except Exception as error:
            raise Refused(
                f"{server} failed: {self._cause(error)}. The call may or may not have taken effect."
            ) from None
        if result is None:
            raise Refused(f"{server} is down, so the call was not made.")
        output = _output(result)
        if result.is_error:
            raise Refused(self._redacted(output.text))
        return output

    async def _call_once(self, name: str, arguments: Mapping[str, Any]) -> "types.CallToolResult | None":
        """A call to a session that the server has forgotten never ran, so it is made again in a new one."""
        from mcp import SessionNotFoundError

        for _ in range(2):
            async with self._session_changed:
                await self._session_changed.wait_for(lambda: not (self._session and self._session.ended.done()))
            if self._session:
                with suppress(SessionNotFoundError):
                    return await self._session.call(name, arguments)
        return None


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
