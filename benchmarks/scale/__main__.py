"""Measure Transom, as whole processes against the emulators, as the work grows."""

import argparse
import os
from collections.abc import Sequence

from benchmarks.scale import capacity, growth, load, prefix, queue, takeover
from benchmarks.scale.plan import Plan
from benchmarks.speed.figures import conditions
from benchmarks.speed.meter import Meter
from benchmarks.speed.options import count, one_of
from benchmarks.speed.stage import USERS, progress, run

PARTS = {
    "overhead": queue.overhead,
    "workers": queue.workers,
    "capacity": capacity.capacity,
    "takeover": takeover.takeover,
    "history": growth.history,
    "store": growth.store,
    "streams": load.streams,
    "soak": load.soak,
    "prefix": prefix.prefix,
}
SIZES = {
    "turns": (count(2), "timed turns in overhead, history, store and prefix"),
    "workers": (count(), "worker processes"),
    "concurrency": (count(), "for each of those workers"),
    "waves": (count(), "turns for each of their slots, and for each chat in capacity"),
    "messages": (count(400), "lengths of the conversation in history"),
    "conversations": (count(), "in store"),
    "chats": (count(most=1000), "at once in streams"),
    "chunks": (count(most=500), "in each of their replies"),
    "soak_turns": (count(10, 20_000), "turns in soak"),
    "crowd": (count(most=1000), "chats at once in capacity"),
    "kills": (count(), "in takeover"),
}


async def measure(parts: Sequence[str], plan: Plan) -> None:
    load_before = os.getloadavg()[0]
    for part in parts:
        progress(f"Measuring {part}")
        print(await PARTS[part](plan), end="\n\n", flush=True)
    print(conditions(load_before))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("parts", nargs="*", type=one_of(list(PARTS)), help=f"any of {', '.join(PARTS)}; default: all")
    for name, (kind, meaning) in SIZES.items():
        default = getattr(Plan, name)
        several = "+" if isinstance(default, tuple) else None
        flag = "--" + name.replace("_", "-")
        parser.add_argument(
            flag, type=kind, nargs=several, default=default, metavar="N", help=f"{meaning}: %(default)s"
        )
    Meter.add_options(parser)
    given = parser.parse_args()
    plan = Plan(**{name: getattr(given, name) for name in SIZES}, meter=Meter.from_options(given))
    if max(plan.workers) * plan.concurrency * plan.waves > len(USERS):
        parser.error(f"--workers × --concurrency × --waves must be at most {len(USERS):,}, the number of chats")
    run(measure(given.parts or list(PARTS), plan))
