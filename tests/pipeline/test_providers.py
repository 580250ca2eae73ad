"""Whole turns on each provider's rules: what goes back in a tool loop, and answers that are not whole."""

import asyncio

import pytest
from sqlalchemy import select

from tests.emulators.provider import Call, Cut, Fail, Say
from tests.support.bot import ADMIN, profile
from tests.support.hosts import HOSTS, hosted
from tests.support.waiting import until
from transom.conversations.tables import BLOBS
from transom.turns import prefixes
from transom_workers.context import builder

THOUGHT = "The listing will show what is there. " * 30
UNBOUND = (
    "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation."
)
LIST = '<tool_call>{"name": "list", "arguments": {}}</tool_call>'


def on(provider, host, **tables):
    return {"profiles": [hosted(provider, host)], "agents": {"defaults": {"think": "low"}}, **tables}


def look(**options):
    return Call(("list", {}), reasoning=THOUGHT, **options)


def move_the_clock(monkeypatch):
    clock = builder.clock
    monkeypatch.setattr(builder, "clock", lambda now, zone: clock(now + 3600, zone))


async def kept_prefixes(bot):
    return await bot.store.read(lambda tx: tx.scalars(select(BLOBS.c.id).filter_by(name=prefixes.NAME)).all())


@pytest.mark.parametrize("host", HOSTS)
async def test_turn_follows_turn_with_tool_loops_and_nothing_is_refused(bot, provider, host):
    await bot.start(**on(provider, host))
    for word in ("one", "two"):
        # Remembering changes a file of the system prompt in mid-turn.
        provider.script(Call(("remember", {"text": f"likes {word}"}), reasoning=THOUGHT), look(), Say(word))
        assert await bot.ask("go on") == word
    carried = [max(len(request.replayed), len(request.signatures)) for request in provider.requests]
    assert carried == [0, 1, 2, 0, 1, 2]
    assert ["likes one" in request.system for request in provider.requests] == [False] * 3 + [True] * 3
    assert provider.requests[-1].text.count("<context>\n") == 1
    assert await kept_prefixes(bot) == []
    assert len(provider.refused) == (host == "deepseek"), "only DeepSeek asks for something on older turns, once"


async def test_the_prefix_outlives_an_approval_and_a_restart(bot, provider, monkeypatch):
    await bot.start(**on(provider, "claude", tools={"exec": {"enabled": True}}))
    await bot.ask("hello", ADMIN)
    provider.script(Call(("exec", {"command": "true"}), reasoning=THOUGHT), Say("It ran."))
    assert "approve" in await bot.ask("run it", ADMIN)

    await bot.ask("/pin the sky is green", ADMIN)
    (bot.workspace / "SOUL.md").write_text("Be grumpy.")
    move_the_clock(monkeypatch)
    await bot.start(agents={"defaults": {"host": "another-machine"}})
    assert "It ran." in await bot.ask("/approve", ADMIN)

    asked, resumed = provider.requests[1:]
    assert resumed.text.startswith(asked.text) and resumed.schemas == asked.schemas
    assert (resumed.replayed, provider.refused) == ([THOUGHT], [])
    await bot.ask("and now", ADMIN)
    assert all(change in provider.requests[-1].text for change in ("grumpy", "sky is green", "another-machine"))


async def test_another_worker_goes_on_with_the_same_retrieved_text(bot, provider, monkeypatch):
    (docs := bot.folder / "docs").mkdir()
    (docs / "door.md").write_text("The door code is 4417.")
    rag = {"index_paths": [docs], "model": "none"}
    await bot.start(**on(provider, "openrouter-claude", context={"rag": rag}))
    await bot.indexed("door code")
    provider.script(look(), Say("never sent", gate=asyncio.Event()), Say("Done."))
    await bot.say("what is the door code?")
    await until(lambda: provider.served == 2)

    move_the_clock(monkeypatch)
    await bot.start(context={"rag": {"index_paths": []}})
    await until(lambda: "Done." in bot.texts())
    first, taken_over = provider.requests[1:]
    assert "4417" in first.text and taken_over.body["messages"] == first.body["messages"]
    assert not any("4417" in text for _, text in await bot.history())


@pytest.mark.parametrize("host", ["claude", "openrouter-claude"])
async def test_refused_thinking_is_left_out_for_the_rest_of_the_turn(bot, provider, host):
    await bot.start(**on(provider, host))
    provider.script(look(), Fail(400, UNBOUND), Call(("list", {})), Say("Done."))
    assert await bot.ask("look") == "Done."
    assert [request.replayed for request in provider.requests] == [[], [THOUGHT], [], []]
    assert not any(entry["kind"] == "reasoning" for entry in (await bot.ledger())["entries"])


