"""One attempt at an answer. What a refusal or a count shows about the model is kept for the calls that follow."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, replace
from itertools import count

from transom.tasks import throttled
from transom.transcript import Message
from transom_workers.models import wire
from transom_workers.models.backend import ChatBackend
from transom_workers.models.failures import Failure
from transom_workers.models.partial_answer import PartialAnswer
from transom_workers.models.records import Answer, Model, Prompt, ToolSpec, Usage
from transom_workers.models.registry import KnownModel
from transom_workers.models.traits import Window

log = logging.getLogger(__name__)

_CUT_SHARE = 0.6
"""No tokenizer counts this much less than ours."""
_SMALLEST_TELLING_COUNT = 500
"""Less than any window. A server that reports so few is leaving out the tokens that it had cached."""
_EVENTS_AT_A_STRETCH = 32
"""Reading what has arrived already never waits, so thousands of events would keep the loop from every other chat."""
_SHOW_SECONDS = 0.05
"""Working out what may be shown costs more than reading a chunk, and no draft changes more often."""
_TOOL_PROBE = Prompt(
    "",
    (Message("user", "Reply with the word OK."),),
    max_output=16,
    tools=(ToolSpec("clock", "Tell the time.", {"type": "object", "properties": {"zone": {"type": "string"}}}),),
)


@dataclass(frozen=True, slots=True)
class Attempt:
    backend: ChatBackend
    known: KnownModel
    on_text: Callable[[str], None] | None
    on_progress: Callable[[], None]

    async def complete(self, model: Model, prompt: Prompt) -> Answer:
        await self.known.ask_server(load_seconds=model.profile.timeout_seconds)
        # The prompt was made for `model`, and the server may only now have said how it differs.
        current = self.known.model
        if current.window < model.window:
            _require_room(prompt, current.usable, current.window)
            prompt = replace(prompt, max_output=min(prompt.max_output, current.max_output))
        model = replace(model, route=current.route, efforts=current.efforts, demands=current.demands)
        try:
            answer = await self._send_meeting_demands(model, self.known.acceptable(prompt))
        except Failure as failure:
            await self._learn_from(failure, model)
            raise
        if answer.usage and _looks_cut(model, prompt, answer.usage):
            await self._check_window(prompt, answer.usage)
        return answer

    async def _send_meeting_demands(self, model: Model, prompt: Prompt) -> Answer:
        """Some servers want reasoning beside every tool call, and take a stand-in where there is none to give."""
        try:
            return await self._send_with_any_effort(model, prompt)
        except Failure as failure:
            if failure.demands in (None, model.demands):
                raise
            model = replace(model, demands=failure.demands)
        answer = await self._send_with_any_effort(model, prompt)
        self.known.keep_demand(model.demands)
        return answer

    async def _send_with_any_effort(self, model: Model, prompt: Prompt) -> Answer:
        """Some models must think, and refuse to be told how little."""
        try:
            return await self._send(model, prompt)
        except Failure as failure:
            if failure.kind != "effort":
                raise
        answer = await self._send(model, replace(prompt, effort=None))
        self.known.drop_effort(prompt)
        return answer

    async def _send(self, model: Model, prompt: Prompt) -> Answer:
        answer = PartialAnswer(self.on_text, prompt.tools if model.tools else ())
        # Built anew each time, because litellm changes what it is given.
        body, read = wire.body(model, prompt), count(1)
        with throttled(_SHOW_SECONDS, answer.show) as show_soon:
            async with aclosing(self.backend.stream(model, body)) as events:
                async for event in events:
                    self.on_progress()
                    answer.add(event)
                    show_soon()
                    if answer.is_full:
                        break
                    if next(read) % _EVENTS_AT_A_STRETCH == 0:
                        await asyncio.sleep(0)
        return answer.finish(model.origin)

    async def _learn_from(self, failure: Failure, model: Model) -> None:
        if failure.window:
            self.known.narrow_window(Window(failure.window, "from the server's overflow error"))
        elif failure.kind in ("unreachable", "cut"):
            self.known.doubt_server()
        elif failure.kind == "no_tools" and await self._refuses_any_tool(model):
            self.known.drop_tools()

    async def _refuses_any_tool(self, model: Model) -> bool:
        """An error may speak of tools and mean only this request's, so the plainest request there is decides."""
        try:
            await replace(self, on_text=None)._send(model, _TOOL_PROBE)
        except Failure as failure:
            return failure.kind == "no_tools"
        return False

    async def _check_window(self, prompt: Prompt, usage: Usage) -> None:
        """An answer to part of a prompt is not kept, if a smaller window explains it."""
        known = self.known
        if known.model.profile.context_window:
            problem = "Profile %s counted %d of %d prompt tokens. Its context_window may be more than its server's."
            log.warning(problem, known.model.profile.name, usage.prompt, prompt.tokens)
            return
        known.doubt_server()
        await known.ask_server(load_seconds=known.model.profile.timeout_seconds)
        # Servers drop whole messages, so the count is short of the window, which is nearly always a power of two.
        guess = 1 << (usage.prompt - 1).bit_length()
        if not known.server_window and guess < prompt.tokens:
            known.narrow_window(Window(guess, "guessed from a prompt that the server cut"))
        _require_room(prompt, known.model.window, known.model.window)


def _require_room(prompt: Prompt, room: int, window: int) -> None:
    if prompt.tokens > room:
        raise Failure("overflow", f"its window is {window:,} tokens")


def _looks_cut(model: Model, prompt: Prompt, usage: Usage) -> bool:
    # Hosted APIs refuse what does not fit, and each model has its own price for an image.
    if not model.route.self_hosted or prompt.images:
        return False
    return _SMALLEST_TELLING_COUNT <= usage.prompt < prompt.tokens * _CUT_SHARE
