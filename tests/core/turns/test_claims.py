import asyncio

import pytest

from tests.support.rows import accept
from transom.db import leases
from transom.db.store import Store
from transom.events import Address
from transom.turns import claims, inbox
from transom.turns.records import Reply

DM, OTHER = Address("telegram", "1"), Address("telegram", "2")
REPLY = Reply("an answer")
HELD, LAPSED = 600, -1


async def claimed(store, seconds=HELD, *texts):
    for text in texts or ["hi"]:
        here = await store.write(accept, DM, text)
    return await store.write(claims.claim, here.id, seconds)


def said(turn):
    return [message.event.text for message in turn.messages]


async def test_of_many_workers_one_gets_the_turn(store, database_url):
    here = await store.write(accept, DM)
    other = Store(database_url)
    turns = await asyncio.gather(*(each.write(claims.claim, here.id, HELD) for each in [store, other] * 6))
    await other.aclose()
    assert sum(turn is not None for turn in turns) == 1


async def test_turns_run_one_at_a_time_and_in_order(store):
    first = await claimed(store, HELD, "a", "b")
    assert await store.write(claims.claim, first.conversation.id, HELD) is None
    assert (await store.write(claims.finish, first, "done", REPLY)).more_waiting
    second = await store.write(claims.claim, first.conversation.id, HELD)
    assert (said(first), said(second)) == (["a"], ["b"])
    assert not (await store.write(claims.finish, second, "done", REPLY)).more_waiting
    assert await store.write(claims.claim, first.conversation.id, HELD) is None


@pytest.mark.parametrize(
    "step",
    [
        claims.check,
        claims.park,
        claims.hand_over,
        claims.last_chance,
        lambda tx, turn: claims.finish(tx, turn, "done", REPLY),
    ],
)
async def test_a_replaced_worker_commits_nothing(store, step):
    old = await claimed(store, LAPSED)
    new = await store.write(claims.claim, old.conversation.id, HELD)
    assert (new.id, new.deaths) == (old.id, 1)

    def late(tx):
        leases.hold(tx, "trace", "old", HELD)
        step(tx, old)

    with pytest.raises(claims.LeaseLost):
        await store.write(late)
    assert await store.read(leases.holder, "trace") is None
    assert await store.read(inbox.outcome, old.id) == (None, "")
    await store.write(claims.finish, new, "done", REPLY)


async def test_a_turn_cannot_end_twice(store):
    turn = await claimed(store)
    await store.write(claims.finish, turn, "done", REPLY)
    with pytest.raises(claims.LeaseLost):
        await store.write(claims.finish, turn, "failed", REPLY)


async def test_a_lapsed_lease_that_nobody_took_can_be_renewed(store):
    turn = await claimed(store, LAPSED)
    assert await store.read(claims.unattended, ["telegram"]) == [turn.conversation.id]
    assert await store.write(claims.renew, [turn], HELD) == set()
    assert await store.read(claims.unattended, ["telegram"]) == []
    assert await store.write(claims.claim, turn.conversation.id, HELD) is None


async def test_renewing_reports_a_takeover_and_does_not_extend_the_successors_lease(store):
    old = await claimed(store, LAPSED)
    await store.write(claims.claim, old.conversation.id, LAPSED)
    assert await store.write(claims.renew, [old], HELD) == {(old.conversation.id, old.fence)}
    assert await store.read(claims.unattended, ["telegram"]) == [old.conversation.id]


async def test_a_turns_own_end_is_not_reported_as_a_takeover(store):
    turn = await claimed(store)
    await store.write(claims.finish, turn, "done", REPLY)
    assert await store.write(claims.renew, [turn], HELD) == set()


async def test_a_turn_that_is_handed_over_is_free_at_once_and_counts_no_death(store):
    turn = await claimed(store)
    for _ in range(claims.MAX_DEATHS + 1):
        await store.write(claims.hand_over, turn)
        turn = await store.write(claims.claim, turn.conversation.id, HELD)
    assert turn.deaths == 0


async def test_the_third_death_counts_only_once_the_turn_has_had_its_last_chance(store):
    turn = await claimed(store, LAPSED)
    deaths = [(turn := await store.write(claims.claim, turn.conversation.id, LAPSED)).deaths for _ in range(4)]
    assert deaths == [1, 2, 2, 2]
    await store.write(claims.last_chance, turn)
    assert (await store.write(claims.claim, turn.conversation.id, HELD)).deaths == claims.MAX_DEATHS


async def test_a_collected_turn_is_taken_over_with_the_same_messages(store):
    here = await store.write(accept, DM, "first", queue="collect")
    first = await store.write(claims.claim, here.id, HELD)
    for text in ("a", "b"):
        await store.write(accept, DM, text, queue="collect")
    await store.write(claims.finish, first, "done", REPLY)
    old = await store.write(claims.claim, here.id, LAPSED)
    await store.write(accept, DM, "later", queue="collect")
    assert said(old) == said(await store.write(claims.claim, here.id, HELD)) == ["a", "b"]


@pytest.mark.parametrize("state", ["preparing", "parked"])
async def test_nothing_overtakes_a_message_that_is_not_ready(store, state):
    here = await store.write(accept, DM, state="waiting" if state == "parked" else state)
    if state == "parked":
        await store.write(claims.park, await store.write(claims.claim, here.id, HELD))
    await store.write(accept, DM)
    elsewhere = await store.write(accept, OTHER)
    assert await store.write(claims.claim, here.id, HELD) is None
    assert await store.read(claims.unattended, ["telegram"]) == [elsewhere.id]
    assert await store.read(claims.unattended, ["slack", "telegram:1"]) == []


async def test_a_named_lease_has_one_holder_until_it_lapses_or_is_released(store):
    assert await store.write(leases.hold, "post", "a", LAPSED)
    assert await store.write(leases.hold, "post", "b", HELD)
    await store.write(leases.release, "post", "a")
    assert not await store.write(leases.hold, "post", "a", HELD)
    await store.write(leases.release, "post", "b")
    assert await store.write(leases.hold, "post", "a", HELD)
