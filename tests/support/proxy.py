"""A loopback proxy that can hang: it keeps every connection open, and forwards nothing."""

import asyncio
from contextlib import suppress

from transom.tasks import Tasks, race


class Proxy:
    def __init__(self, port):
        self._target = port
        self._tasks = Tasks()
        self._forwarding = asyncio.Event()
        self._forwarding.set()
        self._gates = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        await self._tasks.cancel()

    def url(self, direct):
        """The server's own URL, turned into one through the proxy."""
        return direct.replace(f":{self._target}", f":{self.port}")

    def hang(self):
        """As a frozen server does, to old connections and new."""
        self._forwarding.clear()

    def resume(self):
        """What was held back arrives late."""
        self._forwarding.set()

    def forget_connections(self):
        """As a firewall does that has lost its table: the old connections hang for good, and new ones work."""
        for gate in self._gates:
            gate.clear()

    def _accept(self, reader, writer):
        self._tasks.start(self._connect(reader, writer))

    async def _connect(self, from_client, to_client):
        self._gates.append(gate := asyncio.Event())
        gate.set()
        try:
            with suppress(OSError):
                from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target)
                try:
                    await race(self._forward(from_client, to_server, gate), self._forward(from_server, to_client, gate))
                finally:
                    to_server.close()
        finally:
            self._gates.remove(gate)
            to_client.close()

    async def _forward(self, reader, writer, gate):
        while True:
            data = await reader.read(2**16)
            await self._forwarding.wait()
            await gate.wait()
            if not data:
                return
            writer.write(data)
            await writer.drain()
