import asyncio
import random
import re

import pytest

from tests.emulators.provider import Call, Fail, Hang, Rules, Say
from tests.support.bot import claude, profile
from tests.support.waiting import until
from transom.conversations import transcript
from transom.conversations.messages import Message
from transom.db import leases
from transom_workers.tokens import weigh

FILLER = "The weather was fine and nothing much happened that day. " * 20


def summariser(provider, *steps, otherwise=None):
    """Requests for a summary get these steps and then `otherwise`; all others get a short answer."""
    steps = list(steps)

    def respond(request):
        if not is_summary(request):
            return Say("Noted.")
        return steps.pop(0) if steps else otherwise or Say("SUMMARY")

    provider.respond = respond


def is_summary(request):
    return "running summary" in request.system


def summaries(provider):
    return [request for request in provider.requests if is_summary(request)]


async def start(bot, window=None, **compression):
    profiles = [profile(bot.provider, retries=0, context_window=window), profile(bot.provider, "small", retries=0)]
    await bot.start(profiles=profiles, context={"compression": {"keep_recent": 2} | compression})


async def summary(bot):
    return await bot.store.read(transcript.summary, await bot.view())


async def summariser_idle(bot):
    async def idle():
        return not await bot.store.read(leases.live, leases.SUMMARY)

    await until(idle)


async def seed(bot, *messages):
    await bot.ask("/whoami")
    view = await bot.view()

    def write(tx):
        for turn, message in enumerate(messages, 10_000):
            transcript.append(tx, view, message, turn=turn, tokens=weigh(message), profile="main", person=1)

    await bot.store.write(write)


async def test_the_reply_that_crosses_the_line_starts_one_summary_which_feeds_the_next(bot, provider, database_url):
    bot.tables["database_url"] = database_url
    await start(bot, threshold_tokens=1900, profile="small", model="vendor/tiny")
    summariser(provider, Say("FIRST SUMMARY"), Say("SECOND SUMMARY"))
    for number in range(4):
        await bot.ask(f"day {number}. {FILLER}")
    await until(lambda: summary(bot))
    (request,) = summaries(provider)
    assert request.model == "vendor/tiny" and request.tools == []
    assert "day 2." in request.text and "day 3." not in request.text
    await bot.ask("what is 6x7?")
    messages = provider.requests[-1].messages
    assert "history, not a request" in messages[0][1] and "FIRST SUMMARY" in messages[0][1]
    assert f"day 3. {FILLER}".strip() in messages[0][1] and messages[-1][1].endswith("what is 6x7?")
    assert len(bot.texts()) == 5 and len(await bot.history()) == 10
    await bot.ask("/compact")
    assert "FIRST SUMMARY" in summaries(provider)[1].text and "day 0." not in summaries(provider)[1].text
    assert "Compactions: 2" in await bot.ask("/status")


async def test_no_reply_waits_for_a_summary_and_a_late_one_does_not_undo_new(bot, provider):
    await start(bot, threshold_tokens=1300)
    gate = asyncio.Event()
    summariser(provider, Say("LATE SUMMARY", gate=gate))
    for number in range(2):
        await bot.ask(f"day {number}. {FILLER}")
    await until(lambda: summaries(provider))
    assert (await bot.ask("sent meanwhile")).startswith("Noted.")
    old = await bot.view()
    await bot.ask("/new")
    gate.set()
    late = await until(lambda: bot.store.read(transcript.summary, old))
    kept = await bot.store.read(transcript.messages, old, after=late.through)
    assert "sent meanwhile" in [each.message.text for each in kept]
    await bot.ask("fresh")
    assert "LATE SUMMARY" not in provider.requests[-1].text and len(summaries(provider)) == 1


