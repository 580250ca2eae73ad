"""Messages that arrive while a turn is running."""

import asyncio

from tests.core.db.rows import everything
from tests.emulators.provider import Call, Hang, Say
from tests.support.bot import ADMIN, OTHER, USER, profile
from tests.support.waiting import until
from transom.adapter import File


async def hold(bot, step=Say, text="m1", at=None):
    """Start a turn whose model call waits for the returned event."""
    gate = asyncio.Event()
    served = bot.provider.served
    bot.provider.script(Say("first answer", gate=gate) if step is Say else step(gate))
    await bot.say(text, at=at)
    await until(lambda: bot.provider.served > served)
    return gate


async def test_collect_merges_what_one_sender_wrote_meanwhile(bot, provider, database_url):
    await bot.start(database_url=database_url)
    group = bot.chat.group(1)
    gate = await hold(bot, at=group)
    for text, user in (("m2", USER), ("m3", USER), ("m4", OTHER)):
        await bot.say(text, user, group)
    await bot.waiting(4, group)
    gate.set()
    await bot.chat.wait_posts(group, 3)
    asked = [text for role, text in await bot.history(group) if role == "user"]
    assert asked == ["m1", "m2\n\nm3", "m4"]


async def test_messages_for_different_models_are_never_merged(bot, provider):
    await bot.start(profiles=[profile(provider), profile(provider, "local")])
    gate = await hold(bot)
    for text in ("public", "private /model local"):
        await bot.say(text)
    await bot.waiting(3)
    gate.set()
    await bot.chat.wait_posts(bot.dm, 3)
    assert [("private" in request.text, request.model) for request in provider.requests[1:]] == [
        (False, "main-model"),
        (True, "local-model"),
    ]


async def test_followup_answers_each_in_order(bot):
    await bot.start(agents={"defaults": {"queue": "followup"}})
    gate = await hold(bot)
    for text in ("m2", "m3"):
        await bot.say(text)
    await bot.waiting(3)
    gate.set()
    await bot.chat.wait_posts(bot.dm, 3)
    assert bot.texts() == ["first answer", "re: m2", "re: m3"]


async def test_steer_feeds_the_running_turn_at_its_next_step(bot, provider):
    await bot.start()
    await bot.ask("/queue steer")
    gate = await hold(bot, lambda gate: Call(("list", {}), gate=gate))
    await bot.say("only the Markdown ones")
    await bot.waiting(2)
    gate.set()
    await bot.waiting(0)
    await bot.settled()
    assert bot.texts()[1:] == ["re: only the Markdown ones"]
    assert [role for role, _ in provider.requests[1].messages] == ["user", "assistant", "tool", "user"]


async def test_interrupt_drops_the_running_turn_for_the_newest(bot, provider):
    await bot.start()
    await bot.ask("/queue interrupt")
    await hold(bot)
    assert await bot.ask("m2") == "re: m2"
    await until(lambda: provider.cancelled == 1)
    assert await bot.history() == [("user", "m1"), ("user", "m2"), ("assistant", "re: m2")]
    assert "m1\n\n(Left unanswered" in provider.requests[1].text


async def test_commands_answer_while_the_turn_hangs_and_every_slot_is_busy(bot, provider):
    await bot.start(workers={"concurrency": 1})
    await hold(bot, lambda _: Hang())
    await until(lambda: bot.store.read(lambda tx: everything(tx)["traces"]))  # Once the turn counts as slow.
    await bot.say("m2")
    for number, command in enumerate(("/status", "/help", "/context"), 1):
        await bot.say(command)
        await bot.chat.wait_posts(bot.dm, number)
    status, _, context = bot.texts()
    assert "Waiting: 1; a turn is running" in status and "Newest message" in context
    assert "would be sent" in await bot.ask("/context", OTHER)
    assert (await bot.ask("/stop")).startswith("Stopped")
    await until(lambda: provider.cancelled == 1)
    assert await bot.ask("m3") == "re: m3"
    assert provider.served == 2
    assert await bot.ask("/stop") == "Nothing is running."


async def test_in_a_group_only_the_sender_or_an_admin_stops_a_turn(bot, provider):
    await bot.start()
    group = bot.chat.group(1)
    await hold(bot, at=group)
    await bot.say("/stop", OTHER, group)
    assert "Only its sender" in (await bot.chat.wait_posts(group, 1))[0].text
    assert await bot.ask("/stop", ADMIN, group) != "Nothing is running."
    await until(lambda: provider.cancelled == 1)


async def test_a_turn_that_outlives_new_stays_in_the_old_conversation(bot, provider):
    await bot.start()
    gate = await hold(bot, text="old business")
    await bot.say("/new")
    await bot.chat.wait_posts(bot.dm, 1)
    gate.set()
    await bot.chat.wait_posts(bot.dm, 2)
    await bot.ask("fresh")
    assert "old business" not in provider.requests[-1].text


async def test_a_stopped_answer_leaves_no_draft_behind(bot, provider):
    await bot.start()
    bot.chat.withdraw("sendMessageDraft")
    provider.script(Hang("The first half"))
    await bot.say("write a lot")
    assert (await bot.chat.wait_posts(bot.dm, 1))[0].text.startswith("The first half")
    await bot.say("/stop")
    await until(lambda: bot.texts() == ["Stopped."])


async def test_a_file_whose_turn_was_dropped_is_not_passed_over_in_silence(bot, provider):
    await bot.start()
    await hold(bot)
    await bot.say("", files=[File("notes.txt", "text/plain", b"alpha")])
    await bot.waiting(2)
    await bot.ask("what is in it? /queue interrupt")
    assert "notes.txt" in provider.requests[-1].text and "was not read" in provider.requests[-1].text
