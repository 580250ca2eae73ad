"""The agent's `send`: one call within the budgets, with a ledger of what was sent."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import replace

from transom import metrics
from transom.errors import ConfigError, Refused, RetryLater
from transom.store import Tx, conversations, ledgers
from transom_workers.agent.loop import Step
from transom_workers.budget import Budget, Permit
from transom_workers.context.builder import Builder
from transom_workers.context.request import Request
from transom_workers.models import Models
from transom_workers.models.records import Overflow
from transom_workers.turn.journal import Journal


class Sender:
    def __init__(self, budget: Budget, builder: Builder, models: Models, journal: Journal) -> None:
        self._budget = budget
        self._builder = builder
        self._models = models
        self._journal = journal

    async def send(self, request: Request) -> Step:
        return await self._call(request, await self._reserve(request))

    async def send_with_ledger(self, request: Request, on_text: Callable[[str], None]) -> Step:
        """The ledger is saved while the model works, so that /context can show a turn that hangs."""
        permit = await self._reserve(request)
        saving = asyncio.create_task(self._save_ledger(request, permit))
        try:
            step = await self._call_keeping_partial(request, permit, on_text)
        except (RetryLater, ConfigError, Refused):
            await saving
            raise
        except BaseException:
            saving.cancel()
            raise
        await saving
        return step

    async def _reserve(self, request: Request) -> Permit:
        caller = self._journal.caller
        prompt, program = request.prompt(), self._journal.turn.lead.event.program
        if program and program.max_output:
            prompt = replace(prompt, max_output=min(prompt.max_output, program.max_output))
        return await self._budget.reserve(
            caller.view, caller.identity, caller.room, request.model, prompt, request.estimate
        )

    async def _call_keeping_partial(self, request: Request, permit: Permit, on_text: Callable[[str], None]) -> Step:
        """Each attempt starts its text again. If none finishes, the longest is what the turn has to show."""
        journal, earlier = self._journal, self._journal.partial

        def show(text: str) -> None:
            journal.partial = max(journal.partial, text.rstrip(), key=len)
            on_text(text)

        try:
            step = await self._call(request, permit, show)
        except Overflow:
            journal.partial = earlier  # Any text was an answer to a prompt that the server had cut.
            raise
        journal.partial = ""
        return step

    async def _call(self, request: Request, permit: Permit, on_text: Callable[[str], None] | None = None) -> Step:
        with metrics.failures.labels("model").count_exceptions((RetryLater, ConfigError, Refused)):
            answer, bill = await self._budget.call(permit, on_text)
        return Step(request, answer, bill)

    async def _save_ledger(self, request: Request, permit: Permit) -> None:
        turn = self._journal.turn
        ledger = request.ledger(sent=True, at=time.time(), compact_at=self._builder.compact_at(request.model))
        body = json.dumps(self._models.body(request.model, permit.prompt), ensure_ascii=False)

        def save(tx: Tx) -> None:
            ledgers.save(tx, turn, ledger, body)
            if turn.conversation.stale:
                conversations.set_stale(tx, turn.conversation.id, False)

        await self._journal.write(save)
