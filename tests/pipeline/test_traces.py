"""Traces, `/why` and reactions, through a whole bot."""

import asyncio
import json
import time

import pytest

from tests.core.db.rows import everything, tables_holding
from tests.emulators.discord import DiscordEmulator
from tests.emulators.provider import Call, Fail, Hang, Say
from tests.emulators.slack import SlackEmulator
from tests.emulators.telegram import TelegramEmulator
from tests.release import home
from tests.support.bot import ADMIN, OTHER, USER, bot_on, profile
from tests.support.servers import free_port
from tests.support.waiting import until
from transom.conversations import conversations
from transom.db import retention
from transom.db.store import Store
from transom.traces import answers, parts, requests
from transom_workers.turn import calling


def bodies(tx):
    turns = sorted({row["turn"] for row in everything(tx)["traces"]})
    return [requests.body_of(tx, each) for turn in turns for each in requests.of_turn(tx, turn)]


async def test_every_request_rebuilds_after_its_files_changed_and_the_worker_restarted(bot, database_url):
    await bot.start(database_url=database_url)
    await bot.ask("the first, with “quotes” and 東")
    (bot.workspace / "AGENTS.md").write_text("Be terse.")
    bot.provider.script(Call(("read", {"path": "AGENTS.md"})), Say("Read."))
    await bot.ask("the second")
    await bot.start()
    await bot.ask("the third")
    kept, sent = await bot.store.read(bodies), [request.body for request in bot.provider.requests]
    assert [json.loads(body) for body in kept] == sent and len(sent) == 4
    assert all(body == json.dumps(json.loads(body), ensure_ascii=False) for body in kept)

    await bot.store.write(retention.prune, bot.config, time.time() + 13 * 86_400)
    assert await bot.store.read(bodies) == kept
    await bot.store.write(retention.prune, bot.config, time.time() + 15 * 86_400)
    assert await bot.store.read(tables_holding, "the third") == {"messages"}


async def test_a_turn_serialises_only_what_is_new(bot, monkeypatch):
    await bot.start()
    for number in range(3):
        await bot.ask(f"message {number}")
    made, leaf = [], parts.leaf
    monkeypatch.setattr(parts, "leaf", lambda text, quotes=(): made.append(text) or leaf(text, quotes))
    assert await bot.ask("message 3") == "re: message 3"
    assert [number for number in range(4) if f"message {number}" in "".join(made)] == [2, 3]


async def test_what_the_first_release_kept_still_opens(database_url, tmp_path):
    home.restore(database_url, tmp_path)
    with home.connected(database_url) as database:
        (body,) = database.execute("SELECT body FROM requests WHERE conversation = 1").fetchone()
    store = Store(database_url)
    await store.open()
    here = await store.read(conversations.get, 1)
    newest, older = await store.read(requests.recent, here)
    assert await store.read(requests.last_body, here) == body
    assert newest.at > older.at and newest.reported and "photo.jpg" in newest.entries[-2].label
    assert (await store.read(answers.latest, here)).person == here.owner
    await store.aclose()


@pytest.mark.parametrize("remember_days", [0, 30])
async def test_a_deleted_message_leaves_the_requests_that_held_it(tmp_path, provider, remember_days):
    async with bot_on(tmp_path, SlackEmulator, provider) as bot:
        group = bot.chat.group(1)
        await bot.start(slack={"groups": {group.chat: {"remember_days": remember_days}}})
        thread = bot.chat.thread(group, OTHER)
        await bot.ask("hello", USER, thread)
        await bot.ask("/quiet on", USER, thread)
        remark = await bot.say("the door code is ZEBRA", OTHER, thread, mention=False)
        provider.script(*([Call(("read_channel", {"hours": 1}))] if remember_days else []), Say("I saw it."))
        await bot.ask("what is the door code?", USER, thread)
        assert "request_parts" in await bot.store.read(tables_holding, "ZEBRA")

        await bot.chat.delete(thread, remark)

        async def gone():
            return not await bot.store.read(tables_holding, "ZEBRA")

        await until(gone)
        assert "main-model" in await bot.ask("/why", USER, thread)


async def test_a_question_deleted_while_a_later_trace_is_unsaved_is_not_stored_with_it(tmp_path, provider, monkeypatch):
    monkeypatch.setattr(calling, "_SLOW_SECONDS", 600)
    async with bot_on(tmp_path, DiscordEmulator, provider) as bot:
        await bot.start()
        provider.script(Say("Noted."), Hang())
        question = await bot.say("my pin is ZEBRA")
        await bot.chat.wait_posts(bot.dm, 1)
        await bot.say("and now?")
        await until(lambda: len(provider.requests) == 2)
        await bot.chat.delete(bot.dm, question)
        await until(lambda: bot.store.read(lambda tx: everything(tx)["retractions"]))
        await bot.ask("/stop")
        assert len((await bot.store.read(everything))["traces"]) == 1
        assert "request_parts" not in await bot.store.read(tables_holding, "ZEBRA")


