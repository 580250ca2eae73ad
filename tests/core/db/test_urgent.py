from threading import Event

import pytest

from transom.db.threads import Threads


@pytest.fixture
def threads():
    started = Threads(1)
    yield started
    started.shutdown()


def occupy(threads, *, urgent):
    """Return what frees the thread."""
    running, freed = Event(), Event()
    threads.submit(lambda: (running.set(), freed.wait(30)), urgent=urgent)
    assert running.wait(30)
    return freed.set


def test_an_urgent_job_runs_while_every_shared_thread_is_stuck(threads):
    free = occupy(threads, urgent=False)
    assert threads.submit(lambda: "renewed", urgent=True).result(10) == "renewed"
    free()


def test_urgent_jobs_that_outgrow_their_own_thread_overtake_the_queue(threads):
    free_shared, free_reserved = occupy(threads, urgent=False), occupy(threads, urgent=True)
    order = []
    usual = threads.submit(lambda: order.append("usual"))
    cancelled = threads.submit(lambda: order.append("cancelled"), urgent=True)
    failing = threads.submit(lambda: 1 / 0, urgent=True)
    threads.submit(lambda: order.append("urgent"), urgent=True)
    cancelled.cancel()
    free_shared()
    usual.result(10)
    free_reserved()
    assert order == ["urgent", "usual"]
    assert isinstance(failing.exception(), ZeroDivisionError)
