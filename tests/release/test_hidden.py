"""1e70d9d indexed hidden columns and rows. After the upgrade they are never served, and they leave the database."""

import asyncio

from tests.release import home
from tests.release.office import office_of
from tests.support.waiting import until
from transom_workers.knowledge.index import sync


async def test_old_chunks_are_not_served_while_the_files_are_read_again(bot, provider, database_url, monkeypatch):
    go_on, isolated = asyncio.Event(), sync.isolated

    async def held(*arguments):
        await go_on.wait()
        return await isolated(*arguments)

    def stored():
        with home.connected(database_url) as database:
            return " ".join(text for (text,) in database.execute("SELECT text FROM chunks"))

    monkeypatch.setattr(sync, "isolated", held)
    async with office_of(bot, database_url) as office:
        await office.restore().start()
        assert "HERON" in stored() and "EGRET" in stored()
        during = await bot.ask("/search staff HERON EGRET")
        assert "still" in during and "staff.xlsx" not in during

        go_on.set()
        await until(lambda: "HERON" not in stored())
        after = await bot.ask("/search staff")
        assert "staff.xlsx" in after and "HERON" not in after and "EGRET" not in after + stored()