async def test_a_failed_summary_changes_nothing(bot, provider):
    profiles = [profile(provider), profile(provider, "small", retries=0, timeout_seconds=3)]
    await bot.start(profiles=profiles, context={"compression": {"keep_recent": 2, "profile": "small"}})
    summariser(provider, Say(""), Fail(500), Hang(), Say("It stops in mid", cut_short=True))
    for text in ("hello", "locker code is 4417", "bye"):
        await bot.ask(text)
    before = await bot.history()
    for _ in range(4):
        assert "Compacting failed, and nothing was changed" in await bot.ask("/compact")
    assert await bot.history() == before and await summary(bot) is None
    assert re.search(r"Compacted 4 messages: [\d,]+ → [\d,]+ tokens", await bot.ask("/compact the codes"))
    assert "4417" in summaries(provider)[-1].text and "the codes" in summaries(provider)[-1].system


async def test_show_undo_and_pins(bot, provider):
    await start(bot)
    summariser(provider)
    assert "Nothing to compact" in await bot.ask("/compact")
    for text in ("first thing", "second thing", "/pin the *gate* code is 90_12", "/compact"):
        await bot.ask(text)
    assert (await bot.ask("/compact show")).endswith("SUMMARY")
    assert await bot.ask("/pins") == "1. the *gate* code is 90_12"
    await bot.ask("hello")
    assert "the *gate* code is 90_12" in provider.requests[-1].text and "first thing" not in provider.requests[-1].text
    for text in ("/compact undo", "/unpin 1", "hello"):
        await bot.ask(text)
    assert provider.requests[-1].messages[0] == ("user", "first thing")
    assert "SUMMARY" not in provider.requests[-1].text and "90_12" not in provider.requests[-1].text


async def test_compacted_turns_are_recalled_word_for_word_until_new(bot, provider):
    await start(bot)
    summariser(provider)
    for text in ("the locker code is 4417", FILLER, "unrelated", "/compact", "what was the locker code?"):
        await bot.ask(text)
    assert re.search(r"\d+ \w+ 20\d\d user: the locker code is 4417", provider.requests[-1].last_user)
    assert 0 < (await bot.ledger())["parts"]["recalled"] <= 2000
    for text in ("/new", "what was the locker code?"):
        await bot.ask(text)
    assert "4417" not in provider.requests[-1].text


@pytest.mark.parametrize("stated", [True, False])
async def test_a_history_larger_than_the_summarisers_window_is_done_in_pieces(bot, provider, stated):
    provider.models = {"small-model": Rules(window=8000), "main-model": Rules(window=32_768)}
    profiles = [profile(provider), profile(provider, "small", context_window=8000 if stated else None)]
    await bot.start(profiles=profiles, context={"compression": {"profile": "small"}})
    summariser(provider)
    chat = [Message(("user", "assistant")[n % 2], f"note {n}. {FILLER}") for n in range(130)]
    await seed(
        bot, Message("tool", "result " * 20_000, call_id="1"), Message("user", "pasted " * 12_000 + "END"), *chat
    )
    assert (await bot.ask("next")).startswith("Noted.")
    read = "".join(request.text for request in summaries(provider))
    assert "END" in read and all(f"note {n}." in read for n in range(120))
    assert len(summaries(provider)) < 20 and len(provider.refused) <= (0 if stated else 3)


async def test_when_it_cannot_get_under_the_threshold_it_says_why_and_does_not_keep_trying(bot, provider):
    bot.workspace.mkdir()
    (bot.workspace / "AGENTS.md").write_text(FILLER * 10)
    await start(bot, threshold_tokens=2000)
    summariser(provider)
    for number in range(8):
        await bot.ask(f"question {number}")
        if number == 1:
            await until(lambda: summary(bot))
    await summariser_idle(bot)
    assert len(summaries(provider)) == 1
    assert ["too much is AGENTS.md" in text for text in bot.texts()] == [True] + [False] * 7


async def test_an_overflow_error_gets_one_compress_and_retry(bot, provider):
    await start(bot, profile="small")
    summariser(provider)
    for number in range(6):
        await bot.ask(f"day {number}. {FILLER}")
    provider.models["main-model"] = Rules(window=2200)
    assert (await bot.ask("hi")).startswith("Noted.")
    assert len(provider.refused) == 1 and "SUMMARY" in provider.requests[-1].text


