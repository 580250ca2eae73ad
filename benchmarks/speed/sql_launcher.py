"""Run Transom, and append the start of each SQL statement to the file that BENCHMARK_STATEMENTS names.

It listens at the drivers, so it sees the same of any version.
"""

import os
import runpy
import sqlite3.dbapi2
from collections.abc import Callable
from functools import partial
from typing import Any

import psycopg


def log_statements(path: str) -> None:
    log = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def logged(execute: Callable[..., Any]) -> Callable[..., Any]:
        def run(cursor: Any, statement: object, *args: Any, **options: Any) -> Any:
            os.write(log, " ".join(str(statement)[:100].split()).encode() + b"\n")
            return execute(cursor, statement, *args, **options)

        return run

    class Cursor(sqlite3.Cursor):
        execute, executemany = logged(sqlite3.Cursor.execute), logged(sqlite3.Cursor.executemany)

    class Connection(sqlite3.Connection):
        def cursor(self) -> Cursor:
            return super().cursor(Cursor)

        def execute(self, *args: Any) -> Cursor:
            return self.cursor().execute(*args)

        def executemany(self, *args: Any) -> Cursor:
            return self.cursor().executemany(*args)

    sqlite3.connect = sqlite3.dbapi2.connect = partial(sqlite3.connect, factory=Connection)
    psycopg.Cursor.execute = logged(psycopg.Cursor.execute)
    psycopg.Cursor.executemany = logged(psycopg.Cursor.executemany)


if __name__ == "__main__":
    log_statements(os.environ["BENCHMARK_STATEMENTS"])
    runpy.run_module("transom_cli", run_name="__main__")
