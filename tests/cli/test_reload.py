from tests.support.bot import USER, merged, profile, write_config
from transom.db import processes


async def test_with_nothing_running_it_says_so(transom):
    ran = await transom("reload")
    assert ran.code == 1 and "No process is running" in ran.out


async def test_a_process_that_does_not_answer_is_named(transom, bot):
    await bot.start()
    await bot.store.write(processes.check_in, "hung", "worker", 600)
    ran = await transom("reload", "--wait", "0")
    assert ran.code == 1 and "worker hung: has not answered in 0 s" in ran.out


async def test_a_bad_file_changes_nothing_and_a_good_one_changes_limits_and_groups(transom, bot, provider):
    await bot.start()
    await bot.ask("hello")
    group = bot.chat.group(1)

    async def reload(**changes):
        write_config(bot.folder / "transom.toml", merged(bot.tables, changes))
        return await transom("reload")

    ran = await reload(limits={"max_message_chars": 3, "max_wating": 1})
    assert ran.code == 1 and "max_waiting" in ran.err and "keeps its old config" in ran.err
    ran = await reload(limits={"max_message_chars": 3}, telegram={"groups": {group.chat: {"profile": "gone"}}})
    assert ran.code == 1 and "kept its old config" in ran.out and "names no profile" in ran.out
    assert await bot.ask("hello") == "re: hello"

    groups = {group.chat: {"instructions": "Answer in Portuguese."}}
    profiles = [profile(provider, model="newer-model")]
    ran = await reload(limits={"max_message_chars": 30}, telegram={"groups": groups}, profiles=profiles)
    assert ran.code == 0 and "applied profiles, limits.max_message_chars, telegram.groups" in ran.out
    assert "more than 30 characters" in await bot.ask("word " * 10)
    await bot.ask("hello", USER, group)
    assert "Portuguese" in provider.requests[-1].text and provider.requests[-1].body["model"] == "newer-model"
