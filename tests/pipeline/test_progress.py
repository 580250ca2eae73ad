"""What people see and can press while a turn runs, and who is shown what, on each platform."""

import asyncio
import time

import pytest

from tests.emulators.discord import DiscordEmulator
from tests.emulators.provider import Call, Fail, Hang, Say
from tests.emulators.slack import SlackEmulator
from tests.emulators.telegram import TelegramEmulator
from tests.support.bot import ADMIN, OTHER, USER, bot_on
from tests.support.waiting import until
from transom.turns import turn_posts
from transom_gateway.access import Access
from transom_gateway.jobs.scheduling import Scheduler
from transom_workers.turn import streaming


def on(*emulators):
    return pytest.mark.parametrize("bot", emulators, indirect=True)


ALL = on(TelegramEmulator, DiscordEmulator, SlackEmulator)


@pytest.fixture
async def bot(request, tmp_path, provider, monkeypatch):
    monkeypatch.setattr("transom.tasks.SWEEP_SECONDS", 0.1)
    monkeypatch.setattr("transom.tasks.BUSY_SWEEP_SECONDS", 0.1)
    async with bot_on(tmp_path, request.param, provider) as made:
        yield await made.start()


@pytest.fixture
def room(bot):
    return bot.chat.thread(bot.chat.group(1), 42)


async def button(bot, room, label):
    """The message that carries it, once the gateway would know a press."""
    post = await until(lambda: next((post for post in bot.chat.posts(room) if label in post.buttons), None))
    here = await bot.conversation(room)
    await until(lambda: bot.store.read(turn_posts.target, here.id, post.id))
    return post


async def told(bot, room, user, words):
    await until(lambda: any(words in text for text in bot.texts(room) + bot.private(room, user)))


@ALL
async def test_a_slow_turn_has_a_stop_button_for_its_asker_and_admins(bot, room, provider, monkeypatch):
    monkeypatch.setattr(streaming, "SLOW_SECONDS", 0.01)
    provider.script(Hang())
    await bot.say("think hard", at=room)
    line = await button(bot, room, "Stop")
    assert "Thinking…" in line.text
    await bot.say("and this", OTHER, room)
    await bot.chat.press(room, OTHER, line.id, "Stop")
    await told(bot, room, OTHER, "Only whoever asked")
    assert len(provider.requests) == 1

    monkeypatch.setattr(streaming, "SLOW_SECONDS", 600)
    await bot.chat.press(room, ADMIN, line.id, "Stop")
    await told(bot, room, ADMIN, "Stopped.")
    await told(bot, room, OTHER, "and this")
    await until(lambda: line.id not in [post.id for post in bot.chat.posts(room)])
    assert bot.chat.refused == []


@ALL
async def test_an_admins_retry_is_the_askers_turn_and_the_button_goes(bot, room, provider):
    provider.script(Fail(500), Say("there"))
    await bot.ask("where?", at=room)
    failure = await button(bot, room, "Retry")
    await bot.chat.press(room, OTHER, failure.id, "Retry")
    await told(bot, room, OTHER, "Only whoever asked")
    await bot.chat.press(room, ADMIN, failure.id, "Retry")
    await told(bot, room, USER, "there")
    assert len(provider.requests) == 2 and provider.requests[1].last_user.endswith("where?")
    await until(lambda: not any(post.buttons for post in bot.chat.posts(room)))
    assert bot.chat.refused == []


@on(TelegramEmulator)
async def test_an_old_button_never_reaches_a_newer_turn(bot, provider, monkeypatch):
    monkeypatch.setattr(turn_posts, "spent", lambda tx, reach: [])  # They stay up, as when the platform is slow.
    monkeypatch.setattr(streaming, "SLOW_SECONDS", 0.01)
    first, second = asyncio.Event(), asyncio.Event()
    provider.script(Say("one", gate=first), Fail(500), Say("three", gate=second))
    await bot.say("first")
    stop = await button(bot, bot.dm, "Stop")
    monkeypatch.setattr(streaming, "SLOW_SECONDS", 600)
    first.set()
    await bot.settled()
    await bot.ask("second")
    retry = await button(bot, bot.dm, "Retry")
    await bot.say("third")
    await until(lambda: len(provider.requests) == 3)
    await bot.chat.press(bot.dm, USER, stop.id, "Stop")
    await bot.chat.press(bot.dm, USER, retry.id, "Retry")
    await until(lambda: sum("is spent" in text for text in bot.texts()) == 2)
    second.set()
    await bot.settled()
    assert bot.texts()[-1] == "three" and len(provider.requests) == 3


