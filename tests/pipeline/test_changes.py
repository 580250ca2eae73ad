"""Edits, deletions, forwards and other people's pictures, through each platform's SDK and the whole pipeline."""

import asyncio
from dataclasses import replace

import pytest

from tests.emulators.discord import DiscordEmulator
from tests.emulators.provider import Hang, Say
from tests.emulators.slack import SlackEmulator
from tests.emulators.telegram import TelegramEmulator
from tests.support.bot import OTHER, USER, bot_on, profile
from tests.support.files import picture
from tests.support.waiting import until
from transom_gateway.intake import preparation


def on(*emulators):
    return pytest.mark.parametrize("bot", emulators, indirect=True)


ALL = on(TelegramEmulator, DiscordEmulator, SlackEmulator)
THREADED = on(DiscordEmulator, SlackEmulator)


@pytest.fixture
async def bot(request, tmp_path, provider, monkeypatch):
    monkeypatch.setattr(preparation, "GATHER_SECONDS", 0.3)
    async with bot_on(tmp_path, request.param, provider) as made:
        yield await made.start(profiles=[profile(provider, vision=True), profile(provider, "blind", vision=False)])
        assert made.chat.refused == []


async def shows(bot, *texts, at=None):
    await bot.chat.wait_for(at or bot.dm, lambda: bot.texts(at) == list(texts), timeout=20)
    await bot.settled(at)


async def answered(bot, text, **how):
    """Ask, and return the question's id."""
    before = len(bot.texts())
    question = await bot.say(text, **how)
    await bot.chat.wait_posts(bot.dm, before + 1)
    await bot.settled()
    return question


@ALL
async def test_only_a_real_edit_of_the_latest_question_is_answered_again_in_place(bot, provider):
    older, latest = await answered(bot, "hello"), await answered(bot, "2+2?")
    posts = [post.id for post in bot.chat.posts(bot.dm)]
    await bot.chat.edit(bot.dm, older, "goodbye")
    await bot.chat.unfurl(bot.dm, latest)
    for text in ("3+3?", "2+2?"):
        await bot.chat.edit(bot.dm, latest, text)
        await shows(bot, "re: hello", f"re: {text}")
    assert [post.id for post in bot.chat.posts(bot.dm)] == posts and len(provider.requests) == 4
    assert "2+2" not in provider.requests[2].text
    await bot.chat.edit(bot.dm, latest, "/new")
    await bot.ask("bye")
    assert [text for role, text in await bot.history() if role == "user"] == ["hello", "2+2?", "bye"]


@on(TelegramEmulator)
async def test_an_edit_reaches_a_waiting_message_and_restarts_a_running_one(bot, provider):
    provider.script(Say("re: one", gate=(gate := asyncio.Event())), Hang())
    await bot.say("one")
    await until(lambda: provider.requests)
    second = await bot.say("tow")
    await bot.chat.edit(bot.dm, second, "twoo")
    await bot.say("!whoami")  # Its answer shows that the edit has been taken in.
    await bot.chat.wait_posts(bot.dm, 1)
    gate.set()
    await until(lambda: len(provider.requests) == 2)
    await bot.chat.edit(bot.dm, second, "two")
    await bot.chat.wait_posts(bot.dm, 3)
    await bot.settled()
    assert bot.texts()[1:] == ["re: one", "re: two"]
    assert "twoo" in provider.requests[1].last_user and "twoo" not in provider.requests[2].text
    assert not any("tow" in text for request in provider.requests for _, text in request.messages)


@on(TelegramEmulator)
async def test_edits_count_against_the_rate_limit(bot, provider):
    await bot.start(limits={"messages_per_minute": 1})
    await bot.chat.edit(bot.dm, await answered(bot, "one"), "two")
    await bot.chat.wait_posts(bot.dm, 2)
    assert bot.texts()[0] == "re: one" and "more than 1 messages" in bot.texts()[1] and len(provider.requests) == 1


