"""Connections and transactions, kept off the event loop."""

import asyncio
import logging
import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, InterfaceError, OperationalError

from transom.backoff import Backoff
from transom.errors import ConfigError, RetryLater
from transom.store.migrate import migrate

P = ParamSpec("P")
T = TypeVar("T")
Tx: TypeAlias = Connection

log = logging.getLogger(__name__)

_POSTGRES_THREADS = 6
# A process that freezes inside a transaction must not keep its row locks for longer than its lease.
_POSTGRES_OPTIONS = "-c idle_in_transaction_session_timeout=5000"
_NEEDS_THE_OPERATOR = ("authentication failed", "does not exist", "no password supplied", "not a database")


class StoreUnavailable(RetryLater):
    """The database is down, locked or full. If that struck during the commit, the change may have been made."""


class Store:
    def __init__(self, url: str) -> None:
        self.url = _parse(url)
        self.writable = True
        """Whether the last write went through."""
        self._sqlite = self.url.get_backend_name() == "sqlite"
        self._engine = _sqlite_engine(self.url) if self._sqlite else _postgres_engine(self.url)
        # SQLite has one writer at a time. Queueing here is fairer and faster than its own sleep-and-retry.
        self._write_lock = threading.Lock() if self._sqlite else nullcontext()
        self._writers = ThreadPoolExecutor(1 if self._sqlite else _POSTGRES_THREADS, "store")
        self._readers = ThreadPoolExecutor(2, "store-read") if self._sqlite else self._writers
        self._urgent = ThreadPoolExecutor(1, "store-urgent")

    def __str__(self) -> str:
        return str(self.url.database) if self._sqlite else str(self.url.set(drivername="postgresql", query={}))

    async def open(self, *, wait: bool = False) -> None:
        """Bring the schema up to date. With `wait`, keep trying while the server is away."""
        backoff = Backoff(0.2, 3)
        while True:
            try:
                return await self.write(migrate)
            except StoreUnavailable as error:
                if any(sign in str(error) for sign in _NEEDS_THE_OPERATOR):
                    raise ConfigError(f"{error} Check database_url.") from None
                if not wait:
                    raise
                log.warning("%s Waiting for it.", error)
            await asyncio.sleep(backoff.pause())

    async def read(self, step: Callable[Concatenate[Tx, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._submit(self._readers, lambda tx: step(tx, *args, **kwargs), writes=False)

    async def write(self, step: Callable[Concatenate[Tx, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `step` in one transaction, which is on disk when this returns."""
        return await self._submit(self._writers, lambda tx: step(tx, *args, **kwargs), writes=True)

    async def write_urgently(self, step: Callable[Concatenate[Tx, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Like `write`, but ahead of the queue: a lease must not run out because its holder is busy."""
        return await self._submit(self._urgent, lambda tx: step(tx, *args, **kwargs), writes=True)

    async def aclose(self) -> None:
        for pool in (self._writers, self._readers, self._urgent):
            await asyncio.to_thread(pool.shutdown)
        self._engine.dispose()

    async def _submit(self, pool: ThreadPoolExecutor, step: Callable[[Tx], T], *, writes: bool) -> T:
        return await asyncio.get_running_loop().run_in_executor(pool, partial(self._run, step, writes))

    def _run(self, step: Callable[[Tx], T], writes: bool, *, again: bool = True) -> T:
        committing = False
        try:
            with self._write_lock if writes else nullcontext(), self._engine.begin() as tx:
                if writes and self._sqlite:
                    tx.exec_driver_sql("BEGIN IMMEDIATE")
                result = step(tx)
                committing = True
            if writes:
                self.writable = True
            return result
        except DBAPIError as error:
            if error.connection_invalidated and again and not committing:
                return self._run(step, writes, again=False)  # The pool held a connection from before a restart.
            passing = error.connection_invalidated or isinstance(error, OperationalError | InterfaceError)
            if not passing and type(error.orig) is not sqlite3.DatabaseError:
                raise
            self.writable = False
            cause = str(error.orig).splitlines()[0].rstrip(".")
            raise StoreUnavailable(f"The database at {self} cannot be used: {cause}.") from None


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url and url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise ConfigError("database_url must look like postgresql://user:password@host/name or sqlite:///path/to/file.")


def _postgres_engine(url: URL) -> Engine:
    arguments = {"connect_timeout": 5, "tcp_user_timeout": 15_000, "options": _POSTGRES_OPTIONS}
    return create_engine(
        url,
        pool_size=_POSTGRES_THREADS + 1,
        hide_parameters=True,
        connect_args={name: value for name, value in arguments.items() if name not in url.query},
    )


def _sqlite_engine(url: URL) -> Engine:
    path = Path(str(url.database))
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise ConfigError(f"Cannot create {path}: {error.strerror}. Set TRANSOM_HOME or database_url.") from None
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": 10, "isolation_level": None})

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _record: object) -> None:
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine
