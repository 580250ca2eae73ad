import re
from dataclasses import replace

import pytest

from tests.support.bot import ADMIN, OTHER, STRANGER
from tests.support.waiting import until
from transom.identity import pairings
from transom_gateway.commands import table


async def test_a_stranger_gets_one_code_and_talks_once_an_admin_approves_it(bot, provider):
    await bot.start()
    dm = bot.chat.dm(STRANGER)
    code = re.search(r"code is (\w{8})", await bot.ask("private words", STRANGER))[1]
    for text in ("hello?", f"/pair approve {code}", "/status"):
        await bot.say(text, STRANGER)
    assert "Only an admin" in await bot.ask(f"/pair approve {code}")
    assert len(bot.texts(dm)) == 1 and provider.requests == []
    await bot.chat.wait_posts(bot.chat.dm(ADMIN), 1)
    assert code in await bot.ask("/pair list", ADMIN)
    assert "in a DM" in await bot.ask("/pair list", ADMIN, bot.chat.group(1))
    assert "Approved" in await bot.ask(f"/pair approve {code.lower()}", ADMIN)
    assert "let you in" in (await bot.chat.wait_posts(dm, 2))[1].text
    assert await bot.ask("hello", STRANGER) == "re: hello" and "private words" not in provider.requests[0].text
    revoked = await bot.ask(f"/pair revoke {STRANGER}", ADMIN)
    assert revoked.startswith("Revoked.") and "any allowed group" in revoked and "deny_from" in revoked
    assert "pairing code" in await bot.ask("hello", STRANGER)


async def test_a_code_expires(bot, monkeypatch):
    monkeypatch.setattr(pairings, "CODE_SECONDS", -1)
    await bot.start()
    code = re.search(r"code is (\w{8})", await bot.ask("hello", STRANGER))[1]
    assert "expired" in await bot.ask(f"/pair approve {code}", ADMIN)


@pytest.mark.parametrize(
    "tables", [{}, {"telegram": {"admins": []}, "roles": {"admin": {"members": [f"telegram:{ADMIN}"]}}}]
)
async def test_members_talk_in_an_allowed_group_and_nobody_in_another(bot, provider, tables):
    await bot.start(**tables)
    closed = bot.chat.group(9)
    await bot.say("hello", at=closed)
    assert await bot.ask("hello", STRANGER, bot.chat.group(1)) == "re: User 4444 (user4444): hello"
    assert closed.chat in await bot.ask("hello", ADMIN, closed)
    assert len(bot.texts(closed)) == 1 and len(provider.requests) == 1


async def test_a_group_has_its_own_profile_and_instructions(bot, provider):
    profiles = [*bot.tables["profiles"], bot.tables["profiles"][0] | {"name": "ops", "model": "ops-model"}]
    group = bot.chat.group(1)
    await bot.start(profiles=profiles, telegram={"groups": {group.chat: {"profile": "ops", "instructions": "Use SI."}}})
    for at in (group, bot.chat.group(2)):
        await bot.ask("hello", at=at)
    assert [(each.model, "Use SI." in each.system) for each in provider.requests] == [
        ("ops-model", True),
        ("main-model", False),
    ]
    assert "Model: ops (group config)" in await bot.ask("/status", at=group)


async def test_a_flood_gets_one_notice_and_commands_still_work(bot, provider):
    await bot.start(limits={"messages_per_minute": 2}, agents={"defaults": {"queue": "followup"}})
    for number in range(6):
        await bot.say(f"m{number}")
    await bot.say("/whoami")
    await bot.chat.wait_posts(bot.dm, 4)
    await bot.settled()
    assert len(bot.texts()) == 4 and sum("more than 2 messages" in text for text in bot.texts()) == 1
    assert len(provider.requests) == 2 and await bot.ask("hello", OTHER) == "re: hello"


async def test_oversized_messages_get_one_notice(bot, provider):
    await bot.start(limits={"max_message_chars": 50})
    for text in ("x" * 51, "y" * 51, "short"):
        await bot.say(text)
    await until(lambda: "re: short" in bot.texts())
    assert len(bot.texts()) == 2 and "more than 50 characters" in bot.texts()[0]


async def test_commands_that_call_the_model_count_as_messages(bot, provider):
    await bot.start(limits={"messages_per_minute": 2})
    for text in ("hello", "/retry"):
        await bot.ask(text)
    assert "more than 2 messages" in await bot.ask("/retry") and len(provider.requests) == 2


async def test_the_admin_mark_alone_closes_a_command(bot, monkeypatch):
    for name in ("pins", "skills"):  # One runs in intake's transaction, and one after it.
        monkeypatch.setitem(table.COMMANDS, name, replace(table.COMMANDS[name], admin=True))
    await bot.start()
    for command in ("/pins", "/skills"):
        assert "Only an admin" in await bot.ask(command)
        assert "Only an admin" not in await bot.ask(command, ADMIN)
