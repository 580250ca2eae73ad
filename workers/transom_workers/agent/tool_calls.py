"""Running the tool calls of one step."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from transom import metrics
from transom.conversations.messages import Stored, ToolCall
from transom.errors import Refused
from transom_workers.tools import Caller, Output, Tool, Toolbox

MAX_CALLS = 16


@dataclass(frozen=True, slots=True)
class OpenCall:
    """A call that has no result yet."""

    call: ToolCall
    step: int
    position: int

    @property
    def key(self) -> str:
        """Unique within the turn, which a provider's own ids are not."""
        return f"{self.step}.{self.position}"


@dataclass(frozen=True, slots=True)
class ToolResult:
    call: ToolCall
    output: Output
    seconds: float


@dataclass(frozen=True, slots=True)
class ApprovalNeeded:
    """The call with this key cannot run until someone has seen `text` and agreed, within `seconds`."""

    key: str
    text: str
    seconds: float
    from_asker: bool = False
    """It is for the asker to agree, and not for an admin."""


Gate = Callable[[OpenCall, Tool, Mapping[str, Any]], Awaitable[Output | ApprovalNeeded | None]]
"""Asked just before each valid call. None lets it run, and an output stands in for running it."""
Record = Callable[[ToolResult], Awaitable[None]]


def open_calls(messages: Sequence[Stored]) -> list[OpenCall]:
    step = next((each for each in reversed(messages) if each.message.role == "assistant"), None)
    if step is None:
        return []
    answered = {each.message.call_id for each in messages if each.id > step.id}
    return [OpenCall(call, step.id, at) for at, call in enumerate(step.message.calls) if call.id not in answered]


class ToolRunner:
    def __init__(self, toolbox: Toolbox, caller: Callable[[], Awaitable[Caller]], gate: Gate) -> None:
        """`caller` gives the rights of that moment. It is asked before each batch of calls."""
        self._toolbox = toolbox
        self._caller = caller
        self._gate = gate

    async def run(self, calls: Sequence[OpenCall], record: Record) -> tuple[list[ToolResult], ApprovalNeeded | None]:
        """Record each result as it comes. A call that needs approval holds up the batches after its own."""
        results: list[ToolResult] = []
        while calls:
            caller = await self._caller()
            batch = self._next_batch(caller, calls)
            calls = calls[len(batch) :]
            tasks = [asyncio.create_task(self._run(caller, each, record)) for each in batch]
            try:
                outcomes = await asyncio.gather(*tasks)
            finally:
                for task in tasks:
                    task.cancel()
            results += [each for each in outcomes if isinstance(each, ToolResult)]
            if waiting := [each for each in outcomes if isinstance(each, ApprovalNeeded)]:
                return results, waiting[0]
        return results, None

    def _next_batch(self, caller: Caller, calls: Sequence[OpenCall]) -> Sequence[OpenCall]:
        """A call with side effects runs alone, in the order written. The calls between two such run at once."""
        with_effects = {tool.spec.name for tool in self._toolbox.tools(caller) if tool.side_effects}
        return list(takewhile(lambda each: each.call.unwrapped.name not in with_effects, calls)) or calls[:1]

    async def _run(self, caller: Caller, pending: OpenCall, record: Record) -> ToolResult | ApprovalNeeded:
        started = time.monotonic()
        outcome = await self._outcome(caller, pending)
        if isinstance(outcome, ApprovalNeeded):
            return outcome
        result = ToolResult(pending.call, outcome, time.monotonic() - started)
        await record(result)
        return result

    async def _outcome(self, caller: Caller, pending: OpenCall) -> Output | ApprovalNeeded:
        if pending.position >= MAX_CALLS:
            return Output.error(f"At most {MAX_CALLS} calls can run in one step.")
        try:
            tool, arguments = self._toolbox.check(caller, pending.call)
        except Refused as refusal:
            return Output.error(str(refusal))
        if instead := await self._gate(pending, tool, arguments):
            return instead
        with metrics.stage.labels("tool").time():
            return await self._toolbox.call(tool, caller, arguments)
