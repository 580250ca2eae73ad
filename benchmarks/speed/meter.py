"""What processes use while a piece of work runs, and a profile of it on request."""

import argparse
import asyncio
import shutil
import signal
import sys
import time
from asyncio.subprocess import PIPE, STDOUT
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.speed.figures import MB
from benchmarks.speed.stage import Failed, progress


@dataclass
class Used:
    """In seconds, filled in when the work ends."""

    wall: float = 0
    cpu: float = 0
    emulators: float = 0

    @property
    def emulator_percent(self) -> float:
        return 100 * self.emulators / self.wall


def _tree(pids: Iterable[int]) -> Iterator[psutil.Process]:
    for root in map(psutil.Process, pids):
        yield root
        yield from root.children(recursive=True)


def megabytes(pids: Iterable[int]) -> float:
    total = 0
    for process in _tree(pids):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / MB


def has_loaded(pid: int, library: str) -> bool:
    return any(library in region.path for region in psutil.Process(pid).memory_maps())


def _cpu_seconds(pids: Iterable[int]) -> float:
    total = 0.0
    for process in _tree(pids):
        with suppress(psutil.NoSuchProcess, OSError):
            times = process.cpu_times()
            own = _linux_cpu_seconds(process.pid) if sys.platform == "linux" else times.user + times.system
            total += own + times.children_user + times.children_system
    return total


def _linux_cpu_seconds(pid: int) -> float:
    """Read the clock that `clock_getcpuclockid` would name. psutil counts in ticks, each longer than a turn."""
    return time.clock_gettime(~pid << 3 | 2)


async def until_quiet(pids: Sequence[int]) -> None:
    """Wait for work in the background, such as indexing, to end."""
    async with asyncio.timeout(600):
        before = -1.0
        while (now := _cpu_seconds(pids)) - before > 0.06:
            before = now
            await asyncio.sleep(1)


@dataclass(frozen=True)
class Meter:
    profiles: Path | None = None
    """The folder for py-spy's recordings."""
    profile_format: str = "raw"
    gil_only: bool = False

    @classmethod
    def from_options(cls, given: argparse.Namespace) -> "Meter":
        return cls(given.profile, given.profile_format, given.profile_gil)

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--profile", type=Path, metavar="FOLDER", help="record the measured work with py-spy, which slows it"
        )
        parser.add_argument("--profile-format", choices=("raw", "flamegraph", "speedscope"), default="raw")
        parser.add_argument(
            "--profile-gil", action="store_true", help="only running Python, without waits for the disk or for a core"
        )

    @asynccontextmanager
    async def measure(self, name: str, pids: Sequence[int]) -> AsyncIterator[Used]:
        async with AsyncExitStack() as stack:
            for number, pid in enumerate(pids if self.profiles else (), 1):
                await stack.enter_async_context(self._recording(f"{name}-{number}" if len(pids) > 1 else name, pid))
            used, cpu = Used(), _cpu_seconds(pids)
            wall, own = time.perf_counter(), time.process_time()
            yield used
            used.wall, used.emulators = time.perf_counter() - wall, time.process_time() - own
            used.cpu = _cpu_seconds(pids) - cpu

    @asynccontextmanager
    async def _recording(self, name: str, pid: int) -> AsyncIterator[None]:
        spy = shutil.which("py-spy", path=Path(sys.executable).parent) or shutil.which("py-spy")
        if not spy:
            raise Failed("--profile needs py-spy: `pip install py-spy`.")
        assert self.profiles
        self.profiles.mkdir(parents=True, exist_ok=True)
        suffix = {"raw": "txt", "flamegraph": "svg", "speedscope": "json"}[self.profile_format]
        path = self.profiles / f"{name}.{suffix}"
        options = ["--pid", str(pid), "--output", str(path), "--format", self.profile_format, "--rate", "200"]
        options += ["--gil"] if self.gil_only else []
        process = await asyncio.create_subprocess_exec(
            spy, "record", "--nonblocking", *options, stdout=PIPE, stderr=STDOUT
        )
        assert process.stdout
        if b"Sampling process" not in (greeting := await process.stdout.readline()):
            raise Failed(f"py-spy could not attach: {(greeting + (await process.communicate())[0]).decode()}")
        said = asyncio.create_task(process.communicate())
        try:
            yield
        finally:
            if process.returncode is None:
                process.send_signal(signal.SIGINT)
            await said
            progress(f"Wrote {path}")
