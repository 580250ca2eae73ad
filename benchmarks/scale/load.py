"""Very many chats at once, and very many turns in a row."""

import asyncio
from collections.abc import Sequence
from statistics import linear_regression

from benchmarks.scale.plan import Plan
from benchmarks.speed.bots import running, transom
from benchmarks.speed.figures import number, spread, table
from benchmarks.speed.meter import megabytes
from benchmarks.speed.stage import CHUNK_SECONDS, USERS, new_stage, progress, together

_TURNS_PER_CHAT = 20
_CHATS_AT_ONCE = 20
_READINGS = 10


async def streams(plan: Plan) -> str:
    """A tenth of the chats goes first, to show whether the cost of a turn grows with the crowd."""
    rows = []
    async with new_stage() as stage, running(stage, transom(stage)) as pids:
        await stage.warm_up(USERS[0])
        for users in (USERS[: max(plan.chats // 10, 1)], USERS[-plan.chats :]):
            chats, readings = len(users), [megabytes(pids)]
            watcher = asyncio.create_task(_watch_memory(pids, readings))
            async with plan.meter.measure(f"streams-{chats}", pids) as used:
                times = await together(
                    stage.ask(user, words=plan.chunks, chunks=plan.chunks, gap=CHUNK_SECONDS) for user in users
                )
            watcher.cancel()
            edits = sum(len(stage.chat.drafts.pop(stage.chat.dm(user), ())) for user in users)
            waits = [f"{chats:,}", f"{number(used.wall)} s", spread(times, "s"), number(edits / chats)]
            costs = [f"{number(1000 * used.cpu / chats)} ms", f"{number(max(readings))} MB"]
            rows.append([*waits, *costs, f"{used.emulator_percent:.0f}%"])
    head = ["Chats at once", "All answered", "Each answered", "Drafts per reply", "CPU per turn", "Peak memory"]
    head.append("Emulators' CPU")
    return (
        f"### Many streams at once\n\n{table(head, rows)}\n\nThe model writes each reply in {plan.chunks} chunks, over "
        f"{plan.chunks * CHUNK_SECONDS:g} s. `concurrency` has its default, and the chats beyond it wait."
    )


async def _watch_memory(pids: list[int], readings: list[float]) -> None:
    while True:
        await asyncio.sleep(1)
        readings.append(megabytes(pids))


async def soak(plan: Plan) -> str:
    """New conversations keep coming, so that a leak shows whether it is by turn or by conversation."""
    step = plan.soak_turns // _READINGS
    rows, readings = [], []
    async with new_stage() as stage, running(stage, transom(stage)) as pids:
        await stage.warm_up(USERS[-1])

        async def talk(user: int, turns: int) -> float:
            async with lanes:
                return sum([await stage.ask(user) for _ in range(turns)])

        users, lanes = iter(USERS), asyncio.Semaphore(_CHATS_AT_ONCE)
        rows.append(["0", f"{megabytes(pids):.1f} MB", "", "", ""])
        for done in range(step, step * _READINGS + 1, step):
            shares = [min(_TURNS_PER_CHAT, step - first) for first in range(0, step, _TURNS_PER_CHAT)]
            async with plan.meter.measure(f"soak-{done}", pids) as used:
                await together(talk(next(users), turns) for turns in shares)
            readings.append(megabytes(pids))
            rates = [number(step / used.wall), f"{number(1000 * used.cpu / step)} ms", f"{used.emulator_percent:.0f}%"]
            rows.append([f"{done:,}", f"{readings[-1]:.1f} MB", *rates])
            progress(f"{done:,} turns: {readings[-1]:.1f} MB")
    grown = late_growth(readings)
    head = ["Turns", "Memory", "Turns a second", "CPU per turn", "Emulators' CPU"]
    return (
        f"### Memory over many turns\n\n{table(head, rows)}\n\nChats of {_TURNS_PER_CHAT} turns, {_CHATS_AT_ONCE} at a "
        f"time, with an instant model. Over the second half, memory changed by {grown:+.1f} MB."
    )


def late_growth(readings: Sequence[float]) -> float:
    """From the middle reading to the last, along a fitted line, so that no single reading decides."""
    late = readings[(len(readings) - 1) // 2 :]
    return linear_regression(range(len(late)), late).slope * (len(late) - 1)
