"""The two emulators, with people who ask and a model that answers. Every reply is checked against its question."""

import asyncio
import re
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Coroutine, Iterable
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.speed.prose import prose
from tests.emulators.provider import Provider, Request, Say
from tests.emulators.telegram import TelegramEmulator
from tests.support.servers import NotInstalled

USERS = range(1, 1101)
"""Who may talk to the bot, each in a private chat."""
MODEL = "bench-model"
WINDOW = 200_000
CHUNK_SECONDS = 0.02
"""Between the chunks of a streamed answer."""

_WARM_UP_TURNS = 5
_PATIENCE = 600
_PROGRESS = ("⏳", "Compressing context", "Context compacted")
"""The last two are nanobot's."""
_TICKET = re.compile(r"Question (\d+):")
# What a bot does after its reply must not be counted into the next one.
_PAUSE_SECONDS = 0.15


class Failed(Exception):
    """The run gives no valid figure."""


class Stage:
    def __init__(self, folder: Path, chat: TelegramEmulator, provider: Provider) -> None:
        self.folder = folder
        self.chat = chat
        self.provider = provider
        self.window = WINDOW
        """What the bots are told that the model holds."""
        self.request = Request({}, "openai")
        """The latest one that asked a question."""
        self._tickets = count(1)
        self._open: dict[int, Say] = {}
        self._expected: defaultdict[int, list[str]] = defaultdict(list)
        provider.respond = self._respond

    async def ask(self, user: int, text: str = "", *, words: int = 20, **pace: Any) -> float:
        """Seconds until the whole answer is visible, whether as one message or by edits. `pace` is as for `Say`."""
        ticket, address = next(self._tickets), self.chat.dm(user)
        question = f"Question {ticket}: {text or prose(ticket, 12)}"
        answer = f"Answer {ticket}: {prose(2**32 + ticket, words)}"
        self._open[ticket] = Say(answer, **pace)
        self._expected[user].append(answer)
        before = len(self._texts(user))

        def shown() -> list[str]:
            return self._texts(user)[before:]

        start = time.perf_counter()
        await self.chat.say(address, user, question)
        # A part of the answer is a draft. Anything else will never become the answer, so waiting would be in vain.
        await self.chat.wait_for(
            address, lambda: any(text == answer or not answer.startswith(text) for text in shown()), _PATIENCE
        )
        seconds = time.perf_counter() - start
        if answer not in shown():
            raise Failed(f"The reply to question {ticket} is wrong: {shown()}")
        del self._open[ticket]
        self.chat.calls.clear()
        return seconds

    async def converse(self, user: int, turns: int, text: str = "", *, words: int = 20) -> list[float]:
        """One message after another, to an instant model. Returns milliseconds."""
        times = []
        for _ in range(turns):
            times.append(1000 * await self.ask(user, text, words=words))
            await asyncio.sleep(_PAUSE_SECONDS)
        return times

    async def warm_up(self, user: int) -> None:
        await self.converse(user, _WARM_UP_TURNS)

    def answers(self, user: int) -> list[str]:
        return self._expected[user]

    def check(self) -> None:
        """Each chat shows its answers once, in order, and nothing else."""
        if refused := [*self.provider.refused, *self.chat.refused]:
            raise Failed(f"An emulator refused {len(refused)} calls, the first with: {refused[0]}")
        for user, answers in self._expected.items():
            shown = self._texts(user)
            if shown != answers:
                raise Failed(f"Chat {user} shows {len(shown)} messages for {len(answers)} answers: {shown[-2:]}")

    def _texts(self, user: int) -> list[str]:
        """Less the line of progress that a slow turn shows, as every turn in a large crowd does."""
        return [post.text for post in self.chat.posts(self.chat.dm(user)) if not post.text.startswith(_PROGRESS)]

    def _respond(self, request: Request) -> Say:
        # Recalled text may quote older questions. A request with no open one is the bot's own, such as for a summary.
        ticket = max(map(int, _TICKET.findall(request.last_user)), default=0)
        if ticket not in self._open:
            return Say(prose(0, 300))
        self.request = request
        return self._open[ticket]


@asynccontextmanager
async def new_stage() -> AsyncIterator[Stage]:
    with tempfile.TemporaryDirectory(prefix="transom-benchmark-") as folder:
        async with TelegramEmulator() as chat, Provider(count=False, capture=False) as provider:
            stage = Stage(Path(folder), chat, provider)
            yield stage
            stage.check()


async def together(asks: Iterable[Coroutine[None, None, float]]) -> list[float]:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(ask) for ask in asks]
    return [task.result() for task in tasks]


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(benchmark: Coroutine[None, None, None]) -> None:
    try:
        asyncio.run(benchmark)
    except* (Failed, NotInstalled, TimeoutError) as failures:
        first: BaseException = failures
        while isinstance(first, BaseExceptionGroup):
            first = first.exceptions[0]
        progress(f"The benchmark failed. {first}")
    else:
        return
    sys.exit(1)
