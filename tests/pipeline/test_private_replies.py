"""On Telegram, a reply to an answer that only its asker sees is itself seen by nobody else."""

import pytest
from sqlalchemy import select

from tests.emulators.provider import Call, Fail, Say
from tests.emulators.telegram import TelegramEmulator
from tests.support.bot import OTHER, STRANGER, USER, bot_on
from tests.support.waiting import until
from transom.conversations.tables import CONVERSATIONS
from transom.db import schema
from transom.knowledge.tables import CHANNEL_MESSAGES


@pytest.fixture
async def bot(tmp_path, provider):
    async with bot_on(tmp_path, TelegramEmulator, provider) as made:
        made.chat.is_admin = True
        yield await made.start(context={"channels": {"remember_days": 30}})
        assert made.chat.refused == []


async def reply(bot, at, text, user=USER):
    before = len(bot.private(at, user))
    message = await bot.chat.reply_privately(at, user, text)
    await until(lambda: bot.private(at, user)[before:])
    await bot.settled(bot.chat.dm(user))
    return message


def groups_holding(tx, word):
    """Every row with that word which belongs to a group."""
    groups = select(CONVERSATIONS.c.id).filter_by(direct=False)
    tables = [table for table in schema.metadata.tables.values() if "conversation" in table.c]
    queries = [select(table).where(table.c.conversation.in_(groups)) for table in tables]
    return [row for query in (*queries, select(CHANNEL_MESSAGES)) for row in tx.execute(query) if word in str(row)]


async def test_each_is_answered_once_for_its_sender_and_the_group_keeps_nothing(bot, provider):
    topic = bot.chat.thread(bot.chat.group(1), 7)
    await bot.ask("/status", at=topic)
    provider.script(Call(("search", {"query": "zebra"})), Say("One zebra.", chunks=5, gap=0.1), Say("Two zebras."))
    first = await reply(bot, topic, "is my zebra secret?")
    bot.chat.push("message", first)
    await reply(bot, topic, "and the other zebra?")
    assert bot.private(topic)[1:] == ["One zebra.", "Two zebras."]
    assert (bot.texts(topic), bot.chat.typing(topic), bot.texts()) == ([], 0, [])
    assert "One zebra." in provider.requests[-1].text

    await bot.ask("what about my pet, is it secret?", OTHER, topic)
    assert "zebra" not in provider.requests[-1].text
    assert await bot.store.read(groups_holding, "zebra") == []


async def test_a_bot_that_is_no_admin_replies_in_time_or_else_in_the_dm(bot, provider):
    group = bot.chat.group(1)
    await bot.ask("/status", at=group)
    bot.chat.is_admin = False
    provider.script(Say("In time."), Say("Too late."))
    await reply(bot, group, "one")
    bot.chat.reply_seconds = 0
    await bot.chat.reply_privately(group, USER, "two")
    await bot.chat.wait_posts(bot.dm, 1)
    assert (bot.private(group)[1:], bot.texts(), bot.texts(group)) == (["In time."], ["Too late."], [])


async def test_a_button_on_a_private_answer_is_answered_privately(bot, provider):
    group = bot.chat.group(1)
    await bot.ask("/status", at=group)
    provider.script(Fail(500), Say("Now it works."))
    await reply(bot, group, "one")
    bot.chat.press_on(bot.chat.ephemeral[-1], USER, "Retry")
    await until(lambda: bot.private(group)[-1] == "Now it works.")
    assert bot.texts(group) == []


async def test_someone_who_may_not_dm_the_bot_is_told_so_privately(bot, provider):
    group = bot.chat.group(1)
    await bot.ask("/status", STRANGER, group)
    await reply(bot, group, "hello?", STRANGER)
    assert "pairing code" in bot.private(group, STRANGER)[-1]
    assert (bot.texts(group), provider.requests) == ([], [])
