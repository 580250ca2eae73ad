"""The main job on real servers, from the home that 1e70d9d made. Nothing here depends on what the model says."""

import pytest

from tests.real_servers.servers import MODEL, WINDOW
from tests.release.office import office_of
from tests.support.bot import ADMIN
from tests.support.waiting import until

pytestmark = [pytest.mark.real_servers, pytest.mark.timeout(900)]

FREE = {"input_usd_per_million": 0, "output_usd_per_million": 0}


async def answer_to(bot, question):
    """Return the ledger of the request, once the server is known to have read all of it."""
    await bot.say(question)
    await until(lambda: has_asked(bot, question), timeout=600)
    await bot.settled(timeout=600)
    role, answer = (await bot.history())[-1]
    print(question, "->", answer)
    assert role == "assistant" and answer and answer in bot.texts()[-1]
    ledger = await bot.ledger()
    assert ledger["total"] == pytest.approx(ledger["reported"], rel=0.25)
    assert ledger["reported"] < ledger["window"] == WINDOW
    return ledger


async def has_asked(bot, question):
    return ("user", question) in await bot.history()


async def is_embedded(bot):
    found = await bot.ask("/search depot code")
    return "QX-7731" in found and "words" not in found


def sent(ledger, kind):
    return " ".join(f"{each['label']} {each['excerpt']}" for each in ledger["entries"] if each["kind"] == kind)


async def test_an_old_chat_carries_on_with_an_answer_from_the_indexed_files(bot, tmp_path, server, ollama):
    async with office_of(bot, f"sqlite:///{tmp_path}/transom.db") as office:
        await office.restore().start(
            profiles=[server.profile(timeout_seconds=600, **FREE), ollama.profile("second", **FREE)],
            context={"rag": {"profile": "second", "model": MODEL}},
        )
        left_waiting = bot.chat.dm(ADMIN)
        await bot.settled(left_waiting, timeout=600)
        assert [role for role, _ in await bot.history(left_waiting)] == ["user", "assistant"]

        chat = office.discord
        await until(lambda: is_embedded(chat), timeout=600)
        first = await answer_to(chat, "What is the depot code?")
        assert "depot.md" in sent(first, "retrieved") and "bands.md" not in sent(first, "retrieved")
        assert "When is the tram?" in sent(first, "history")
        second = await answer_to(chat, "Please say that code again.")
        assert "depot.md" in sent(second, "retrieved") and "What is the depot code?" in sent(second, "history")
        assert office.provider.requests == []
