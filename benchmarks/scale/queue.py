"""A gateway and workers apart, through Redis, RQ and a PostgreSQL that syncs every commit."""

from statistics import median

from benchmarks.scale.plan import Plan
from benchmarks.speed.bots import apart, running, transom
from benchmarks.speed.figures import number, spread, table
from benchmarks.speed.meter import Meter
from benchmarks.speed.stage import USERS, new_stage, together

_MODEL_SECONDS = 1


async def overhead(plan: Plan) -> str:
    """Both set-ups run at once and answer by turns, so that a busy spell on the machine falls on both."""
    user, serve_times, apart_times = USERS[0], [], []
    async with new_stage() as serve, new_stage() as split:
        with apart(split, 1) as deployment:
            async with running(serve, transom(serve)) as serve_pids, running(split, deployment.launches) as apart_pids:
                await serve.warm_up(user)
                await split.warm_up(user)
                async with (
                    plan.meter.measure("overhead-serve", serve_pids) as by_serve,
                    plan.meter.measure("overhead-apart", apart_pids) as by_apart,
                    Meter().measure("servers", list(deployment.servers.values())) as by_servers,
                ):
                    for _ in range(plan.turns):
                        serve_times += await serve.converse(user, 1)
                        apart_times += await split.converse(user, 1)
    cpu = [f"{number(1000 * used.cpu / plan.turns)} ms" for used in (by_serve, by_apart, by_servers)]
    emulators = f"{by_servers.emulator_percent:.0f}%"
    head = ["Set-up", "Message to reply", "Transom's CPU per turn", "Servers' CPU per turn", "Emulators' CPU"]
    rows = [
        ["`serve`, SQLite", spread(serve_times, "ms"), cpu[0], "", emulators],
        ["Gateway and worker, Redis, PostgreSQL", spread(apart_times, "ms"), *cpu[1:], emulators],
    ]
    extra = median(apart_times) - median(serve_times)
    return (
        f"### The cost of the queue\n\n{table(head, rows)}\n\nOver {plan.turns} turns with an instant model, the queue "
        f"adds {number(extra)} ms."
    )


async def workers(plan: Plan) -> str:
    rows, rates_per_worker = [], []
    for count in plan.workers:
        slots = count * plan.concurrency
        async with new_stage() as stage:
            with apart(stage, count, plan.concurrency) as deployment:
                async with running(stage, deployment.launches) as pids:
                    await together(stage.ask(user, delay=_MODEL_SECONDS) for user in USERS[:slots])
                    users = USERS[: slots * plan.waves]
                    async with plan.meter.measure(f"workers-{count}", pids) as used:
                        await together(stage.ask(user, delay=_MODEL_SECONDS) for user in users)
        rate = len(users) / used.wall
        rates_per_worker.append(rate / count)
        linear = rates_per_worker[-1] / rates_per_worker[0]
        figures = [str(count), f"{len(users):,}", number(rate), number(slots / _MODEL_SECONDS), f"{linear:.0%}"]
        costs = [f"{number(1000 * used.cpu / len(users))} ms", f"{used.emulator_percent:.0f}%"]
        rows.append([*figures, *costs])
    head = ["Workers", "Turns", "Turns a second", "The model's ceiling", "Of linear", "CPU per turn", "Emulators' CPU"]
    return (
        f"### More workers\n\n{table(head, rows)}\n\n"
        f"Each worker has `concurrency = {plan.concurrency}`, and the model takes {_MODEL_SECONDS} s."
    )