@THREADED
async def test_a_deleted_message_goes_unanswered_and_reaches_no_later_request(bot, provider):
    provider.script(Hang())
    running = await bot.say("my password is Wren")
    await until(lambda: provider.requests)
    waiting = await bot.say("and my pin is 4417")
    await bot.waiting(2)
    await bot.chat.delete(bot.dm, waiting)
    await bot.chat.delete(bot.dm, running)
    assert "was deleted" in await bot.ask("/retry")
    assert await bot.ask("hello") == "re: hello"
    assert len(provider.requests) == 2 and await bot.history() == [("user", "hello"), ("assistant", "re: hello")]


@ALL
async def test_overheard_text_follows_edits_and_deletions(bot, provider):
    room = bot.chat.thread(bot.chat.group(1), 42)
    await bot.ask("hello", at=room)
    await bot.chat.edit(room, await bot.say("deploy at noon", 9, room, bot=True, mention=False), "deploy at dusk")
    if bot.chat.name != "telegram":  # It tells bots of no deletion.
        await bot.chat.delete(room, await bot.say("the key is Wren", 9, room, bot=True, mention=False))
    await bot.ask("when?", at=room)
    text = provider.requests[-1].text
    assert "deploy at dusk" in text and "at noon" not in text and "Wren" not in text


@pytest.mark.parametrize(
    ("bot", "model_has_begun"),
    [(TelegramEmulator, False), (TelegramEmulator, True), (DiscordEmulator, True), (SlackEmulator, True)],
    indirect=["bot"],
)
async def test_a_comment_and_its_forwards_are_one_turn(bot, provider, model_has_begun):
    provider.script(*[Hang()] * model_has_begun)
    room = bot.chat.thread(bot.chat.group(1), 42)
    await bot.say("is this true?", at=room)
    await until(lambda: provider.requests or not model_has_begun)
    for claim in ("the moon is cheese", "/new"):
        await bot.say(claim, at=room, mention=False, forwarded=True)
    await bot.chat.wait_posts(room, 1)
    await bot.settled(room)
    asked = provider.requests[-1]
    assert len(bot.texts(room)) == 1 and [role for role, _ in asked.messages] == ["user"]
    assert all(asked.last_user.count(part) == 1 for part in ("is this true?", "the moon is cheese", "/new"))
    assert bot.chat.name == "discord" or "forwarded message from " in asked.last_user


@on(TelegramEmulator)
async def test_a_paste_whose_parts_come_slowly_is_one_turn(bot, provider):
    await bot.say("word " * 800)
    await bot.waiting(1)
    await asyncio.sleep(1.2)
    await bot.ask("the end")
    assert len(provider.requests) == 1 and provider.requests[0].last_user.endswith("the end")


@on(TelegramEmulator, DiscordEmulator)
async def test_a_reply_to_a_picture_and_a_question_just_after_one_both_see_it_once(bot, provider):
    group = bot.chat.group(1)
    photo = await bot.say("", OTHER, group, mention=False, files=[picture()])
    await bot.ask("what is it?", at=group, reply_to=photo)
    await bot.say("", OTHER, group, mention=False, files=[picture()])
    await bot.ask("what is in that photo?", at=group)
    await bot.ask("thanks", at=group)
    assert [request.images for request in provider.requests] == [1, 2, 2]
    await bot.say("", OTHER, group, mention=False, files=[picture()])
    assert "cannot see" not in await bot.ask("/model blind what time is it?", at=group)


@THREADED
async def test_a_thread_under_a_picture_sees_it_and_a_long_one_is_not_cut_in_silence(bot, provider):
    group = bot.chat.group(1)
    root = await bot.say("our logo", OTHER, group, mention=False, files=[picture()])
    thread = bot.chat.thread_under(group, root) if bot.chat.name == "discord" else replace(group, thread=root)
    for number in range(60):
        await bot.say(f"reply {number}.", OTHER, thread, mention=False)
    answer = await bot.ask("sum it up", at=thread)
    (request,) = provider.requests
    assert request.images == 1 and "reply 0." not in request.text
    assert (
        request.text.index("our logo")
        < request.text.index("Only the first and the last 49")
        < request.text.index("reply 59.")
    )
    assert "Only the first and the last 49" in answer


