"""A Redis that hangs, with its connections open."""

import asyncio

import pytest

from tests.core.broker.conftest import comes_through, hearing
from tests.support.proxy import Proxy
from transom.broker import Stop, shared
from transom.errors import RetryLater


@pytest.fixture
async def proxy(redis_server, monkeypatch):
    monkeypatch.setattr(shared, "_SILENCE_SECONDS", 0.3)
    monkeypatch.setattr(shared, "_CALL_SECONDS", 0.5)
    monkeypatch.setitem(shared._OPTIONS, "socket_timeout", 0.3)
    async with Proxy(redis_server.port) as started:
        yield started


async def test_calls_do_not_queue_up_for_one_timeout_each(proxy, connect, redis_url):
    broker = connect(proxy.url(redis_url))
    proxy.hang()
    # One after another, these would outlast the test's own timeout.
    await asyncio.gather(*map(broker.enqueue, range(2000)), *(broker.publish(Stop(1)) for _ in range(2000)))
    with pytest.raises(RetryLater, match="cannot be used"):
        await broker.check()


async def test_a_listener_replaces_a_connection_that_the_network_forgot(proxy, connect, tasks, redis_url):
    sender, listener = connect(redis_url), connect(proxy.url(redis_url))
    heard = await hearing(tasks, sender, listener, Stop(1))
    proxy.forget_connections()
    await comes_through(sender, Stop(2), heard)
