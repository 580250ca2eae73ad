"""One person's or one model's excess is cut to size, and costs nobody else anything."""

from tests.emulators.provider import Call, Say
from transom_workers.agent.tool_calls import MAX_CALLS
from transom_workers.models import draft


async def test_of_thousands_of_calls_in_a_step_few_are_kept_and_the_model_is_told(bot, provider):
    await bot.start()
    provider.script(Call(*[("list", {})] * 3000), Say("Done."))
    assert await bot.ask("look everywhere") == "Done."
    results = [text for role, text in await bot.history() if role == "tool"]
    assert len(results) == draft.MAX_KEPT_CALLS
    assert sum(f"At most {MAX_CALLS} calls" not in text for text in results) == MAX_CALLS


async def test_an_answer_that_never_ends_is_cut_off(bot, provider, monkeypatch):
    monkeypatch.setattr(draft, "MAX_CHARS", 1000)
    await bot.start()
    provider.script(Say("and on " * 1000, chunks=100))
    answer = await bot.ask("go on")
    assert "reached its length limit" in answer and 1000 < len(answer) < 1200
