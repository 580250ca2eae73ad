"""What is edited, deleted or reacted to while no gateway listens, on the platforms that do not tell of it later."""

import asyncio
import math
import time

import pytest
from sqlalchemy import select

from tests.emulators.discord import DiscordEmulator
from tests.emulators.provider import Hang
from tests.emulators.slack import SlackEmulator
from tests.support.bot import ADMIN, OTHER, USER, bot_on
from tests.support.rows import id_of_person
from tests.support.waiting import until
from transom.db import retention
from transom.events import person_id
from transom.traces import answers
from transom.traces.tables import FEEDBACK
from transom_adapters.discord import session
from transom_gateway.gateway import Gateway
from transom_gateway.jobs import recheck


@pytest.fixture(params=[DiscordEmulator, SlackEmulator])
async def bot(request, tmp_path, provider, monkeypatch):
    monkeypatch.setattr(session, "IDENTIFY_GAP", 0)
    async with bot_on(tmp_path, request.param, provider) as made:
        made.chat.retry_seconds = ()  # Slack gives up on an event after a few minutes.
        yield await made.start()
        assert made.chat.refused == []


async def answered(bot, text, at=None, **how):
    before = len(bot.texts(at))
    question = await bot.say(text, at=at, **how)
    await bot.chat.wait_posts(at or bot.dm, before + 1)
    await bot.settled(at)
    return question


async def test_the_next_question_is_sent_without_what_was_deleted_and_with_what_was_edited(bot, provider, monkeypatch):
    monkeypatch.setattr(recheck, "_IN_BACKGROUND", 0)  # As for a chat whose turn has not come.
    chat, group = bot.chat, bot.chat.group(1)
    before = await bot.say("said in the channel: heron", OTHER, group, mention=False)
    thread = chat.thread_under(group, before)
    await answered(bot, "this stays: llama", thread)
    deleted = await answered(bot, "my code is zebra", thread)
    await bot.ask("/quiet on", at=thread)
    remarks = [await bot.say(text, OTHER, thread, mention=False) for text in ("mine is okapi", "meet in Lisbon")]
    await bot.ask("/pins", at=thread)
    await bot.stop()

    await chat.delete(thread, deleted)
    await chat.delete(thread, remarks[0])
    await chat.edit(thread, remarks[1], "meet in Porto")
    await bot.start()
    await answered(bot, "well?", thread)
    words = ("heron", "llama", "zebra", "okapi", "Lisbon", "Porto")
    assert [word for word in words if word in provider.requests[-1].text] == ["heron", "llama", "Porto"]


async def test_a_question_that_is_archived_is_checked_too(bot):
    deleted = await answered(bot, "my code is zebra")
    await answered(bot, "this stays")
    await bot.store.write(retention.prune, bot.config, time.time() + 30 * 86_400)
    await bot.stop()
    await bot.chat.delete(bot.dm, deleted)
    await bot.start()
    await answered(bot, "well?")
    assert [text for role, text in await bot.history() if role == "user"] == ["this stays", "well?"]


async def test_open_questions_are_checked_before_a_worker_takes_them_up(bot, provider):
    await bot.ask("/queue followup")
    provider.script(Hang())
    running = await bot.say("running zebra")
    await until(lambda: provider.requests)
    deleted, edited = await bot.say("waiting okapi"), await bot.say("2+2?")
    await bot.waiting(3)
    await bot.stop()

    await bot.chat.delete(bot.dm, running)
    await bot.chat.delete(bot.dm, deleted)
    await bot.chat.edit(bot.dm, edited, "3+3?")
    await bot.start()
    await until(lambda: "re: 3+3?" in bot.texts())
    await bot.settled()
    (request,) = provider.requests[1:]
    assert not any(word in request.text for word in ("zebra", "okapi", "2+2"))


async def test_an_edit_between_two_connections_is_answered_again_with_nobody_asking(bot, provider):
    question = await answered(bot, "2+2?")
    bot.chat.disconnect(**{"resumable": False} if bot.chat.name == "discord" else {})
    await bot.chat.edit(bot.dm, question, "3+3?")
    await until(lambda: bot.texts() == ["re: 3+3?"])
    await bot.settled()
    await bot.start()
    await answered(bot, "bye")
    assert len(provider.requests) == 3


async def test_reactions_follow_and_a_verdict_from_the_console_stands(bot):
    chat, thread = bot.chat, bot.chat.thread(bot.chat.group(1), 1)

    async def person(user):
        return await id_of_person(bot.store, person_id(chat.name, chat.user_id(user)))

    await answered(bot, "hello", thread)
    post = chat.posts(thread)[0].id

    async def are(wanted):
        query = select(FEEDBACK.c.person, FEEDBACK.c.verdict)
        found = await bot.store.read(lambda tx: dict(tx.execute(query).all()))
        return found == {await person(user): verdict for user, verdict in wanted.items()}

    for user in (USER, OTHER):
        await chat.react(thread, user, post, "👍")
    await until(lambda: are({USER: "up", OTHER: "up"}))
    answer = await bot.store.read(answers.posted_as, thread, post)
    await bot.store.write(answers.rate, answer.turn, await person(ADMIN), "down")
    await bot.stop()

    for user in (USER, OTHER):
        await chat.react(thread, user, post, "👍", remove=True)
    for user in (OTHER, 5555):
        await chat.react(thread, user, post, "👎")
    await bot.start()
    await until(lambda: are({ADMIN: "down", OTHER: "down", 5555: "down"}))


async def test_a_platform_that_holds_history_back_delays_an_answer_only_briefly(bot, provider, monkeypatch):
    monkeypatch.setattr(recheck, "PATIENCE_SECONDS", 0.1)
    deleted = await answered(bot, "my code is zebra")
    await bot.stop()
    await bot.chat.delete(bot.dm, deleted)
    reread = recheck.History.reread
    allowed = asyncio.Event()

    async def held_back(*arguments, **how):
        await allowed.wait()
        async for page in reread(*arguments, **how):
            yield page

    monkeypatch.setattr(recheck.History, "reread", held_back)
    await bot.start()
    await answered(bot, "hello")
    allowed.set()

    async def forgotten():
        return "zebra" not in str(await bot.history())

    await until(forgotten)


@pytest.mark.parametrize("bot", [DiscordEmulator], indirect=True)
async def test_a_gateway_that_steps_down_stores_the_changes_that_it_has_heard(bot, monkeypatch):
    deleted = await answered(bot, "my code is zebra")
    taking, heard = asyncio.Event(), []
    deletion = Gateway.deleted

    async def stuck(self, events):
        taking.set()
        await asyncio.sleep(math.inf)

    async def noted(self, address, message_id):
        heard.append(message_id)
        await deletion(self, address, message_id)

    monkeypatch.setattr(Gateway, "accept_all", stuck)
    monkeypatch.setattr(Gateway, "deleted", noted)
    await bot.say("this holds up the chat")
    await taking.wait()
    await bot.chat.delete(bot.dm, deleted)
    await bot.chat.command(bot.dm, USER, "status")
    await until(lambda: not bot.chat.unacknowledged)  # So the deletion before it has arrived too.
    await bot.stop()
    assert heard == [deleted]
