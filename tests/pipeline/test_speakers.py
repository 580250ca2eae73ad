"""In a group, what belongs to one speaker stays out of what they all share."""

from tests.support.bot import ADMIN, OTHER, USER


async def test_speakers_in_different_time_zones_share_one_system_prompt(bot, provider):
    group = bot.chat.group(1)
    await bot.start()
    await bot.ask("/timezone tokyo", USER, group)
    for user in (USER, OTHER):
        await bot.ask("hello", user, group)
    first, second = provider.requests
    assert first.system == second.system
    assert "Asia/Tokyo" in first.last_user and "Asia/Tokyo" not in second.text


async def test_a_note_about_an_admins_server_is_shown_only_in_their_dm(bot, tmp_path):
    group = bot.chat.group(1)
    await bot.start(tools={"mcp": [{"name": "payroll", "command": tmp_path / "absent", "allow": "admins"}]})
    assert "payroll" not in await bot.ask("/verbose on hello", ADMIN, group)
    assert "payroll" not in await bot.ask("/context", USER, group)
    assert "payroll is down" in await bot.ask("/context", ADMIN)
