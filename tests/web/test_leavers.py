"""An account that its platform reports as deactivated has no rights, by any route."""

import asyncio
import re
import time

import pytest

from tests.emulators.provider import Call, Say
from tests.emulators.slack import SlackEmulator
from tests.support.bot import ADMIN, OTHER, STRANGER, USER, bot_on
from tests.support.console import CHAT, Console
from tests.support.programs import Programs
from tests.support.waiting import until
from transom.db import retention
from transom.identity import keys, memberships, pairings
from transom.identity.identification import identify
from transom.identity.people import Account
from transom.turns import reminders
from transom_cli.commands.doctor import examine
from transom_gateway.access import Access
from transom_gateway.jobs.scheduling import Scheduler

DAY = 86_400


@pytest.fixture
async def slack(tmp_path, provider):
    async with bot_on(tmp_path, SlackEmulator, provider) as bot:
        yield bot


def id_of(bot, user):
    return Account(bot.chat.name, bot.chat.user_id(user))


async def is_deactivated(bot, user):
    return (await bot.store.read(identify, bot.config, id_of(bot, user))).deactivated


async def test_keys_sessions_and_streams_stop_through_an_outage_and_a_restart_until_reactivation(slack, capsys):
    async with Console(slack) as console:
        await console.start(http={"api": True})
        code = re.search(r"code is (\w{8})", await slack.ask("hello", STRANGER))[1]
        await slack.store.write(pairings.approve, code)
        leavers = (ADMIN, STRANGER)
        visitors = [await console.visitor(user) for user in leavers]
        secrets = [(await slack.store.write(keys.create, id_of(slack, user)))[1] for user in leavers]

        async def statuses():
            pages = [await each.get(CHAT) for each in visitors]
            calls = [await visitors[0].get("/v1/models", headers={"Authorization": f"Bearer {s}"}) for s in secrets]
            return [each.status for each in (*pages, *calls)]

        assert await statuses() == [200] * 4
        slack.chat.withdraw("users.info", "internal_error")
        async with visitors[0].session.get(f"{console.url}{CHAT}/events") as stream:
            assert stream.content_type == "text/event-stream"
            for user in leavers:
                slack.chat.change_user(user, deleted=True)
            await asyncio.wait_for(stream.read(), 30)
        await until(lambda: is_deactivated(slack, STRANGER))
        assert await statuses() == [401, 401, 403, 403]

        await console.start()
        await until(lambda: slack.store.read(memberships.is_current, id_of(slack, ADMIN), or_failed=True))
        await slack.store.write(retention.prune, slack.config, time.time() + 0.5 * DAY)
        assert await statuses() == [401, 401, 403, 403]
        await examine(slack.config.source, "gateway")
        named = re.findall(r"slack:(\w+) is deactivated.* still (.*)\.", capsys.readouterr().out)
        assert named == [
            (slack.chat.user_id(ADMIN), "listed in admins and holding an API key"),
            (slack.chat.user_id(STRANGER), "paired and holding an API key"),
        ]

        slack.chat.restore("users.info")
        for user in leavers:
            slack.chat.change_user(user, deleted=False)

        async def restored():
            return await statuses() == [200] * 4

        await until(restored)


async def test_a_missed_event_is_caught_for_a_key_holder_and_before_an_admin_is_told(slack, database_url):
    for user in (USER, ADMIN):
        slack.chat.change_user(user, deleted=True)
    admins = [slack.chat.user_id(user) for user in (ADMIN, OTHER)]
    async with Programs(slack) as api:
        await api.start(database_url=database_url, slack={"admins": admins})
        headers = {"Authorization": f"Bearer {await api.key(USER)}"}
        await until(lambda: is_deactivated(slack, USER))
        assert (await api.post("/v1/chat/completions", headers=headers, json={}))[0] == 403

        await slack.ask("hello", STRANGER)
        await slack.chat.wait_posts(slack.chat.dm(OTHER), 1)
        assert slack.texts(slack.chat.dm(ADMIN)) == []
        await slack.store.write(retention.prune, slack.config, time.time() + 100 * DAY)
        assert await is_deactivated(slack, ADMIN)


async def test_a_recurring_reminder_is_passed_over_until_its_owner_is_back(slack, provider):
    await slack.start()
    provider.script(Call(("schedule", {"text": "call the bank", "cron": "0 9 * * *"})), Say("Will do."))
    await slack.ask("remind me")
    scheduler = Scheduler(slack.config, slack.store, Access(slack.config, "slack"), "slack")
    slack.chat.change_user(USER, deleted=True)
    await until(lambda: is_deactivated(slack, USER))
    await scheduler.tick(time.time() + 2 * DAY)
    await slack.settled()
    assert slack.texts() == ["Will do."]
    assert await slack.store.read(reminders.of, (await slack.conversation()).id)

    slack.chat.change_user(USER, deleted=False)

    async def is_back():
        return not await is_deactivated(slack, USER)

    await until(is_back)
    await scheduler.tick(time.time() + 4 * DAY)
    await slack.settled()
    assert slack.texts() == ["Will do.", "re: call the bank"]


async def test_telegram_reports_a_deleted_account_when_the_bot_writes_to_it(bot):
    await bot.start()
    bot.chat.deleted_accounts.add(str(USER))
    await bot.say("goodbye")
    await until(lambda: is_deactivated(bot, USER))


async def test_a_turn_takes_no_further_step_once_its_asker_is_deactivated(slack, provider):
    await slack.start()
    gate = asyncio.Event()
    provider.script(Call(("write", {"path": "made.txt", "content": "x"}), gate=gate), Say("Done."))
    await slack.say("write it down")
    await until(lambda: provider.requests)
    slack.chat.change_user(USER, deleted=True)
    await until(lambda: is_deactivated(slack, USER))
    gate.set()
    await slack.settled()
    assert len(provider.requests) == 1 and not list(slack.workspace.rglob("made.txt"))