@on(TelegramEmulator)
async def test_telegram_previews_an_answer_and_then_sends_it_once(bot, provider):
    provider.script(Say("It leaves at nine.", chunks=2, gap=1.5))
    await bot.ask("when?")
    assert bot.chat.drafts[bot.dm]
    assert [(post.text, post.edits) for post in bot.chat.posts(bot.dm)] == [("It leaves at nine.", 0)]


@on(SlackEmulator)
async def test_slack_shows_a_status_and_streams_in_a_thread(bot, room, provider):
    provider.script(Hang("It leaves at ", gate=(go := asyncio.Event())))
    await bot.say("when?", at=room)
    await until(lambda: bot.chat.statuses.get(room) == "is thinking…")
    go.set()
    await until(lambda: bot.chat.streaming)
    await bot.say("!stop", at=room)
    await until(lambda: bot.texts(room) == ["Stopped."] and not bot.chat.statuses.get(room))
    assert bot.chat.refused == [] and not bot.chat.streaming


@ALL
async def test_reports_in_a_group_are_shown_only_to_the_asker(bot):
    bot.chat.is_admin = True  # Telegram asks that of the bot.
    group = bot.chat.group(1)
    for count, name in enumerate(("status", "context", "usage"), 1):
        await bot.chat.command(group, USER, name, "")
        await until(lambda count=count: len(bot.private(group)) == count)
    await bot.chat.command(group, USER, "help", "")
    await until(lambda: "This list" in "".join(bot.private(group)))
    assert bot.texts(group) == []


@on(DiscordEmulator, SlackEmulator)
async def test_a_quiet_thread_is_answered_only_when_addressed(bot, room, provider):
    await bot.ask("hello", at=room)
    await bot.ask("!quiet", at=room, mention=False)
    await bot.ask("still there?", at=room)
    await bot.say("between us", at=room, mention=False)
    await bot.ask("!quiet off", at=room, mention=False)
    assert len(provider.requests) == 2
    assert "and now?" in await bot.ask("and now?", at=room, mention=False)


@ALL
async def test_a_channel_covers_its_threads_and_a_reminder_mentions_its_owner(bot, room, provider):
    group, other = bot.chat.group(1), bot.chat.user_id(OTHER)
    provider.script(Call(("schedule", {"text": "water the fern", "in_minutes": 5})), Say("Will do."))
    await bot.ask("remind me", at=room)
    await bot.ask("!pin the door code is 4417", at=room)
    assert "4417" in await bot.ask("!pins", at=group)
    assert "water the fern" in await bot.ask("!schedules", at=group)
    assert "2 calls" in await bot.ask("!usage", at=group)
    assert "4417" not in await bot.ask("!pins", at=bot.chat.thread(group, 43))

    provider.script(Say(f"Time to water it, @everyone and <@{other}>."))
    name = bot.chat.name
    for woken in await Scheduler(bot.config, bot.store, Access(bot.config, name), name).tick(time.time() + 600):
        await bot.broker.enqueue(woken)
    await told(bot, room, USER, "Time to water it")
    (ping,) = bot.chat.posts(room)[-1].pings
    assert bot.chat.user_id(USER) in ping


@on(TelegramEmulator)
async def test_the_model_lists_and_cancels_the_reminders_of_its_scope_that_are_the_askers(bot, room, provider):
    async def call(user, at, name, **arguments):
        provider.script(Call((name, arguments)), Say("Done."))
        await bot.ask("about that reminder", user, at)
        return provider.requests[-1].messages[-1][1]

    group = bot.chat.group(1)
    await call(USER, room, "schedule", text="stretch", cron="0 9 * * *")
    assert "stretch" in await call(USER, group, "cancel_reminder")
    assert "no reminder #1" in await call(USER, None, "cancel_reminder", number=1)
    assert "Only whoever set" in await call(OTHER, group, "cancel_reminder", number=1)
    assert "Cancelled #1" in await call(USER, group, "cancel_reminder", number=1)
    assert "No reminders" in await bot.ask("/schedules", at=room)


@ALL
async def test_the_model_knows_the_name_of_whoever_is_in_a_dm(bot, provider):
    await bot.ask("who am I?")
    name = provider.requests[0].last_user.partition("The user's name: ")[2].splitlines()[0]
    assert str(USER) in name