async def test_a_question_deleted_before_its_answer_leaves_no_request(tmp_path, provider):
    async with bot_on(tmp_path, DiscordEmulator, provider) as bot:
        await bot.start()
        provider.script(Hang())
        question = await bot.say("my pin is ZEBRA")
        await until(lambda: bot.store.read(bodies))
        await bot.chat.delete(bot.dm, question)
        await bot.settled()
        assert await bot.store.read(tables_holding, "ZEBRA") <= {"messages"}


async def test_a_question_deleted_after_its_answers_leaves_no_request(tmp_path, provider):
    async with bot_on(tmp_path, DiscordEmulator, provider) as bot:
        await bot.start()
        await bot.ask("hello")
        provider.script(Say("Noted."), Say("Noted again."))
        question = await bot.say("my pin is ZEBRA")
        await bot.settled()
        await bot.ask("/retry")
        assert len(await bot.store.read(bodies)) == 3
        await bot.chat.delete(bot.dm, question)

        async def gone():
            return await bot.store.read(tables_holding, "ZEBRA") == {"messages"}

        await until(gone)
        assert [json.loads(body) for body in await bot.store.read(bodies)] == [provider.requests[0].body]


@pytest.mark.parametrize("days_ago", [0, 4])
async def test_a_deleted_question_leaves_later_requests_and_summaries(tmp_path, provider, database_url, days_ago):
    async with bot_on(tmp_path, DiscordEmulator, provider) as bot:
        await bot.start(database_url=database_url, context={"compression": {"keep_recent": 2}})
        await bot.ask("my name is Ada")
        provider.script(
            *[Say("Noted.")] * 3, Call(("recall", {"query": "pin"})), Say("Fine."), Say("Ada's pin is ZEBRA.")
        )
        question = await bot.say("my pin is ZEBRA1")
        await bot.chat.wait_posts(bot.dm, 2)
        await bot.settled()
        await bot.chat.edit(bot.dm, question, "my pin is ZEBRA")
        await until(lambda: len(provider.requests) == 3)
        await bot.settled()
        await bot.say("/retry")
        await until(lambda: len(provider.requests) == 4)
        await bot.settled()
        for text in ("how are you?", "/compact", "what is my pin, and my name?"):
            await bot.ask(text)
        assert provider.requests[-1].text.count("ZEBRA") == 3  # The summary, a recalled line and the tool's.
        await bot.store.write(retention.prune, bot.config, time.time() + days_ago * 86_400)

        await bot.chat.delete(bot.dm, question)

        async def gone():
            return "request_parts" not in await bot.store.read(tables_holding, "ZEBRA")

        await until(gone)
        assert "Earlier messages" in await bot.ask("/why")
        await bot.ask("tell me my pin again")
        assert "ZEBRA" not in provider.requests[-1].text and "my name is Ada" in provider.requests[-1].text
        first, *between, last = await bot.store.read(bodies)
        assert [json.loads(first), json.loads(last)] == [provider.requests[0].body, provider.requests[-1].body]
        assert between == [None] * 3


async def test_a_question_deleted_while_it_is_being_summarised_enters_no_summary(tmp_path, provider):
    async with bot_on(tmp_path, DiscordEmulator, provider) as bot:
        await bot.start(context={"compression": {"keep_recent": 2}})
        question = await bot.say("my pin is ZEBRA")
        await bot.settled()
        for text in ("two", "three"):
            await bot.ask(text)
        provider.script(Say("Their pin is ZEBRA.", gate=(written := asyncio.Event())))
        await bot.say("/compact")
        await until(lambda: len(provider.requests) == 4)
        await bot.chat.delete(bot.dm, question)

        async def retracted():
            return ("user", "my pin is ZEBRA") not in await bot.history()

        await until(retracted)
        written.set()
        await bot.settled()
        await bot.ask("what is my pin?")
        assert "ZEBRA" not in provider.requests[-1].text


async def test_with_no_request_days_only_the_last_two_turns_are_kept(bot, database_url):
    await bot.start(database_url=database_url, retention={"request_days": 0})
    await bot.ask("my pin is ZEBRA")
    await bot.ask("and my name is Ada")
    await bot.ask("what do you know?")
    kept = [json.loads(body) for body in await bot.store.read(bodies)]
    assert kept == [request.body for request in bot.provider.requests[1:]]

    (bot.workspace / "AGENTS.md").write_text("Say OKAPI.")
    await bot.ask("once")
    (bot.workspace / "AGENTS.md").write_text("Be terse.")
    await bot.ask("twice")
    assert await bot.store.read(tables_holding, "OKAPI") == {"request_parts"}
    await bot.ask("three times")
    assert not await bot.store.read(tables_holding, "OKAPI")