@THREADED
async def test_a_question_that_opens_a_thread_sees_the_picture_before_it(bot, provider):
    group = bot.chat.group(1)
    if bot.chat.name == "discord":
        await bot.start(discord={"groups": {group.chat: {"answer_in_thread": True}}})
        assert "Context:" in await bot.ask("/status", at=group)
    await bot.say("", OTHER, group, mention=False, files=[picture()])
    question = await bot.say("what is in that photo?", at=group)
    thread = replace(group, thread=question)
    await bot.chat.wait_posts(thread, 1)
    await bot.settled(thread)
    assert provider.requests[0].images == 1
    await bot.chat.edit(group, question, f"<@{bot.chat.bot_id}> which colour?")
    await bot.chat.wait_for(thread, lambda: "which colour?" in bot.texts(thread)[0], timeout=20)
    assert len(bot.texts(thread)) == 1 and provider.requests[1].images == 1


@on(DiscordEmulator)
async def test_ask_transom_answers_about_the_chosen_message(bot, provider):
    group, bot.chat.defer_seconds = bot.chat.group(1), 60
    await bot.chat.ask_about(group, USER, await bot.say("a cat?", OTHER, group, mention=False, files=[picture()]))
    await bot.chat.wait_posts(group, 1)
    assert provider.requests[0].images == 1 and "quoted message from" in provider.requests[0].last_user


@on(TelegramEmulator)
async def test_what_cannot_be_read_is_named_to_its_sender(bot, provider):
    story = {"story": {"id": 1, "chat": {"id": 5, "type": "private"}}}
    assert "I cannot read a story" in await bot.ask("", extra=story) and not provider.requests
    paid = await bot.ask("", extra={"paid_media": {"star_count": 1, "paid_media": []}, "caption": "like it?"})
    assert "re: like it?" in paid and "paid media, which bots cannot read" in paid
    await bot.say("", OTHER, bot.chat.group(1), mention=False, extra=story)
    await bot.ask("seen it?", at=bot.chat.group(1))
    assert "[sent a story]" in provider.requests[-1].text and len(bot.texts(bot.chat.group(1))) == 1


@on(TelegramEmulator)
async def test_a_long_answer_stays_among_the_comments(bot, provider):
    group = bot.chat.group(1)
    article = await bot.say("News", 777000, group, mention=False, extra={"is_automatic_forward": True})
    provider.script(Say("word " * 1000))
    await bot.ask("explain", at=group, reply_to=article)
    threads = [bot.chat.messages[group.chat, post.id].get("message_thread_id") for post in bot.chat.posts(group)]
    assert threads == [int(article)] * 2


@ALL
async def test_every_part_of_a_long_answer_stays_in_its_thread(bot, provider):
    group = bot.chat.group(1)
    thread = bot.chat.thread(group, 42)
    provider.script(Say("word " * 3000))
    await bot.ask("explain", at=thread)
    parts = bot.texts(thread)
    assert len(parts) > 1 and sum(part.count("word") for part in parts) == 3000 and not bot.texts(group)


@THREADED
async def test_a_deleted_question_leaves_the_context_with_its_answer_even_after_a_retry(bot, provider):
    older = await answered(bot, "my pin is 4417")
    await answered(bot, "hello")
    await bot.chat.delete(bot.dm, await answered(bot, "!retry"))
    latest = await answered(bot, "my password is Wren")
    await answered(bot, "!retry")
    for question in (older, latest):
        await bot.chat.delete(bot.dm, question)
    assert "was deleted" in await bot.ask("!retry")
    await bot.ask("bye")
    sent = provider.requests[-1].text
    assert "re: hello" in sent and "4417" not in sent and "Wren" not in sent


@on(TelegramEmulator)
async def test_a_question_can_still_be_edited_after_a_retry(bot):
    question = await answered(bot, "2+2?")
    await bot.ask("/retry")
    await bot.chat.edit(bot.dm, question, "3+3?")
    await shows(bot, "re: 2+2?", "re: 3+3?")
    assert await bot.history() == [("user", "3+3?"), ("assistant", "re: 3+3?")]
