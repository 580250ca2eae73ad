"""The quiet chats, which are timed, and the means by which their neighbour makes noise."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import psutil

from benchmarks.speed.figures import MB
from benchmarks.speed.meter import megabytes
from benchmarks.speed.stage import Failed, Stage
from tests.emulators.provider import Request, Say
from transom.adapter import File
from transom.tasks import wait_for

DONE = "That is done."
PATIENCE = 180

_TICKET = re.compile(r"Noise (\d+):")


@dataclass(frozen=True)
class Plan:
    chats: int = 50
    every: float = 4
    """Seconds between a quiet chat's questions."""
    seconds: float = 8
    """The least that a scenario lasts."""
    percent: int = 100
    """Of the full size of each noise."""
    quota_mb: int = 40
    """For each person's files. It is small, so that it is soon reached."""
    max_mb: int = 1500
    """The run fails once the bot and its readers hold more."""
    max_seconds: int = 300
    """The run fails once a scenario has lasted longer."""

    def scaled(self, size: int) -> int:
        return max(size * self.percent // 100, 1)


@dataclass
class Outcome:
    replies: list[float] = field(default_factory=list)
    """How long each quiet question waited, in milliseconds."""
    noise_seconds: float = 0
    cpu_seconds: float = 0
    """Of the bot's own process, for the noise and the quiet chats together."""
    before: float = 0
    peak: float = 0
    """Unlike `before` and `after`, this memory includes the reader processes."""
    after: float = 0


class Street:
    def __init__(self, stage: Stage, pid: int, plan: Plan, url: str) -> None:
        self.stage = stage
        self.url = url
        self.chat = stage.chat
        self.plan = plan
        self.outcomes: list[Outcome] = []
        self._bot = psutil.Process(pid)
        self._scripts: list[list[Say]] = []
        self._respond_to_others = stage.provider.respond
        stage.provider.respond = self._respond

    @asynccontextmanager
    async def timed(self) -> AsyncIterator[None]:
        """The quiet chats talk while the block runs, and for at least the plan's seconds."""
        outcome, over = Outcome(before=self._bot.memory_info().rss / MB), asyncio.Event()
        cpu_before = self._cpu_seconds()
        async with asyncio.TaskGroup() as group:
            group.create_task(self._watch_memory(outcome, over))
            for user in range(1, self.plan.chats + 1):
                group.create_task(self._talk(user, outcome, over))
            start = time.perf_counter()
            yield
            outcome.noise_seconds = time.perf_counter() - start
            await asyncio.sleep(self.plan.seconds - outcome.noise_seconds)
            over.set()
        outcome.after = self._bot.memory_info().rss / MB
        outcome.cpu_seconds = self._cpu_seconds() - cpu_before
        self.outcomes.append(outcome)

    def script(self, *steps: Say) -> str:
        """A question to which the model takes these steps, and then says `DONE`."""
        self._scripts.append(list(steps))
        return f"Noise {len(self._scripts) - 1}: see to it"

    async def say(self, user: int, *steps: Say, files: Sequence[File] = ()) -> None:
        await self.chat.say(self.chat.dm(user), user, self.script(*steps), files=files)

    @asynccontextmanager
    async def expecting(self, user: int, sign: str = DONE) -> AsyncIterator[None]:
        """After the block, wait for a new post in the user's chat that has `sign` in its text or its file's name."""
        address = self.chat.dm(user)
        earlier = {post.id for post in self.chat.posts(address)}

        def is_shown() -> bool:
            new = (post for post in self.chat.posts(address) if post.id not in earlier)
            return any(sign in (post.file.name if post.file else post.text) for post in new)

        yield
        await self.chat.wait_for(address, is_shown, PATIENCE)

    def _cpu_seconds(self) -> float:
        times = self._bot.cpu_times()
        return times.user + times.system

    def _respond(self, request: Request) -> Say:
        if not (tickets := _TICKET.findall(request.last_user)):
            return self._respond_to_others(request)
        steps = self._scripts[max(map(int, tickets))]
        return steps.pop(0) if steps else Say(DONE)

    async def _talk(self, user: int, outcome: Outcome, over: asyncio.Event) -> None:
        """The chats' questions are spread evenly, so that a stall at any moment meets one."""
        due = time.perf_counter() + self.plan.every * (user - 1) / self.plan.chats
        while True:
            await wait_for(over, due - time.perf_counter())
            if over.is_set():
                return
            outcome.replies.append(1000 * await self.stage.ask(user))
            due += self.plan.every

    async def _watch_memory(self, outcome: Outcome, over: asyncio.Event) -> None:
        while not over.is_set():
            outcome.peak = max(outcome.peak, megabytes([self._bot.pid]))
            if outcome.peak > self.plan.max_mb:
                self._bot.kill()
                raise Failed(f"The bot took {outcome.peak:,.0f} MB, and --max-mb is {self.plan.max_mb:,}.")
            await wait_for(over, 0.1)
