"""`/retry` replaces the last turn only once a model has answered."""

from tests.emulators.provider import Call, Fail, Say
from tests.support.bot import profile

QUESTION = ("user", "what is 6x7?")


async def test_a_retry_that_is_over_budget_leaves_the_last_turn_in_the_context(bot, provider):
    await bot.start()
    provider.script(Say("wrong"), Say("right"))
    await bot.ask("what is 6x7?")
    await bot.start(limits={"daily_tokens_per_user": 1})
    assert "daily limit" in await bot.ask("/retry")
    assert await bot.history() == [QUESTION, ("assistant", "wrong")]
    await bot.start(limits={"daily_tokens_per_user": None})
    await bot.ask("/retry")
    assert await bot.history() == [QUESTION, ("assistant", "right")]


async def test_a_retry_whose_model_is_down_leaves_the_last_turn_in_the_context(bot, provider):
    await bot.start()
    provider.script(Say("wrong"), Fail(500))
    await bot.ask("what is 6x7?")
    await bot.ask("/retry")
    assert await bot.history() == [QUESTION, ("assistant", "wrong")]


async def test_a_retry_with_tools_on_another_profile_never_sees_the_old_answer(bot, provider):
    sharing = {"enabled": True, "max_context_size": 500}
    await bot.start(profiles=[profile(provider), profile(provider, "other")], context={"sharing": sharing})
    provider.script(Say("forty-one"), Call(("list", {})), Say("right"))
    for text in ("what is 6x7?", "/model other", "/retry"):
        await bot.ask(text)
    assert [request.text.count("6x7") for request in provider.requests[1:]] == [1, 1]
    assert not any("forty-one" in request.text for request in provider.requests[1:])
    assert [role for role, _ in await bot.history()] == ["user", "assistant", "tool", "assistant"]
