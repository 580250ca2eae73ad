"""Reminders and the heartbeat, with the scheduler given the time."""

import asyncio
import re
import time

import pytest

from tests.emulators.provider import Call, Fail, Hang, Say
from tests.support.bot import ADMIN, OTHER, USER, profile
from tests.support.rows import id_of_person
from tests.support.waiting import until
from transom.billing import spend
from transom.turns import reminders
from transom_gateway.access import Access
from transom_gateway.jobs.scheduling import Scheduler

HOUR = 3600


def scheduler(bot):
    return Scheduler(bot.config, bot.store, Access(bot.config, "telegram"), "telegram")


async def remind(bot, **when):
    bot.provider.script(Call(("schedule", {"text": "call the bank", **when})), Say("Will do."))
    await bot.ask("remind me")
    return bot.provider.requests[-1].messages[-1][1]


async def test_a_reminder_fires_once_across_restarts_schedulers_and_clock_changes(bot, provider, database_url):
    await bot.start(database_url=database_url)
    await remind(bot, in_minutes=60)
    await bot.start()
    now = time.time()
    assert await scheduler(bot).tick(now + 0.5 * HOUR) == []
    for offset in (2, 0, 2):
        await asyncio.gather(*(scheduler(bot).tick(now + offset * HOUR) for _ in range(3)))
    await bot.settled()
    assert bot.texts() == ["Will do.", "re: call the bank"]
    assert "No reminders" in await bot.ask("/schedules")


async def test_a_cron_reminder_is_in_the_users_zone_and_missed_times_fire_as_one(bot):
    await bot.start()
    await bot.ask("/timezone Asia/Tokyo")
    assert "09:00 JST" in await remind(bot, cron="0 9 * * *")
    await scheduler(bot).tick(time.time() + 100 * HOUR)
    await bot.settled()
    assert bot.texts().count("re: call the bank") == 1
    (reminder,) = await bot.store.read(reminders.of, (await bot.conversation()).id)
    assert reminder.due_at % (24 * HOUR) == 0 and reminder.due_at > time.time() + 100 * HOUR
    assert re.search(r"#1 .*09:00 JST.*call the bank", await bot.ask("/schedules"))
    assert "no such reminder" in await bot.ask("/schedules cancel 1", OTHER)
    assert "Cancelled" in await bot.ask("/schedules cancel 1")


async def test_a_message_passes_a_waiting_reminder_and_does_not_interrupt_it(bot, provider):
    await bot.start(agents={"defaults": {"queue": "interrupt"}})
    await remind(bot, in_minutes=5)
    provider.script(Hang())
    await bot.say("slow")
    await until(lambda: provider.served == 3)
    await scheduler(bot).tick(time.time() + HOUR)
    await bot.ask("quick")
    assert bot.texts() == ["Will do.", "re: quick", "re: call the bank"]


async def test_a_reminder_arrives_even_when_the_model_fails(bot, provider):
    await bot.start()
    await remind(bot, in_minutes=5)
    provider.script(Fail(500))
    await scheduler(bot).tick(time.time() + HOUR)
    await bot.settled()
    assert bot.texts()[-1].startswith("⏰ call the bank")


@pytest.mark.parametrize("lists", [{"allow_from": []}, {"deny_from": [USER]}], ids=str)
async def test_a_reminder_dies_with_its_owners_access(bot, lists):
    await bot.start()
    await remind(bot, cron="0 9 * * *")
    await bot.start(telegram=lists)
    await scheduler(bot).tick(time.time() + 48 * HOUR)
    await bot.settled()
    assert bot.texts() == ["Will do."] and await bot.store.read(reminders.of, (await bot.conversation()).id) == []


async def test_deny_from_ends_a_reminder_in_a_group_that_is_still_allowed(bot, provider):
    await bot.start()
    group = bot.chat.group(1)
    provider.script(Call(("schedule", {"text": "stand up", "cron": "0 9 * * *"})), Say("Will do."))
    await bot.ask("remind me", at=group)
    here = await bot.conversation(group)
    assert len(await bot.store.read(reminders.of, here.id)) == 1
    await bot.start(telegram={"deny_from": [USER]})
    await scheduler(bot).tick(time.time() + 48 * HOUR)
    await bot.settled(group)
    assert bot.texts(group) == ["Will do."] and await bot.store.read(reminders.of, here.id) == []


@pytest.mark.parametrize(
    "when", [{}, {"at": "2001-01-01T09:00"}, {"at": "soon"}, {"cron": "0 9 31 2 *"}, {"cron": "* * * * * *"}], ids=str
)
async def test_a_bad_time_goes_back_to_the_model(bot, when):
    await bot.start()
    assert (await remind(bot, **when)).startswith("Error:")


