"""Bounded attempts at one model, under a limit on silence and a limit on the whole call."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from transom.backoff import Backoff
from transom_workers.models.failures import Failure
from transom_workers.models.records import Model

log = logging.getLogger(__name__)

T = TypeVar("T")

FIRST_BACKOFF_SECONDS = 0.5
MAX_BACKOFF_SECONDS = 8
_TIMER_SLACK_SECONDS = 0.25


async def with_retries(model: Model, attempt: Callable[[Callable[[], None]], Awaitable[T]]) -> T:
    """`attempt` is handed a function to call whenever the model shows progress."""
    profile = model.profile
    try:
        async with asyncio.timeout(profile.deadline_seconds) as deadline, asyncio.timeout(None) as silence:
            return await _attempts(model, attempt, silence)
    except TimeoutError:
        if deadline.expired():
            failure = Failure("deadline", f"it had not finished after {profile.deadline_seconds:g} s")
        else:
            failure = Failure("silent", f"it was silent for {profile.timeout_seconds:g} s")
    except Failure as last:
        failure = last
    # Raised out here so that it has no context: the original error may hold a key.
    raise failure.explain(model)


async def _attempts(model: Model, attempt: Callable[[Callable[[], None]], Awaitable[T]], silence: asyncio.Timeout) -> T:
    loop = asyncio.get_running_loop()

    def progress() -> None:
        # A stream has hundreds of chunks, and moving a timer costs more than reading one.
        ends_at = loop.time() + model.profile.timeout_seconds
        if (silence.when() or 0) < ends_at and not silence.expired():
            silence.reschedule(ends_at + _TIMER_SLACK_SECONDS)

    progress()
    retries = 0
    backoff = Backoff(FIRST_BACKOFF_SECONDS, MAX_BACKOFF_SECONDS)
    while True:
        try:
            return await attempt(progress)
        except Failure as failure:
            wait = backoff.pause() * random.uniform(0.5, 1) if failure.after is None else failure.after
            # A wait that would end in a timeout is better spent on a fallback.
            in_time = loop.time() + wait < (silence.when() or 0)
            if not (failure.passing and in_time and retries < model.profile.retries):
                raise
            log.warning("Profile %s failed (%s); trying again in %.1f s", model.profile.name, failure.kind, wait)
        retries += 1
        await asyncio.sleep(wait)
