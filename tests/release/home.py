"""The home that `record_home` left behind, put back in place. The SQL here speaks the released schema."""

import json
import re
import sqlite3
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg

from tests.support.bot import profile

RECORDED = Path(__file__).parent / "recorded/0002"
CONVERSATIONS = range(1, 6)
DAY = 86_400

_TIMES = {
    "blobs": ["at"],
    "conversations": ["active_at", "lease_until"],
    "inbox": ["at"],
    "leases": ["until"],
    "ledgers": ["at"],
    "messages": ["at"],
    "outbox": ["at"],
    "overheard": ["at"],
    "pairings": ["expires_at"],
    "reminders": ["due_at"],
    "requests": ["at"],
    "summaries": ["at"],
}
_TIME_IN_A_BODY = re.compile(r'("(?:sent_at|at)": ?)([\d.]+)')


def configure(bot, database_url):
    """Write the indexed file, and return the config tables that the home goes with."""
    (bot.folder / "docs").mkdir()
    (bot.folder / "docs/depot.md").write_text("# Depot\n\nThe depot code is QX-7731.\n")
    prices = {"input_usd_per_million": 100, "output_usd_per_million": 200}
    return {
        "database_url": database_url,
        "profiles": [profile(bot.provider, vision=True, **prices), profile(bot.provider, "second", **prices)],
        "context": {
            "compression": {"keep_recent": 2},
            "rag": {"index_paths": ["docs"], "profile": "main", "model": "embedder"},
        },
        "limits": {"daily_usd_per_user": 1000},
    }


def kind_of(database_url):
    return database_url.partition(":")[0]


@contextmanager
def connected(database_url):
    if kind_of(database_url) == "sqlite":
        with closing(sqlite3.connect(database_url.removeprefix("sqlite:///"), isolation_level=None)) as database:
            yield database
    else:
        with psycopg.connect(database_url, autocommit=True) as database:
            yield database


def restore(database_url, workspace, *, stopped_ago=None):
    """With `stopped_ago`, every time in it is moved, as if the release had stopped that many seconds ago."""
    for name, text in json.loads((RECORDED / "workspace.json").read_text()).items():
        (workspace / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / name).write_text(text)
    dump = (RECORDED / f"{kind_of(database_url)}.sql").read_text()
    recorded_at = int(re.match(r"-- Recorded at (\d+)", dump)[1])
    shift = 0 if stopped_ago is None else int(time.time()) - stopped_ago - recorded_at
    days = (recorded_at + shift) // DAY - recorded_at // DAY
    with connected(database_url) as database:
        load = getattr(database, "executescript", database.execute)
        load(_TIME_IN_A_BODY.sub(lambda found: f"{found[1]}{float(found[2]) + shift}", dump))
    with connected(database_url) as database:
        for table, columns in _TIMES.items():
            for column in columns:
                database.execute(f'UPDATE {table} SET "{column}" = "{column}" + {shift} WHERE "{column}" > 0')
        for table in ("usage", "budgets"):
            database.execute(f"UPDATE {table} SET day = day + {days}")
