"""The calls of one step that have side effects run in the order written."""

import asyncio

from tests.emulators.provider import Call, Say
from tests.support.bot import ADMIN
from transom_workers.tools import Toolbox


def files(bot, address):
    return [post.file.data for post in bot.chat.posts(address) if post.file]


async def test_a_file_is_sent_after_the_slow_write_that_makes_it(bot, provider, monkeypatch):
    call = Toolbox.call

    async def slow_to_write(toolbox, tool, caller, arguments):
        await asyncio.sleep(0.2 if tool.spec.name == "write" else 0)
        return await call(toolbox, tool, caller, arguments)

    monkeypatch.setattr(Toolbox, "call", slow_to_write)
    await bot.start()
    provider.script(
        Call(("write", {"path": "a.txt", "content": "new"}), ("send_file", {"path": "a.txt"})), Say("Sent.")
    )
    await bot.ask("make a file")
    assert files(bot, bot.dm) == [b"new"]


async def test_the_calls_behind_an_approval_wait_for_it_and_then_run(bot, provider):
    dm = bot.chat.dm(ADMIN)
    await bot.start(tools={"exec": {"enabled": True, "allow_unsandboxed": True}})
    provider.script(Call(("exec", {"command": "printf new > a.txt"}), ("send_file", {"path": "a.txt"})), Say("Sent."))
    await bot.say("make a file", ADMIN)
    await bot.chat.wait_posts(dm, 1)
    await bot.ask("/approve", ADMIN)
    assert files(bot, dm) == [b"new"]
