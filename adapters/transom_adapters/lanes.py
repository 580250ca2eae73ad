"""Ordered intake: handing events to the host, and lanes for platforms that push them and keep a history."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile
from typing import Any, NamedTuple, Self, TypeVar

from transom.adapter import Host
from transom.errors import RetryLater, TransomError
from transom.events import Event
from transom.tasks import Backoff

log = logging.getLogger(__name__)

T = TypeVar("T")
Job = Callable[[], Awaitable[object]]
Plan = Callable[[], Awaitable[Mapping[str, Job]]]
"""Finds out what was missed: for each channel, the job that catches up on it."""

_SWEEPERS = 4
_FAREWELL_SECONDS = 3
_BATCH = 25
"""The most events for one transaction, which on SQLite every other chat waits for."""


class _Entry(NamedTuple):
    job: Callable[[], Awaitable[Any]]
    done: asyncio.Future[bool]
    reads_message: bool = False
    is_change: bool = False


async def persist(attempt: Callable[[], Awaitable[T]]) -> T:
    """Try until the answer is something other than `RetryLater`."""
    backoff = Backoff(0.1, 10)
    while True:
        try:
            return await attempt()
        except RetryLater as error:
            log.warning("Intake is waiting: %s", error)
            await asyncio.sleep(error.after or backoff.pause())


async def offer(host: Host, events: Sequence[Event]) -> None:
    """Return once the host has stored these events of one chat."""
    for start in range(0, len(events), _BATCH):
        await persist(partial(host.accept_all, events[start : start + _BATCH]))


class Lanes:
    """Runs each channel's jobs one at a time and in order, and different channels side by side."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._lanes: dict[str, deque[_Entry]] = {}
        self._held: list[tuple[str, _Entry]] | None = None
        self._owed: dict[str, Job] = {}
        self._recovery: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[Any]] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        """A message that is still waiting will be found in history by the next gateway. A change may not be."""
        waiting = [*((channel, entry) for channel, lane in self._lanes.items() for entry in lane), *(self._held or ())]
        for _channel, entry in waiting:
            entry.done.cancel()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        with suppress(TimeoutError):
            async with asyncio.timeout(_FAREWELL_SECONDS):
                for channel, entry in waiting:
                    if entry.is_change:
                        await _succeeds(channel, entry.job)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run something outside the order, for no longer than the lanes last."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def submit(self, channel: str, job: Job) -> asyncio.Future[bool]:
        """Queue a job, which is repeated on `RetryLater`. The future says whether it succeeded."""
        return self._queue(channel, _Entry(job, asyncio.Future()))

    def submit_change(self, channel: str, job: Job) -> None:
        """Queue an edit, a deletion or a reaction that the platform will not send again. It is done even on leaving."""
        self._queue(channel, _Entry(job, asyncio.Future(), is_change=True))

    def submit_message(self, channel: str, read: Callable[[], Awaitable[Event | None]]) -> asyncio.Future[bool]:
        """Queue a message for the host. Those that wait side by side are stored together."""
        return self._queue(channel, _Entry(read, asyncio.Future(), reads_message=True))

    def _queue(self, channel: str, entry: _Entry) -> asyncio.Future[bool]:
        if self._held is None:
            self._enter(channel, entry)
        else:
            self._held.append((channel, entry))
        return entry.done

    def recover(self, plan: Plan) -> None:
        """Events may have been missed: put each channel's catch-up before whatever is submitted from now on."""
        # Nothing new may be stored until the plan is made, or the newest stored id would jump over the gap.
        self._held = self._held or []
        if self._recovery:
            self._recovery.cancel()
        self._recovery = self.spawn(self._recover(plan))

    async def _recover(self, plan: Plan) -> None:
        try:
            self._owed.update(await persist(plan))
        except Exception:
            log.exception("Could not find out which messages were missed")
        held, self._held = self._held or [], None
        for channel, entry in held:
            self._enter(channel, entry)
        await asyncio.gather(*(self._sweep() for _ in range(_SWEEPERS)))

    async def _sweep(self) -> None:
        # History is rate limited, so quiet channels go a few at a time. One where somebody speaks jumps this queue.
        while self._owed:
            channel = next(iter(self._owed))
            await self.submit(channel, self._owed.pop(channel))

    def _enter(self, channel: str, entry: _Entry) -> None:
        if channel not in self._lanes:
            self._lanes[channel] = deque()
            self.spawn(self._drain(channel))
        if catch_up := self._owed.pop(channel, None):
            self._lanes[channel].append(_Entry(catch_up, asyncio.Future()))
        self._lanes[channel].append(entry)

    async def _drain(self, channel: str) -> None:
        lane = self._lanes[channel]
        while lane:
            if messages := list(takewhile(lambda entry: entry.reads_message, islice(lane, _BATCH))):
                outcomes = await self._store(channel, messages)
            else:
                outcomes = [await _succeeds(channel, lane[0].job)]
            for succeeded in outcomes:
                if not (done := lane.popleft().done).cancelled():
                    done.set_result(succeeded)
        del self._lanes[channel]

    async def _store(self, channel: str, messages: Sequence[_Entry]) -> list[bool]:
        events: list[Event] = []

        async def read(message: _Entry) -> None:
            if event := await message.job():
                events.append(event)

        were_read = [await _succeeds(channel, partial(read, message)) for message in messages]
        stored = await _succeeds(channel, partial(offer, self._host, events))
        return [was_read and stored for was_read in were_read]


async def _succeeds(channel: str, job: Job) -> bool:
    try:
        await persist(job)
    except TransomError as error:
        log.warning("Could not read from channel %s: %s", channel, error)
    except Exception:
        log.exception("Could not take in an event from channel %s", channel)
    else:
        return True
    return False
