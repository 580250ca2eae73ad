"""An MCP server over streamable HTTP as of the 2025-06-18 specification, which has sessions."""

import asyncio
import json
from secrets import token_hex

from aiohttp import web
from aiohttp.test_utils import TestServer

SESSION = "Mcp-Session-Id"


class McpService:
    """Every tool answers with its arguments. One named `slow` waits for `gate` first."""

    def __init__(self, schemas, *, promises=False, streams=False):
        self.schemas = schemas
        self.sessions, self.streams = set(), []
        self.ran, self.listings = [], 0
        self.listing_status = 200
        self.gate = asyncio.Event()
        self._promises, self._has_stream = promises, streams

    async def __aenter__(self):
        app = web.Application()
        app.router.add_route("*", "/mcp", self._serve)
        self._server = TestServer(app, host="127.0.0.1", handler_cancellation=True)
        await self._server.start_server()
        self.settings = {"name": "h", "url": str(self._server.make_url("/mcp")), "allow": "everyone"}
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    async def announce(self):
        message = {"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}
        await self.streams[-1].write(f"event: message\ndata: {json.dumps(message)}\n\n".encode())

    async def _serve(self, http):
        message = await http.json() if http.method == "POST" else {}
        if message.get("method") == "initialize":
            self.sessions.add(session := token_hex(8))
            result = {
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {"listChanged": self._promises}},
                "serverInfo": {"name": "emulator", "version": "1"},
            }
            return _answer(message, result, {SESSION: session})
        if http.headers.get(SESSION) not in self.sessions:
            return web.Response(status=404 if SESSION in http.headers else 400)
        if http.method == "GET" and self._has_stream:
            stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
            await stream.prepare(http)
            self.streams.append(stream)
            await asyncio.Future()
        if http.method != "POST":
            return web.Response(status=405)
        return await self._request(message) if "id" in message else web.Response(status=202)

    async def _request(self, message):
        if message["method"] == "tools/list":
            self.listings += 1
            if self.listing_status != 200:
                return web.Response(status=self.listing_status)
            return _answer(message, {"tools": [{"name": name, "inputSchema": s} for name, s in self.schemas.items()]})
        assert message["method"] == "tools/call"
        self.ran.append(name := message["params"]["name"])
        if name == "slow":
            await self.gate.wait()
        return _answer(message, {"content": [{"type": "text", "text": json.dumps(message["params"]["arguments"])}]})


def _answer(message, result, headers=None):
    return web.json_response({"jsonrpc": "2.0", "id": message["id"], "result": result}, headers=headers)
