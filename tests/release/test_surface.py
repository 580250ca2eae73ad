"""The released command lines may grow, and may not change. An adapter written to a release's docs still runs."""

import asyncio
import json
import time
from pathlib import Path

import pytest

from tests.release import surface
from tests.support.bot import write_config
from transom.adapter import Chunk, Pace
from transom.broker.local import LocalBroker
from transom.config import load_config
from transom.errors import ConfigError, Forbidden, Refused, RetryLater, TransomError
from transom.events import Address, Attachment, Event, Remark, Sender
from transom_gateway.gateway import Gateway

RECORDED = Path(__file__).parent / "recorded"


class ReleasedAdapter:
    """It has what 0.2.0 required and no more, and makes each record as 0.2.0 let it."""

    name, pace = "terminal", Pace(0, 0, 0, 0, 3)

    def __init__(self):
        self.tries = []

    async def check(self):
        return "a bot"

    async def run(self, host):
        here = Address(self.name, "1", "")
        host.connected("a bot")
        assert "help" in [item.name for item in host.menu]
        assert await host.accept(Event("7", here, Sender("me", "Ada"), "/help", time.time(), True))
        await host.settled(here)
        assert await host.latest() == {here: "7"}

    def render(self, markdown):
        return [Chunk(markdown, markdown)]

    async def send(self, to, post):
        self.tries.append(post)
        if len(self.tries) == 1:
            raise RetryLater("Too many requests.", 0.01)
        return "8"

    async def edit(self, to, message_id, post):
        raise Refused("It is gone.")

    async def delete(self, to, message_id):
        pass

    async def typing(self, to, message_id):
        pass

    async def download(self, attachment: Attachment, limit):
        raise Refused("It is gone.")

    async def backlog(self, event) -> list[Remark]:
        return []


async def test_an_adapter_written_for_a_release_is_served(tmp_path, sqlite_store):
    adapter, config = ReleasedAdapter(), load_config(write_config(tmp_path / "transom.toml", {}))
    await asyncio.wait_for(Gateway(config, sqlite_store, LocalBroker(), adapter, holder="me").run(), 60)
    refused, posted = adapter.tries
    assert posted.key == refused.key and "/status" in posted.content.plain


def test_errors_are_caught_by_the_same_clauses():
    assert all(issubclass(error, TransomError) for error in (ConfigError, Refused, RetryLater))
    assert issubclass(Forbidden, Refused)


@pytest.mark.parametrize("schema", ["0002", "0013"])
def test_every_command_keeps_its_arguments_and_flags(schema):
    commands = surface.command_line()
    for name, released in json.loads((RECORDED / schema / "command_line.json").read_text()).items():
        today = commands[name]
        assert today["arguments"][: len(released["arguments"])] == released["arguments"], name
        assert set(today["flags"]) >= set(released["flags"]), name
        assert today["required"] <= released["required"], name
