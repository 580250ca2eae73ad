import asyncio
from itertools import count
from types import SimpleNamespace

import pytest

from transom.db import leases
from transom.db.renewal import Renewer
from transom.db.store import StoreUnavailable
from transom_gateway import leadership
from transom_gateway.leadership import Leadership

NAME, SECONDS = leases.GATEWAY + "telegram", 1600
POLL, GRACE = SECONDS / 16, SECONDS / 4


@pytest.fixture
def clock(monkeypatch, sqlite_store):
    """A pause takes no real time. The other gateway's lease runs out during one."""
    clock = SimpleNamespace(now=0, runs_out_at=0)

    async def sleep(seconds):
        clock.now += seconds
        if clock.now >= clock.runs_out_at:
            await sqlite_store.write(leases.hold, NAME, "other", -1)

    monkeypatch.setattr(leadership, "asyncio", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(leadership, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.mark.parametrize(("holder", "seconds_left", "waited"), [(None, 0, 0), ("me", SECONDS, 0), ("other", -1, GRACE)])
async def test_only_anothers_lease_is_waited_for(sqlite_store, clock, holder, seconds_left, waited):
    if holder:
        await sqlite_store.write(leases.hold, NAME, holder, seconds_left)
    await Leadership(sqlite_store, "telegram", "me", SECONDS).win()
    assert clock.now == waited
    assert await sqlite_store.read(leases.holder, NAME) == "me"


async def test_a_standby_that_watched_the_lease_run_out_takes_over_at_once(sqlite_store, clock):
    clock.runs_out_at = SECONDS
    await sqlite_store.write(leases.hold, NAME, "other", SECONDS)
    await Leadership(sqlite_store, "telegram", "me", SECONDS).win()
    assert clock.now == SECONDS
    assert await sqlite_store.read(leases.holder, NAME) == "me"


@pytest.mark.parametrize("fails", [False, True], ids=["hung", "down"])
@pytest.mark.parametrize("outages_at", [[1], [1, 3]], ids=["once", "twice"])
async def test_the_last_leader_gets_time_to_catch_up_after_each_outage(sqlite_store, clock, fails, outages_at):
    trips, back_at = count(), []

    async def write_urgently(*arguments):
        if next(trips) in outages_at:
            clock.now += SECONDS
            back_at.append(clock.now + POLL * fails)
            if fails:
                raise StoreUnavailable("It is restarting.")
        return await sqlite_store.write_urgently(*arguments)

    await sqlite_store.write(leases.hold, NAME, "other", SECONDS)
    await Leadership(SimpleNamespace(write_urgently=write_urgently), "telegram", "me", SECONDS).win()
    assert len(back_at) == len(outages_at)
    assert clock.now == back_at[-1] + GRACE


async def test_a_gateway_that_was_replaced_finds_out_and_may_not_post(sqlite_store):
    lead = Leadership(sqlite_store, "telegram", "me", 0.01)
    await lead.win()
    await sqlite_store.write(leases.release, NAME, "me")
    await sqlite_store.write(leases.hold, NAME, "other", SECONDS)
    await lead.keep(Renewer(sqlite_store, 0.01))
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(lead.current(), 0.1)
    await lead.resign()
    assert await sqlite_store.read(leases.holder, NAME) == "other"
