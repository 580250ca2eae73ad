import asyncio
import os
import time
from functools import partial

import psutil
import pytest

from tests.support.waiting import until
from tests.workers.isolation.jobs import hold
from transom_workers.isolation import pool
from transom_workers.isolation.pool import Aborted


@pytest.fixture
def isolated():
    own = pool._Pool()
    yield own.run
    for process in own._idle:
        process.end()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (os.abort, "crashed"),
        (partial(time.sleep, 60), "takes over 0.5 s"),
        (partial(bytearray, 1_100_000_000), "needs over 1,000 MB"),
        (partial(int, "a private word"), "The log has the cause"),
    ],
)
async def test_a_failure_is_that_files_error_and_the_next_is_read(isolated, monkeypatch, caplog, call, cause):
    monkeypatch.setattr(pool, "SECONDS", 0.5 if "0.5" in cause else 60)
    with pytest.raises(Aborted, match=rf"a\.pdf is .*{cause}"):
        await isolated("ann", "a.pdf", call)
    assert await isolated("ann", "b.pdf", partial(abs, -1)) == 1
    assert "private" not in caplog.text


async def test_cancelling_kills_the_process(isolated, tmp_path):
    work = asyncio.create_task(isolated("ann", "a", partial(hold, tmp_path, "a")))
    await until((tmp_path / "a").exists)
    work.cancel()
    await asyncio.wait([work])
    assert not psutil.pid_exists(int((tmp_path / "a").read_text()))


async def test_one_person_takes_one_process_and_waits_behind_the_others(isolated, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "PROCESSES", 2)
    names = ["ann1", "ann2", "bob1", "cat1"]
    tasks = [asyncio.create_task(isolated(name[:3], name, partial(hold, tmp_path, name))) for name in names]
    for finishing, then in [(None, {"ann1", "bob1"}), ("ann1", {"bob1", "cat1"}), ("bob1", {"cat1", "ann2"})]:
        if finishing:
            (tmp_path / finishing).unlink()
        await until(lambda then=then: {file.name for file in tmp_path.iterdir()} == then)
    for file in tmp_path.iterdir():
        file.unlink()
    await asyncio.gather(*tasks)


async def test_a_process_is_used_again_holds_no_keys_and_ends_when_idle(isolated, monkeypatch):
    monkeypatch.setenv("MODEL_KEY", "secret")
    first = await isolated("ann", "a", os.getpid)
    assert await isolated("bob", "a", partial(os.getenv, "MODEL_KEY")) is None
    monkeypatch.setattr(pool, "IDLE_SECONDS", 0)
    assert await isolated("bob", "a", os.getpid) == first
    await until(lambda: not psutil.pid_exists(first))
