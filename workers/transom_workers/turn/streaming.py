"""Showing an answer while it is being written."""

import asyncio

from transom.broker import Broker, Draft
from transom.turns import reply_to
from transom_workers.turn.journal import Journal


class DraftStream:
    """Nothing is shown for the first `interval`, so a short answer is a single message."""

    def __init__(self, broker: Broker, journal: Journal, interval: float) -> None:
        self._broker = broker
        self._journal = journal
        self._interval = interval
        self._text = ""
        self._task: asyncio.Task[None] | None = None

    def close(self) -> None:
        if self._task:
            self._task.cancel()

    def show(self, text: str) -> None:
        self._text = text
        answered_once = self._journal.turn.lead.event.reply_token  # It is a deferred native command.
        if not answered_once and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._publish())

    async def _publish(self) -> None:
        await asyncio.sleep(self._interval)
        turn, text = self._journal.turn, "\n\n".join([*self._journal.unposted, self._text])
        target = reply_to(turn.messages[-1].event, "").reply_to
        await self._broker.publish(Draft(turn.conversation.destination, turn.id, text, target))
