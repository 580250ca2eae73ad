"""One person's or one model's excess is cut to size, and costs nobody else anything."""

import asyncio

from tests.emulators.provider import Call, Hang, Rules, Say, reference_count
from tests.support.bot import OTHER, USER, profile
from tests.support.waiting import until
from transom.adapter import File
from transom.traces.ledger import extra_bytes
from transom_adapters.telegram import TelegramAdapter
from transom_workers.models.formats import partial_answer
from transom_workers.turn.tools import MAX_CALLS


async def test_of_thousands_of_calls_in_a_step_few_are_kept_and_the_model_is_told(bot, provider):
    await bot.start()
    provider.script(Call(*[("list", {})] * 3000), Say("Done."))
    assert await bot.ask("look everywhere") == "Done."
    results = [text for role, text in await bot.history() if role == "tool"]
    assert len(results) == partial_answer.MAX_KEPT_CALLS
    assert sum(f"At most {MAX_CALLS} calls" not in text for text in results) == MAX_CALLS


async def test_an_answer_that_never_ends_is_cut_off(bot, provider, monkeypatch):
    monkeypatch.setattr(partial_answer, "MAX_CHARS", 1000)
    await bot.start()
    provider.script(Say("and on " * 1000, chunks=100))
    answer = await bot.ask("go on")
    assert "reached its length limit" in answer and 1000 < len(answer) < 1200


async def test_one_persons_tamil_skews_neither_another_chat_nor_their_next_session(bot, provider):
    def poor_at_tamil(request):
        return reference_count(request) + sum(extra_bytes(text) for _, text in request.messages)

    provider.models["main-model"] = Rules(count=poor_at_tamil)
    provider.respond = lambda _: Say("Read.")
    await bot.start(profiles=[profile(provider, context_window=128_000)])
    await bot.ask("இது ஒரு நீண்ட தமிழ் உரை. " * 150)
    ledger = await bot.ledger()
    assert ledger["reported"] > 3 * ledger["total"]
    await bot.ask("/new")
    for user in (OTHER, USER):
        ledger = await bot.ledger(user)
        assert ledger["estimate"] == ledger["total"]


async def test_one_persons_slow_downloads_leave_room_for_anothers(bot, monkeypatch):
    download, hung = TelegramAdapter.download, []

    async def slow_for_some(self, attachment, limit):
        if attachment.name == "slow.txt":
            hung.append(attachment)
            await asyncio.Future()
        return await download(self, attachment, limit)

    monkeypatch.setattr(TelegramAdapter, "download", slow_for_some)
    await bot.start()
    for _ in range(10):
        await bot.say("read this", files=[File("slow.txt", "text/plain", b"a")])
    await until(lambda: len(hung) >= 2)
    answer = await bot.ask("and this", OTHER, files=[File("quick.txt", "text/plain", b"b")])
    assert "and this" in answer and "could not" not in answer and len(hung) == 2


async def test_a_message_past_the_queues_limit_is_refused_by_name(bot, provider):
    provider.respond = lambda _: Hang()
    await bot.start(limits={"max_waiting": 2})
    for _ in range(3):
        await bot.say("hello")
    [notice] = await until(bot.texts)
    assert "the limit is 2 here and 10,000 in all" in notice
