"""Time the replies in quiet chats, while one person does each of the things that could stall the bot."""

import argparse
import asyncio
import os
from collections.abc import Sequence
from statistics import median

import psutil

from benchmarks.noisy import callers, scenarios
from benchmarks.noisy.scenarios import GROUP, MOST_CHATS, warm_up
from benchmarks.noisy.street import Outcome, Plan, Street
from benchmarks.speed.bots import running, transom
from benchmarks.speed.figures import conditions, number, percentile, table, verdict
from benchmarks.speed.meter import megabytes
from benchmarks.speed.options import count
from benchmarks.speed.stage import MODEL, USERS, WINDOW, Failed, new_stage, progress, run, together
from tests.support.bot import profile
from tests.support.servers import free_port
from tests.support.waiting import until

SCENARIOS = scenarios.SCENARIOS | callers.SCENARIOS

_TARGET_MS = 1000
_LEVEL = 0.1
_HEAD = ["The neighbour sends", "Lasted", "CPU", "Quiet replies", "Median", "99th percentile", "Under 1 s"]
_HEAD += ["Memory before", "Peak, with readers", "After"]


def _row(label: str, outcome: Outcome) -> list[str]:
    slow = percentile(outcome.replies, 99)
    times = [f"{len(outcome.replies):,}", f"{number(median(outcome.replies))} ms", f"{number(slow)} ms"]
    memory = [f"{number(each)} MB" for each in (outcome.before, outcome.peak, outcome.after)]
    costs = [f"{outcome.noise_seconds:.1f} s", f"{outcome.cpu_seconds:.1f} s"]
    return [label, *costs, *times, verdict(slow < _TARGET_MS), *memory]


async def _memory_at_rest(pid: int, plan: Plan) -> float:
    """Idle readers leave by themselves, and freed memory is given back every few seconds."""
    await asyncio.sleep(plan.seconds)
    await until(lambda: not psutil.Process(pid).children(), 60)
    return megabytes([pid])


async def _play(name: str, street: Street, user: int) -> None:
    try:
        async with asyncio.timeout(street.plan.max_seconds) as cap:
            await SCENARIOS[name](street, user)
    except TimeoutError:
        if cap.expired():
            raise Failed(f"{name} outlasted --max-seconds, which is {street.plan.max_seconds}.") from None
        raise


async def measure(names: Sequence[str], plan: Plan, idle: int) -> None:
    load_before, rows = os.getloadavg()[0], []
    async with new_stage() as stage:
        allowed = {"allow_from": list(USERS), "allow_groups": [stage.chat.group(GROUP).chat]}
        listen, neighbours = f"127.0.0.1:{free_port()}", dict(zip(["warm_up", *SCENARIOS], USERS[::-1], strict=False))
        hook = {"name": "alerts", "secret": callers.HOOK_SECRET, "prompt": "Explain this."}
        hook["deliver_to"] = f"telegram:{callers.HOOK_USER}"
        launches = transom(
            stage,
            profiles=[profile(stage.provider, model=MODEL, context_window=WINDOW, vision=True)],
            limits={"messages_per_minute": 0, "max_scope_mb": plan.quota_mb},
            roles={"limited": {"members": [f"telegram:{neighbours['photos']}"], "messages_per_minute": 20}},
            http={"listen": listen, "api": True, "console": True, "hooks": [hook]},
            telegram=stage.chat.settings | allowed | {"rate_limit": False},
        )
        async with running(stage, launches) as pids:
            await together(stage.ask(user) for user in USERS[: plan.chats])
            street = Street(stage, pids[0], plan, f"http://{listen}")
            await warm_up(street, neighbours["warm_up"])
            first = await _memory_at_rest(pids[0], plan)
            for name in names:
                await _play(name, street, neighbours[name])
                rows.append(_row(SCENARIOS[name].__doc__ or name, street.outcomes[-1]))
                progress(f"{name}: {', '.join(rows[-1][1:])}")
            straight_after = await _memory_at_rest(pids[0], plan)
            await asyncio.sleep(idle)
            last = megabytes(pids)
    print(table(_HEAD, rows), end="\n\n")
    print(
        f"{plan.chats} quiet chats, each asking every {plan.every:g} s, beside noise at {plan.percent}% of its size. "
        f"Memory was {number(first)} MB at the start, {number(straight_after)} MB once the readers had left, "
        f"and {number(last)} MB after {idle} idle seconds more. "
        f"Back to within {_LEVEL:.0%}: {verdict(last <= first * (1 + _LEVEL))}.\n\n{conditions(load_before)}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.noisy", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, default=SCENARIOS, help="default: all")
    parser.add_argument("--chats", type=count(most=MOST_CHATS), default=Plan.chats, help="quiet ones: %(default)s")
    parser.add_argument("--every", type=count(), default=Plan.every, help="seconds between a chat's questions")
    parser.add_argument("--seconds", type=count(), default=Plan.seconds, help="the least that a scenario lasts")
    parser.add_argument("--percent", type=count(most=100), default=Plan.percent, help="of the noise's full size")
    parser.add_argument("--quota-mb", type=count(), default=Plan.quota_mb, help="for a person's files: %(default)s")
    parser.add_argument("--max-mb", type=count(), default=Plan.max_mb, help="the bot's cap on memory: %(default)s")
    parser.add_argument("--max-seconds", type=count(), default=Plan.max_seconds, help="a scenario's cap: %(default)s")
    parser.add_argument("--idle", type=count(0), default=300, help="seconds before the last reading: %(default)s")
    given = vars(parser.parse_args())
    names, idle = list(dict.fromkeys(given.pop("only"))), given.pop("idle")
    run(measure(names, Plan(**given), idle))
