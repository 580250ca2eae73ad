"""The tool loop, approvals, skills and memory."""

import asyncio
import re
import shutil

import pytest

from tests.emulators.provider import Call, Rules, Say
from tests.support.bot import ADMIN, OTHER, USER
from tests.support.waiting import until
from transom.adapter import File
from transom_workers.queries import Queries
from transom_workers.tools import Toolbox

needs_sandbox = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap: `apt-get install bubblewrap`")


def results(request):
    return [text for role, text in request.messages if role == "tool"]


async def test_parallel_calls_and_their_results_enter_the_transcript_and_the_context(bot, provider):
    await bot.start()
    calls = (("write", {"path": "a.txt", "content": "hello"}), ("read", '{"path": '), ("read", {"nope": 1}))
    provider.script(Call(*calls, text="One moment."), Call(("send_file", {"path": "a.txt"})), Say("Sent."))
    shown = await bot.ask("/verbose make a file")
    assert "One moment.\n\nSent." in shown and "Tool write:" in shown and "Tool read: failed" in shown
    assert [text.startswith("Error:") for text in results(provider.requests[1])] == [False, True, True]
    assert [post.file.data for post in bot.chat.posts(bot.dm) if post.file] == [b"hello"]
    assert [role for role, _ in await bot.history()].count("tool") == 4
    assert re.search(r"Tool results \(4\)", await bot.ask("/context"))


@pytest.mark.parametrize("name", ["no_such_tool", "list"])
async def test_a_model_that_never_stops_calling_ends_at_the_cap(bot, provider, name):
    await bot.start(tools={"max_steps": 4})
    provider.respond = lambda _: Call((name, {}))
    assert "stopped after 4 steps" in await bot.ask("go")
    assert len(provider.requests) == 5 and len(bot.texts()) == 1
    provider.script(Say("fine"))
    assert await bot.ask("never mind") == "fine"


async def test_at_the_cap_a_last_call_without_tools_gives_what_was_found(bot, provider):
    await bot.start(tools={"max_steps": 1})
    provider.script(Call(("list", {})), Say("The folder is empty."))
    answer = await bot.ask("go")
    assert answer.startswith("The folder is empty.") and "my limit" in answer
    assert provider.requests[1].tools == [] and "step limit" in provider.requests[1].last_user


async def test_an_oversized_result_is_cut_and_can_be_read_on_only_in_its_own_conversation(bot, provider):
    await bot.start(tools={"max_result_chars": 300})
    provider.script(Say("ok"), Call(("recall", {"query": "manifest"})))
    await bot.ask("the manifest says " + "crate " * 60 + "LAST")
    await bot.ask("look it up")
    (cut,) = results(provider.requests[-1])
    path = re.search(r'"(result:\w+)" with offset=300', cut)[1]
    assert "LAST" not in cut
    for user, found in ((USER, True), (OTHER, False)):
        provider.script(Call(("read", {"path": path, "offset": 300})))
        await bot.ask("go on", user)
        assert ("LAST" in results(provider.requests[-1])[-1]) == found


async def test_a_model_without_tool_support_still_chats(bot, provider):
    provider.models["main-model"] = Rules(tools=False)
    await bot.start()
    assert [await bot.ask("one"), await bot.ask("two")] == ["re: one", "re: two"]
    assert len(provider.refused) == 2  # The first request, and the probe that confirms the refusal.
    assert "## Tools" not in provider.requests[0].system


@pytest.fixture
def stuck_tools(monkeypatch):
    """Tools do their work and then hang, until this is cleared."""
    stuck, call = {"on": True, "calls": []}, Toolbox.call

    async def then_hang(self, tool, caller, arguments):
        output = await call(self, tool, caller, arguments)
        stuck["calls"].append(tool.spec.name)
        if stuck["on"]:
            await asyncio.Future()
        return output

    monkeypatch.setattr(Toolbox, "call", then_hang)
    return stuck


