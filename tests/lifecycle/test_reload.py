import asyncio
import signal

import pytest

from tests.emulators.provider import Call, Say
from tests.lifecycle.conftest import shown
from tests.support.bot import OTHER, STRANGER, USER, merged, profile, write_config
from tests.support.waiting import until
from transom.db import processes
from transom.identity import audit

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


def rewrite(deployment, **changes):
    deployment.tables = merged(deployment.tables, changes)
    for path in deployment.folder.glob("*.toml"):
        write_config(path, deployment.tables)
    return path


async def ask(deployment, user, text):
    chat = deployment.chats[0]
    before = len(chat.posts(chat.dm(user)))
    await chat.say(chat.dm(user), user, text)
    await chat.wait_posts(chat.dm(user), before + 1)
    return (await shown(deployment, chat.dm(user)))[-1]


async def reloads(deployment, count):
    async def recorded():
        entries = await deployment.store.read(audit.page, audit.Filter(action="reload"))
        return len(entries) == count and entries

    return await until(recorded, timeout=120)


async def test_serve_takes_a_new_config_on_sighup_and_loses_no_turn(deploy, chat, provider, tmp_path):
    async with deploy(database_url=f"sqlite:///{tmp_path}/transom.db") as deployment:
        serve = await deployment.start("serve")
        await deployment.ready()
        gate = asyncio.Event()
        provider.script(Call(("recall", {"query": "it"}), gate=gate), Say("finished"))
        await chat.say(chat.dm(USER), USER, "running")
        await until(lambda: provider.requests)
        await chat.say(chat.dm(USER), USER, "waiting")
        await deployment.waiting(2)

        rewrite(deployment, profiles=[profile(provider, "next")], telegram={"allow_from": [USER, STRANGER]})
        serve.process.send_signal(signal.SIGHUP)
        [entry] = await reloads(deployment, 1)
        gate.set()

        assert entry.detail == "applied profiles, telegram.allow_from"
        assert (await shown(deployment, chat.dm(USER)))[-2:] == ["finished", "re: waiting"]
        assert await ask(deployment, STRANGER, "hello") == "re: hello"
        assert [request.body["model"] for request in provider.requests] == ["main-model"] * 3 + ["next-model"]
        assert "pairing code" in await ask(deployment, OTHER, "hello")

        rewrite(deployment).write_text("[telegram\n")
        serve.process.send_signal(signal.SIGHUP)
        assert (await reloads(deployment, 2))[1].detail == "failed"
        await serve.logged("kept its old config")
        assert await ask(deployment, STRANGER, "still there?") == "re: still there?"
        assert await serve.end(signal.SIGTERM) == 0
        assert await deployment.store.write(processes.ask_to_reload) == {}


async def test_the_command_reaches_a_gateway_and_a_worker_and_reports_on_each(deploy, servers, chat, provider):
    async with deploy(**servers) as cluster:
        gateway, worker = await cluster.start("gateway"), await cluster.start("worker")
        await cluster.ready()
        deep = profile(provider, "deep", roles=["finance"])
        roles = {"finance": {"members": [f"telegram:{USER}"]}}
        changes = {"profiles": [profile(provider), deep], "roles": roles, "tools": {"roles": {"recall": ["finance"]}}}
        path = rewrite(cluster, **changes, telegram={"allow_from": [USER, STRANGER]}, workers={"concurrency": 3})

        code, out, err = await cluster.processes.run("reload", "--config", path)

        assert code == 0, out + err
        of_gateway, of_worker = out.splitlines()
        assert f"-{gateway.pid}-" in of_gateway and "telegram.allow_from" in of_gateway
        assert f"-{worker.pid}-" in of_worker
        assert of_worker.endswith("applied profiles, tools.roles, roles; needs a restart for workers.concurrency")
        assert await ask(cluster, STRANGER, "hello") == "re: hello" and "recall" not in provider.requests[-1].tools
        assert "is for finance" in await ask(cluster, STRANGER, "/model deep hello")
        assert await ask(cluster, USER, "/model deep hello") == "re: hello" and "recall" in provider.requests[-1].tools
        assert provider.requests[-1].body["model"] == "deep-model"

        rewrite(cluster, limits={"daily_usd": 1})
        gateway.process.send_signal(signal.SIGHUP)
        await reloads(cluster, 4)
        assert "kept its old config. A dollar limit is set, but the price" in worker.log
        assert await ask(cluster, USER, "again") == "re: again"
