"""A PostgreSQL that hangs, with its connections open."""

import asyncio

import pytest

from tests.support.proxy import Proxy
from tests.support.waiting import until
from transom.db import leases
from transom.db.sql import lift_deadlines
from transom.db.store import Store, StoreUnavailable
from transom.turns import stats

PATIENCE = 0.5


@pytest.fixture
async def proxy(postgres):
    async with Proxy(postgres.port) as started:
        yield started


@pytest.fixture
async def store(postgres, proxy):
    direct = Store(url := postgres.new_database())
    await direct.open()
    await direct.aclose()
    impatient = Store(proxy.url(url), patience=PATIENCE)
    await impatient.read(stats.ping)
    yield impatient
    await impatient.aclose()


async def test_every_wait_ends_and_the_store_recovers(store, proxy):
    proxy.hang()
    writes = [store.write(leases.hold, str(number), "me", 600) for number in range(500)]
    waiting = asyncio.gather(*writes, return_exceptions=True)
    await until(lambda: store.longest_wait > PATIENCE)
    assert {type(outcome) for outcome in await waiting} == {StoreUnavailable}
    assert not store.writable and store.longest_wait == 0
    proxy.resume()
    assert await store.write(leases.hold, "later", "me", 600)
    assert store.writable and list(await store.read(leases.live, "")) == ["later"]


async def test_a_connection_that_the_network_forgot_is_replaced_unnoticed(store, proxy):
    proxy.forget_connections()
    assert await store.write(leases.hold, "mine", "me", 600)


async def test_only_a_transaction_that_asks_for_it_may_take_long(store):
    def slow(tx, lifted):
        if lifted:
            lift_deadlines(tx)
        tx.exec_driver_sql(f"SELECT pg_sleep({PATIENCE * 1.5})")

    await store.write(slow, True)
    with pytest.raises(StoreUnavailable, match=r"statement timeout|did not answer"):
        await store.write(slow, False)
    assert await store.read(lambda tx: tx.connection.driver_connection.patience) == PATIENCE
