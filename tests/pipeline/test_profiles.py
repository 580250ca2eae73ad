"""Fallbacks, and what one profile may see of another's turns."""

import re

from tests.emulators.provider import Call, Fail, Rules, Say
from tests.support.bot import claude, profile
from tests.support.files import picture
from tests.support.waiting import until
from transom_workers import tokens


def sent_to(provider, model):
    return "\n".join(str(request.body) for request in provider.requests if request.model == model)


async def test_a_fallback_answers_and_the_failed_profile_cools_down(bot, provider):
    profiles = [profile(provider, retries=0, fallbacks=["spare"]), profile(provider, "spare")]
    await bot.start(profiles=profiles, context={"sharing": {"enabled": False}})
    await bot.ask("my boat is Wren")
    provider.script(Fail(503))
    assert await bot.ask("one") == "re: one"
    await bot.ask("two")
    assert [request.model for request in provider.requests[1:]] == ["main-model", "spare-model", "spare-model"]
    assert "Wren" in provider.requests[-1].text and "re: one" in provider.requests[-1].text
    assert re.search(r"spare-model.*main failed, and is cooling down", await bot.ask("/status"), re.S)


async def test_when_every_profile_fails_there_is_one_notice(bot, provider):
    await bot.start(profiles=[profile(provider, retries=0, fallbacks=["spare"]), profile(provider, "spare", retries=0)])
    provider.script(Fail(503), Fail(503))
    assert (await bot.ask("one")).count("⚠️") == 1
    assert await bot.ask("two") == "re: two"


async def test_history_stays_valid_across_providers(bot, provider):
    provider.models["strict-model"] = Rules(id_pattern="[a-zA-Z0-9]{9}", vision=False)
    profiles = [claude(provider), claude(provider, "opus", model="claude-opus-4-5"), profile(provider, "strict")]
    await bot.start(profiles=profiles)
    await bot.ask("/think low")
    provider.script(Call(("list", {}), ("recall", {"query": "x"}), ids=["a" * 83, "call:1"]), Say("seen"))
    assert await bot.ask("look", files=[picture()]) == "seen"
    assert "signature" in str(provider.requests[1].body)
    for name in ("opus", "strict", "claude"):
        await bot.ask(f"/model {name}")
        assert (await bot.ask("thanks")).startswith("re: thanks")
    assert provider.refused == []
    assert [request.images for request in provider.requests] == [1, 1, 1, 0, 1]
    assert "[Image not shown" in provider.requests[3].text
    assert "cache_control" in sent_to(provider, "claude-sonnet-4-5")
    assert "cache_control" not in sent_to(provider, "strict-model")


async def test_by_default_the_whole_conversation_follows_a_switch(bot, provider):
    await bot.start(profiles=[profile(provider), profile(provider, "other")])
    await bot.ask("my boat is Wren")
    await bot.ask("/model other what is it called?")
    assert provider.requests[1].messages[0] == ("user", "my boat is Wren")


async def test_a_cap_shares_the_latest_exchange_and_the_most_relevant_turns(bot, provider):
    sharing = {"max_context_size": 200}
    await bot.start(profiles=[profile(provider), profile(provider, "other")], context={"sharing": sharing})
    provider.respond = lambda _: Say("Noted.")
    await bot.ask("the locker code is 4417")
    for number in range(12):
        await bot.ask(f"filler {number} " + "lorem ipsum dolor " * 10)
    await bot.ask("we leave on Tuesday")
    await bot.ask("/model other")
    await bot.ask("what is the locker code?")
    shared = provider.requests[-1].last_user.partition("Said here to other profiles:")
    assert re.search(r"\[main\] .* user: the locker code is 4417", shared[2])
    assert "we leave on Tuesday" in shared[2]
    assert tokens.count(shared[1] + shared[2].partition("</context>")[0]) <= 200
    assert 0 < (await bot.ledger())["parts"]["shared"] <= 200
    assert len(provider.requests[-1].messages) == 1


async def test_with_sharing_off_nothing_said_to_one_profile_reaches_another(bot, provider, tmp_path):
    (tmp_path / "notes.md").write_text("Lockers are in the basement.")
    await bot.start(
        profiles=[profile(provider, "local"), profile(provider, "cloud")],
        context={
            "sharing": {"enabled": False},
            "compression": {"profile": "cloud", "keep_recent": 1},
            "rag": {"index_paths": ["notes.md"], "profile": "cloud", "model": "embedder"},
        },
    )
    await until(lambda: sent_to(provider, "embedder"))
    for text in ("the locker code is MARKER", "and the door is MARKER", "/pin MARKER", "/compact"):
        await bot.ask(text)
    assert "Compacted" in bot.texts()[-1]
    await bot.ask("/model cloud")
    assert "share nothing" in await bot.ask("/retry")
    provider.script(Call(("recall", {"query": "locker code"})))
    for text in ("what is the locker code?", "sure?", "/compact"):
        await bot.ask(text)
    assert sent_to(provider, "cloud-model")
    assert "MARKER" not in sent_to(provider, "cloud-model") + sent_to(provider, "embedder")
    await bot.ask("/model local what is the locker code?")
    assert "MARKER" in provider.requests[-1].text


async def test_a_fallback_that_is_too_small_is_passed_over(bot, provider):
    tiny = profile(provider, "tiny", context_window=2000)
    await bot.start(profiles=[profile(provider, retries=0, fallbacks=["tiny"]), tiny])
    provider.script(Fail(503))
    assert "server error" in await bot.ask("long " * 3000 + "\nfirst")
    assert await bot.ask("long " * 3000 + "\nsecond") == "re: second"
    assert "first" in provider.requests[-1].text


async def test_a_fallback_writes_the_summary_that_it_needs(bot, provider):
    profiles = [profile(provider, retries=0, fallbacks=["spare"]), profile(provider, "spare", context_window=4000)]
    await bot.start(profiles=profiles, context={"compression": {"keep_recent": 2}})
    for text in ("long " * 3000 + "\none", "two"):
        await bot.ask(text)
    provider.respond = lambda request: Fail(503) if request.model == "main-model" else Say("SHORT")
    assert await bot.ask("three") == "SHORT"
    assert "SHORT\n</recap>" in provider.requests[-1].text


async def test_a_long_summary_is_cut_for_a_small_model(bot, provider):
    provider.models["tiny-model"] = Rules(window=2000)
    profiles = [profile(provider), profile(provider, "tiny", context_window=2000)]
    await bot.start(profiles=profiles, context={"compression": {"keep_recent": 1}})
    provider.script(Say("ok"), Say("START " + "fact " * 1900))
    for text in ("hello", "/compact", "/model tiny"):
        await bot.ask(text)
    assert (await bot.ask("and now?")).startswith("re: and now?")
    assert any("START fact" in request.text and "and now?" in request.last_user for request in provider.requests)
