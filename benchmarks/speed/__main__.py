"""Run Transom, its last release and nanobot as whole processes against the same Telegram and model emulators."""

import argparse
import os
from collections.abc import Collection

from benchmarks.scale.seeding import need_embedder
from benchmarks.speed import peer, release
from benchmarks.speed.bots import transom
from benchmarks.speed.figures import conditions
from benchmarks.speed.meter import Meter
from benchmarks.speed.options import count, one_of
from benchmarks.speed.report import report
from benchmarks.speed.rows import ROWS, Contender, Plan
from benchmarks.speed.stage import progress, run

BOTS = ("transom", "release", "nanobot")


async def compare(plan: Plan, runs: int, only: Collection[str]) -> None:
    if "nanobot" in only:
        peer.install()
    if "release" in only or {"late", "whole"}.intersection(plan.rows):
        release.install()
    if {"embedder", "compacted", "late"}.intersection(plan.rows):
        await need_embedder()
    load = os.getloadavg()[0]
    every = {
        "transom": Contender("Transom", transom, plan),
        "release": Contender(release.COMMIT, release.released, plan),
        "nanobot": Contender(peer.NAME, peer.nanobot, plan),
    }
    bots = [bot for name, bot in every.items() if name in only]
    for bot in bots if "start" in plan.rows else ():
        await bot.rehearse()
    # They take turns, so that a busy spell on the machine does not fall on one alone.
    for number in range(1, runs + 1):
        for bot in bots:
            progress(f"Run {number} of {runs}: {bot.name}")
            await bot.run()
    print(report(plan, *bots))
    if "nanobot" in only:
        print(f"\n{peer.CAVEAT}")
    print(f"\nRuns: {runs}, each with a fresh process and {plan.turns} timed turns a row. {conditions(load)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("rows", nargs="*", type=one_of(ROWS), help=f"any of {', '.join(ROWS)}; default: all")
    parser.add_argument("--only", nargs="+", choices=BOTS, default=BOTS, help="default: all")
    parser.add_argument("--runs", type=count(), default=3, help="fresh processes for each bot (%(default)s)")
    parser.add_argument("--turns", type=count(), default=Plan.turns, help="timed turns in a run (%(default)s)")
    parser.add_argument("--history", type=count(), default=Plan.history, help="in characters (%(default)s)")
    parser.add_argument("--chats", type=count(most=1000), default=Plan.chats, help="in the crowd (%(default)s)")
    parser.add_argument("--streams", type=count(most=1000), default=Plan.streams, help="at once (%(default)s)")
    parser.add_argument("--late", type=count(), default=Plan.late, help="turns before the late one (%(default)s)")
    parser.add_argument("--idle", type=count(), default=Plan.idle, help="in seconds (%(default)s)")
    Meter.add_options(parser)
    given = parser.parse_args()
    sizes = {name: getattr(given, name) for name in ("turns", "history", "chats", "streams", "late", "idle")}
    run(compare(Plan(given.rows or ROWS, meter=Meter.from_options(given), **sizes), given.runs, given.only))
