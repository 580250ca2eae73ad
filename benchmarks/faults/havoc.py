"""What is done to the processes and their servers."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from benchmarks.faults.crowd import Crowd, Talk
from benchmarks.faults.disk import Disk
from benchmarks.faults.model import Model
from tests.support.deployment import WORKING, Deployment, frozen
from tests.support.process import Process
from tests.support.proxy import Proxy
from tests.support.servers import Server
from tests.support.waiting import until

Fault = tuple[str, Callable[[], Awaitable[object]]]


class Havoc:
    def __init__(self, deployment: Deployment, lease: float, luck: random.Random, faults: Counter[str]) -> None:
        self.gateway_kills: list[float] = []
        """Also the start and the end of each freeze, which can catch a post in mid-send just as well."""
        self.killed: list[Process] = []
        self.unacknowledged: dict[str, tuple[int, int]] = {}
        """At the end of a full disk, by platform: messages not stored, and events not acknowledged."""
        self._deployment = deployment
        self._frozen: set[Process] = set()
        self._one_gateway = asyncio.Lock()
        self._lease = lease
        self._luck = luck
        self._faults = faults
        self._outages = 0
        self._outage_began = 0.0

    async def wreak(self, faults: Sequence[Fault], seconds: float, *, overlap: bool) -> None:
        """Spread the faults over the time, in a seeded order. With `overlap`, one need not be over for the next."""
        shuffled, started = self._luck.sample(faults, len(faults)), time.monotonic()
        async with asyncio.TaskGroup() as group:
            for number, (name, fault) in enumerate(shuffled):
                await asyncio.sleep(started + seconds * (number + 0.5) / (len(faults) + 1) - time.monotonic())
                self._faults[name] += 1
                running = group.create_task(fault())
                if not overlap:
                    await running

    def outage(self, fault: Callable[..., Awaitable[None]], *arguments: object) -> Callable[[], Awaitable[None]]:
        """For a fault that takes the database away. Those that queue behind it prolong the same outage."""

        async def strike() -> None:
            if not self._outages:
                self._outage_began = time.monotonic()
            self._outages += 1
            await fault(*arguments)
            self._outages -= 1

        return strike

    def _note_kill(self) -> None:
        """In an outage, what was posted as it began is still unrecorded."""
        self.gateway_kills.append(time.monotonic())
        if self._outages:
            self.gateway_kills.append(self._outage_began)

    async def _a_worker(self) -> Process:
        """One that is working, and that no other fault has in hand."""

        def working() -> list[Process]:
            spoken_for = [*self._frozen, *self.killed]
            return [each for each in self._deployment.alive("worker") if each not in spoken_for and WORKING in each.log]

        return self._luck.choice(await until(working, 300))

    async def _replace(self, process: Process, role: str) -> None:
        self.killed.append(process)
        await process.end()
        await self._deployment.start(role)

    async def kill_worker(self) -> None:
        await self._replace(await self._a_worker(), "worker")

    async def freeze_worker(self) -> None:
        self._frozen.add(worker := await self._a_worker())
        async with frozen(worker):
            await asyncio.sleep(self._lease + 4)
        self._frozen.remove(worker)

    async def kill_gateway(self, role: str = "gateway") -> None:
        """At the worst moment: a platform has just taken a post, and has not yet said so."""
        async with self._one_gateway:
            await self._kill_in_mid_send(role)

    async def _kill_in_mid_send(self, role: str) -> None:
        chat = self._luck.choice(self._deployment.chats)
        gateway, struck = await self._deployment.leader(chat), asyncio.Event()

        def strike() -> None:
            with suppress(ProcessLookupError):
                gateway.process.kill()
            self._note_kill()
            struck.set()

        chat.on_post = strike
        try:
            await asyncio.wait_for(struck.wait(), 3)
        except TimeoutError:
            chat.on_post = None
            strike()
        await self._replace(gateway, role)

    async def _a_leader(self) -> Process:
        return await self._deployment.leader(self._luck.choice(self._deployment.chats))

    async def freeze_gateway(self) -> None:
        async with self._one_gateway, frozen(await self._a_leader()):
            self._note_kill()
            await asyncio.sleep(self._lease + 4)
            self._note_kill()

    async def kill_gateway_in_outage(self, database: Server, lock: asyncio.Lock) -> None:
        """What it has posted and could not record dies with it, and its successor starts with no database."""
        async with self._one_gateway, lock:
            gateway = await self._a_leader()
            await asyncio.to_thread(database.stop)
            await asyncio.sleep(1)
            self._note_kill()
            await self._replace(gateway, "gateway")
            await asyncio.sleep(self._lease / 2)
            await asyncio.to_thread(database.start)

    @staticmethod
    async def hang(proxy: Proxy, seconds: float, lock: asyncio.Lock) -> None:
        """Every connection stays open, and nothing gets through."""
        async with lock:
            proxy.hang()
            await asyncio.sleep(seconds)
            proxy.resume()

    @staticmethod
    async def restart(server: Server, seconds: float, lock: asyncio.Lock) -> None:
        async with lock:
            await asyncio.to_thread(server.stop)
            await asyncio.sleep(seconds)
            await asyncio.to_thread(server.start)

    async def fill_disk(self, disk: Disk, crowd: Crowd) -> None:
        """Keep talking until a message cannot be stored, and then for longer than the gateway's lease."""
        await self._deployment.ready()
        [serve] = self._deployment.alive("serve")
        acknowledging = [talk for talk in crowd.talks if talk.chat.name != "discord"][:2]
        with disk.full(serve.pid):
            for _ in range(100):
                for talk in acknowledging:
                    await talk.say()
                await asyncio.sleep(1)
                unstored = await crowd.unstored(self._deployment)
                if all(unstored[talk.chat.name] > 1 for talk in acknowledging):
                    break
            await asyncio.sleep(self._lease + 2)
            open_events = {talk.chat.name: talk.chat.unacknowledged for talk in acknowledging}
            unstored = await crowd.unstored(self._deployment)
            self.unacknowledged = {name: (unstored[name], events) for name, events in open_events.items()}

        async def storing_again() -> bool:
            return (await crowd.unstored(self._deployment)).total() < unstored.total()

        await until(storing_again, 120)

    async def time_worker_takeover(self, talk: Talk, model: Model) -> float:
        """From a kill just after the lease was renewed, which is the worst case, until the answer shows."""
        model.hang_once.add(talk.next_mark)
        await talk.say()
        await until(lambda: not model.hang_once)
        worker, started = await self._deployment.busy_worker(), time.monotonic()
        await self._replace(worker, "worker")
        await talk.answered()
        return time.monotonic() - started

    async def time_gateway_takeover(self, talks: Sequence[Talk]) -> float:
        """From the kill until messages sent just after it are answered on every platform."""
        await self._deployment.settled()
        gateway, started = await self._deployment.leader(talks[0].chat), time.monotonic()
        self.killed.append(gateway)
        await gateway.end()
        for talk in talks:
            await talk.say()
        for talk in talks:
            await talk.answered()
        took = time.monotonic() - started
        await self._deployment.start("gateway")
        return took
