"""1e70d9d wrote spend twice, split in two ways. As model calls, it gives the sums of both."""

import pytest

from tests.release import home
from tests.release.office import office_of
from transom.db.store import Store

SUMS = "sum(calls), sum(prompt), sum(output), sum(cached), sum(usd), sum(estimated), sum(unpriced)"
SPLITS = {"usage": "day, conversation, session", "charges": 'day, "group", profile'}


def sums(database_url, source, keys):
    with home.connected(database_url) as database:
        rows = database.execute(f"SELECT {keys}, {SUMS} FROM {source} GROUP BY {keys}").fetchall()
    return {(*row[:3], n): float(figure) for row in rows if None not in row for n, figure in enumerate(row[3:])}


async def test_every_sum_is_as_it_was(bot, database_url):
    async with office_of(bot, database_url) as office:
        office.restore()
        with home.connected(database_url) as database:
            # Each person's day is split again, in ways that do not line up, beside the spend of someone erased.
            database.execute(
                "INSERT INTO usage SELECT DISTINCT conversation, 99, day, person, 3, 70, 7, 0, 0.7, 1, 0 FROM usage"
            )
            for profile, figures in (("a", "1, 30, 6, 0, 0.1, 1, 0"), ("b", "2, 40, 1, 0, 0.6, 0, 0")):
                figures = ", ".join(f"count(*) * {each}" for each in figures.split(", "))
                database.execute(
                    f"INSERT INTO charges SELECT day, person, 'x:1', '{profile}', '', {figures} FROM usage "
                    "WHERE session = 99 GROUP BY day, person"
                )
            database.execute(
                "INSERT INTO charges SELECT max(day), '(erased)', '', 'a', '', 1, 2, 3, 0, 4, 0, 0 FROM usage"
            )
        before = {table: sums(database_url, table, keys) for table, keys in SPLITS.items()}
        store = Store(database_url)
        await store.open()
        await store.aclose()
    for table, keys in SPLITS.items():
        assert len(before[table]) > 20 and sums(database_url, "model_calls", keys) == pytest.approx(before[table])
    with home.connected(database_url) as database:
        assert database.execute("SELECT count(*) FROM model_calls WHERE role = ''").fetchone()[0] == 1