async def beating(bot, tasks, **settings):
    """A scheduler whose heartbeat is on, beside a bot whose own is off, so that only the test's ticks count."""
    await bot.start()
    await bot.ask("my diary is private", ADMIN)
    bot.provider.requests.clear()
    (bot.workspace / "HEARTBEAT.md").write_text(tasks)
    changes = {"enabled": True, "deliver_to": f"telegram:{ADMIN}"} | settings
    config = bot.config.model_copy(update={"heartbeat": bot.config.heartbeat.model_copy(update=changes)})
    return Scheduler(config, bot.store, Access(config, "telegram"), "telegram")


async def run_for(bot, clock, hours):
    midnight = (time.time() // (24 * HOUR) + 1) * 24 * HOUR
    for quarter in range(int(hours * 4)):
        for conversation in await clock.tick(midnight + quarter * HOUR / 4):
            await bot.broker.enqueue(conversation)
        await bot.settled(bot.chat.dm(ADMIN))


@pytest.mark.parametrize(("tasks", "enabled"), [("- check the disks", False), ("# Tasks\n<!-- none -->\n", True)])
async def test_an_idle_day_costs_nothing(bot, provider, tasks, enabled):
    await run_for(bot, await beating(bot, tasks, enabled=enabled), 24)
    assert provider.requests == []


async def test_a_heartbeat_has_a_context_of_its_own_and_speaks_only_when_it_must(bot, provider):
    clock = await beating(bot, "- check the disks", active_hours="01:00-02:30")
    provider.script(Say("HEARTBEAT_OK"), Say("Disk 2 is full."), Say("All fine.\nHEARTBEAT_OK"))
    await run_for(bot, clock, 4)
    assert [len(request.messages) for request in provider.requests] == [1, 1, 1]
    assert "check the disks" in provider.requests[0].text and "diary" not in provider.requests[0].text
    assert bot.texts(bot.chat.dm(ADMIN))[1:] == ["Disk 2 is full."]
    assert (
        await bot.store.read(spend.total, spend.Filter(await id_of_person(bot.store, f"telegram-user-{ADMIN}")))
    ).calls == 4
    await bot.ask("which disk?", ADMIN)
    assert "Disk 2 is full." in provider.requests[-1].text and "HEARTBEAT_OK" not in provider.requests[-1].text


async def test_repeated_auth_errors_pause_the_heartbeat_with_one_notice(bot, provider):
    clock = await beating(bot, "- check the disks")
    provider.respond = lambda _: Fail(401)
    await run_for(bot, clock, 5)
    (notice,) = bot.texts(bot.chat.dm(ADMIN))[1:]
    assert len(provider.requests) == 3 and "paused" in notice


async def test_a_heartbeat_that_finds_the_chat_busy_comes_later(bot, provider):
    clock = await beating(bot, "- check the disks", interval_minutes=24 * 60)
    here, now = bot.chat.dm(ADMIN), time.time()
    provider.script(Hang())
    await bot.say("one", ADMIN)
    await until(lambda: provider.requests)
    await bot.say("two", ADMIN)
    await bot.waiting(2, here)
    assert await clock.tick(now) == []
    await bot.ask("/stop", ADMIN)
    assert await clock.tick(now) == [(await bot.conversation(here)).id]


async def test_a_stopped_reminder_is_still_posted(bot, provider):
    await bot.start()
    await remind(bot, in_minutes=5)
    provider.script(Hang())
    await scheduler(bot).tick(time.time() + HOUR)
    await until(lambda: provider.served == 3)
    assert "⏰ call the bank" in await bot.ask("/stop")


async def test_a_repeating_reminder_does_not_pile_up_while_nothing_answers(bot, provider):
    await bot.start()
    await remind(bot, cron="0 * * * *")
    gate = asyncio.Event()
    provider.script(Say("at last", gate=gate))
    await bot.say("a long job")
    await until(lambda: provider.served == 3)
    for hours in range(1, 6):
        await scheduler(bot).tick(time.time() + hours * HOUR)
    gate.set()
    await bot.settled()
    assert bot.texts()[1:] == ["at last", "re: call the bank"]


async def test_a_reminder_runs_under_the_rules_of_the_day(bot, provider):
    group = bot.chat.group(1)
    await bot.start(profiles=[profile(provider), profile(provider, "dear", admin_only=True)])
    provider.script(Call(("schedule", {"text": "call the bank", "in_minutes": 5})))
    await bot.ask("remind me /model dear", ADMIN, group)
    await bot.start(telegram={"admins": [], "groups": {group.chat: {"instructions": "Use SI."}}})
    await scheduler(bot).tick(time.time() + HOUR)
    await bot.settled(group)
    assert (provider.requests[-1].model, "Use SI." in provider.requests[-1].system) == ("main-model", True)
