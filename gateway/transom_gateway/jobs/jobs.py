"""All that a leading gateway does besides taking messages in and delivering replies."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from transom.adapter import Adapter, HasPrivateThreads
from transom.broker import Broker
from transom.config import Config
from transom.db.store import Store
from transom.tasks import every, race
from transom_gateway.access import Access
from transom_gateway.delivery.delivery import Delivery
from transom_gateway.jobs import private_threads
from transom_gateway.jobs.channel_memory import ChannelMemory
from transom_gateway.jobs.deferred import Deferred
from transom_gateway.jobs.directory import Directory
from transom_gateway.jobs.notices import AdminNotices
from transom_gateway.jobs.recheck import Recheck
from transom_gateway.jobs.scheduling import Scheduler

_SWEEP_SECONDS = 1
_OLD_THREADS_SECONDS = 60
_NEXT_BATCH_SECONDS = 0.1


class Jobs:
    def __init__(
        self,
        config: Config,
        store: Store,
        broker: Broker,
        adapter: Adapter,
        access: Access,
        place: str,
        delivery: Delivery,
        directory: Directory,
        recheck: Recheck,
    ) -> None:
        self.deferred = Deferred(config, store, broker, adapter, access, delivery, recheck)
        self.notices = AdminNotices(store, adapter, access, directory, config.limits)
        self._store = store
        self._broker = broker
        self._adapter = adapter
        self._place = place
        self._delivery = delivery
        self._directory = directory
        self._scheduler = Scheduler(config, store, access, place, directory)
        self._channel_memory = ChannelMemory(store, adapter.name, recheck.history, access, directory)
        self._connected = asyncio.Event()

    def connected(self) -> None:
        self._channel_memory.check_soon()
        self._connected.set()

    def disconnected(self) -> None:
        self._connected.clear()

    async def run(self) -> None:
        await race(
            self._while_connected(_SWEEP_SECONDS, self._sweep),
            self._while_connected(_SWEEP_SECONDS, self._start_what_is_due),
            self._while_connected(_SWEEP_SECONDS, self._directory.refresh_one),
            self._while_connected(_SWEEP_SECONDS, lambda: self._delivery.remove_spent(self._place)),
            self._while_connected(_SWEEP_SECONDS, self.notices.watch_spend),
            self._while_connected(_OLD_THREADS_SECONDS, self._set_private_threads_apart),
            every(_SWEEP_SECONDS, self._channel_memory.follow_config),
            self._while_connected(_SWEEP_SECONDS, self._channel_memory.fill_in),
            self._while_connected(_SWEEP_SECONDS, self._channel_memory.check),
        )

    async def _while_connected(self, seconds: float, job: Callable[[], Awaitable[object]]) -> None:
        async def when_connected() -> None:
            await self._connected.wait()
            await job()

        await every(seconds, when_connected)

    async def _sweep(self) -> None:
        """Pick up what a crash or a lost signal left behind."""
        await self._delivery.sweep(self._place)
        await self.deferred.take_up(self._place)

    async def _start_what_is_due(self) -> None:
        while True:
            await asyncio.gather(*map(self._broker.enqueue_due, await self._scheduler.tick(time.time())))
            if not self._scheduler.is_behind:
                return
            await asyncio.sleep(_NEXT_BATCH_SECONDS)

    async def _set_private_threads_apart(self) -> None:
        if isinstance(self._adapter, HasPrivateThreads):
            await private_threads.set_apart(self._store, self._adapter, self._adapter.name)
