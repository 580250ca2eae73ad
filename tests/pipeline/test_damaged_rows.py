"""A stored record that cannot be decoded costs that one thing, visibly, and holds up nothing else."""

import time

import pytest

from tests.core.db.rows import everything, put
from tests.support.waiting import until

DAMAGED = '{"event": "half a reco'
TODAY = time.time()  # The worker's first pruning may come at any point of a test.


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("inbox", {"state": "waiting", "at": TODAY}),
        ("inbox", {"state": "preparing", "batch": "album:1", "at": TODAY}),
        ("inbox", {"state": "command", "at": TODAY}),
        ("outbox", {"turn": 0, "at": TODAY}),
        ("reminders", {"due_at": 0}),
    ],
)
async def test_its_chat_is_told_and_goes_on(bot, table, columns):
    await bot.start()
    await bot.ask("/whoami")
    here = await bot.conversation()
    await bot.store.write(put, table, conversation=here.id, body=DAMAGED, **columns)
    await bot.say("hello")
    await until(lambda: len(bot.texts()) == 3)
    assert "re: hello" in bot.texts() and any("damaged" in text for text in bot.texts())
    if table == "inbox":
        rows = await bot.store.read(everything)
        (turn,) = [row["id"] for row in rows["turns"] if row["state"] == "failed"]
        failed = [row for row in rows["inbox"] if row["turn"] == turn]
        assert [row["body"] for row in failed] == [DAMAGED]
