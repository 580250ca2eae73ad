"""When a worker's turns are freed early. It is listed and connected by a real broker, on a real Redis."""

import asyncio

import pytest
import redis

from tests.support.proxy import Proxy
from tests.support.rows import accept
from tests.support.waiting import until
from transom.broker.shared import RedisBroker
from transom.db import leases
from transom.events import Address
from transom.turns import claims
from transom.turns.records import Reply
from transom_workers.takeover import Takeover

LEASE = 800
JUST_RENEWED, MISSED_A_RENEWAL = 800, 400


class Scene:
    """A worker called `suspect` holds a turn, and so does one called `other`."""

    def __init__(self, store, broker, client, proxy):
        self.store, self.broker, self.client, self.proxy = store, broker, client, proxy
        self.takeover = Takeover(store, broker, LEASE)

    async def claim(self, worker):
        here = await self.store.write(accept, Address("telegram", worker))
        return await self.store.write(claims.claim, here.id, LEASE, worker)

    async def lease_has(self, seconds):
        await self.store.write(leases.hold, leases.WORKER + "suspect", "suspect", seconds)

    async def cut_off(self):
        await self.proxy.__aexit__()
        await until(self.broker.disconnected_workers)

    async def freed_after(self, checks):
        for _ in range(checks):
            await self.takeover.check()
        return await self.store.read(claims.unattended, ["telegram"])


@pytest.fixture
async def scene(store, redis_server, redis_url):
    async with Proxy(redis_server.port) as proxy:
        ours, theirs = RedisBroker(redis_url), RedisBroker(proxy.url(redis_url))
        attending = asyncio.create_task(theirs.attend("suspect", lambda: True))
        with redis.Redis.from_url(redis_url) as client:
            await until(lambda: client.scard("rq:workers:transom") and client.pubsub_channels())
            scene = Scene(store, ours, client, proxy)
            scene.turn, _ = await scene.claim("suspect"), await scene.claim("other")
            yield scene
        attending.cancel()
        await asyncio.wait([attending])
        await asyncio.gather(ours.aclose(), theirs.aclose())


async def test_only_a_worker_that_is_both_disconnected_and_silent_loses_its_turns(scene):
    await scene.lease_has(MISSED_A_RENEWAL)
    assert await scene.freed_after(3) == [], "a frozen worker keeps its lease"

    await scene.cut_off()
    assert await scene.freed_after(1) == [], "it may be about to reconnect"
    await scene.lease_has(JUST_RENEWED)
    assert await scene.freed_after(3) == [], "it has lost only Redis"

    await scene.lease_has(MISSED_A_RENEWAL)
    conversation = scene.turn.conversation.id
    assert await scene.freed_after(1) == [conversation]
    assert await scene.broker.queued() == {conversation}
    assert await scene.store.read(leases.live, leases.WORKER) == {}

    assert (await scene.store.write(claims.claim, conversation, LEASE, "other")).deaths == 1
    with pytest.raises(claims.LeaseLost):
        await scene.store.write(claims.finish, scene.turn, "done", Reply(""))


async def test_a_redis_that_has_restarted_empty_accuses_nobody(scene):
    await scene.lease_has(MISSED_A_RENEWAL)
    await scene.cut_off()
    scene.client.flushall()
    assert await scene.freed_after(3) == []
