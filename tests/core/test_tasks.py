import pytest

from tests.support.waiting import until
from transom.tasks import throttled


async def test_asks_that_come_together_share_one_run():
    runs = []
    with throttled(0.01, lambda: runs.append("run")) as ask:
        for _ in range(100):
            ask()
        await until(lambda: runs)
    assert runs == ["run"]


async def test_a_run_that_is_still_owed_happens_on_the_way_out_of_a_failure():
    runs = []
    with pytest.raises(OSError), throttled(3600, lambda: runs.append("run")) as ask:
        ask()
        raise OSError
    assert runs == ["run"]
