"""A real MCP server. Run as a program it speaks stdio."""

import asyncio
import os

from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations


def build():
    server = MCPServer("test", log_level="CRITICAL")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def add(a: int, b: int) -> int:
        """Add two numbers."""
        return a + b

    @server.tool(name="env.get")
    def variable(name: str) -> str:
        return os.environ.get(name, "unset")

    @server.tool()
    def picture() -> Image:
        return Image(data=b"pixels", format="png")

    @server.tool()
    def refuse() -> str:
        raise ToolError(f"{os.environ.get('SERVER_KEY')} is not a valid key")

    @server.tool()
    async def hang() -> None:
        await asyncio.Future()

    @server.tool()
    async def announce(context: Context) -> None:
        await context.notify_tools_changed()

    return server


if __name__ == "__main__":
    program = build()
    program.tool(name="die")(lambda: os._exit(1))
    program.run()
