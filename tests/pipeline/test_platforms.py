"""What every platform must do alike, through its real SDK and the whole pipeline."""

import re
from dataclasses import replace

import pytest

from tests.emulators.discord import DiscordEmulator
from tests.emulators.provider import Say
from tests.emulators.slack import SlackEmulator
from tests.emulators.telegram import TelegramEmulator
from tests.support.bot import ADMIN, OTHER, USER, bot_on, profile
from tests.support.files import picture
from tests.support.waiting import until

THREADED = pytest.mark.parametrize("bot", [DiscordEmulator, SlackEmulator], indirect=True)
TELEGRAM = pytest.mark.parametrize("bot", [TelegramEmulator], indirect=True)
ALL = pytest.mark.parametrize("bot", [TelegramEmulator, DiscordEmulator, SlackEmulator], indirect=True)


@pytest.fixture
async def bot(request, tmp_path, provider):
    async with bot_on(tmp_path, request.param, provider) as made:
        yield await made.start(profiles=[profile(provider, vision=True), profile(provider, "fast")])
        assert made.chat.refused == []


@ALL
async def test_a_dm_with_an_image_is_answered_and_context_detail_works_in_both_forms(bot, provider):
    assert await bot.ask("what is this?", files=[picture()]) == "re: what is this?"
    assert provider.requests[0].images == 1
    assert "Tool schemas" in await bot.ask("!context detail")
    before = len(bot.texts())
    await bot.chat.command(bot.dm, USER, "context", "detail")
    await until(lambda: "Tool schemas" in "".join(bot.texts()[before:]))
    assert len(provider.requests) == 1


@ALL
async def test_a_slow_answer_is_streamed_in_place(bot, provider):
    text = " ".join(f"word{number}" for number in range(30))
    provider.script(Say(text, chunks=30, gap=0.07))
    room = bot.chat.group(1) if bot.chat.name == "telegram" else bot.dm  # Its private chats have native drafts.
    await bot.ask("go on", at=room)
    (post,) = bot.chat.posts(room)
    assert post.text == text and post.edits > 0


@ALL
async def test_the_model_knows_who_said_what_and_sees_what_was_not_addressed_to_it(bot, provider):
    room = bot.chat.thread(bot.chat.group(1), 42)
    await bot.say("the build is red, try /model fast", OTHER, room, mention=False)
    await bot.say("beep", 9, room, bot=True)
    await bot.ask("what happened?", at=room)
    (request,) = provider.requests
    assert len(re.findall(rf"{OTHER}.*: the build is red", request.text)) == 1
    assert re.search(rf"{USER}.*: what happened\?$", request.last_user) and request.model == "main-model"
    assert re.search(r"Overheard +[1-9]", await bot.ask("!context", at=room, mention=False))


@ALL
async def test_threads_are_conversations_of_their_own(bot, provider):
    first, second = (bot.chat.thread(bot.chat.group(1), number) for number in (42, 43))
    await bot.ask("my boat is Wren", at=first)
    await bot.ask("which boat?", at=second)
    assert "Wren" not in provider.requests[1].text
    assert "Context:" in await bot.ask("/status", at=first) and len(provider.requests) == 2


@THREADED
async def test_a_joined_thread_needs_no_mention_even_after_a_restart(bot, provider):
    thread = bot.chat.thread(bot.chat.group(1), 42)
    await bot.ask("my boat is Wren", at=thread)
    await bot.start()
    await bot.say("a bot chimes in", 9, thread, bot=True, mention=False)
    assert "and then?" in await bot.ask("and then?", at=thread, mention=False)
    assert len(provider.requests) == 2 and "Wren" in provider.requests[1].text


@THREADED
async def test_mentioned_in_mid_thread_it_fetches_what_it_never_heard(bot, provider):
    await bot.stop()
    thread = bot.chat.thread(bot.chat.group(1), 42)
    await bot.say("build 812 failed", 9, thread, bot=True, mention=False)
    await bot.say("use /model fast", OTHER, thread, mention=False)
    await bot.start()
    await bot.ask("which build?", at=thread)
    (request,) = provider.requests
    assert request.text.count("build 812 failed") == request.text.count("use /model fast") == 1
    assert request.model == "main-model"


@ALL
async def test_what_came_during_downtime_is_answered(bot):
    await bot.ask("before")
    await bot.stop()
    await bot.say("meanwhile")
    await bot.start()
    await bot.chat.wait_posts(bot.dm, 2)
    assert bot.texts() == ["re: before", "re: meanwhile"]


@ALL
async def test_activation_always_is_set_by_an_admin_for_the_whole_group(bot, provider):
    group = bot.chat.group(1)
    room = bot.chat.thread(group, 42)
    assert "Only an admin" in await bot.ask("/activation always", at=room)
    await bot.say("nobody asked", at=room, mention=False)
    await bot.ask("/activation always", ADMIN, room)
    assert provider.requests == []
    assert "anyone?" in await bot.ask("anyone?", at=bot.chat.thread(group, 43), mention=False)


@TELEGRAM
async def test_a_topic_is_a_room_and_not_a_joined_thread(bot, provider):
    topic = bot.chat.thread(bot.chat.group(1), 42)
    await bot.ask("hello", at=topic)
    await bot.say("chatting on", at=topic, mention=False)
    await bot.say("/status@other_bot", at=topic, mention=False)
    assert "Context:" in await bot.ask(f"/status@{bot.chat.bot_name.upper()}", at=topic, mention=False)
    assert len(provider.requests) == 1 and len(bot.texts(topic)) == 2


@TELEGRAM
async def test_a_quoted_message_is_shown_to_the_model_and_stays_in_the_history(bot, provider):
    group = bot.chat.group(1)
    quoted = await bot.say("deploy at noon", OTHER, group, mention=False)
    await bot.ask("translate that", at=group, reply_to=quoted)
    await bot.ask("thanks", at=group)
    assert re.search(rf"quoted message from .*{OTHER}.*\ndeploy at noon", provider.requests[1].messages[0][1])


@THREADED
async def test_any_answered_turn_joins_a_thread(bot, provider):
    (skill := bot.workspace / "skills/haiku").mkdir(parents=True)
    (skill / "SKILL.md").write_text("---\nname: haiku\ndescription: Write a haiku.\n---\nCount 5-7-5.")
    thread = bot.chat.thread(bot.chat.group(1), 42)
    await bot.ask("!skill haiku rain", at=thread)
    assert (await bot.conversation(thread)).joined


@pytest.mark.parametrize("bot", [SlackEmulator], indirect=True)
@pytest.mark.parametrize("sharing", [True, False])
async def test_a_thread_in_a_dm_sees_its_first_message_unless_sharing_is_off(bot, provider, sharing):
    await bot.start(context={"sharing": {"enabled": sharing}})
    root = await bot.say("my boat is Wren /model fast")
    await bot.chat.wait_posts(bot.dm, 1)
    await bot.ask("which boat?", at=replace(bot.dm, thread=root))
    assert ("my boat is Wren" in provider.requests[-1].text) == sharing
