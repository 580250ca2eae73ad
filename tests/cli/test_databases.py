"""Backup, restore and the move to PostgreSQL, by the steps in docs/operations.md."""

import shutil
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest
from sqlalchemy import delete

from tests.core.db.rows import everything, put
from tests.core.db.test_retention import NOW, one_of_each
from transom.db.store import Store
from transom.turns.tables import INBOX


async def contents(url):
    store = Store(url)
    try:
        await store.open()
        return await store.read(everything) | {"leases": [], "processes": []}
    finally:
        await store.aclose()


async def remembers_only_the_boat(bot):
    assert await bot.ask("what is it called?") == "re: what is it called?"
    request = bot.provider.requests[-1].text
    assert "my boat is Wren" in request and "after the backup" not in request


async def test_a_sqlite_backup_made_while_serving_restores(bot, transom, tmp_path):
    await bot.start()
    await bot.ask("my boat is Wren")
    assert (await transom("backup", "copy.db")).code == 0
    assert stat.S_IMODE((tmp_path / "copy.db").stat().st_mode) == 0o600
    await bot.ask("after the backup")
    assert "File exists" in (await transom("backup", "copy.db")).err
    await bot.stop()
    for file in bot.config.home.glob("transom.db*"):
        file.unlink()
    assert "holds nothing" in (await transom("backup", "other.db")).err
    shutil.copy(tmp_path / "copy.db", bot.config.home / "transom.db")
    await remembers_only_the_boat(await bot.start())


async def test_a_postgresql_dump_made_while_serving_restores(bot, transom, postgres):
    old, new = postgres.new_database(), postgres.new_database()
    await bot.start(database_url=old)
    await bot.ask("my boat is Wren")
    assert "pg_dump" in (await transom("backup", "copy.db")).err
    dump = subprocess.run([postgres.bin / "pg_dump", "--format=custom", old], check=True, capture_output=True).stdout
    await bot.ask("after the backup")
    subprocess.run([postgres.bin / "pg_restore", "--single-transaction", "--dbname", new], input=dump, check=True)
    await remembers_only_the_boat(await bot.start(database_url=new))


async def test_a_bot_moves_to_postgresql_and_numbers_go_on(bot, transom, postgres):
    await bot.start()
    await bot.ask("my boat is Wren")
    file, url = bot.config.home / "transom.db", postgres.new_database()
    assert "still using" in (await transom("copy-database", file, TRANSOM_DATABASE_URL=url)).err
    await bot.store.write(lambda tx: tx.execute(delete(INBOX)))  # As pruning leaves it.
    await bot.stop()
    assert (await transom("copy-database", file, TRANSOM_DATABASE_URL=url)).code == 0
    await remembers_only_the_boat(await bot.start(database_url=url))
    assert [row["turn"] for row in (await bot.store.read(everything))["messages"]] == [1, 1, 2, 2]


async def test_every_row_of_every_table_is_copied_once(transom, sqlite_store, postgres):
    url = postgres.new_database()
    await sqlite_store.write(one_of_each, NOW - 60)
    await sqlite_store.write(put, "conversations", chat="é 东 🙂", direct=True)
    assert (await transom("copy-database", sqlite_store, TRANSOM_DATABASE_URL=url)).code == 0
    again = await transom("copy-database", sqlite_store, TRANSOM_DATABASE_URL=url)
    assert again.code == 1 and "already holds" in again.err
    assert await contents(url) == await contents(str(sqlite_store.url))


@pytest.mark.parametrize(
    ("name", "words"),
    [("absent", "no such file"), ("text", "cannot be read"), ("other", "not a Transom"), ("newer", "format 9999")],
)
async def test_another_file_is_refused_untouched(transom, tmp_path, postgres, name, words):
    (tmp_path / "text").write_text("not a database " * 20)
    for file, table in (("other", "notes"), ("newer", "alembic_version")):
        with closing(sqlite3.connect(tmp_path / file)) as database:
            database.execute(f"CREATE TABLE {table} AS SELECT '9999' AS version_num")
    before = (tmp_path / "other").read_bytes()
    ran = await transom("copy-database", name, TRANSOM_DATABASE_URL=postgres.new_database())
    assert ran.code == 1 and words in ran.err
    assert (tmp_path / "other").read_bytes() == before and not (tmp_path / "absent").exists()
