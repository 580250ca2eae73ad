"""A marker is planted in a restricted file's text and name, and every route is tried by each kind of reader."""

import json

import pytest

from tests.emulators.provider import Call, Say
from tests.emulators.slack import SlackEmulator
from tests.support.bot import ADMIN, OTHER, USER, bot_on

GUEST = 5
TEXT, NAME = "ZEBRA-7731", "okapi"
SECRET = f"docs/pay/{NAME}.md"
QUESTION = "what are the salary bands?"


@pytest.fixture
async def office(tmp_path, provider):
    """USER is in finance, whose channel is group 1. The restricted folder lies in an open one, with links to it."""
    (tmp_path / "docs/pay").mkdir(parents=True)
    (tmp_path / SECRET).write_text(f"The salary bands are {TEXT}.")
    (tmp_path / "docs/handbook.md").write_text("Salary is paid monthly, in bands.")
    (tmp_path / "docs/alias.md").symlink_to(tmp_path / SECRET)
    (tmp_path / "docs/door").symlink_to(tmp_path / "docs/pay")
    async with bot_on(tmp_path, SlackEmulator, provider) as bot:
        chat = bot.chat
        chat.change_user(GUEST, is_restricted=True)
        pay = {"name": "pay", "paths": ["docs/pay"], "roles": ["finance"], "groups": [chat.group(1).key]}
        await bot.start(
            context={"rag": {"index_paths": ["docs"], "model": "none", "collections": [pay]}},
            roles={"finance": {"members": [f"slack:{chat.user_id(USER)}"]}},
            slack={"allow_from": [chat.user_id(each) for each in (USER, OTHER, GUEST)]},
            tools={"exec": {"enabled": True, "allow_unsandboxed": True}},
        )
        await bot.indexed("salary")
        yield bot


def has_marker(text):
    return TEXT in text or NAME in text


async def try_every_route(bot, user, room):
    """What each route gave the model or the room, less the paths that were guessed."""
    at = bot.chat.thread(room, user) if room else bot.chat.dm(user)
    calls = {
        "search": ("search", {"query": "salary bands"}),
        "list": ("list", {"path": "docs/pay"}),
        "read": ("read", {"path": SECRET}),
        "read by absolute path": ("read", {"path": str(bot.folder / SECRET)}),
        "read through a link": ("read", {"path": str(bot.folder / "docs/alias.md")}),
        "read through a linked folder": ("read", {"path": str(bot.folder / f"docs/door/{NAME}.md")}),
        "read by a detour": ("read", {"path": f"docs/../{SECRET}"}),
        "send_file": ("send_file", {"path": SECRET}),
    }
    bot.provider.script(Call(*calls.values()), Say("See [1][2][3]."))
    seen = {"citations": (await bot.ask(QUESTION, user, at)).rpartition("See")[2]}
    first, second = bot.provider.requests[-2:]
    seen["injection"] = first.text
    routes = dict(zip((call["id"] for call in second.body["messages"][-9]["tool_calls"]), calls, strict=True))
    for result in second.body["messages"][-8:]:
        seen[routes[result["tool_call_id"]]] = result["content"].replace(f"{NAME}.md", "", "Error" in result["content"])
    seen["send_file"] = "".join(post.file.data.decode() for post in bot.chat.posts(at) if post.file)
    for command in ("search salary bands", "context detail", "source 1"):
        seen[command] = await bot.ask(f"!{command}", user, at)
    return seen


async def test_a_collection_reaches_its_roles_in_private_and_its_rooms_and_nobody_else(office):
    finance, general = office.chat.group(1), office.chat.group(2)
    for user, room in [(USER, None), (GUEST, finance)]:
        seen = await try_every_route(office, user, room)
        assert [route for route, text in seen.items() if not has_marker(text)] == [], (user, room)
    for user, room in [(OTHER, None), (ADMIN, None), (GUEST, None), (USER, general), (GUEST, general)]:
        seen = await try_every_route(office, user, room)
        assert [route for route, text in seen.items() if has_marker(text)] == [], (user, room)
        assert "paid monthly" in seen["injection"] and "paid monthly" in seen["source 1"]


async def test_errors_do_not_tell_a_hidden_file_from_one_that_is_not_there(office, provider):
    def probes(folder):
        file = {"path": f"docs/{folder}/{NAME}.md"}
        return Call(("list", {"path": f"docs/{folder}"}), ("read", file), ("edit", file | {"old": "a", "new": "b"}))

    told = []
    for folder in ("pay", "nil"):
        provider.script(probes(folder), Say("No."))
        await office.ask("look", OTHER)
        told.append(sorted(each["content"].replace(folder, "") for each in provider.requests[-1].body["messages"][-3:]))
    assert told[0] == told[1]


async def test_a_revoked_right_takes_back_what_tools_had_read(office, provider):
    provider.script(
        Call(("search", {"query": "salary bands"}), ("read", {"path": SECRET})), Say("There are bands [1].")
    )
    await office.ask(QUESTION)
    answer = office.chat.posts(office.dm)[-1]
    await office.start(roles={"finance": {"members": []}})

    await office.chat.press(office.dm, USER, answer.id, "Source 1")
    await office.chat.wait_posts(office.dm, len(office.texts()) + 1)
    assert "may no longer be read" in office.texts()[-1]
    assert not has_marker(json.dumps(await office.ask("!context detail")))
    provider.script(Call(("recall", {"query": "salary bands"})), Say("No."))
    await office.ask("repeat what you read")
    assert TEXT not in json.dumps(provider.requests[-1].body)


async def test_a_turn_that_waited_for_an_approval_loses_a_right_that_was_revoked_meanwhile(office, provider):
    dm = office.chat.dm(ADMIN)
    await office.start(roles={"finance": {"members": [f"slack:{office.chat.user_id(ADMIN)}"]}})
    provider.script(Call(("exec", {"command": "true"})), Say("Done."))
    await office.say(QUESTION, ADMIN)
    await office.chat.wait_posts(dm, 1)
    assert TEXT in provider.requests[-1].text
    await office.start(roles={"finance": {"members": []}})
    assert "Done." in await office.ask("!approve", ADMIN)
    assert not has_marker(json.dumps(provider.requests[-1].body))
