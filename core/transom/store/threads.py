"""The threads that wait for the database."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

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
