"""Run `transom serve` and nanobot as whole processes against the same Telegram and model emulators."""

import argparse
import os

from benchmarks.scale.seeding import need_embedder
from benchmarks.speed import peer
from benchmarks.speed.bots import transom
from benchmarks.speed.figures import conditions
from benchmarks.speed.meter import Meter
from benchmarks.speed.options import count, one_of
from benchmarks.speed.report import report
from benchmarks.speed.rows import ROWS, Contender, Plan
from benchmarks.speed.stage import progress, run


async def compare(plan: Plan, runs: int, only: str | None) -> None:
    if only != "transom":
        peer.install()
    if only != "nanobot" and "embedder" in plan.rows:
        await need_embedder()
    load = os.getloadavg()[0]
    ours, theirs = Contender("Transom", transom, plan), Contender(peer.NAME, peer.nanobot, plan)
    bots = {"transom": [ours], "nanobot": [theirs], None: [ours, theirs]}[only]
    for bot in bots if "start" in plan.rows else ():
        await bot.rehearse()
    # They take turns, so that a busy spell on the machine does not fall on one alone.
    for number in range(1, runs + 1):
        for bot in bots:
            progress(f"Run {number} of {runs}: {bot.name}")
            await bot.run()
    print(report(plan, ours, theirs))
    if theirs in bots:
        print(f"\n{peer.CAVEAT}")
    print(f"\nRuns: {runs}, each with a fresh process and {plan.turns} timed turns a row. {conditions(load)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("rows", nargs="*", type=one_of(ROWS), help=f"any of {', '.join(ROWS)}; default: all")
    parser.add_argument("--only", choices=("transom", "nanobot"))
    parser.add_argument("--runs", type=count(), default=3, help="fresh processes for each bot (%(default)s)")
    parser.add_argument("--turns", type=count(), default=Plan.turns, help="timed turns in a run (%(default)s)")
    parser.add_argument("--history", type=count(), default=Plan.history, help="in characters (%(default)s)")
    parser.add_argument("--chats", type=count(most=1000), default=Plan.chats, help="in the crowd (%(default)s)")
    Meter.add_options(parser)
    given = parser.parse_args()
    meter = Meter.from_options(given)
    run(compare(Plan(given.rows or ROWS, given.turns, given.history, given.chats, meter), given.runs, given.only))
