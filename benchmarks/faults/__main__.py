"""python -m benchmarks.faults --seed N. It exits with 1 if a guarantee was broken."""

import argparse
import asyncio
import os
import shutil
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.faults.runs import TAKEOVER_TARGET, Outcome, Size, cluster, single
from benchmarks.speed.options import count

CLUSTER = Size(messages=2000, conversations=100, seconds=120, rounds=3)
SMALL_CLUSTER = Size(messages=200, conversations=12, seconds=80, rounds=2)
SINGLE = Size(messages=500, conversations=30, seconds=60, rounds=3)


def report(outcome: Outcome) -> str:
    verdict = outcome.verdict
    rows = {
        "messages": verdict.sent,
        "answered": verdict.answered,
        "failed visibly": verdict.failed_visibly,
        "turned away by a full queue": verdict.turned_away,
        "lost": len(verdict.lost),
        "out of order": len(verdict.out_of_order),
        "missing or twice in a transcript": len(verdict.wrong_in_transcript),
        "repeated by a crash in mid-send": verdict.repeated_mid_send,
        "repeated otherwise": len(verdict.repeated),
        "turns taken over": outcome.turns_taken_over,
        "stale turns fenced off": outcome.turns_fenced_off,
    }
    for name, seconds in outcome.takeover_seconds.items():
        rows[f"{name} takeover (target {TAKEOVER_TARGET} s)"] = f"{seconds:.1f} s"
    for name, (unstored, held) in outcome.unacknowledged.items():
        rows[f"full disk, {name}"] = f"{unstored} messages not stored, {held} events not acknowledged"
    rows["faults"] = ", ".join(f"{name}: {count}" for name, count in sorted(outcome.faults.items()))
    rows |= {f"VIOLATION {kind}": found[:10] for kind, found in outcome.violations.items()}
    return "\n".join([outcome.title, *(f"  {name:<34}{value}" for name, value in rows.items())])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="chooses the messages, the faults and their order")
    parser.add_argument("--only", choices=("cluster", "serve"), help="make one of the two runs")
    parser.add_argument("--small", action="store_true", help="run the cluster with 200 messages and fewer faults")
    parser.add_argument("--messages", type=count(), help=f"through the cluster: {CLUSTER.messages}")
    parser.add_argument("--seconds", type=count(), help=f"over which those are sent: {CLUSTER.seconds}")
    arguments = parser.parse_args()
    # The processes must see no settings but the run's own, and reach the emulators directly.
    for name in list(os.environ):
        if name.startswith(("TRANSOM_", "SLACK_")) or name.lower() in ("http_proxy", "https_proxy"):
            del os.environ[name]
    folder, broken = Path(tempfile.mkdtemp(prefix="transom-faults-")), False
    size = SMALL_CLUSTER if arguments.small else CLUSTER
    size = replace(size, messages=arguments.messages or size.messages, seconds=arguments.seconds or size.seconds)
    runs = {
        "cluster": lambda: cluster(folder / "cluster", arguments.seed, size, timed=not arguments.small),
        "serve": lambda: single(folder / "serve", arguments.seed, SINGLE, mount=True),
    }
    for name in [arguments.only] if arguments.only else runs:
        started = time.monotonic()
        outcome = asyncio.run(runs[name]())
        print(f"{report(outcome)}\nIt took {time.monotonic() - started:.0f} s.", flush=True)
        broken |= bool(outcome.violations)
    if broken:
        sys.exit(f"The processes' logs are in {folder}.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
