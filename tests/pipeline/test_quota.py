"""Each scope has so much room for files, and no scope uses another's."""

from tests.support.bot import OTHER
from transom.adapter import File

KILOBYTE = 1 / 1024
NOTES = File("notes.txt", "text/plain", b"some notes " * 60)


async def test_an_upload_past_the_quota_is_named_and_the_message_is_still_answered(bot, database_url):
    await bot.start(database_url=database_url, limits={"max_scope_mb": KILOBYTE})
    assert "max_scope_mb" not in await bot.ask("one", files=[NOTES])
    answer = await bot.ask("two", files=[NOTES])
    assert "notes.txt" in answer and "limits.max_scope_mb" in answer and "re: " in answer
    assert "max_scope_mb" not in await bot.ask("mine", OTHER, files=[NOTES])
