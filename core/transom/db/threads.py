"""The threads that wait for the database."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

T = TypeVar("T")


class Threads:
    """A pool in which urgent jobs go first. One more thread is kept for them, in case all the others are stuck."""

    def __init__(self, size: int) -> None:
        self._shared = ThreadPoolExecutor(size, "store")
        self._reserved = ThreadPoolExecutor(1, "store-urgent")
        self._urgent: deque[tuple[Callable[[], Any], Future[Any]]] = deque()

    def submit(self, job: Callable[[], T], *, urgent: bool = False) -> Future[T]:
        if not urgent:
            return self._shared.submit(self._run_after_urgent, job)
        future: Future[T] = Future()
        self._urgent.append((job, future))
        self._reserved.submit(self._run_urgent)
        return future

    def shutdown(self) -> None:
        self._shared.shutdown()
        self._reserved.shutdown()

    def _run_after_urgent(self, job: Callable[[], T]) -> T:
        self._run_urgent()
        return job()

    def _run_urgent(self) -> None:
        while True:
            try:
                job, future = self._urgent.popleft()
            except IndexError:
                return
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except BaseException as error:
                    future.set_exception(error)


Step: TypeAlias = Callable[[Connection], Any]

_GROUP_SECONDS = 0.05
"""No more writes join a transaction that has taken this long, since the first is kept waiting for the last."""


@dataclass(frozen=True, slots=True)
class _Write:
    step: Step
    asked_at: float = field(default_factory=time.monotonic)
    future: Future[Any] = field(default_factory=Future)


class GroupCommit:
    def __init__(self, transact: Callable[[Step, float], Any]) -> None:
        """`transact` runs a step in a transaction of its own and commits. It is told since when the step has waited."""
        self._transact = transact
        self._waiting: deque[_Write] = deque()
        self._thread = ThreadPoolExecutor(1, "store")

    def submit(self, step: Step, *, urgent: bool) -> Future[Any]:
        """The future is settled only after the commit, with the step's own result or error."""
        write = _Write(step)
        if urgent:
            self._waiting.appendleft(write)
        else:
            self._waiting.append(write)
        self._thread.submit(self._commit_next)
        return write.future

    def shutdown(self) -> None:
        self._thread.shutdown()

    def _take(self) -> _Write | None:
        while self._waiting:
            write = self._waiting.popleft()
            if write.future.set_running_or_notify_cancel():
                return write
        return None

    def _commit_next(self) -> None:
        if (first := self._take()) is None:
            return
        if not self._waiting:
            self._commit_alone(first)
            return
        group = [first]
        try:
            settlements = self._transact(partial(self._run_group, group), first.asked_at)
        except BaseException:
            # Nothing was stored. The cause may be one write's, such as a file too large for the disk.
            for write in group:
                self._commit_alone(write)
        else:
            for settle in settlements:
                settle()

    def _commit_alone(self, write: _Write) -> None:
        try:
            write.future.set_result(self._transact(write.step, write.asked_at))
        except BaseException as error:
            write.future.set_exception(error)

    def _run_group(self, group: list[_Write], tx: Connection) -> list[Callable[[], None]]:
        """Run the group's first write, and add to it those that were waiting when it began."""
        full_at = time.monotonic() + _GROUP_SECONDS
        others = len(self._waiting)
        settlements = [_run_under_savepoint(tx, group[0])]
        while len(group) <= others and time.monotonic() < full_at and (write := self._take()):
            group.append(write)
            settlements.append(_run_under_savepoint(tx, write))
        return settlements


def _run_under_savepoint(tx: Connection, write: _Write) -> Callable[[], None]:
    """Return what tells the writer how it went."""
    # Straight to the driver: SQLAlchemy's savepoints cost more than most steps do.
    sqlite = tx.connection.cursor()
    sqlite.execute("SAVEPOINT step")
    try:
        settle = partial(write.future.set_result, write.step(tx))
    except DBAPIError:
        raise  # After some of its errors SQLite has rolled back the whole transaction.
    except Exception as error:
        sqlite.execute("ROLLBACK TO step")
        settle = partial(write.future.set_exception, error)
    sqlite.execute("RELEASE step")
    return settle
