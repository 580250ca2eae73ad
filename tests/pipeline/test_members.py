"""Who gets in: workspaces, user groups, Discord roles, guests, `deny_from`, and pairing by button."""

import re
from dataclasses import replace

import pytest

from tests.emulators.discord import DiscordEmulator
from tests.emulators.slack import SlackEmulator
from tests.emulators.telegram import TelegramEmulator
from tests.support.bot import ADMIN, OTHER, STRANGER, USER, bot_on
from tests.support.waiting import until
from transom.events import Address, Event, Sender
from transom.identity import memberships, pairings
from transom.identity.identification import identify
from transom.identity.people import Account


@pytest.fixture
async def slack(tmp_path, provider):
    async with bot_on(tmp_path, SlackEmulator, provider) as bot:
        yield bot


async def roles_become(bot, user, roles):
    """As a worker sees them, with no platform table and no message from that person."""
    worker_config = bot.config.model_copy(update={bot.chat.name: None})

    async def same():
        person = await bot.store.read(identify, worker_config, Account(bot.chat.name, bot.chat.user_id(user)))
        return person.roles == roles

    await until(same)


async def test_a_workspace_is_its_full_members_and_the_rest_are_guests(slack):
    marks = {5: {"is_restricted": True}, 6: {"is_restricted": True, "is_ultra_restricted": True}, 7: {"team_id": "T9"}}
    for user, fields in marks.items():
        slack.chat.change_user(user, **fields)
    await slack.start(slack={"allow_from": ["workspace"]})
    assert await slack.ask("hello", STRANGER) == "re: hello"
    for guest in marks:
        assert "pairing code" in await slack.ask("hello", guest)
    assert "Roles: guest" in await slack.ask("!whoami", 7, slack.chat.group(1), mention=False)

    slack.chat.change_user(STRANGER, is_restricted=True)
    await roles_become(slack, STRANGER, {"guest"})
    assert "pairing code" in await slack.ask("hello", STRANGER)


async def test_a_user_group_opens_the_door_and_gives_a_role_until_someone_leaves_it(slack):
    slack.chat.set_user_group("S0123", USER, OTHER)
    finance = {"members": ["slack:group:S0123", "slack:group:S0GONE"]}
    await slack.start(slack={"allow_from": ["group:S0123"]}, roles={"finance": finance})
    for user in (USER, OTHER):
        assert "Roles: finance, member" in await slack.ask("!whoami", user)
    slack.chat.set_user_group("S0123", OTHER)
    await roles_become(slack, USER, {"member"})
    assert "pairing code" in await slack.ask("hello")


async def test_someone_who_never_wrote_is_looked_up_on_request(slack):
    await slack.start()
    await slack.store.write(memberships.request, Account("slack", slack.chat.user_id(USER)))
    await roles_become(slack, USER, {"member"})


async def test_a_failed_lookup_opens_nothing_and_says_so(slack, provider):
    slack.chat.withdraw("users.info", "internal_error")
    await slack.start(slack={"allow_from": ["workspace", slack.chat.user_id(USER)]})
    assert "could not check" in await slack.ask("hello", STRANGER) and provider.requests == []
    answer = await slack.ask("hello")
    assert "re: hello" in answer and "could not check" in answer
    slack.chat.restore("users.info")
    assert await slack.ask("hello", STRANGER) == "re: hello"


async def test_with_a_denied_group_nobody_is_answered_unchecked(slack, provider):
    slack.chat.withdraw("usergroups.users.list", wait=30)
    await slack.start(slack={"deny_from": ["group:S0123"]})
    assert "could not check" in await slack.ask("hello") and provider.requests == []


async def test_an_app_from_the_first_manifest_tells_an_admin_whose_dm_it_knows(slack):
    slack.chat.scopes -= {"im:write", "usergroups:read"}
    await slack.start()
    assert await slack.ask("hello", ADMIN) == "re: hello"
    await slack.ask("hello", STRANGER)
    await until(lambda: "asks to talk" in slack.texts(slack.chat.dm(ADMIN))[-1])


async def test_a_discord_role_opens_dms_and_a_message_shows_that_it_is_gone(tmp_path, provider):
    async with bot_on(tmp_path, DiscordEmulator, provider) as bot:
        chat = bot.chat
        chat.member_roles[chat.user_id(USER)] = ["555"]
        await bot.start(discord={"allow_from": ["role:555"]}, roles={"staff": {"members": ["discord:role:555"]}})
        assert "Roles: member, staff" in await bot.ask("/whoami")
        assert "pairing code" in await bot.ask("hello", STRANGER)
        chat.member_roles[chat.user_id(USER)] = []
        assert "staff" not in await bot.ask("/whoami", at=chat.group(1))
        assert "pairing code" in await bot.ask("hello")


async def test_deny_from_wins_over_every_list_and_the_denied_are_not_even_overheard(bot, provider):
    group = bot.chat.group(1)
    await bot.start(telegram={"deny_from": [ADMIN, USER]})
    for user in (ADMIN, USER):
        await bot.say("denied words", user)
        await bot.say("denied words", user, group)
        await bot.say("denied words", user, group, mention=False)
    await bot.ask("hello", OTHER, group)
    assert [bot.texts(bot.chat.dm(user)) for user in (ADMIN, USER)] == [[], []] and len(bot.texts(group)) == 1
    assert len(provider.requests) == 1 and "denied words" not in provider.requests[0].text


@pytest.mark.parametrize("emulator", [TelegramEmulator, DiscordEmulator, SlackEmulator])
async def test_an_admin_decides_a_request_to_pair_with_a_button(tmp_path, provider, emulator):
    async with bot_on(tmp_path, emulator, provider) as bot:
        await bot.start()
        admin_dm = bot.chat.dm(ADMIN)
        for user, label, verdict in ((5, "Deny", "Denied"), (6, "Approve", "Approved")):
            before = len(bot.texts(admin_dm))
            code = re.search(r"code is (\w{8})", await bot.ask("private words", user))[1]
            notice = (await bot.chat.wait_posts(admin_dm, before + 1))[-1]
            assert code in notice.text and "private words" not in notice.text
            await bot.chat.press(admin_dm, ADMIN, notice.id, label)
            await until(lambda verdict=verdict: verdict in bot.texts(admin_dm)[-1])
        await bot.say("again", 5)
        await bot.chat.wait_posts(bot.chat.dm(6), 2)
        assert await bot.ask("hello", 6) == "re: hello" and len(bot.texts(bot.chat.dm(5))) == 1


async def test_a_crowd_of_strangers_keeps_no_newcomer_out(bot):
    await bot.start()
    knock = Event("1", Address("telegram", "1"), Sender("1", "Spam"), "hi", 0, True)
    crowd = [replace(knock, sender=Sender(str(user), "Spam")) for user in range(200)]
    await bot.store.write(lambda tx: [pairings.offer(tx, each) for each in crowd])
    code = re.search(r"code is (\w{8})", await bot.ask("hello", STRANGER))[1]
    await bot.chat.wait_posts(bot.chat.dm(ADMIN), 1)
    listed = await bot.ask("/pair list", ADMIN)
    assert code in listed and "151 who asked earlier" in listed
    assert "Approved" in await bot.ask(f"/pair approve {code}", ADMIN)
