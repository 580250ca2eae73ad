"""One run of one bot: a fresh process and fresh state, taken through each of the chosen rows."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from benchmarks.speed.bots import Launch, running, through_litellm, time_help, transom, with_embedder
from benchmarks.speed.meter import Meter, Used, has_loaded, megabytes
from benchmarks.speed.prose import prose
from benchmarks.speed.stage import USERS, Failed, Stage, new_stage, together
from tests.emulators.provider import reference_count
from tests.support.servers import Redis

ROWS = ("reply", "history", "crowd", "memory", "gateway", "start", "help", "request", "litellm", "embedder")
MODEL_SECONDS = 1

_VARIANTS = {"litellm": through_litellm, "embedder": with_embedder}
_HELP_RUNS = 3
# Long, but clear of Telegram's limit, near which a bot may wait for the rest of a split paste.
_FILLER_WORDS = 550


@dataclass(frozen=True)
class Plan:
    rows: Collection[str] = ROWS
    turns: int = 20
    history: int = 140_000
    chats: int = 200
    meter: Meter = field(default_factory=Meter)


class Contender:
    """Gathers samples by row, over any number of runs."""

    def __init__(self, name: str, set_up: Callable[[Stage], list[Launch]], plan: Plan) -> None:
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
        if rows - {"help", "gateway", *_VARIANTS}:
            await self._serve()
        if "help" in rows:
            async with new_stage() as stage:
                (launch,) = self._set_up(stage)
                self.samples["help"] += [await time_help(stage, launch) for _ in range(1 + _HELP_RUNS)][1:]
        if self._set_up is transom:
            if "gateway" in rows:
                await self._gateway()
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

    async def _gateway(self) -> None:
        with Redis() as redis:
            async with new_stage() as stage, running(stage, transom(stage, 1, redis_url=redis.url)) as pids:
                await stage.warm_up(USERS[0])
                self.samples["gateway"].append(megabytes(pids[:1]))

    def _note(self, row: str, used: Used, turns: int) -> None:
        self.samples[f"{row} cpu"].append(1000 * used.cpu / turns)
        self.emulators.append(used.emulator_percent)

    def _file_name(self, row: str) -> str:
        return f"{self.name.split()[0].lower()}-{row}".replace(" ", "-")
