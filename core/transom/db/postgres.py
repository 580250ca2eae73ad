"""Connections to PostgreSQL that give up on a server which has gone silent."""

import math
import time
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from sqlalchemy import URL, Engine, create_engine, event

T = TypeVar("T")

_CONNECT_SECONDS = 5
# A process that freezes inside a transaction must not keep its row locks for longer than its lease. This also ends a
# transaction that its client has given up on, so a commit that was stuck on the way cannot land later.
_IDLE_SECONDS = 5
# A server that is only slow gives up first, and so stops working on what nobody waits for.
_STATEMENT_SHARE = 0.8


class _Connection(psycopg.Connection[Any]):
    """TCP's own timeouts are not enough: a frozen server's kernel, or a proxy, goes on acknowledging packets."""

    patience = math.inf
    """For how many seconds the server may be silent while it owes an answer."""

    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        return super().wait(self._until_silent(gen), *args, **kwargs)

    def _until_silent(self, exchange: PQGen[T]) -> PQGen[T]:
        """psycopg resumes an exchange when its socket is ready, and ten times a second when it is not."""
        heard_at = time.monotonic()
        try:
            wanted = next(exchange)
            while True:
                ready = yield wanted
                if ready:
                    heard_at = time.monotonic()
                elif time.monotonic() - heard_at > self.patience:
                    self.pgconn.finish()
                    raise psycopg.OperationalError(f"it did not answer for {self.patience:g} s")
                wanted = exchange.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result


def engine(url: URL, connections: int, patience: float) -> Engine:
    timeouts = {"idle_in_transaction_session_timeout": _IDLE_SECONDS, "statement_timeout": patience * _STATEMENT_SHARE}
    defaults = {
        "connect_timeout": math.ceil(min(_CONNECT_SECONDS, patience)),
        "tcp_user_timeout": 15_000,
        "options": " ".join(f"-c {name}={seconds * 1000:.0f}" for name, seconds in timeouts.items()),
    }
    arguments = {name: value for name, value in defaults.items() if name not in url.query}
    made = create_engine(url, pool_size=connections, hide_parameters=True, connect_args=arguments)

    @event.listens_for(made, "do_connect")
    def connect(_dialect: object, _record: object, args: list[Any], kwargs: dict[str, Any]) -> _Connection:
        connection = _Connection.connect(*args, **kwargs)
        connection.patience = patience
        return connection

    @event.listens_for(made, "checkout")
    def restore_deadline(connection: _Connection, _record: object, _proxy: object) -> None:
        connection.patience = patience  # The last transaction may have lifted it.

    return made