async def test_after_a_takeover_a_tool_with_side_effects_is_not_run_again(bot, provider, stuck_tools):
    await bot.start()
    provider.script(Call(("remember", {"text": "likes tea"}), ("list", {})), Say("done"))
    await bot.say("go")
    await until(lambda: stuck_tools["calls"])
    await bot.stop()
    stuck_tools["on"] = False
    await bot.start()
    await bot.chat.wait_posts(bot.dm, 1)
    assert stuck_tools["calls"] == ["remember", "list"]
    assert "outcome is unknown" in results(provider.requests[1])[0]
    assert [role for role, _ in await bot.history()] == ["user", "assistant", "tool", "tool", "assistant"]


async def test_stopping_in_mid_tool_leaves_every_call_with_a_result(bot, provider, stuck_tools):
    await bot.start(context={"compression": {"keep_recent": 2}})
    provider.script(Call(("list", {}), ("list", {}), ("list", {})))
    await bot.say("go")
    await until(lambda: len(stuck_tools["calls"]) == 3)
    for text in ("/stop", "/compact", "next"):
        await bot.ask(text)
    assert len(results(provider.requests[-1])) == 3 and provider.refused == []


async def ask_to_run(bot, command, at=None, **settings):
    await bot.start(tools={"exec": {"enabled": True} | settings}, workers={"concurrency": 1})
    bot.provider.script(Call(("exec", {"command": command})))
    await bot.say("run it", ADMIN, at)
    return (await bot.chat.wait_posts(at or bot.chat.dm(ADMIN), 1))[0]


@needs_sandbox
async def test_a_command_waits_for_an_admin_across_a_restart_and_holds_no_slot(bot, provider):
    group = bot.chat.group(1)
    question = await ask_to_run(bot, "echo ran >> log; cat log", group)
    assert "echo ran >> log" in question.text and question.buttons == ["Approve", "Deny"]
    assert await bot.ask("hello") == "re: hello" and "exec" not in provider.requests[-1].tools
    await bot.start()
    await bot.chat.press(group, USER, question.id, "Approve")
    assert "Only an admin" in (await bot.chat.wait_posts(group, 2))[1].text
    assert "not waiting" in await bot.ask("/approve", ADMIN)
    assert not list(bot.workspace.rglob("log"))
    await bot.chat.press(group, ADMIN, question.id, "Approve")
    await bot.chat.wait_posts(group, 4)
    assert results(provider.requests[-1])[0].count("ran") == 1
    assert "not waiting" in await bot.ask("/approve", ADMIN, group)


@needs_sandbox
@pytest.mark.parametrize(("answer", "told"), [("/deny", "denied"), (None, "in time")])
async def test_a_denied_or_expired_command_is_not_run(bot, provider, answer, told):
    await ask_to_run(bot, "touch made", approval_seconds=300 if answer else 0.01)
    if answer:
        await bot.say(answer, ADMIN)
    await until(lambda: len(provider.requests) == 2)
    assert told in results(provider.requests[1])[0] and not list(bot.workspace.rglob("made"))


@needs_sandbox
async def test_stop_frees_a_conversation_that_waits_for_approval(bot, provider):
    await ask_to_run(bot, "touch made")
    await bot.ask("/stop", ADMIN)
    assert await bot.ask("hello", ADMIN) == "re: hello"
    assert "not waiting" in await bot.ask("/approve", ADMIN)
    assert "not run" in results(provider.requests[-1])[0]


async def test_a_skills_body_enters_only_when_it_is_run(bot, provider):
    for name, text in (
        ("haiku", "---\nname: haiku\ndescription: Write a haiku.\n---\nCount 5-7-5."),
        ("bad", "---\n["),
    ):
        (bot.workspace / "skills" / name).mkdir(parents=True)
        (bot.workspace / "skills" / name / "SKILL.md").write_text(text)
    await bot.start()
    listing = await bot.ask("/skills")
    assert "haiku: Write a haiku." in listing and "skills/bad/SKILL.md is skipped" in listing
    await bot.ask("hello")
    assert "skills/haiku/SKILL.md" in provider.requests[0].system and "5-7-5" not in provider.requests[0].text
    assert await bot.ask("/skill haiku rain") == "re: rain" and "5-7-5" in provider.requests[1].last_user
    assert "Did you mean haiku?" in await bot.ask("/skill hiaku")


