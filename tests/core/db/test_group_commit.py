import asyncio
import sqlite3
import threading
import time
from contextlib import closing

import pytest
from sqlalchemy import event

from tests.support.waiting import until
from transom.db import leases, threads
from transom.db import store as stores
from transom.db.store import Store, StoreUnavailable


@pytest.fixture
def together(sqlite_store, monkeypatch):
    """Run steps that all wait for the writer at once. Return what came of each, and the number of commits."""
    monkeypatch.setattr(threads, "_GROUP_SECONDS", 600)

    async def run(*steps, urgent=None, store=sqlite_store):
        busy, free, commits = threading.Event(), threading.Event(), []

        def occupy(tx):
            event.listen(tx.engine, "commit", commits.append)
            busy.set()
            free.wait()
            raise LookupError

        writes = [asyncio.create_task(store.write(occupy))]
        await until(busy.is_set)
        writes += [asyncio.create_task(store.write(step)) for step in steps]
        writes += [asyncio.create_task(store.write_urgently(urgent))] if urgent else []
        await asyncio.sleep(0)
        free.set()
        return (await asyncio.gather(*writes, return_exceptions=True))[1:], len(commits)

    return run


def hold(name):
    return lambda tx: leases.hold(tx, name, "someone", 600)


async def held(store):
    return list(await store.read(leases.live, ""))


async def test_writes_that_wait_together_share_one_commit_and_keep_their_order(together):
    results, commits = await together(hold("a"), hold("b"), lambda tx: list(leases.live(tx, "")))
    assert (results, commits) == ([True, True, ["a", "b"]], 1)


async def test_a_step_that_fails_is_undone_alone(together, sqlite_store):
    def fails(tx):
        hold("b")(tx)
        raise ZeroDivisionError

    (first, second, third), commits = await together(hold("a"), fails, hold("c"))
    assert (first, type(second), third, commits) == (True, ZeroDivisionError, True, 1)
    assert await held(sqlite_store) == ["a", "c"]


async def test_a_step_that_fills_the_disk_fails_alone(together, sqlite_store):
    def overfills(tx):
        tx.exec_driver_sql("PRAGMA max_page_count = 1")
        leases.hold(tx, "b", "someone", 600, "x" * 2**20)

    (first, second, third), _ = await together(hold("a"), overfills, hold("c"))
    assert (first, type(second), third) == (True, StoreUnavailable, True)
    assert await held(sqlite_store) == ["a", "c"]


async def test_no_write_returns_before_another_connection_can_see_it(sqlite_store):
    async def write_and_look(name):
        await sqlite_store.write(hold(name))
        with closing(sqlite3.connect(sqlite_store.url.database)) as other:
            return other.execute("SELECT count(*) FROM leases WHERE name = ?", [name]).fetchone()[0]

    assert await asyncio.gather(*(write_and_look(str(number)) for number in range(50))) == [1] * 50


async def test_an_urgent_write_goes_first(together):
    results, _ = await together(hold("a"), hold("b"), urgent=lambda tx: list(leases.live(tx, "")))
    assert results == [True, True, []]


@pytest.fixture
async def on_postgres(postgres, monkeypatch):
    """Two stores of one database, each with one thread to write on."""
    monkeypatch.setattr(stores, "_POSTGRES_THREADS", 1)
    url = postgres.new_database()
    both = Store(url), Store(url)
    await both[0].open()
    yield both
    for each in both:
        await each.aclose()


async def test_writes_share_a_commit_on_postgresql_too(together, on_postgres):
    def fails(tx):
        hold("b")(tx)
        raise ZeroDivisionError

    (first, second, third), commits = await together(hold("a"), fails, hold("c"), store=on_postgres[0])
    assert (first, type(second), third, commits) == (True, ZeroDivisionError, True, 1)
    assert await held(on_postgres[1]) == ["a", "c"]


async def test_a_group_never_waits_for_a_lock_while_it_holds_another_writes(together, on_postgres):
    """The group wants a and then b. The other process has b, and lets go only when it can see a."""
    store, other = on_postgres
    has_b = threading.Event()

    def keeps_b_until_a_is_stored(tx):
        hold("b")(tx)
        has_b.set()
        deadline = time.monotonic() + 10
        while "a" not in leases.live(tx, "") and time.monotonic() < deadline:
            time.sleep(0.01)
        return "a" in leases.live(tx, "")

    elsewhere = asyncio.create_task(other.write(keeps_b_until_a_is_stored))
    await until(has_b.is_set)
    results, _ = await together(hold("a"), hold("b"), hold("c"), store=store)
    assert await elsewhere
    assert results == [True, True, True]


async def test_a_group_whose_commit_goes_unanswered_is_not_run_again(together, on_postgres):
    runs = []

    def cut_off_at_the_commit(tx):
        runs.append(1)
        event.listen(tx, "commit", lambda _: tx.connection.driver_connection.pgconn.finish())

    results, _ = await together(hold("a"), cut_off_at_the_commit, store=on_postgres[0])
    assert ([type(each) for each in results], runs) == ([StoreUnavailable] * 2, [1])
