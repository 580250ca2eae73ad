"""A fault in the database or in Transom's own code costs at most one answer, and visibly."""

import asyncio

import pytest

from tests.emulators.provider import acknowledge
from tests.support.waiting import until
from transom.conversations import conversations
from transom.db import leases, retention
from transom.db.store import Store, StoreUnavailable
from transom.turns import claims, outbox
from transom_gateway.delivery.delivery import Delivery
from transom_gateway.intake import intake
from transom_gateway.jobs.scheduling import Scheduler
from transom_workers.turn.ending import Ending


def break_it(patch, owner, name):
    calls = []

    def broken(*arguments, **keywords):
        calls.append(name)
        raise ZeroDivisionError

    patch.setattr(owner, name, broken)
    return calls


@pytest.mark.parametrize(
    ("owner", "name", "notice"),
    [
        (intake, "parse", "could not take that message in"),
        (Ending, "__init__", "went wrong"),
        (Ending, "_commit", "went wrong"),
    ],
)
async def test_a_message_that_hits_a_fault_gets_a_notice_and_the_next_an_answer(bot, monkeypatch, owner, name, notice):
    await bot.start()
    with monkeypatch.context() as patch:
        break_it(patch, owner, name)
        assert notice in await bot.ask("one")
    assert await bot.ask("two") == "re: two"


@pytest.mark.parametrize(("owner", "name"), [(retention, "prune"), (Scheduler, "tick")])
async def test_a_fault_in_a_chore_is_logged_and_ends_no_process(bot, monkeypatch, caplog, owner, name):
    calls = break_it(monkeypatch, owner, name)
    await bot.start()
    await until(lambda: calls and "A chore failed" in caplog.text)
    assert await bot.ask("hi") == "re: hi"


async def test_outages_of_the_database_are_not_held_against_a_turn(bot, provider, monkeypatch):
    write, down = Store.write, False

    async def flaky(store, step, *arguments, **keywords):
        nonlocal down
        if down:
            down = step is not claims.hand_over
            raise StoreUnavailable("The disk is full.")
        return await write(store, step, *arguments, **keywords)

    def respond(request):
        nonlocal down
        down = provider.served <= claims.MAX_DEATHS
        return acknowledge(request)

    await bot.start()
    monkeypatch.setattr(Store, "write", flaky)
    provider.respond = respond
    assert await bot.ask("hi") == "re: hi"
    assert await bot.history() == [("user", "hi"), ("assistant", "re: hi")]


async def test_an_answer_that_the_database_never_takes_is_not_paid_for_without_end(bot, provider, monkeypatch):
    add = outbox.add

    def too_big(tx, conversation, reply, turn=0, **options):
        if reply.text == "re: hi":
            raise StoreUnavailable("The row is too big.")
        return add(tx, conversation, reply, turn, **options)

    await bot.start()
    monkeypatch.setattr(outbox, "add", too_big)
    assert "set it aside" in await bot.ask("hi")
    assert provider.served == claims.MAX_DEATHS


async def test_a_gateway_that_was_replaced_stores_nothing_while_it_steps_down(bot, monkeypatch):
    lease, close, stored = leases.GATEWAY + bot.chat.name, Delivery.close, []

    async def close_slowly(delivery, seconds):
        if not stored:
            await bot.say("late")
            await asyncio.sleep(1)
            stored.append(await bot.store.read(conversations.find, bot.dm))
        await close(delivery, seconds)

    def take_over(tx):
        leases.release(tx, lease, leases.holder(tx, lease))
        leases.hold(tx, lease, "another", 600)

    await bot.start(workers={"lease_seconds": 2})
    monkeypatch.setattr(Delivery, "close", close_slowly)
    await bot.store.write(take_over)
    assert await until(lambda: stored) == [None]
    await bot.store.write(leases.release, lease, "another")
    await until(bot.texts)
    await bot.settled()
    assert bot.texts() == ["re: late"]
