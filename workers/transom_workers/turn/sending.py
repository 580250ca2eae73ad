"""The agent's `send`: one call within the budgets, and what was sent is kept."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from transom import metrics
from transom.config import Config
from transom.conversations import conversations
from transom.db.store import Tx
from transom.errors import ConfigError, Refused, RetryLater
from transom.traces import answers, requests
from transom.traces.records import Header
from transom_workers.agent.loop import Step
from transom_workers.budget import Budget, Permit
from transom_workers.context.cut import compact_at
from transom_workers.context.request import Request
from transom_workers.models import Models
from transom_workers.models.records import Overflow
from transom_workers.turn.journal import Journal
from transom_workers.turn.keeping import Packer


class Sender:
    def __init__(self, config: Config, budget: Budget, models: Models, packer: Packer, journal: Journal) -> None:
        self._config = config
        self._budget = budget
        self._packer = packer
        self._models = models
        self._journal = journal

    async def send(self, request: Request) -> Step:
        return await self._send(request, self._call)

    async def stream(self, request: Request, on_text: Callable[[str], None]) -> Step:
        return await self._send(request, partial(self._call_keeping_partial, on_text=on_text))

    async def _send(self, request: Request, call: Callable[[Request, Permit], Awaitable[Step]]) -> Step:
        """The request is saved while the model works, so that /context can show a turn that hangs."""
        permit = await self._reserve(request)
        self._journal.provenance |= request.provenance
        saving = asyncio.create_task(self._keep(request, permit))
        try:
            step = await call(request, permit)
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
        if program:
            max_output = min(prompt.max_output, program.max_output or prompt.max_output)
            prompt = replace(prompt, max_output=max_output, sampling=program.sampling)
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

    async def _keep(self, request: Request, permit: Permit) -> None:
        turn, caller, context = self._journal.turn, self._journal.caller, self._config.context
        here, session, now = turn.conversation, caller.view.session, time.time()
        ledger = request.ledger(sent=True, at=now, compact_at=compact_at(context.compression, request.model))
        header = Header(replace(ledger, entries=()), caller.profile, request.effort, request.last_call, caller.owner)
        made_of, body = self._packer.pack(turn, request, self._models.body(request.model, permit.prompt))

        def save(tx: Tx) -> None:
            answers.begin(tx, here.id, session, turn.id, caller.person, now)
            requests.add(tx, here.id, turn.id, header, made_of, body)
            if self._config.retention.request_days == 0:
                requests.keep_last_two(tx, here.id, session)
            if here.stale and session == turn.session:
                conversations.set_stale(tx, here.id, False)

        await self._journal.write(save)
