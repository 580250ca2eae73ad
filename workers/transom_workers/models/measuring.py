"""Finding a limit that nobody stated, by sending filler.

A refusal's words cannot be relied on, and that a shorter history passed may only mean that the offending message was
left out. Filler holds nobody's text, so only its size can get it refused.
"""

import random
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from math import sqrt

from transom.transcript import Message
from transom_workers.models import wire
from transom_workers.models.backend import PADDING, ChatBackend, KeepAlive
from transom_workers.models.failures import Failure
from transom_workers.models.records import Model, Prompt

LEAST_TOKENS = 1024
"""No conversation could be held in less."""
BYTES_PER_TOKEN = 4
_PRECISION = 1.12
_WORDS = ("time", "year", "work", "life", "hand", "part", "place", "week", "case", "point", "house", "water", "road")
"""Each is one token to any tokenizer, so our count of filler is also the server's."""


@dataclass(frozen=True, slots=True)
class Gauge:
    """Any failure but a refusal, such as a rate limit, is raised, since it says nothing of size."""

    backend: ChatBackend
    model: Model
    on_progress: Callable[[], None]

    async def takes(self, tokens: int = 0, padding: int = 0) -> bool:
        filler = " ".join(random.Random(tokens).choices(_WORDS, k=tokens))
        body = wire.body(self.model, Prompt("", (Message("user", f"{filler}\nReply with the word OK."),), 16))
        try:
            async with aclosing(
                self.backend.stream(self.model, body | {PADDING: padding} if padding else body)
            ) as events:
                async for event in events:
                    if not isinstance(event, KeepAlive):
                        break
        except Failure as failure:
            if failure.kind not in ("rejected", "overflow"):
                raise
            return False
        finally:
            self.on_progress()
        return True

    async def byte_limit(self, suspected: int) -> int | None:
        """Spaces after the JSON cost no tokens, which tells a cap on bytes from a window. litellm cannot send them."""
        if not self.model.route.direct:
            return None
        return await _limit(lambda size: self.takes(padding=size), LEAST_TOKENS * BYTES_PER_TOKEN, suspected)

    async def token_limit(self, suspected: int) -> int | None:
        return await _limit(self.takes, LEAST_TOKENS, suspected)


async def _limit(takes: Callable[[int], Awaitable[bool]], least: int, suspected: int) -> int | None:
    """Nearly the largest size that is taken, if that lies between the two."""
    if suspected <= least or await takes(suspected):
        return None
    taken, refused = least, suspected
    while refused > taken * _PRECISION:
        middle = round(sqrt(taken * refused))
        taken, refused = (middle, refused) if await takes(middle) else (taken, middle)
    # A server that fails now and then has not shown a limit.
    return taken if taken > least and not await takes(refused) else None
