import asyncio
from contextlib import asynccontextmanager, suppress

import pytest

from tests.emulators.telegram import TelegramEmulator
from tests.support.waiting import until
from transom.adapter import MenuItem
from transom.config.schema import Telegram
from transom_adapters.telegram import TelegramAdapter


class Host:
    menu = (MenuItem("status", "Show the model"), MenuItem("think", "Set the effort", "<level>"))

    def __init__(self):
        self.events = asyncio.Queue()
        self.moves = []
        self.edits = []
        self.failures = []
        self.open = asyncio.Event()
        self.open.set()
        self.offers = 0
        self.name = None

    def connected(self, name):
        self.name = name

    async def accept(self, event):
        self.offers += 1
        await self.open.wait()
        if self.failures:
            raise self.failures.pop()
        self.events.put_nowait(event)
        return True

    async def accept_all(self, events):
        for event in events:
            await self.accept(event)

    async def reacted(self, reaction):
        pass

    async def edited(self, event):
        self.edits.append(event)

    async def deleted(self, address, message_id):
        raise AssertionError("Telegram tells a bot of no deletion.")

    async def moved(self, old_chat, new_chat):
        self.moves.append((old_chat, new_chat))

    async def next(self):
        return await asyncio.wait_for(self.events.get(), 30)


@asynccontextmanager
async def running(adapter, host):
    task = asyncio.create_task(adapter.run(host))
    try:
        await until(lambda: host.name or task.done())
        yield task
    finally:
        if task.cancel():
            with suppress(asyncio.CancelledError):
                await task


@pytest.fixture
async def api():
    async with TelegramEmulator() as emulator:
        yield emulator


@pytest.fixture
def adapter(api):
    return TelegramAdapter(Telegram(**api.settings))


@pytest.fixture
async def host(adapter):
    host = Host()
    async with running(adapter, host):
        yield host
