import asyncio

import pytest

from transom.errors import RetryLater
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


async def test_a_429_holds_back_the_next_request():
    made = []

    async def read():
        made.append(True)
        if len(made) == 1:
            raise RetryLater("Slow down.", 600)

    request = asyncio.create_task(History(None, paced=False).request(read, urgent=True))
    await asyncio.sleep(0)
    request.cancel()
    assert len(made) == 1
