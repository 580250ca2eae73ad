import pytest

from tests.emulators.provider import Say
from tests.support.bot import ADMIN, OTHER, profile


@pytest.fixture
async def bot(bot, provider):
    profiles = [profile(provider, "a", reasoning=True), profile(provider, "fast"), profile(provider, "c")]
    return await bot.start(profiles=[*profiles, profile(provider, "costly", admin_only=True)])


async def test_text_that_only_looks_like_a_directive_reaches_the_model_byte_for_byte(bot, provider):
    texts = [
        "Can people use /model or /models here?",
        "/var/log/app.log is empty, why?",
        "look in /model/v2/cfg",
        "see https://example.org/think/high",
        "what does `/think high` do?",
        "!wow nice",
        "fix:\n```\n    four\n        eight\n\ttab\n```",
    ]
    for text in texts:
        await bot.ask(text)
    assert [request.last_user.partition("</context>\n\n")[2] for request in provider.requests] == texts
    assert {(request.model, request.body.get("reasoning_effort")) for request in provider.requests} == {
        ("a-model", None)
    }


async def test_an_inline_directive_is_removed_and_lasts_one_turn(bot, provider):
    block = "fix:\n```\n    four\n\ttab\n```"
    for text in (f"/think high {block}", "and 97?", "sum this up /model fast", "thanks"):
        await bot.ask(text)
    assert [request.body.get("reasoning_effort") for request in provider.requests] == ["high", None, None, None]
    assert [request.model for request in provider.requests] == ["a-model", "a-model", "fast-model", "a-model"]
    assert provider.requests[0].last_user.endswith(f"\n\n{block}")
    assert "/think" not in provider.requests[-1].text and "/model" not in provider.requests[-1].text


async def test_a_forwarded_message_runs_nothing(bot, provider):
    await bot.ask("/new", forwarded=True)
    await bot.ask("use /model fast", forwarded=True)
    assert [request.model for request in provider.requests] == ["a-model", "a-model"]


async def test_an_override_survives_a_restart_and_can_be_seen_and_cleared(bot, provider):
    assert await bot.ask("/model FAST") == "Model: fast (override)"
    await bot.start(agents={"defaults": {"profile": "c"}})
    await bot.ask("one")
    await bot.ask("two", OTHER)
    assert "Model: fast (override)" in await bot.ask("/status")
    assert await bot.ask("/model default") == "Model: c (config)"
    await bot.ask("three")
    assert [request.model for request in provider.requests] == ["fast-model", "c-model", "c-model"]


async def test_a_directive_alone_shows_its_value_and_choices(bot, provider):
    assert await bot.ask("/t: low /v on") == "Think: low (override)\nVerbose: on (override)"
    choices = "off, minimal, low, medium, high, xhigh, max, default"
    assert await bot.ask("/think") == f"Think: low (override)\nChoices: {choices}"
    assert await bot.ask("/model nope hello") == "nope is not a profile. Choices: a, fast, c, default"
    assert "Did you mean /status?" in await bot.ask("/stauts")
    await bot.ask("/reset")
    assert "Think: up to the model (default)" in await bot.ask("/status")
    assert provider.requests == []


async def test_a_profile_that_has_left_the_config_is_not_silently_replaced(bot, provider):
    await bot.ask("/model fast")
    await bot.start(profiles=[profile(provider, "a")])
    assert "fast is no longer configured" in await bot.ask("something private")
    assert provider.requests == []


async def test_a_profile_can_be_kept_for_admins(bot, provider):
    group = bot.chat.group(1)
    assert "for admins" in await bot.ask("/model costly")
    assert "for admins" in await bot.ask("hello /model costly")
    await bot.ask("/model costly", ADMIN, group)
    await bot.ask("one", ADMIN, group)
    await bot.ask("two", at=group)
    assert [request.model for request in provider.requests] == ["costly-model", "a-model"]


async def test_think_says_so_when_the_model_has_no_effort(bot, provider):
    assert "no reasoning effort" in await bot.ask("/model fast /think high is 91 prime?")
    await bot.ask("/model fast")
    assert "no reasoning effort" in await bot.ask("/think high")
    assert "reasoning_effort" not in provider.requests[0].body


@pytest.mark.parametrize("step", [Say("7 x 13", reasoning="try primes"), Say("<think>try primes</think>7 x 13")])
async def test_reasoning_is_shown_only_when_asked_for(bot, provider, step):
    provider.respond = lambda _: step
    assert await bot.ask("91?") == "7 x 13"
    shown = await bot.ask("91? /reasoning on")
    assert "try primes" in shown and shown.endswith("7 x 13")
    assert "try primes" not in provider.requests[-1].text


async def test_footers_report_the_turn_and_stay_out_of_the_history(bot, provider):
    verbose = await bot.ask("/verbose hello")
    assert f"a-model · {provider.requests[0].prompt_tokens:,} tokens in" in verbose
    await bot.ask("/usage on")
    assert "tokens in" in await bot.ask("again")
    assert "tokens in" not in provider.requests[1].text
