"""What runs every second must not read the conversations that have nothing to do."""

import pytest
from sqlalchemy import insert

from transom.conversations.tables import CONVERSATIONS
from transom.turns import approvals, claims, inbox, outbox, reminders

SWEEPS = {
    "unattended": claims.unattended,
    "unfinished": inbox.unfinished,
    "undelivered": outbox.undelivered,
    "overdue": approvals.overdue,
    "due": lambda tx, reach: reminders.due(tx, reach, 0),
}


@pytest.mark.parametrize("reach", [["telegram"], ["telegram", "slack"], ["telegram:7"]], ids=" ".join)
@pytest.mark.parametrize("name", SWEEPS)
async def test_an_idle_sweep_takes_the_same_few_steps_in_a_full_store(sqlite_store, name, reach):
    def fill_and_sweep(tx):
        idle = {"platform": "telegram", "thread": "", "scope": "", "direct": True, "active_at": 0}
        tx.execute(insert(CONVERSATIONS), [{**idle, "chat": str(number)} for number in range(2000)])
        steps = []
        tx.connection.driver_connection.set_progress_handler(lambda: steps.append(1), 1)
        assert SWEEPS[name](tx, reach) == []
        return len(steps)

    assert await sqlite_store.write(fill_and_sweep) < 500