async def test_why_tells_of_the_model_the_sources_the_tools_and_the_cost(bot):
    (bot.folder / "docs").mkdir()
    (bot.folder / "docs/ferry.md").write_text("The ferry leaves at nine.")
    (bot.folder / "docs/fares.md").write_text("The ferry leaves when it is paid for.")
    priced = profile(bot.provider, "spare", input_usd_per_million=100, output_usd_per_million=100)
    await bot.start(
        profiles=[profile(bot.provider, retries=0, fallbacks=["spare"]), priced],
        context={"rag": {"index_paths": ["docs"], "model": "none"}},
        agents={"defaults": {"bootstrap_max_chars": 100}},
    )
    assert "No answer to you is kept" in await bot.ask("/why")
    await bot.indexed("ferry leaves")
    await bot.ask("hello")
    first = bot.chat.posts(bot.dm)[-1].id
    bot.provider.script(Fail(500), Call(("list", {})), Say("At nine [1]."))
    await bot.ask("when does the ferry leave?")

    lines = dict(line.lstrip("•- ").split(": ", 1) for line in (await bot.ask("/why")).splitlines() if ": " in line)
    assert lines["Model"] == "spare-model, profile spare, as a fallback for main"
    assert (lines["Earlier messages"], lines["Tools"]) == ("2 word for word", "list")
    assert lines["Cited"].startswith("[1]") and lines["Passed over"].startswith("[2]")
    assert "SOUL.md" in lines["Files"] and "AGENTS.md is cut short" in lines["Left out"]
    assert "$0." in lines["Cost"] and "3 calls" in lines["Cost"]
    assert "Tools: none" in await bot.ask("/why", reply_to=first)
    assert "not an answer of mine" in await bot.ask("/why", reply_to=bot.chat.posts(bot.dm)[-1].id)


async def test_why_in_a_group_is_for_the_asker_and_for_admins_who_are_audited(bot):
    await bot.start()
    group = bot.chat.group(1)
    await bot.ask("a secret")
    await bot.ask("hello", USER, group)
    answer = bot.chat.posts(group)[-1].id
    assert "Only whoever asked" in await bot.ask("/why", OTHER, group, reply_to=answer)
    assert "No answer to you" in await bot.ask("/why", OTHER, group)
    assert "main-model" in await bot.ask("/why", USER, group)
    assert "main-model" in await bot.ask("/why", ADMIN, group, reply_to=answer)
    assert "not an answer of mine" in await bot.ask("/why share 1", ADMIN)
    readings = [row for row in (await bot.store.read(everything))["audit"] if row["action"] == "read"]
    assert [(row["actor"], row["subject"]) for row in readings] == [(f"telegram-user-{ADMIN}", f"telegram-user-{USER}")]


@pytest.mark.parametrize("emulator", [TelegramEmulator, DiscordEmulator, SlackEmulator])
async def test_reactions_are_feedback_and_a_thumb_down_offers_to_share(tmp_path, provider, emulator):
    async with bot_on(tmp_path, emulator, provider) as bot:
        await bot.start(http={"listen": f"127.0.0.1:{free_port()}", "console": True})
        chat, group = bot.chat, bot.chat.thread(bot.chat.group(1), USER)
        chat.is_admin = True
        await bot.ask("hello")
        await bot.ask("hello all", USER, group)
        in_dm, in_group = chat.posts(bot.dm)[-1].id, chat.posts(group)[-1].id

        async def feedback_is(*verdicts):
            async def so():
                return tuple(row["verdict"] for row in (await bot.store.read(everything))["feedback"]) == verdicts

            await until(so)

        await chat.react(group, OTHER, in_group, "👎")
        await feedback_is("down")
        await chat.react(group, OTHER, in_group, "👎", remove=True)
        await feedback_is()
        await chat.react(bot.dm, USER, in_dm, "🎉")
        await chat.react(bot.dm, USER, in_dm, "👍")
        await feedback_is("up")
        await chat.react(bot.dm, USER, in_dm, "👎" if emulator is TelegramEmulator else "👎🏽")
        offer = await until(lambda: next((post for post in chat.posts(bot.dm) if post.buttons), None))
        assert [each.answer.shared for each in await bot.store.read(answers.disliked)] == [False]
        await chat.press(bot.dm, USER, offer.id, "Share with the admins")
        await until(lambda: "can now read" in bot.texts()[-1])
        assert [each.answer.shared for each in await bot.store.read(answers.disliked)] == [True]
        assert chat.posts(group)[-1].id == in_group
