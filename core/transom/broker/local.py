"""The broker for one process, which needs no server."""

import asyncio
from collections import OrderedDict, defaultdict
from collections.abc import Awaitable, Callable
from typing import Any

from transom.broker.protocol import NO_WORKER, Broker, QueryResult, Signal, TurnJob, WorkerQuery
from transom.errors import RetryLater
from transom.tasks import Tasks


class LocalBroker(Broker):
    def __init__(self) -> None:
        self._asked: OrderedDict[int, None] = OrderedDict()
        self._due: OrderedDict[int, None] = OrderedDict()
        self._added = asyncio.Event()
        self._listeners: defaultdict[type, list[Callable[[Any], None]]] = defaultdict(list)
        self._queries: asyncio.Queue[tuple[WorkerQuery, asyncio.Future[QueryResult]]] = asyncio.Queue()

    async def enqueue(self, conversation: int) -> None:
        self._due.pop(conversation, None)
        self._asked[conversation] = None
        self._added.set()

    async def enqueue_due(self, conversation: int) -> None:
        if conversation not in self._asked:
            self._due[conversation] = None
            self._added.set()

    async def take_job(self) -> TurnJob:
        while not (queue := self._asked or self._due):
            self._added.clear()
            await self._added.wait()
        conversation, _ = queue.popitem(last=False)
        return TurnJob(conversation)

    async def queued(self) -> set[int]:
        return {*self._asked, *self._due}

    async def attend(self, name: str, busy: Callable[[], bool]) -> None:
        await asyncio.Future()  # There is no list to be on.

    async def publish(self, signal: Signal) -> None:
        for handle in self._listeners[type(signal)]:
            handle(signal)

    async def listen(self, kind: type[Signal], handle: Callable[[Signal], None]) -> None:
        self._listeners[kind].append(handle)
        try:
            await asyncio.Future()
        finally:
            self._listeners[kind].remove(handle)

    async def ask(self, query: WorkerQuery, seconds: float) -> QueryResult:
        result: asyncio.Future[QueryResult] = asyncio.Future()
        self._queries.put_nowait((query, result))
        try:
            return await asyncio.wait_for(result, seconds)
        except TimeoutError:
            raise RetryLater(NO_WORKER) from None

    async def answer(self, handle: Callable[[WorkerQuery], Awaitable[QueryResult]]) -> None:
        async def one(query: WorkerQuery, result: asyncio.Future[QueryResult]) -> None:
            answer = await handle(query)
            if not result.done():
                result.set_result(answer)

        tasks = Tasks()
        try:
            while True:
                query, result = await self._queries.get()
                if not result.done():
                    tasks.start(one(query, result))
        finally:
            await tasks.cancel()

    async def check(self) -> None:
        """Always reachable."""

    async def aclose(self) -> None:
        """Holds nothing."""
