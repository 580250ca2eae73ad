"""A memory that outgrows the prompt, and facts that change."""

import pytest

from tests.emulators.provider import Call, Say
from tests.support.bot import USER, profile


def memory_file(bot):
    path = bot.workspace / "scopes" / f"telegram-user-{USER}" / "MEMORY.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


@pytest.mark.parametrize(("window", "facts"), [(8000, 250), (128_000, 900)], ids=["the window", "the size of a file"])
async def test_a_full_memory_sends_the_newest_facts_and_those_that_bear_on_the_message(bot, window, facts):
    lines = [f"- Invoice {number} was paid on time by the customer\n" for number in range(facts)]
    lines[40] = "- The dog is allergic to walnuts\n"
    memory_file(bot).write_text("".join(lines))
    await bot.start(profiles=[profile(bot.provider, context_window=window)])
    await bot.ask("What is my dog allergic to?")
    system, *_, newest = (message["content"] for message in bot.provider.requests[-1].body["messages"])
    assert lines[-1].strip() in system and "read MEMORY.md" in system and "walnuts" not in system
    assert "walnuts" in newest

    await bot.ask("Where is Paris?")
    system_again, *_, newest = (message["content"] for message in bot.provider.requests[-1].body["messages"])
    assert system_again == system and "walnuts" not in newest
    assert "Not all of the memory fits" in await bot.ask("/context")
    memory_file(bot).write_text("".join(lines[:9]))
    assert "Not all of the memory fits" not in await bot.ask("/memory")


async def test_the_memory_command_says_when_not_all_is_sent(bot):
    memory_file(bot).write_text("".join(f"- Fact number {number}\n" for number in range(40)))
    await bot.start(agents={"defaults": {"bootstrap_max_chars": 400}})
    assert "Not all of the memory fits" in await bot.ask("/memory")


async def test_a_fact_is_updated_or_forgotten_in_words_but_never_several_at_once(bot):
    memory_file(bot).write_text("# Notes\n- Lives in Oslo\n- Likes tea\n- Likes cats\n")
    await bot.start()

    async def remember(text, replaces):
        bot.provider.script(Call(("remember", {"text": text, "replaces": replaces})), Say("Done."))
        await bot.ask("please do")
        return bot.provider.requests[-1].body["messages"][-1]["content"]

    assert await remember("Lives in Rome", "oslo") == "Remembered, in place of: Lives in Oslo"
    assert "2 facts have those words" in await remember("", "likes")
    assert "No fact" in await remember("", "all")
    assert await remember("", "- Likes tea") == "Forgotten: Likes tea"
    assert memory_file(bot).read_text() == "# Notes\n- Likes cats\n- Lives in Rome\n"
