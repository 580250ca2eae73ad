"""A home that the release used opens whole, and carries on where it stopped."""

import json

from tests.emulators.provider import Call, Say
from tests.release import home
from tests.support.bot import ADMIN, OTHER, STRANGER, write_config
from tests.support.waiting import until


def has_all_of(today, released):
    """Records may gain fields, at any depth."""
    if isinstance(released, dict):
        return all(key in today and has_all_of(today[key], value) for key, value in released.items())
    if isinstance(released, list):
        return len(today) == len(released) and all(map(has_all_of, today, released))
    return today == released


async def assert_exports_as_released(transom, kind):
    ran = [await transom("export", number, "--format", "jsonl") for number in home.CONVERSATIONS]
    assert [each.code for each in ran] == [0] * len(ran)
    today = "".join(each.out for each in ran).splitlines()
    released = (home.RECORDED / f"{kind}.jsonl").read_text().splitlines()
    for now, then in zip(today, released, strict=True):
        assert has_all_of(json.loads(now), json.loads(then)), (now, then)


async def test_every_message_summary_and_pin_is_exported_as_it_was(transom, tmp_path, database_url):
    home.restore(database_url, tmp_path / "workspace")
    write_config(tmp_path / "transom.toml", {"database_url": database_url})
    await assert_exports_as_released(transom, home.kind_of(database_url))
    assert "My locker code is 4417." in (await transom("export", "telegram:2222")).out
    assert "4444" in (await transom("pairing", "list")).out


async def test_it_can_be_backed_up_and_copied_into_postgresql(transom, tmp_path, postgres):
    sqlite = f"sqlite:///{tmp_path}/transom.db"
    home.restore(sqlite, tmp_path / "workspace")
    write_config(tmp_path / "transom.toml", {"database_url": sqlite})
    assert (await transom("backup", "copy.db")).code == 0
    write_config(tmp_path / "transom.toml", {"database_url": postgres.new_database()})
    assert (await transom("copy-database", "copy.db")).code == 0
    await assert_exports_as_released(transom, "sqlite")


async def test_it_carries_on(bot, provider, database_url):
    home.restore(database_url, bot.workspace, stopped_ago=60)
    group, admin, other = bot.chat.group(1), bot.chat.dm(ADMIN), bot.chat.dm(OTHER)
    await bot.start(**home.configure(bot, database_url))

    await until(lambda: [text.splitlines()[0] for text in bot.texts(admin)] == ["re: Answer this later."])
    await until(lambda: bot.texts(other) == ["re: Post this later."])
    await bot.settled(admin)
    assert not any("Post this later." in request.text for request in provider.requests)

    assert (await bot.ledger())["sent"]
    assert "$" in await bot.ask("/usage")
    assert "followup" in await bot.ask("/queue")
    assert "call the bank" in await bot.ask("/schedules")
    assert "Prefers green tea." in await bot.ask("/memory")
    await bot.indexed("depot code")

    provider.script(Call(("read", {"path": "list.txt"})), Say("It is 4417."))
    assert await bot.ask("What is my locker code?") == "It is 4417."
    request = provider.requests[-1]
    summary, pin = "They spoke of a locker and a warehouse.", "The launch is on Friday."
    recalled, attached = "My locker code is 4417.", "The ferry leaves at nine."
    for kept in (summary, pin, recalled, attached, "Prefers green tea.", "Asia/Tokyo"):
        assert kept in request.text
    assert "before a fresh start" not in request.text
    assert request.images == 1 and "milk" in request.messages[-1][1]

    await bot.ask("Still there?", at=group)
    request = provider.requests[-1]
    assert request.model == "second-model" and "A first try." not in request.text
    assert "A second try." in request.text and "Lunch is at noon." in request.text
    assert await bot.ask("Am I in?", STRANGER) == "re: Am I in?"


async def test_a_reminder_that_came_due_in_the_meantime_fires(bot, database_url):
    home.restore(database_url, bot.workspace, stopped_ago=2 * 3600)
    for user in (ADMIN, OTHER):
        bot.chat.dm(user)  # The emulator takes posts only in chats that it knows.
    await bot.start(**home.configure(bot, database_url))
    await until(lambda: any("call the bank" in text for text in bot.texts()))


async def test_a_person_can_be_erased_from_it(transom, tmp_path, database_url):
    home.restore(database_url, tmp_path / "workspace")
    tables = {"database_url": database_url, "agents": {"defaults": {"workspace": "workspace"}}}
    write_config(tmp_path / "transom.toml", tables)
    assert (await transom("forget", "telegram:2222", "--yes")).code == 0
    assert "4417" not in (await transom("export", "telegram:2222")).out
    assert "Post this later." in (await transom("export", "telegram:3333")).out
    assert not list((tmp_path / "workspace").rglob("list.txt"))
