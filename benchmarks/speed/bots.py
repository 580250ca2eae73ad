"""A bot as whole processes, and how Transom is set up for a stage."""

import asyncio
import os
import time
from asyncio.subprocess import DEVNULL, Process
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.speed.prose import prose
from benchmarks.speed.stage import MODEL, USERS, WINDOW, Failed, Stage, progress
from tests.support.bot import profile, write_config
from tests.support.process import COMMAND
from tests.support.waiting import until

WORKER_READY = "turns at once"

_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE")
_START_PATIENCE = 180
_DOCUMENTS = 10
_logs = count(1)


@dataclass(frozen=True)
class Launch:
    program: Sequence[str | Path]
    arguments: Sequence[str | Path]
    environment: Mapping[str, str]
    receives: bool = True
    """It polls Telegram."""
    ready_line: str = ""
    """What it logs once it can work."""
    may_end: bool = False
    """The benchmark kills it."""


def transom(stage: Stage, workers: int = 0, **tables: Any) -> list[Launch]:
    """`transom serve`, or a gateway and workers. Pacing and per-person limits are off, and the rest is as shipped."""
    settings = {
        "profiles": [profile(stage.provider, model=MODEL, context_window=WINDOW)],
        "limits": {"messages_per_minute": 0},
        "telegram": stage.chat.settings | {"allow_from": list(USERS), "rate_limit": False},
        "workers": {"concurrency": tables.pop("concurrency", None)},
    }
    config = write_config(stage.folder / "transom.toml", settings | tables)
    environment = {"TRANSOM_HOME": str(stage.folder), "TRANSOM_CONFIG": str(config), "HF_HUB_OFFLINE": "1"}
    if not workers:
        return [Launch(COMMAND, ["serve"], environment)]
    worker = Launch(COMMAND, ["worker"], environment, receives=False, ready_line=WORKER_READY)
    return [Launch(COMMAND, ["gateway"], environment), *[worker] * workers]


def through_litellm(stage: Stage) -> list[Launch]:
    return transom(
        stage, profiles=[profile(stage.provider, model=MODEL, context_window=WINDOW, provider="custom_openai")]
    )


def with_embedder(stage: Stage) -> list[Launch]:
    """The embedder is loaded for an index of a few files, which every turn then searches."""
    (folder := stage.folder / "documents").mkdir()
    for number in range(_DOCUMENTS):
        (folder / f"{number}.txt").write_text(prose(2**35 + number, 200))
    return transom(stage, context={"rag": {"index_paths": [folder]}})


@asynccontextmanager
async def running(stage: Stage, launches: Sequence[Launch]) -> AsyncIterator[list[int]]:
    """Yield the process ids once all are ready. A process that exits meanwhile ends the benchmark."""
    processes, logs = [], [stage.folder / f"process-{next(_logs)}.log" for _ in launches]
    stage.chat.receiving.clear()
    try:
        for launch, log in zip(launches, logs, strict=True):
            with log.open("w") as output:
                processes.append(await _spawn(stage, launch, launch.arguments, output.fileno()))
        async with asyncio.TaskGroup() as group:
            lasting = [process for process, launch in zip(processes, launches, strict=True) if not launch.may_end]
            watchers = [group.create_task(_watch(process)) for process in lasting]
            for launch, log in zip(launches, logs, strict=True):
                await _ready(stage, launch, log)
            yield [process.pid for process in processes]
            for watcher in watchers:
                watcher.cancel()
    except Exception:
        for log in logs[: len(processes)]:
            progress(f"The end of {log.name}:\n{log.read_text()[-3000:]}")
        raise
    finally:
        await asyncio.gather(*map(_stop, processes))


async def time_help(stage: Stage, launch: Launch) -> float:
    start = time.perf_counter()
    process = await _spawn(stage, launch, ["--help"], DEVNULL)
    if status := await process.wait():
        raise Failed(f"--help ended with status {status}.")
    return time.perf_counter() - start


async def _spawn(stage: Stage, launch: Launch, arguments: Sequence[str | Path], output: int) -> Process:
    # None of the user's keys, proxies or settings reach a bot.
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | dict(launch.environment)
    return await asyncio.create_subprocess_exec(
        *launch.program, *arguments, cwd=stage.folder, env=environment, stdin=DEVNULL, stdout=output, stderr=output
    )


async def _ready(stage: Stage, launch: Launch, log: Path) -> None:
    if launch.receives:
        await stage.chat.ready(_START_PATIENCE)
    await until(lambda: launch.ready_line in log.read_text(), _START_PATIENCE)


async def _watch(process: Process) -> None:
    raise Failed(f"A bot's process ended with status {await process.wait()}.")


async def _stop(process: Process) -> None:
    for end in (process.terminate, process.kill):
        if process.returncode is None:
            end()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), 30)
