"""Slack's own features, and content outside `text`, through the whole pipeline."""

import pytest

from tests.adapters.slack.test_content import TABLE
from tests.emulators.provider import Say
from tests.emulators.slack import SlackEmulator
from tests.support.bot import OTHER, USER, bot_on, profile
from tests.support.files import picture
from tests.support.waiting import until

ANSWER = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrst")


@pytest.fixture
async def bot(tmp_path, provider):
    async with bot_on(tmp_path, SlackEmulator, provider) as made:
        yield await made.start(profiles=[profile(provider, vision=True)])
        assert made.chat.refused == []


@pytest.fixture
def thread(bot):
    return bot.chat.thread(bot.chat.group(1), 1)


def methods(bot):
    return [call.method for call in bot.chat.calls]


async def test_an_answer_in_a_thread_has_a_status_and_is_streamed(bot, provider, thread):
    provider.script(Say(ANSWER, chunks=20, gap=0.07))
    assert await bot.ask("go on", at=thread) == ANSWER
    assert {"assistant.threads.setStatus", "chat.startStream", "chat.stopStream"} <= set(methods(bot))
    assert not {"chat.postMessage", "chat.update", "reactions.add"} & set(methods(bot))
    await until(lambda: not (bot.chat.statuses or bot.chat.streaming))


async def test_a_workspace_that_refuses_every_feature_gets_the_same_answer_once(bot, provider, thread):
    for method in ("assistant.threads.setStatus", "chat.startStream"):
        bot.chat.withdraw(method)
    bot.chat.takes_markdown = False
    provider.script(Say(f"# Title\n\n{ANSWER}", chunks=20, gap=0.07))
    assert await bot.ask("go on", at=thread) == f"Title\n\n{ANSWER}"
    assert methods(bot).count("chat.startStream") == 1
    assert "reactions.add" in methods(bot)


async def test_a_stream_that_outgrows_its_message_goes_on_in_the_next(bot, provider, thread):
    answer = " ".join(f"Строка номер {n}." for n in range(200))
    provider.script(Say(answer, chunks=20, gap=0.07))
    await bot.ask("go on", at=thread)
    assert (len(bot.texts(thread)), " ".join(bot.texts(thread))) == (2, answer)
    assert not bot.chat.streaming


async def test_a_picture_and_a_table_in_a_long_thread_reach_the_model(bot, provider):
    channel = bot.chat.group(1)
    thread = bot.chat.thread_under(channel, await bot.say("", OTHER, channel, mention=False, files=[picture()]))
    for n in range(60):
        bot.chat.store(thread, {"user": bot.chat.user_id(OTHER), "text": f"reply {n}"})
    bot.chat.store(thread, {"user": bot.chat.user_id(OTHER), "text": "", "attachments": [{"blocks": [TABLE]}]})
    await bot.ask("what is in the photo?", USER, thread)
    (request,) = provider.requests
    assert (request.images, "[Bolt](https://example.org)" in request.text) == (1, True)
    assert "reply 0" not in request.text and "Only the first and the last" in request.text
