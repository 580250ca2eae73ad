"""Copies of a whole SQLite database: to a file, and into PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, create_engine, func, insert, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import NullPool

from transom.db import leases, schema
from transom.db.migrate import HEAD, migrate, revision
from transom.db.schema import LEASES, PROCESSES
from transom.db.sql import lift_deadlines
from transom.db.store import Tx
from transom.errors import ConfigError

_BATCH_ROWS, _BATCH_BYTES = 2000, 8 * 2**20
# Processes do not move, and nor do their leases.
_TABLES = [table for table in schema.metadata.sorted_tables if table not in (LEASES, PROCESSES)]


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, isolation_level=None, timeout=10)


def back_up(source: Path, target: Path) -> None:
    """Write one consistent moment of a database that may be in use, to a new file that only its owner can read."""
    try:
        target.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise ConfigError(f"Cannot create {target}: {error.strerror}. Name a new file in a folder of yours.") from None
    try:
        with closing(_read_only(source)) as original, closing(sqlite3.connect(target)) as copy:
            original.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # One file, which can be read where it cannot be written.
    except BaseException as error:
        target.unlink()
        if isinstance(error, sqlite3.Error):
            raise ConfigError(f"No backup of {source} was made: {error}. Check that file, and the space.") from None
        raise


def fill_from(tx: Tx, path: Path) -> int:
    """Copy a SQLite file into this PostgreSQL database, which must be empty. Return the number of rows."""
    lift_deadlines(tx)
    tx.execute(text(f"LOCK TABLE {', '.join(table.name for table in _TABLES)} IN EXCLUSIVE MODE"))
    if used := [table.name for table in _TABLES if tx.scalar(select(1).select_from(table).limit(1))]:
        raise ConfigError(
            f"The PostgreSQL database already holds {used[0]}, and nothing was changed. Copy into a new database."
        )
    try:
        with _in_todays_format(path) as source:
            _require_at_rest(source, path)
            rows = _copy_rows(source, tx)
            # From SQLite's own counters: the transcript names turns whose rows were pruned long ago.
            for name, last in source.exec_driver_sql("SELECT name, seq FROM sqlite_sequence WHERE seq > 0"):
                tx.execute(select(func.setval(func.pg_get_serial_sequence(name, "id"), last)))
    except DBAPIError as error:
        if isinstance(error.orig, sqlite3.Error):
            raise ConfigError(f"{path} cannot be read: {error.orig}. Name Transom's SQLite file.") from None
        raise
    tx.execute(text("ANALYZE " + ", ".join(table.name for table in _TABLES)))
    return rows


@contextmanager
def _in_todays_format(path: Path) -> Iterator[Connection]:
    """The file itself is never changed: an older format is migrated in a temporary copy."""
    with create_engine("sqlite://", creator=lambda: _read_only(path), poolclass=NullPool).connect() as source:
        source.exec_driver_sql("BEGIN")
        if (found := revision(source)) is None:
            raise ConfigError(f"{path} is not a Transom database. It is transom.db in the home, unless you moved it.")
        if found == HEAD:
            yield source
            return
    with TemporaryDirectory() as folder:
        back_up(path, copy := Path(folder, path.name))
        with create_engine("sqlite://", creator=lambda: sqlite3.connect(copy), poolclass=NullPool).begin() as source:
            migrate(source)
            yield source


def _require_at_rest(source: Connection, path: Path) -> None:
    if leases.live(source, leases.WORKER) or leases.live(source, leases.GATEWAY):
        raise ConfigError(
            f"Transom is still using {path}. Stop it, or what it stores from now on would be left behind."
        )


def _copy_rows(source: Connection, target: Tx) -> int:
    total = 0
    for table in _TABLES:
        batch, size = [], 0
        for row in source.execute(select(table)):
            batch.append(row._asdict())
            size += sum(len(value) for value in row if isinstance(value, str | bytes))
            total += 1
            if len(batch) == _BATCH_ROWS or size > _BATCH_BYTES:
                target.execute(insert(table), batch)
                batch, size = [], 0
        if batch:
            target.execute(insert(table), batch)
    return total
