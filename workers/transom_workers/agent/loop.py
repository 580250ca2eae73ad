"""Build a request, call the model, run its tools, and repeat until it answers."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from transom.conversations.messages import Stored
from transom.traces.records import Outcome
from transom_workers import citations
from transom_workers.agent.tool_calls import ApprovalNeeded, ToolResult, ToolRunner, open_calls
from transom_workers.budget import Bill
from transom_workers.context.request import Request
from transom_workers.models.records import Answer, Model, NoToolSupport, Overflow, ThinkingRefused


@dataclass(frozen=True, slots=True)
class Step:
    """One call to a model."""

    request: Request
    answer: Answer
    bill: Bill
    ended_at: float = field(default_factory=time.time)

    @property
    def outcome(self) -> Outcome:
        spend, message = self.bill.spend, replace(self.answer.message, thinking=())
        return Outcome(message, self.ended_at, spend.prompt, spend.output, None if spend.unpriced else spend.usd)


@dataclass(frozen=True, slots=True)
class Answered:
    steps: Sequence[Step]
    """The last one is the answer. It is not in the log, so that the caller can store it together with the reply."""
    results: Sequence[ToolResult]


class StepLog(Protocol):
    """Where the loop keeps its progress. Given a log that is not empty, it goes on from there."""

    @property
    def messages(self) -> Sequence[Stored]: ...

    async def add_step(self, step: Step) -> None: ...

    async def add_result(self, result: ToolResult) -> None: ...


Build = Callable[[Model, int | None], Awaitable[Request]]
Send = Callable[[Request], Awaitable[Step]]
Attempt = Callable[[Model], Awaitable[Step]]


@dataclass(frozen=True, slots=True)
class Agent:
    build: Build
    """Makes the request for the log as it stands. After an overflow it is also given the most tokens to use."""
    send: Send
    with_model: Callable[[Attempt], Awaitable[Step]]
    """Chooses the model for an attempt, and perhaps another when that one fails."""
    tools: ToolRunner
    log: StepLog
    max_steps: int
    """How many calls may use tools. One more follows, to say what they found."""

    async def run(
        self, between_steps: Callable[[], Awaitable[None]] | None = None, on_progress: Callable[[], None] = lambda: None
    ) -> Answered | ApprovalNeeded:
        """`on_progress` is called when tools are about to run, and when they have."""
        steps: list[Step] = []
        results: list[ToolResult] = []
        while True:
            finished, approval = await self.tools.run(open_calls(self.log.messages), self.log.add_result)
            results += finished
            if approval:
                return approval

            if finished:
                on_progress()
            if self._steps_taken and between_steps:
                await between_steps()

            step = _with_sources(await self.with_model(self._call))
            if step.request.last_call:
                step = _without_calls(step)
            steps.append(step)
            if not step.answer.message.calls:
                return Answered(steps, results)
            await self.log.add_step(step)
            on_progress()

    @property
    def _steps_taken(self) -> int:
        return sum(each.message.role == "assistant" for each in self.log.messages)

    async def _call(self, model: Model) -> Step:
        request = await self.build(model, None)
        while True:
            try:
                return await self._send(request)
            except NoToolSupport:
                if not request.model.tools:
                    raise
                request = await self.build(replace(request.model, tools=False), None)
            except Overflow as overflow:
                request = await self._smaller(request, overflow)

    async def _smaller(self, request: Request, overflow: Overflow) -> Request:
        """The window is less than we were told, so make the request clearly smaller. The history goes first."""
        model = replace(overflow.model or request.model, tools=request.model.tools)
        if model.window < request.model.window and request.estimate <= model.usable // 2:
            return await self.build(model, None)  # It was the room for the answer that did not fit.
        limit = request.estimate * 2 // 3
        if request.history:
            limit = max(limit, replace(request, history=()).estimate)
        smaller = await self.build(model, min(limit, model.usable))
        if smaller.total >= request.total:
            raise overflow
        return smaller

    async def _send(self, request: Request) -> Step:
        if self._steps_taken >= self.max_steps:
            request = request.as_last_call()
        try:
            return await self.send(request)
        except ThinkingRefused:
            if not request.replays_thinking:
                raise
            return await self.send(request.without_thinking_so_far())


def _with_sources(step: Step) -> Step:
    message = citations.citing(step.answer.message, step.request.sources)
    message = replace(message, provenance=step.request.provenance.bounded())
    return replace(step, answer=replace(step.answer, message=message))


def _without_calls(step: Step) -> Step:
    """A model may call tools although it was told not to. Its words, if there are any, are then the answer."""
    message = replace(step.answer.message, calls=())
    return replace(step, answer=replace(step.answer, message=message))
