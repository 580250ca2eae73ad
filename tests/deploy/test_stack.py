"""The compose file's commands, environment and health checks, as real processes from the built wheel."""

import asyncio
import os
import signal
import sys
import sysconfig
from contextlib import AsyncExitStack

import psycopg
import pytest
from psycopg import sql

from tests.deploy.compose import filled_in, services
from tests.emulators.telegram import TelegramEmulator
from tests.support.bot import ADMIN
from tests.support.process import Processes
from tests.support.servers import NotInstalled, Postgres, Redis, free_port
from tests.support.waiting import until
from tests.test_packaging import site  # noqa: F401


async def run(command):
    nowhere = asyncio.subprocess.DEVNULL
    process = await asyncio.create_subprocess_exec(*command, stdout=nowhere, stderr=nowhere)
    return await process.wait()


class Container:
    """A folder for its file system, and a port of its own."""

    def __init__(self, service, folder, site, hosts):  # noqa: F811
        folder.mkdir()
        address = f"127.0.0.1:{free_port()}"
        places = hosts | {"0.0.0.0:8787": address, "127.0.0.1:8787": address, "/data/home": f"{folder}/home"}
        places |= {"/data/": f"{folder.parent}/volume-"}

        def mapped(text):
            return next((text.replace(old, new) for old, new in places.items() if old in text), text)

        # -S keeps the checkout off the path, as in test_packaging.
        path = os.pathsep.join([str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
        self.env = {name: mapped(value) for name, value in service["environment"].items()} | {"PYTHONPATH": path}
        self.processes = Processes(folder, (sys.executable, "-S", "-m", "transom_cli"))
        program, *self._arguments = service["command"]
        form, interpreter, *check = service["healthcheck"]["test"]
        assert (program, form, interpreter) == ("transom", "CMD", "python")
        self._check = [sys.executable, *map(mapped, check)]

    async def start(self):
        self.main = await self.processes.start(*self._arguments, env=self.env)
        await self.main.logged("Health checks")

    async def healthy(self):
        assert self.main.process.returncode is None, self.main.log
        return await run(self._check) == 0


def create_as_the_image_does(postgres, environment):
    user, password = environment["POSTGRES_USER"], environment["POSTGRES_PASSWORD"]
    with psycopg.connect(postgres.url(), autocommit=True) as connection:
        connection.execute(sql.SQL("ALTER ROLE {} PASSWORD {}").format(sql.Identifier(user), password))
        (postgres.folder / "data/pg_hba.conf").write_text(
            "host postgres all 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
        )
        connection.execute("SELECT pg_reload_conf()")
        connection.execute(f"CREATE DATABASE {user}")


@pytest.mark.slow
async def test_the_stack_comes_up_in_any_order_and_answers_on_telegram(site, tmp_path, provider):  # noqa: F811
    try:
        redis, postgres = Redis(), Postgres()
    except NotInstalled as reason:
        pytest.skip(str(reason))
    async with TelegramEmulator() as chat, AsyncExitStack() as stack:
        telegram = {"TELEGRAM_BOT_TOKEN": chat.settings["token"], "TELEGRAM_API_URL": chat.url}
        model = {"MODEL": "some-model", "MODEL_BASE_URL": f"{provider.url}/v1", "MODEL_API_KEY": provider.key}
        found = services(filled_in(TELEGRAM_ADMINS=str(ADMIN), **telegram, **model))
        postgres.command += found["db"]["command"][1:]
        redis.command += found["redis"]["command"][1:]
        create_as_the_image_does(stack.enter_context(postgres), found["db"]["environment"])
        postgres.stop()
        stack.enter_context(redis).stop()

        hosts = {"@db/": f"@127.0.0.1:{postgres.port}/", "//redis:6379": f"//127.0.0.1:{redis.port}"}
        halves = ("gateway", "worker", "worker")
        containers = [Container(found[half], tmp_path / f"{half}{n}", site, hosts) for n, half in enumerate(halves)]
        for container in containers:
            await stack.enter_async_context(container.processes)
        await asyncio.gather(*(container.start() for container in containers))
        gateway, worker, _ = containers
        assert not await gateway.healthy()

        for name, server, port, folder in (("db", postgres, "5432", f"{postgres.bin}/"), ("redis", redis, "6379", "")):
            _, program, *arguments = found[name]["healthcheck"]["test"]
            check = [folder + program, *(each.replace(port, str(server.port)) for each in arguments)]
            assert await run(check) != 0
            await asyncio.to_thread(server.start)
            assert await run(check) == 0
        for container in containers[1:]:
            await container.main.logged("takes up to")
        for container in containers:
            await until(container.healthy)

        await chat.say(chat.dm(ADMIN), ADMIN, "hello")
        assert [post.text for post in await chat.wait_posts(chat.dm(ADMIN), 1)] == ["re: hello"]
        assert (tmp_path / "volume-workspace/AGENTS.md").exists()
        code, out, _ = await gateway.processes.run("doctor", env=gateway.env)
        assert code == 0 and chat.bot_name in out, out
        code, out, _ = await worker.processes.run("status", env=worker.env)
        assert code == 0 and out.count("/256 turns") == 2 and "telegram on" in out, out
        assert await asyncio.gather(*(container.main.end(signal.SIGTERM) for container in containers)) == [0, 0, 0]
