"""What a back end does: one attempt at one call. Retries, time limits and the answer's assembly sit above it."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from transom.adapter import File
from transom_workers.models.records import Model, Usage

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class TextDelta:
    text: str


@dataclass(frozen=True, slots=True)
class ReasoningDelta:
    text: str


@dataclass(frozen=True, slots=True)
class ThinkingDelta:
    """Part of a block that the provider signs, and wants back as it was."""

    block: Json


@dataclass(frozen=True, slots=True)
class CallDelta:
    """Part of a tool call. The id and the name come once, and the arguments in pieces."""

    index: int
    id: str = ""
    name: str = ""
    arguments: str = ""


@dataclass(frozen=True, slots=True)
class Finish:
    """The model has stopped. A stream that ends without this event was cut."""

    reason: str
    """In OpenAI's words: `stop`, `tool_calls`, `length` or `content_filter`."""


@dataclass(frozen=True, slots=True)
class KeepAlive:
    """A chunk with nothing in it, which still shows that the model is at work."""


StreamEvent = TextDelta | ReasoningDelta | ThinkingDelta | CallDelta | Usage | Finish | KeepAlive


class ChatBackend(Protocol):
    """Whatever goes wrong is raised as a `Failure`."""

    def stream(self, model: Model, body: Json) -> AsyncGenerator[StreamEvent, None]:
        """Send a body that `wire` made. Closing the generator hangs up."""

    async def aclose(self) -> None: ...


class Backend(ChatBackend, Protocol):
    async def embed(self, model: Model, texts: Sequence[str]) -> list[list[float]]: ...

    async def transcribe(self, model: Model, file: File) -> str: ...
