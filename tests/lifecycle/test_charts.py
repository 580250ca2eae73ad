from functools import partial

import pytest

from tests.emulators.discord import DiscordEmulator
from tests.emulators.provider import Call, Say
from tests.emulators.slack import SlackEmulator
from tests.support.bot import USER
from tests.support.waiting import until
from transom.adapter import File

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

SALES = File("sales.csv", "text/csv", "city,sales\nМосква,9\nالقاهرة,5\n".encode())
CHART = Call(("chart", {"path": "attachments/sales.csv", "sql": "FROM data", "kind": "bar"}))


async def test_a_chart_reaches_every_platform(deploy, tmp_path, chat, provider):
    async with (
        DiscordEmulator() as discord,
        SlackEmulator() as slack,
        deploy(discord, slack, database_url=f"sqlite:///{tmp_path}/transom.db") as host,
    ):
        await host.start("serve")
        for platform in (chat, discord, slack):
            await platform.ready(timeout=120)
            dm = platform.dm(USER)
            provider.script(CHART, Say("There it is."))
            await platform.say(dm, USER, "chart it", files=[SALES])
            posts = partial(platform.posts, dm)
            await until(lambda posts=posts: any("There it is." in post.text for post in posts()), timeout=120)
            await host.settled()
            assert [post.file.data[:4] for post in posts() if post.file] == [b"\x89PNG"]
