"""What a back end does: one attempt at one call. Retries, time limits and the answer's assembly sit above it."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from transom.adapter import File
from transom_workers.models.records import Model, Usage

Json = dict[str, Any]

PADDING = "padding"
"""A key of a body that is not sent. The direct back end fills the request with spaces, up to that many bytes."""


@dataclass(frozen=True, slots=True)
class TextDelta:
    text: str


@dataclass(frozen=True, slots=True)
class ReasoningDelta:
    """Part of the reasoning, under the server's own field names, because that is how it must go back."""

    fields: Json


@dataclass(frozen=True, slots=True)
class ThoughtDelta:
    """Part of reasoning that can be shown, but has no field to go back in."""

    text: str


@dataclass(frozen=True, slots=True)
class CallDelta:
    """Part of a tool call. The id and the name come once, and the arguments in pieces."""

    index: int
    id: str = ""
    name: str = ""
    arguments: str = ""
    extra: Json = field(default_factory=dict)
    """The server's own fields, which go back with the call."""


@dataclass(frozen=True, slots=True)
class Finish:
    """The model has stopped. A stream that ends without this event was cut."""

    reason: str
    """In OpenAI's words: `stop`, `length` or `content_filter`; or `error`, if the server gave up."""


@dataclass(frozen=True, slots=True)
class KeepAlive:
    """A chunk with nothing in it, which still shows that the model is at work."""


StreamEvent = TextDelta | ReasoningDelta | ThoughtDelta | CallDelta | Usage | Finish | KeepAlive


class ChatBackend(Protocol):
    """Whatever goes wrong is raised as a `Failure`."""

    def stream(self, model: Model, body: Json) -> AsyncGenerator[StreamEvent, None]:
        """Send a body that `wire` made. Closing the generator hangs up."""

    async def aclose(self) -> None: ...


class Backend(ChatBackend, Protocol):
    async def embed(self, model: Model, texts: Sequence[str]) -> list[list[float]]: ...

    async def transcribe(self, model: Model, file: File) -> str: ...
