"""What a role opens, on every route, and at the moment when a turn runs."""

import asyncio
import sys

from tests.emulators.provider import Call, Fail, Say
from tests.support.bot import ADMIN, OTHER, USER, profile, write_config
from tests.support.waiting import until
from tests.workers.tools import mcp_server
from transom.config import load_config
from transom.config.checks import BUILT_IN_TOOLS
from transom_cli import processes

FINANCE = {"finance": {"members": [f"telegram:{USER}"]}}


async def test_no_route_takes_an_outsider_to_a_teams_profile_tools_or_server(bot, provider):
    profiles = [profile(provider, retries=0, fallbacks=["costly"]), profile(provider, "costly", roles=["finance"])]
    server = {"name": "sums", "command": sys.executable, "args": [mcp_server.__file__], "allow": ["finance"]}
    await bot.start(
        roles=FINANCE,
        profiles=profiles,
        tools={"mcp": [server], "roles": {"schedule": ["finance"]}},
        context={"compression": {"profile": "costly", "keep_recent": 1}},
    )
    group = bot.chat.group(1)
    await bot.ask("/model costly", USER, group)
    for text in ("/model costly", "hello /model costly"):
        assert "is for finance" in await bot.ask(text, OTHER)
    await bot.ask("hello", OTHER, group)
    await bot.ask("/retry", OTHER, group)
    provider.script(Call(("schedule", {"text": "x", "in_minutes": 5})), Say("Done."))
    await bot.ask("remind me", OTHER)
    assert "no tool called schedule" in provider.requests[-1].text
    provider.script(Say("Noted."), Say("Summary."))
    await bot.ask("more", OTHER)
    assert "Compacted" in await bot.ask("/compact", OTHER)
    provider.script(Fail(500))
    await bot.ask("fall back", OTHER)
    assert {each.model for each in provider.requests} == {"main-model"}
    outsiders = {tool for each in provider.requests for tool in each.tools}
    assert outsiders < set(BUILT_IN_TOOLS) and "schedule" not in outsiders
    assert "costly" not in await bot.ask("/whoami", OTHER)

    await bot.ask("hello", USER, group)
    last = provider.requests[-1]
    assert last.model == "costly-model" and "schedule" in last.tools and any("sums" in each for each in last.tools)
    detail = await bot.ask("/context detail", OTHER, group)
    assert "restricted tool 1" in detail and "sums" not in detail
    assert "sums" in await bot.ask("/context detail")
    shown = await bot.ask("/whoami")
    assert all(line in shown for line in ("Roles: finance, member", "Profiles: main, costly", "MCP servers: sums"))


async def test_a_waiting_turn_has_the_rights_of_the_moment_when_it_runs(bot, provider):
    await bot.start(roles=FINANCE, profiles=[profile(provider), profile(provider, "costly", roles=["finance"])])
    provider.script(*[Say("never", gate=asyncio.Event())] * 2)
    await bot.say("hello /model costly", USER)
    await bot.say("hello", OTHER)
    await until(lambda: len(provider.requests) == 2)
    await bot.stop()
    await bot.start(roles={"finance": {"members": []}}, telegram={"deny_from": [OTHER]})
    await until(lambda: bot.texts() and bot.texts(bot.chat.dm(OTHER)))
    assert "no longer use the profile costly" in bot.texts()[0]
    assert "no longer have access" in bot.texts(bot.chat.dm(OTHER))[0] and len(provider.requests) == 2


async def test_roles_and_groups_have_their_own_limits(bot, provider):
    group = bot.chat.group(1)
    await bot.start(
        profiles=[profile(provider, input_usd_per_million=1000, output_usd_per_million=1, max_output_tokens=100)],
        limits={"daily_tokens_per_user": 100, "messages_per_minute": 1},
        roles={"finance": FINANCE["finance"] | {"daily_tokens_per_user": 10**6, "messages_per_minute": 0}},
        telegram={"groups": {group.chat: {"daily_usd": 2.5}}},
    )
    assert "daily limit of 100 tokens" in await bot.ask("hello", OTHER)
    assert "more than 1 messages" in await bot.ask("hello", OTHER)
    answers = [await bot.ask("hello", USER, group) for _ in range(4)]
    assert answers[0].startswith("re:") and "this group's daily limit of $2.5" in answers[-1]
    assert await bot.ask("hello") == "re: hello"


async def test_in_a_group_only_an_admin_removes_what_belongs_to_others(bot):
    await bot.start()
    group = bot.chat.group(1)
    for fact in ("one", "two"):
        await bot.ask(f"/pin {fact}", USER, group)
    for command in ("/unpin 1", "/unpin all", "/forget ALL"):
        assert "Only an admin" in await bot.ask(command, OTHER, group)
    assert "Unpinned" in await bot.ask("/unpin one", USER, group)
    assert "Unpinned" in await bot.ask("/unpin two", ADMIN, group)
    assert "Only an admin" not in await bot.ask("/forget all")


async def test_a_groups_dollar_limit_is_not_passed_by_a_model_with_no_price(bot, provider):
    group = bot.chat.group(1)
    await bot.start(telegram={"groups": {group.chat: {"daily_usd": 1}}})
    assert "price of" in await bot.ask("hello", at=group) and not provider.requests
    assert await bot.ask("hello") == "re: hello"


async def test_a_members_chat_still_compacts_when_the_summaries_profile_is_for_admins(bot, provider):
    await bot.start(
        profiles=[profile(provider), profile(provider, "scribe", admin_only=True)],
        context={"compression": {"profile": "scribe", "keep_recent": 1}},
    )
    for person, summariser in ((USER, "main-model"), (ADMIN, "scribe-model")):
        await bot.ask("hello", person)
        provider.script(Say("Summary."))
        assert "Compacted" in await bot.ask("/compact", person)
        assert provider.requests[-1].model == summariser


async def test_a_member_cannot_empty_a_groups_memory_with_a_common_word(bot, provider):
    await bot.start()
    group = bot.chat.group(1)
    facts = [("remember", {"text": f"the {thing} is blue"}) for thing in ("door", "van", "logo")]
    provider.script(Call(*facts), Say("Noted."))
    await bot.ask("keep these", USER, group)
    assert "matches 3 entries" in await bot.ask("/forget the", OTHER, group)
    assert "the van is blue" in await bot.ask("/forget van", OTHER, group)
    assert (await bot.ask("/forget the", ADMIN, group)).count("is blue") == 2


async def test_whoami_on_a_gateway_of_its_own_asks_a_worker_for_the_servers(bot, redis_url):
    server = {"name": "sums", "command": sys.executable, "allow": ["finance"]}
    tables = bot.tables | {"redis_url": redis_url, "roles": FINANCE, "tools": {"enabled": False, "mcp": [server]}}
    path, stopping = write_config(bot.folder / "transom.toml", tables), asyncio.Event()
    async with asyncio.TaskGroup() as both:
        for role in ("gateway", "worker"):
            config = load_config(path, role=role)
            both.create_task(processes.run(config, stopping, gateway=role == "gateway", worker=role == "worker"))
        await bot.chat.receiving.wait()

        async def names_the_server():  # The worker may still be starting.
            count = len(bot.texts()) + 1
            await bot.say("/whoami")
            return "MCP servers: sums" in (await bot.chat.wait_posts(bot.dm, count))[-1].text

        await until(names_the_server)
        await bot.say("/whoami", OTHER)
        (outsiders,) = await bot.chat.wait_posts(bot.chat.dm(OTHER), 1)
        stopping.set()
    assert "Roles: member" in outsiders.text and "sums" not in outsiders.text
