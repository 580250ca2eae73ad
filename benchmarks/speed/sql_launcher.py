"""Run Transom, and append the start of each SQL statement to the file that BENCHMARK_STATEMENTS names.

It listens at the drivers, so it sees the same of any version.
"""

import os
import runpy
import sqlite3.dbapi2
from typing import Any

import psycopg


def log_statements(path: str) -> None:
    log = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    connect, execute = sqlite3.connect, psycopg.Cursor.execute

    def note(statement: object) -> None:
        os.write(log, " ".join(str(statement)[:100].split()).encode() + b"\n")

    def connect_traced(*args: Any, **options: Any) -> sqlite3.Connection:
        connection = connect(*args, **options)
        connection.set_trace_callback(note)
        return connection

    def execute_traced(cursor: psycopg.Cursor, query: Any, *args: Any, **options: Any) -> psycopg.Cursor:
        note(query)
        return execute(cursor, query, *args, **options)

    sqlite3.connect = sqlite3.dbapi2.connect = connect_traced
    psycopg.Cursor.execute = execute_traced


if __name__ == "__main__":
    log_statements(os.environ["BENCHMARK_STATEMENTS"])
    runpy.run_module("transom_cli", run_name="__main__")
