"""One run of one bot: a fresh process and fresh state, taken through each of the chosen rows."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from benchmarks.speed import release
from benchmarks.speed.bots import (
    SetUp,
    SqlLog,
    apart,
    running,
    through_litellm,
    time_help,
    transom,
    with_embedder,
)
from benchmarks.speed.meter import Meter, Used, has_loaded, megabytes, until_quiet
from benchmarks.speed.prose import prose
from benchmarks.speed.stage import CHUNK_SECONDS, USERS, Failed, Stage, new_stage, together
from tests.emulators.provider import reference_count
from tests.support.servers import Postgres, Redis

_ON_ONE_PROCESS = ("reply", "history", "crowd", "memory", "start", "request")
ROWS = (*_ON_ONE_PROCESS, "compacted", "help", "sql", "streamed", "late", "whole", "idle", "gateway")
ROWS += ("litellm", "embedder")
MODEL_SECONDS = 1
CHUNKS = 300

_VARIANTS = {"litellm": through_litellm, "embedder": with_embedder}
_HELP_RUNS = 3
_SMALL_WINDOW = 32_000
_MOST_FILLERS = 100
_TURNS_PER_SUMMARY = 1000
"""About as many short turns as reach the default threshold."""
_SETTLE_SECONDS = 5
# Long, but clear of Telegram's limit, near which a bot may wait for the rest of a split paste.
_FILLER_WORDS = 550


@dataclass(frozen=True)
class Plan:
    rows: Collection[str] = ROWS
    turns: int = 20
    history: int = 140_000
    chats: int = 200
    streams: int = 100
    late: int = 3500
    idle: int = 60
    meter: Meter = field(default_factory=Meter)


class Contender:
    """Gathers samples by row, over any number of runs."""

    def __init__(self, name: str, set_up: SetUp, plan: Plan) -> None:
        self.name = name
        self.samples: defaultdict[str, list[float]] = defaultdict(list)
        self.emulators: list[float] = []
        """Percent of one core."""
        self._set_up = set_up
        self._plan = plan

    async def rehearse(self) -> None:
        """So that no measured start compiles bytecode or waits for a cold disk."""
        async with new_stage() as stage, running(stage, self._set_up(stage)):
            await stage.ask(USERS[0])

    async def run(self) -> None:
        rows = set(self._plan.rows)
        if rows.intersection(_ON_ONE_PROCESS):
            await self._serve()
        if "help" in rows:
            async with new_stage() as stage:
                (launch,) = self._set_up(stage)
                self.samples["help"] += [await time_help(stage, launch) for _ in range(1 + _HELP_RUNS)][1:]
        if "compacted" in rows:
            await self._compacted()
        if self._set_up in (transom, release.released):
            measures = {
                "sql": self._sql,
                "streamed": self._streamed,
                "late": self._late,
                "whole": self._whole,
                "idle": self._idle,
                "gateway": self._gateway,
            }
            for name, measure in measures.items():
                if name in rows:
                    await measure()
        if self._set_up is transom:
            for name in sorted(rows & _VARIANTS.keys()):
                await self._variant(name)

    async def _serve(self) -> None:
        first, second, *others = USERS
        async with new_stage() as stage:
            launches, start = self._set_up(stage), time.perf_counter()
            async with running(stage, launches) as pids:
                await stage.ask(first)
                self.samples["start"].append(time.perf_counter() - start)
                request = stage.request
                await stage.warm_up(first)
                self.samples["memory"].append(megabytes(pids))
                if "reply" in self._plan.rows:
                    await self._converse("reply", stage, pids, first)
                if "history" in self._plan.rows:
                    await self._history(stage, pids, second)
                if "crowd" in self._plan.rows:
                    await self._crowd(stage, pids, others[: self._plan.chats])
        self.samples["request"].append(reference_count(request))
        self.samples["request bytes"].append(len(json.dumps(request.body, ensure_ascii=False).encode()))

    async def _variant(self, name: str) -> None:
        """Transom with something heavy that its defaults do not load."""
        user = USERS[0]
        async with new_stage() as stage:
            launches, start = _VARIANTS[name](stage), time.perf_counter()
            async with running(stage, launches) as pids:
                await stage.ask(user)
                self.samples[f"{name} start"].append(time.perf_counter() - start)
                # Twice, so that the files are embedded before any turn is timed.
                await stage.warm_up(user)
                await stage.warm_up(user)
                await self._converse(f"{name} reply", stage, pids, user)
                self.samples[f"{name} memory"].append(megabytes(pids))
                if name == "embedder" and not has_loaded(pids[0], "onnxruntime"):
                    raise Failed("The embedder did not load, so these figures would flatter.")

    async def _converse(self, row: str, stage: Stage, pids: list[int], user: int) -> None:
        async with self._plan.meter.measure(self._file_name(row), pids) as used:
            self.samples[row] += await stage.converse(user, self._plan.turns)
        self._note(row, used, self._plan.turns)

    async def _history(self, stage: Stage, pids: list[int], user: int) -> None:
        """The history is made by talking, so that each bot holds it in its own way."""
        asked: list[str] = []
        while (missing := self._plan.history - sum(map(len, [*asked, *stage.answers(user)]))) > 0:
            words = min(_FILLER_WORDS, missing // 10 + 8)
            asked.append(prose(2**33 + len(asked), words))
            await stage.converse(user, 1, asked[-1], words=words)
        await stage.warm_up(user)
        await self._converse("history", stage, pids, user)
        # What was once compacted or dropped would be missing from the last request too.
        if lost := [text for text in [*asked, *stage.answers(user)[:-1]] if text not in stage.request.text]:
            raise Failed(f"{self.name} left {len(lost)} messages out of its request. Try a smaller --history.")

    async def _crowd(self, stage: Stage, pids: list[int], users: list[int]) -> None:
        async with self._plan.meter.measure(self._file_name("crowd"), pids) as used:
            await together(stage.ask(user, delay=MODEL_SECONDS) for user in users)
        self.samples["crowd"].append(used.wall)
        self._note("crowd", used, len(users))

    async def _compacted(self) -> None:
        """Talk until the first message has left a small window, and then a little more."""
        user, first = USERS[0], prose(2**33, _FILLER_WORDS)
        async with new_stage() as stage:
            stage.window = _SMALL_WINDOW
            async with running(stage, self._set_up(stage)) as pids:
                for number in range(_MOST_FILLERS):
                    await stage.converse(user, 1, prose(2**33 + number, _FILLER_WORDS), words=_FILLER_WORDS)
                    if first not in stage.request.text:
                        break
                else:
                    raise Failed(f"{self.name} did not compact in {_MOST_FILLERS} long turns.")
                await stage.warm_up(user)
                await until_quiet(pids)
                self.samples["compacted"].append(megabytes(pids))

    async def _sql(self) -> None:
        """What the timers run in the pauses between turns is counted too."""
        async with new_stage() as stage, running(stage, (log := SqlLog(stage)).watching(self._set_up(stage))):
            await stage.warm_up(USERS[0])
            log.take()
            await stage.converse(USERS[0], self._plan.turns)
            for row, count in zip(("sql", "sql commits"), log.take(), strict=True):
                self.samples[row].append(count / self._plan.turns)

    async def _streamed(self) -> None:
        users, measure = USERS[: self._plan.streams], self._plan.meter.measure
        async with new_stage() as stage:
            with apart(stage, 1, set_up=self._set_up) as deployment:
                async with running(stage, deployment.launches) as (gateway, worker):
                    await together(stage.ask(user) for user in users)
                    async with (
                        measure(self._file_name("streamed gateway"), [gateway]) as by_gateway,
                        measure(self._file_name("streamed worker"), [worker]) as by_worker,
                    ):
                        for _ in range(2):
                            await together(stage.ask(u, words=CHUNKS, chunks=CHUNKS, gap=CHUNK_SECONDS) for u in users)
        self._note("streamed gateway", by_gateway, 2 * len(users))
        self._note("streamed worker", by_worker, 2 * len(users))

    async def _late(self) -> None:
        """With default settings, under which the long conversation has been compacted along the way."""
        await self._early_and_late("late", _TURNS_PER_SUMMARY)

    async def _whole(self) -> None:
        await self._early_and_late("whole", self._plan.late + 1, context={"compression": {"enabled": False}})

    async def _early_and_late(self, row: str, summary_every: int, **tables: object) -> None:
        """A new conversation and a long one, in one process."""
        new, long = USERS[:2]
        async with new_stage() as stage:
            await release.write_conversation(stage, long, self._plan.late, summary_every)
            async with running(stage, self._set_up(stage, **tables)) as pids:
                for name, user in ((f"{row} early", new), (row, long)):
                    await stage.warm_up(user)
                    await until_quiet(pids)
                    await stage.warm_up(user)
                    await self._converse(name, stage, pids, user)
                if len(stage.request.messages) < 2 * (self._plan.late % summary_every):
                    raise Failed(f"{self.name} left messages out of its request. Try a smaller --late.")
        self.samples[f"{row} ratio"].append(self.samples[f"{row} cpu"][-1] / self.samples[f"{row} early cpu"][-1])

    async def _idle(self) -> None:
        """The three set-ups rest side by side, since none of them then needs a core."""
        awake = asyncio.Barrier(3)

        async def rest(row: str, workers: int = 0, **tables: str) -> None:
            async with new_stage() as stage:
                log = SqlLog(stage)
                async with running(stage, log.watching(self._set_up(stage, workers, **tables))) as pids:
                    await stage.warm_up(USERS[0])
                    await awake.wait()
                    await asyncio.sleep(_SETTLE_SECONDS)
                    log.take()
                    async with self._plan.meter.measure(self._file_name(row), pids) as used:
                        await asyncio.sleep(self._plan.idle)
                    self.samples[f"{row} cpu"].append(100 * used.cpu / used.wall)
                    self.samples[f"{row} sql"].append(log.take()[0] / used.wall)

        with Redis() as redis, Postgres(durable=True) as postgres:
            async with asyncio.TaskGroup() as group:
                group.create_task(rest("idle sqlite"))
                group.create_task(rest("idle postgresql", database_url=postgres.new_database()))
                group.create_task(rest("idle apart", 1, database_url=postgres.new_database(), redis_url=redis.url))

    async def _gateway(self) -> None:
        with Redis() as redis:
            async with new_stage() as stage, running(stage, self._set_up(stage, 1, redis_url=redis.url)) as pids:
                await stage.warm_up(USERS[0])
                self.samples["gateway"].append(megabytes(pids[:1]))

    def _note(self, row: str, used: Used, turns: int) -> None:
        self.samples[f"{row} cpu"].append(1000 * used.cpu / turns)
        self.emulators.append(used.emulator_percent)

    def _file_name(self, row: str) -> str:
        return f"{self.name.split()[0].lower()}-{row}".replace(" ", "-")
