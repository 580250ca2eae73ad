import signal

import pytest

from tests.emulators.discord import DiscordEmulator
from tests.emulators.provider import Hang
from tests.emulators.slack import SlackEmulator
from tests.lifecycle.conftest import shown
from tests.support.bot import USER
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


async def test_serve_comes_back_from_a_kill_while_other_platforms_are_broken(deploy, tmp_path, chat, provider):
    dm, database_url = chat.dm(USER), f"sqlite:///{tmp_path}/transom.db"
    async with (
        DiscordEmulator() as discord,
        SlackEmulator() as slack,
        deploy(discord, slack, database_url=database_url, slack={"bot_token": "xoxb-revoked-0123456789"}) as host,
    ):
        discord.outage(True)
        first = await host.start("serve")
        await chat.say(dm, USER, "m0")
        await chat.wait_posts(dm, 1, timeout=120)
        await host.settled()
        await first.logged("slack is off")
        assert "xoxb-revoked" not in first.log

        provider.script(Hang())
        for text in ("m1", "m2", "m3"):
            await chat.say(dm, USER, text)
        await host.waiting(3)
        await until(lambda: provider.served == 2)
        await first.end()
        second = await host.start("serve")

        assert await shown(host, dm) == ["re: m0", "re: m1", "re: m2", "re: m3"]
        assert [text for role, text in await host.history(dm) if role == "user"] == ["m0", "m1", "m2", "m3"]

        discord.outage(False)
        await discord.ready(timeout=120)
        await discord.say(discord.dm(USER), USER, "back")
        assert [post.text for post in await discord.wait_posts(discord.dm(USER), 1)] == ["re: back"]
        assert await second.end(signal.SIGTERM) == 0