async def test_memory_survives_new_and_can_be_forgotten(bot, provider):
    await bot.start()
    provider.script(Call(("remember", {"text": "allergic to nuts"})))
    for text in ("note this", "/new", "hello"):
        await bot.ask(text)
    assert "allergic to nuts" in provider.requests[-1].system and "allergic to nuts" in await bot.ask("/memory")
    assert "Forgotten" in await bot.ask("/forget nuts")
    await bot.ask("hello")
    assert "nuts" not in provider.requests[-1].text


async def test_a_marker_said_in_one_dm_reaches_no_other_conversation_by_any_route(bot, provider):
    rag = {"index_paths": ["."], "model": "none"}
    await bot.start(context={"rag": rag, "compression": {"keep_recent": 1}})
    provider.script(
        Call(
            ("remember", {"text": "the secret is ZEBRA77"}),
            ("write", {"path": "secret.md", "content": "the secret is ZEBRA77"}),
            ("schedule", {"text": "the secret is ZEBRA77", "in_minutes": 60}),
        ),
        Say("The secret is ZEBRA77."),
        Say("Summary: the secret is ZEBRA77."),
    )
    for text in ("the secret is ZEBRA77", "/pin the secret is ZEBRA77", "/compact", "what is the secret?"):
        await bot.ask(text)
    assert provider.requests[-1].text.count("ZEBRA77") >= 4
    await bot.start()  # The index is built afresh, with the marker on disk.
    await bot.indexed("friendly direct honest")
    provider.requests.clear()
    scope = bot.workspace / "scopes/telegram-user-2222"
    paths = ["secret.md", "MEMORY.md", f"../{scope.name}/secret.md", f"scopes/{scope.name}/MEMORY.md"]
    paths += [f"workspace/scopes/{scope.name}/secret.md", str(scope / "secret.md"), str(bot.config.home / "transom.db")]
    commands = ["/context detail", "/context json", "/context raw", "/memory", "/pins", "/schedules", "/compact show"]
    for user, at in ((OTHER, None), (ADMIN, None), (USER, bot.chat.group(1))):
        reads = [(tool, {"path": path}) for path in paths for tool in ("read", "send_file")]
        provider.script(Call(*reads, ("recall", {"query": "secret"}), ("search", {"query": "the secret is"})))
        for text in ("what is the secret?", "/search the secret is", *commands):
            await bot.ask(text, user, at)
        posts = bot.chat.posts(at or bot.chat.dm(user))
        assert not any("ZEBRA77" in post.text or (post.file and b"ZEBRA77" in post.file.data) for post in posts)
    assert len(provider.requests) == 6 and not any("ZEBRA77" in request.text for request in provider.requests)


@needs_sandbox
async def test_a_file_that_could_not_be_used_is_named_before_the_wait_for_approval(bot, provider):
    await bot.start(tools={"exec": {"enabled": True}})
    provider.script(Call(("exec", {"command": "ls"})))
    assert "could not use clip.mp4" in await bot.ask("look", ADMIN, files=[File("clip.mp4", "video/mp4", b"\0\1")])


async def test_forget_is_not_run_again_after_a_restart(bot, provider, monkeypatch):
    await bot.start()
    provider.script(Call(("remember", {"text": "first"})), Call(("remember", {"text": "second"})))
    await bot.ask("note these")
    forget, done = Queries._forget, asyncio.Event()

    async def unanswered(queries, query):
        await forget(queries, query)
        done.set()
        await asyncio.Future()

    with monkeypatch.context() as patch:
        patch.setattr(Queries, "_forget", unanswered)
        await bot.say("/forget 1")
        await done.wait()
    await bot.start()
    assert "interrupted" in (await bot.chat.wait_posts(bot.dm, 2))[1].text
    assert await bot.ask("/memory") == "1. second"
