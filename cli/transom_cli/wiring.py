"""Choosing the parts that a config asks for. Nothing is imported that is not used."""

import asyncio
import ctypes
import gc
import platform
import socket
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from pkgutil import resolve_name
from secrets import token_hex
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from transom.adapter import Adapter
from transom.broker import Broker
from transom.broker.local import LocalBroker
from transom.config import Config
from transom.config.platforms import Platform
from transom.db.store import Store
from transom.errors import ConfigError
from transom_gateway.rates import PerMinute

if TYPE_CHECKING:
    from transom_gateway.gateway import Gateway
    from transom_workers.worker import Worker


@dataclass(slots=True)
class ProcessState:
    config: Config
    store: Store
    broker: Broker
    stopping: asyncio.Event
    receives: bool
    works: bool
    opened: bool = False
    gateways: Sequence["Gateway"] = ()
    worker: "Worker | None" = None
    rates: PerMinute = field(init=False)
    """What each person has sent lately, through any gateway."""

    def __post_init__(self) -> None:
        self.rates = PerMinute(broker=self.broker)

    @property
    def worker_started(self) -> bool:
        return self.worker is not None and self.worker.started.is_set()


def adapter(settings: Platform) -> Adapter:
    make: Callable[[Platform], Adapter] = resolve_name(settings.adapter)
    return make(settings)


def adapters(config: Config) -> list[Adapter]:
    return [adapter(settings) for settings in config.platforms.values()]


def broker(config: Config) -> Broker:
    if config.redis_url is None:
        return LocalBroker()
    from transom.broker.shared import RedisBroker

    return RedisBroker(config.redis_url.get_secret_value())


@asynccontextmanager
async def open_store(config: Config) -> AsyncIterator[Store]:
    store = Store(config.database_url.get_secret_value())
    try:
        await store.open()
        yield store
    finally:
        await store.aclose()


@dataclass(frozen=True, slots=True)
class Seat:
    number: int
    holder: str


@contextmanager
def take_seat(home: Path, role: str) -> Iterator[Seat]:
    """The lowest number that no live process of this role has in this home, and a name that goes with it.

    The lock dies with its process. So whoever gets the seat next may take over its leases at once, under its name.
    """
    try:
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        for number in count(1):
            path = home / "run" / f"{role}-{number}"
            lock = FileLock(path.with_suffix(".lock"))
            try:
                lock.acquire(blocking=False)
                break
            except Timeout:
                continue
        if not (path.exists() and path.read_text()):
            path.write_text(token_hex(4))
        seat = Seat(number, f"{socket.gethostname()}-{path.read_text()}")
    except OSError as error:
        raise ConfigError(f"Cannot write to {home}: {error.strerror}. Set TRANSOM_HOME to a folder of yours.") from None
    try:
        yield seat
    finally:
        lock.release()


_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # From glibc's malloc.h.
_TRIM_SECONDS = 5
_QUIET_CPU_SECONDS = 0.05
_COLLECT_AFTER_CPU_SECONDS = 1


def give_back_freed_memory() -> None:
    """Left to itself, glibc learns from one large file to keep blocks of that size, in every thread that held it.

    And it keeps all free pages that lie below one in use, until it is asked for them.
    """
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_THRESHOLD, 2**20)
    libc.mallopt(_M_TRIM_THRESHOLD, 2 * 2**20)
    libc.mallopt(_M_ARENA_MAX, 2)

    def trim() -> None:
        collected_at = 0.0
        while True:
            before = time.process_time()
            time.sleep(_TRIM_SECONDS)
            now = time.process_time()
            # Python looks for cycles only as new objects are made, so a quiet process would keep the last load's.
            if now - before < _QUIET_CPU_SECONDS and now - collected_at > _COLLECT_AFTER_CPU_SECONDS:
                gc.collect()
                collected_at = now
            libc.malloc_trim(0)

    threading.Thread(target=trim, name="trim", daemon=True).start()
