import asyncio

import pytest

from transom_gateway.jobs.recheck import History


@pytest.mark.parametrize(("urgent", "at_once"), [(False, 1), (True, 15)])
async def test_only_requests_that_someone_waits_for_may_come_in_a_burst(urgent, at_once):
    history, made = History(None, paced=True), []

    async def read():
        made.append(True)

    requests = [asyncio.create_task(history.request(read, urgent=urgent)) for _ in range(40)]
    await asyncio.sleep(0)
    for request in requests:
        request.cancel()
    assert len(made) == at_once
