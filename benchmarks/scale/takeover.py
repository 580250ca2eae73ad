"""How long people wait when the worker that is answering them is killed."""

import asyncio
import os
import signal
import time
from dataclasses import replace

import psycopg

from benchmarks.scale.plan import Plan
from benchmarks.speed.bots import apart, running
from benchmarks.speed.figures import spread, table
from benchmarks.speed.stage import USERS, Failed, Stage, new_stage, together
from tests.support.waiting import until

_CHATS = 10


async def takeover(plan: Plan) -> str:
    seconds = []
    async with new_stage() as stage:
        with apart(stage, 1) as deployment:
            victim = replace(deployment.launches[-1], may_end=True)
            async with running(stage, deployment.launches):
                for _ in range(plan.kills):
                    async with running(stage, [victim]) as (pid,):
                        seconds.append(await _kill_in_mid_turn(stage, deployment.database_url, pid))
    row = ["From the kill until all are answered", spread(seconds, "s")]
    return (
        f"### A killed worker\n\n{table([f'{plan.kills} kills', 'Time'], [row])}\n\nTwo workers share {_CHATS} turns. "
        "One is killed just after it has renewed its leases, which is the worst moment. The model then answers at once."
    )


async def _kill_in_mid_turn(stage: Stage, url: str, pid: int) -> float:
    gate, served = asyncio.Event(), stage.provider.served
    asking = asyncio.create_task(together(stage.ask(user, gate=gate) for user in USERS[:_CHATS]))
    await until(lambda: stage.provider.served == served + _CHATS)
    await _next_renewal(url, pid)
    os.kill(pid, signal.SIGKILL)
    killed_at = time.perf_counter()
    gate.set()
    await asking
    if stage.provider.served == served + _CHATS:
        raise Failed("The worker that was killed held no turn.")
    return time.perf_counter() - killed_at


async def _next_renewal(url: str, pid: int) -> None:
    with psycopg.connect(url, autocommit=True) as database:

        def lease() -> object:
            return database.execute("SELECT until FROM leases WHERE name LIKE %s", [f"worker:%-{pid}-____"]).fetchone()

        last = lease()
        await until(lambda: lease() != last)
