"""What a turn costs each part of a deployment, and so which of them runs out first."""

from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass

import psycopg

from benchmarks.scale.plan import Plan
from benchmarks.speed.bots import apart, running
from benchmarks.speed.figures import number, table
from benchmarks.speed.meter import Meter, megabytes
from benchmarks.speed.stage import CHUNK_SECONDS, USERS, Stage, new_stage, together


@dataclass(frozen=True)
class _Work:
    title: str
    turns: int
    """For each chat, one after another."""
    words: int
    chunks: int


async def capacity(plan: Plan) -> str:
    """The parts share this machine's cores, so the ceilings are worked out from CPU time."""
    works = [
        _Work("Short answers", plan.waves, words=20, chunks=1),
        _Work("Streamed answers", 2, words=plan.chunks, chunks=plan.chunks),
    ]
    async with new_stage() as stage:
        with apart(stage, 1) as deployment:
            async with running(stage, deployment.launches) as (gateway, worker):
                pids = {"gateway": gateway, "worker": worker, **deployment.servers}
                await together(stage.ask(user) for user in USERS[: plan.crowd])
                columns = [await _measure(plan, stage, deployment.database_url, pids, work) for work in works]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    return (
        f"### What limits a deployment\n\n{table(['', *(work.title for work in works)], rows)}\n\n"
        f"One gateway and one worker answer {plan.crowd} chats that each ask again at once. A short answer is instant, "
        f"and a streamed one comes in {plan.chunks} chunks over {plan.chunks * CHUNK_SECONDS:g} s. A gateway, a worker "
        "and Redis can each use about one core, and PostgreSQL as many as it has."
    )


async def _measure(plan: Plan, stage: Stage, url: str, pids: Mapping[str, int], work: _Work) -> dict[str, str]:
    async def talk(user: int) -> float:
        gap = CHUNK_SECONDS if work.chunks > 1 else 0
        return sum([await stage.ask(user, words=work.words, chunks=work.chunks, gap=gap) for _ in range(work.turns)])

    before, used = _database_totals(url), {}
    async with AsyncExitStack() as stack:
        for name, pid in pids.items():
            meter = plan.meter if name in ("gateway", "worker") else Meter()
            used[name] = await stack.enter_async_context(meter.measure(f"capacity-{work.chunks}-{name}", [pid]))
        await together(talk(user) for user in USERS[: plan.crowd])
    turns = plan.crowd * work.turns
    commits, size = ((now - then) / turns for now, then in zip(_database_totals(url), before, strict=True))

    figures = {"Turns a second, all on this machine": number(turns / used["gateway"].wall)}
    for name, each in used.items():
        ceiling = f", or {turns / each.cpu:,.0f} turns a second on one core" if each.cpu else ""
        figures[f"CPU per turn, {name}"] = f"{number(1000 * each.cpu / turns)} ms{ceiling}"
    figures["Commits per turn"] = number(commits)
    figures["Database growth per turn"] = f"{number(size / 1000)} kB"
    figures |= {f"Memory, {name}": f"{number(megabytes([pids[name]]))} MB" for name in ("gateway", "worker")}
    figures["Emulators' CPU"] = f"{used['gateway'].emulator_percent:.0f}%"
    return figures


def _database_totals(url: str) -> Sequence[int]:
    """How many transactions have written, and the size in bytes."""
    with psycopg.connect(url) as database:
        return database.execute("SELECT txid_current(), pg_database_size(current_database())").fetchall()[0]
