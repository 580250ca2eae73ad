"""A bot as whole processes, and how Transom is set up for a stage."""

import asyncio
import os
import sys
import time
from asyncio.subprocess import DEVNULL, Process
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.speed.prose import prose
from benchmarks.speed.stage import MODEL, USERS, WINDOW, Failed, Stage, progress
from tests.support.bot import profile, write_config
from tests.support.servers import Postgres, Redis
from tests.support.waiting import until

WORKER_READY = "turns at once"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "transom")

_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE")
_START_PATIENCE = 180
_DOCUMENTS = 10
_NOT_STATEMENTS = ("BEGIN", "COMMIT", "ROLLBACK", "SAVEPOINT", "RELEASE")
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


@dataclass(frozen=True)
class Deployment:
    launches: list[Launch]
    """The gateway, and then the workers."""
    servers: dict[str, int]
    """Their process ids."""
    database_url: str


SetUp = Callable[..., list[Launch]]


def transom(stage: Stage, workers: int = 0, *, python: str | Path = sys.executable, **tables: Any) -> list[Launch]:
    """`transom serve`, or a gateway and workers, as shipped but for two waits that would hide the work.

    Posts are not paced to Telegram's limits. Each person's messages are counted, against a limit that none reaches.
    """
    settings = {
        "profiles": [profile(stage.provider, model=MODEL, context_window=stage.window)],
        "limits": {"messages_per_minute": 10_000},
        "telegram": stage.chat.settings | {"allow_from": list(USERS), "rate_limit": False},
        "workers": {"concurrency": tables.pop("concurrency", None)},
    }
    config = write_config(stage.folder / "transom.toml", settings | tables)
    environment = {"TRANSOM_HOME": str(stage.folder), "TRANSOM_CONFIG": str(config), "HF_HUB_OFFLINE": "1"}
    program = (python, "-m", "transom_cli")
    if not workers:
        return [Launch(program, ["serve"], environment)]
    worker = Launch(program, ["worker"], environment, receives=False, ready_line=WORKER_READY)
    return [Launch(program, ["gateway"], environment), *[worker] * workers]


@contextmanager
def apart(stage: Stage, workers: int, concurrency: int | None = None, set_up: SetUp = transom) -> Iterator[Deployment]:
    with Redis() as redis, Postgres(durable=True) as postgres:
        url = postgres.new_database()
        launches = set_up(stage, workers, concurrency=concurrency, redis_url=redis.url, database_url=url)
        yield Deployment(launches, {"PostgreSQL": postgres.process.pid, "Redis": redis.process.pid}, url)


class SqlLog:
    """The statements that a Transom's processes run. Writing them down costs a few microseconds each."""

    def __init__(self, stage: Stage) -> None:
        self._path = stage.folder / "statements.txt"

    def watching(self, launches: Sequence[Launch]) -> list[Launch]:
        launcher, named = Path(__file__).with_name("sql_launcher.py"), {"BENCHMARK_STATEMENTS": str(self._path)}
        return [
            replace(each, program=(each.program[0], "-I", launcher), environment={**each.environment, **named})
            for each in launches
        ]

    def take(self) -> tuple[int, int]:
        """How many statements, and how many of SQLite's writing transactions, there have been since the last call."""
        lines = self._path.read_text().upper().splitlines()
        self._path.write_text("")
        return sum(not line.startswith(_NOT_STATEMENTS) for line in lines), lines.count("BEGIN IMMEDIATE")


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
