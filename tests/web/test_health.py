import asyncio
import math
import socket
from contextlib import asynccontextmanager, suppress

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.emulators.discord import DiscordEmulator
from tests.emulators.provider import Say
from tests.support.bot import profile, write_config
from tests.support.servers import Redis, free_port
from tests.support.waiting import until
from transom.config import load_config
from transom.errors import ConfigError
from transom_cli.processes import run


class Watched:
    def __init__(self):
        self.listen = f"127.0.0.1:{free_port()}"

    async def get(self, path):
        async with aiohttp.request("GET", f"http://{self.listen}{path}") as response:
            return response.status, await (response.json() if path == "/readyz" else response.text())

    async def once(self, condition):
        """The status and the checks of `/readyz`, once the checks meet a condition."""

        async def met():
            with suppress(aiohttp.ClientConnectionError):
                status, body = await self.get("/readyz")
                return condition(body["checks"]) and (status, body["checks"])

        return await until(met)

    async def metrics(self):
        families = text_string_to_metric_families((await self.get("/metrics"))[1])
        return {":".join([s.name, *s.labels.values()]): s.value for family in families for s in family.samples}


@asynccontextmanager
async def running(folder, tables, http=None, **halves):
    watched, stopping = Watched(), asyncio.Event()
    config = load_config(
        write_config(folder / "other.toml", tables | {"http": {"listen": watched.listen} | (http or {})})
    )
    task = asyncio.create_task(run(config, stopping, **halves))
    try:
        yield watched
    finally:
        stopping.set()
        await task


async def test_one_bad_token_is_reported_and_the_process_is_ready(bot):
    watched = Watched()
    async with DiscordEmulator() as discord:
        await bot.start(http={"listen": watched.listen}, discord=discord.settings | {"token": "a-wrong-token"})
        status, checks = await watched.once(lambda checks: checks["worker"] == "ok" and "token" in checks["discord"])
    assert (status, checks["database"], checks["telegram"]) == (200, "ok", "ok")
    assert "a-wrong-token" not in checks["discord"]


async def test_the_console_makes_a_process_ready_only_where_there_is_no_platform(tmp_path, provider):
    def is_up(checks):
        return checks.get("web") == checks.get("api") == checks["worker"] == checks["database"] == "ok"

    tables, http = {"profiles": [profile(provider)]}, {"console": True, "api": True}
    async with running(tmp_path, tables, http, gateway=True, worker=True) as watched:
        assert (await watched.once(is_up))[0] == 200
    async with DiscordEmulator() as discord:
        tables["discord"] = discord.settings | {"token": "a-wrong-token"}
        async with running(tmp_path, tables, http, gateway=True, worker=True) as watched:
            assert (await watched.once(lambda checks: is_up(checks) and "token" in checks["discord"]))[0] == 503


async def test_metrics_show_the_queue_and_the_work(bot):
    watched = Watched()
    await bot.start(http={"listen": watched.listen})
    before = (await watched.metrics()).get("transom_turns_total:done", 0)
    await bot.ask("one")
    bot.provider.script(Say("late", gate=asyncio.Event()))
    await bot.say("two")
    await until(lambda: len(bot.provider.requests) == 2)
    await bot.say("three")
    await bot.waiting(2)
    found = await watched.metrics()
    gauges = ("queue_depth:waiting", "queue_depth:running", "queue_depth:parked", "outbox_depth", "workers")
    assert [found[f"transom_{name}"] for name in gauges] == [1, 1, 0, 0, 1]
    assert 0 < found["transom_queue_age_seconds"] < 600
    assert found["transom_turns_total:done"] == before + 1
    assert found["transom_stage_seconds_count:model"] and found["transom_tokens_total:prompt:main"]


async def test_it_answers_while_it_waits_for_its_servers(tmp_path, provider):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        away = f"127.0.0.1:{held.getsockname()[1]}"
        tables = {"database_url": f"postgresql://transom:a-password@{away}/x", "redis_url": f"redis://{away}/0"}
        async with running(tmp_path, tables | {"profiles": [profile(provider)]}, gateway=False, worker=True) as watched:
            status, checks = await watched.once(bool)
            assert (status, checks["worker"]) == (503, "starting")
            assert away in checks["database"] and away in checks["redis"] and "a-password" not in str(checks)
            assert await watched.get("/healthz") == (200, "ok\n")
            assert math.isnan((await watched.metrics())["transom_workers"])


async def test_a_standby_is_ready_for_as_long_as_redis_is_there(bot, tmp_path):
    await bot.start()
    with Redis() as redis:
        async with running(tmp_path, bot.tables | {"redis_url": redis.url}, gateway=True, worker=False) as watched:
            # An answer that was begun before the database opened can end after the gateway has started.
            ready = await watched.once(lambda checks: (checks["database"], checks["telegram"]) == ("ok", "standing by"))
            assert ready == (200, {"database": "ok", "redis": "ok", "telegram": "standing by"})
            redis.stop()
            assert (await watched.once(lambda checks: checks["redis"] != "ok"))[0] == 503


async def test_a_port_in_use_is_a_clear_error(tmp_path, provider):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        tables = {"http": {"listen": f"127.0.0.1:{taken.getsockname()[1]}"}, "profiles": [profile(provider)]}
        config = load_config(write_config(tmp_path / "transom.toml", tables))
        with pytest.raises(ConfigError, match=r"Cannot listen on 127.0.0.1:\d+: Address already in use. Change http"):
            await run(config, asyncio.Event(), gateway=False, worker=True)


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"pydantic", "sqlalchemy", "asyncio", "rich"}),
        ("gateway", {"litellm", "numpy", "discord", "slack_sdk", "transom_workers"}),
    ],
)
async def test_a_process_imports_only_what_it_needs(processes, bot, tmp_path, redis_url, command, unwanted):
    write_config(tmp_path / "transom.toml", bot.tables | {"redis_url": redis_url, "http": {"listen": "127.0.0.1:0"}})
    process = await processes.start(command, env={"PYTHONPROFILEIMPORTTIME": "1"})
    await process.logged("Connected to telegram" if command == "gateway" else "pairing")
    imported = {line.rpartition("|")[2].strip() for line in process.log.splitlines()}
    assert "typer" in imported and not imported & unwanted
