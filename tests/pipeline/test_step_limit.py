"""The last call of a turn that has used up its steps, where reasoning is signed."""

import pytest

from tests.emulators.provider import Call, Say
from tests.support.bot import claude, profile


def gemini(provider):
    return profile(provider, model="gemini-2.5-pro", provider="gemini", base_url=f"{provider.url}/v1beta")


@pytest.mark.parametrize("make, forbidden", [(claude, "'type': 'none'"), (gemini, "'mode': 'NONE'")])
async def test_signed_thinking_keeps_its_prefix_and_the_tools_are_forbidden(bot, provider, make, forbidden):
    await bot.start(profiles=[make(provider)], tools={"max_steps": 1})
    provider.script(Call(("list", {}), reasoning="Look first."), Say("The folder is empty."))
    assert (await bot.ask("go /think high")).startswith("The folder is empty.")
    first, last = provider.requests
    assert "signature" in str(last.body).lower() and last.schemas == first.schemas
    assert forbidden in str(last.body) and forbidden not in str(first.body)