async def test_an_overflow_error_on_a_tiny_prompt_neither_loops_nor_shrinks_the_history(bot, provider):
    await start(bot, keep_recent=10)
    await bot.ask("remember me")
    provider.models["main-model"] = Rules(window=10)
    assert "⚠️" in await bot.ask("hi")
    assert len(provider.refused) <= 2
    provider.models.clear()
    await bot.ask("again")
    assert provider.requests[-1].messages[0] == ("user", "remember me")


async def test_with_compression_off_the_oldest_turns_are_left_out_and_it_says_so(bot, provider):
    provider.models["main-model"] = Rules(window=4000)
    await start(bot, window=4000, enabled=False)
    summariser(provider)
    for number in range(12):
        await bot.ask(f"day {number}. " + "The weather holds. " * 90)
    await bot.ask("hi")
    assert "day 11." in provider.requests[-1].text and "day 0." not in provider.requests[-1].text
    assert summaries(provider) == [] and provider.refused == []
    assert sum("Older messages of this conversation are left out" in text for text in bot.texts()) == 1
    assert "Older messages of this conversation are left out" in await bot.ask("/context")


async def test_old_tool_results_are_trimmed_before_anything_is_summarised(bot, provider):
    await start(bot, threshold_tokens=3000)
    summariser(provider)
    provider.script(Call(("write", {"path": "a.txt", "content": "x"})), Say("Done."))
    await bot.ask("write")
    (bot.workspace / "scopes/telegram-user-2222/a.txt").write_text(FILLER * 7 + "THE END")
    provider.script(Call(("read", {"path": "a.txt"})), Say("Read."))
    for text in ("read", "ok", FILLER * 2):
        await bot.ask(text)
    assert "THE END" in provider.requests[-2].text and "THE END" not in provider.requests[-1].text
    assert "1 trimmed" in await bot.ask("/context") and summaries(provider) == []


@pytest.mark.parametrize("seed", range(6))
async def test_any_mix_of_tools_cuts_undos_and_switches_is_accepted_and_only_adds_rows(bot, provider, seed):
    dice = random.Random(seed)
    provider.models["strict-model"] = Rules(id_pattern="[a-zA-Z0-9]{9}")
    await bot.start(
        profiles=[
            claude(provider, retries=0),
            profile(provider, "strict", retries=0),
            profile(provider, "plain", tools=False, retries=0),
        ],
        context={
            "compression": {"keep_recent": dice.randint(1, 10), "threshold_tokens": 1500},
            "sharing": [{}, {"enabled": False}, {"max_context_size": 150}][seed % 3],
        },
    )

    def respond(request):
        if request.tools and dice.random() < 0.45:
            return Call(*[("list", {}), ("nothing", "{"), ("recall", {"query": "day"})][: dice.randint(1, 3)])
        return Fail(500) if dice.random() < 0.1 else Say(FILLER[: dice.randint(5, 400)])

    provider.respond = respond
    moves = ["what a day"] * 6 + ["/compact", "/compact undo", "/retry", "/think low", "/think off"]
    moves += ["/model claude", "/model strict", "/model plain"]
    rows = []
    for _ in range(30):
        assert "went wrong" not in await bot.ask(dice.choice(moves))
        now = await bot.store.read(lambda tx: tx.exec_driver_sql("SELECT * FROM messages ORDER BY id").all())
        assert now[: len(rows)] == rows
        rows = now
    assert provider.refused == [] and any(request.calls for request in provider.requests)


async def test_a_small_window_keeps_fewer_recent_messages_rather_than_leaving_turns_out(bot):
    summariser(bot.provider)
    await bot.start(profiles=[profile(bot.provider, retries=0, context_window=2048, tools=False)])

    for day in range(10):
        assert await bot.ask(f"Day {day}. {FILLER}") == "Noted."
        await summariser_idle(bot)

    assert await summary(bot)
