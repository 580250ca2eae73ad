"""A message that cannot be stored, a busy chat and a heap of reminders hold up nothing else."""

import asyncio
import threading
import time
from secrets import token_hex

import pytest

from tests.emulators.provider import Hang
from tests.support.bot import OTHER, USER
from tests.support.waiting import until
from transom.adapter import File
from transom.config import load_config
from transom.conversations import blobs, conversations
from transom.events import Address, Attachment, Event, Remark, Sender
from transom.turns import claims, inbox, outbox, reminders
from transom.turns.options import Options
from transom.turns.records import Inbound
from transom_gateway.access import Access
from transom_gateway.intake import Intake, intake
from transom_gateway.jobs import deferred, scheduling
from transom_gateway.jobs.scheduling import BATCH, Scheduler

BAD = "a\x00b\ud800"
on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "transom.toml"
    path.write_text(f'[telegram]\ntoken = "1:a"\nallow_from = {[str(user) for user in range(100)]}\n')
    return load_config(path)


def dm(user, id="1", **fields):
    return Event(id, Address("telegram", str(user)), Sender(str(user), "Ann"), "hi", time.time(), True, **fields)


@on_postgresql
async def test_every_field_of_an_event_is_made_storable(config, store):
    files = (Attachment(BAD, BAD, 1, BAD),)
    event = dm(1, BAD, groups=(BAD,), album=BAD, attachments=files, quoted=Remark(BAD, BAD, BAD, files, BAD))
    result = await Intake(config, store, Access(config, "telegram")).take(event)
    stored = await store.read(inbox.inbound, result.row)
    assert stored.event.quoted.attachments[0].media_type == stored.event.album == "a\ufffdb\ufffd"
    await store.write(blobs.put, result.to.conversation, 1, File(BAD, BAD, b""))


@on_postgresql
async def test_an_event_that_no_database_would_take_is_not_offered_for_ever(config, store):
    intake = Intake(config, store, Access(config, "telegram"))
    assert (await intake.take(dm(1, token_hex(10_000)))).outcome == "ignored"
    assert (await intake.take(dm(1))).outcome == "queued"


async def test_a_message_that_cannot_be_prepared_fails_visibly_and_its_chat_goes_on(bot, monkeypatch):
    tries = []

    def broken(*_):
        tries.append(1)
        raise ZeroDivisionError

    monkeypatch.setattr(blobs, "put", broken)
    await bot.start()
    await bot.say("read this", files=[File("a.txt", "text/plain", b"a")])
    await bot.say("hello")
    await until(lambda: len(bot.texts()) == 2)
    assert "could not take that message in" in bot.texts()[0] and bot.texts()[1] == "re: hello"
    assert len(tries) == deferred.MAX_TRIES


@on_postgresql
async def test_a_chat_whose_intake_is_slow_keeps_its_order_and_delays_no_other(bot, database_url, monkeypatch):
    parse, free = intake.parse, threading.Event()

    def slow(text, *arguments, **keywords):
        if text == "first":
            free.wait(60)
        return parse(text, *arguments, **keywords)

    monkeypatch.setattr(intake, "parse", slow)
    for user, text in ((USER, "first"), (USER, "second"), (OTHER, "hello")):
        await bot.say(text, user)
    await bot.start(database_url=database_url, agents={"defaults": {"queue": "followup"}})
    try:
        assert await until(lambda: bot.texts(bot.chat.dm(OTHER))) == ["re: hello"]
        assert bot.texts() == []
    finally:
        free.set()
    await until(lambda: len(bot.texts()) == 2)
    assert bot.texts() == ["re: first", "re: second"]


def remind(tx, user, cron="", profile=""):
    event = dm(user)
    here = conversations.enter(tx, event.address, event.scope, True)
    return reminders.add(
        tx, here.id, Inbound(event, Options(profile, timezone="UTC"), "reminder", asker=here.owner), cron, user
    )


async def test_reminders_start_a_batch_at_a_time_as_workers_take_them(sqlite_store, config, monkeypatch):
    monkeypatch.setattr(scheduling, "_STARTING_SECONDS", -1)
    await asyncio.gather(*(sqlite_store.write(remind, user) for user in range(BATCH + 2)))
    scheduler = Scheduler(config, sqlite_store, Access(config, "telegram"), "telegram")
    first = await scheduler.tick(time.time())
    assert len(first) == BATCH and await scheduler.tick(time.time()) == [] and scheduler.is_behind
    for conversation in first:
        await sqlite_store.write(claims.claim, conversation, 600)
    assert len(await scheduler.tick(time.time())) == 2 and not scheduler.is_behind


async def test_a_reminder_makes_room_for_the_next_once_it_waits_for_its_model(bot, provider, monkeypatch):
    monkeypatch.setattr(scheduling, "_STARTING_SECONDS", 600)
    provider.respond = lambda _: Hang()
    users = range(1, 2 * BATCH + 2)
    await bot.start(telegram={"allow_from": [str(user) for user in users]})
    await asyncio.gather(*(bot.store.write(remind, user, profile="main") for user in users))
    await until(lambda: len(provider.requests) == len(users))


async def test_reminders_share_their_owners_rate_limit_and_wait_for_room(sqlite_store, config, monkeypatch):
    monkeypatch.setattr(scheduling, "_STARTING_SECONDS", -1)
    access, limit = Access(config, "telegram"), config.limits.messages_per_minute
    for user in [1] * (limit + 30) + [2]:
        await sqlite_store.write(remind, user)
    scheduler, now = Scheduler(config, sqlite_store, access, "telegram"), time.time()
    await scheduler.tick(now)
    while scheduler.is_behind:
        await scheduler.tick(now)
    left = await sqlite_store.write(reminders.due, ["telegram"], now)
    assert [each.inbound.event.sender.id for each in left] == ["1"] * 30
    assert (await Intake(config, sqlite_store, access).take(dm(1))).outcome == "declined"


async def test_a_reminder_that_cannot_start_is_cancelled_in_sight_and_the_rest_fire(sqlite_store, config):
    await sqlite_store.write(remind, 1, "not cron")
    await sqlite_store.write(remind, 2)
    broken, sound = await Scheduler(config, sqlite_store, Access(config, "telegram"), "telegram").tick(time.time())
    assert "could not be started" in (await sqlite_store.read(outbox.next_for, broken)).reply.text
    assert (await sqlite_store.read(inbox.depth, sound)).waiting == 1
    assert not await sqlite_store.read(reminders.any_due, ["telegram"], time.time())