async def test_a_second_refusal_ends_the_turn(bot, provider):
    await bot.start(**on(provider, "claude"))
    provider.script(look(), Fail(400, UNBOUND), Fail(400, UNBOUND))
    assert "different conversation" in await bot.ask("look")
    assert provider.served == 3


async def test_a_turn_that_outgrows_its_window_gives_up_its_prefix_and_still_answers(bot, provider):
    await bot.start(**on(provider, "claude") | {"profiles": [hosted(provider, "claude", context_window=10_000)]})
    write = Call(("write", {"path": "long.txt", "content": "lorem ipsum dolor sit amet " * 300}))
    read = Call(("read", {"path": "long.txt"}), reasoning="Read it.")
    provider.script(write, read, read, read, read, Say("Done."))
    assert (await bot.ask("read it")).startswith("Done.")
    assert provider.refused and max(request.prompt_tokens for request in provider.requests) < 10_000


async def test_the_ledger_counts_what_goes_back(bot, provider):
    await bot.start(**on(provider, "deepseek"))
    provider.script(look(), Say("Done."))
    await bot.ask("look")
    entries = (await bot.ledger())["entries"]
    assert [entry["tokens"] for entry in entries if entry["kind"] == "reasoning"] == [241]
    assert sum(entry["tokens"] for entry in entries) == pytest.approx(provider.requests[-1].prompt_tokens, abs=60)
    assert "Reasoning" in await bot.ask("/context list")
    await bot.ask("thanks")
    assert "reasoning" not in [entry["kind"] for entry in (await bot.ledger())["entries"]]


async def test_a_filtered_answer_is_kept_and_marked(bot, provider):
    await bot.start(**on(provider, "gemini"))
    provider.script(Say("The song begins", filtered="RECITATION"))
    reply = await bot.ask("sing")
    assert reply.startswith("The song begins") and "content policy" in reply
    assert await bot.history() == [("user", "sing"), ("assistant", "The song begins")]


async def test_a_filtered_summary_is_not_used(bot, provider):
    await bot.start(context={"compression": {"keep_recent": 2}})
    for text in ("one", "two", "three"):
        await bot.ask(text)
    provider.script(Say("They spoke of", filtered=True))
    assert "nothing was changed" in await bot.ask("/compact")


async def test_the_longest_part_is_kept_when_every_attempt_breaks_off(bot, provider):
    await bot.start(profiles=[hosted(provider, "openrouter-claude", retries=2)])
    provider.script(Cut("First, "), Say("First, boil water.", error=Fail(502, "Provider disconnected")), Fail(503))
    reply = await bot.ask("how?")
    assert reply.startswith("First, boil water.") and "incomplete" in reply and "/retry" in reply
    assert await bot.history() == [("user", "how?"), ("assistant", "First, boil water.")]
    assert await bot.ask("/retry") == "re: how?"


async def test_a_whole_answer_from_a_fallback_replaces_the_part(bot, provider):
    await bot.start(profiles=[profile(provider, retries=0, fallbacks=["spare"]), profile(provider, "spare")])
    provider.script(Say("First, boil", error=Fail(502)), Say("Whole."))
    assert await bot.ask("how?") == "Whole."


async def test_an_earlier_steps_text_is_not_taken_for_a_broken_answer(bot, provider):
    await bot.start()
    provider.script(look(text="Looking."), Fail(500))
    reply = await bot.ask("look")
    assert reply.count("Looking.") == 1 and "incomplete" not in reply


async def test_a_call_written_as_text_is_run_or_reported_and_never_posted(bot, provider):
    await bot.start()
    provider.script(Say(f"<reasoning>plan</reasoning>{LIST}", chunks=9), Say("<reasoning>plan</reasoning>Hi"))
    assert await bot.ask("list") == "Hi"
    assert [name for _, name, _ in provider.requests[-1].calls] == ["list"]

    provider.script(Say(f"Let me look. {LIST}"), Say(LIST.replace("list", "launch")))
    beside_prose, unknown_tool = await bot.ask("again"), await bot.ask("launch")
    assert beside_prose.startswith("Let me look.") and provider.served == 4
    assert all("did not parse" in reply and "arguments" not in reply for reply in (beside_prose, unknown_tool))
