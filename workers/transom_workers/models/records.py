"""What goes into a model call and what comes out, in no provider's terms."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

from transom.config.schema import Profile
from transom.conversations.messages import Message
from transom.errors import Refused
from transom.programs import Sampling
from transom.turns.options import Effort
from transom_workers.caches import Fold
from transom_workers.models.routes import Route

ReasoningField = Literal["reasoning_content", "reasoning_details", "extra_content"]


@dataclass(frozen=True, slots=True)
class Prices:
    """Dollars for one token."""

    input: float
    output: float
    cache_read: float
    cache_write: float
    tiers: tuple[tuple[int, "Prices"], ...] = ()
    """The prices of the whole call once its prompt has more than so many tokens, in rising order."""

    def for_prompt(self, tokens: int) -> "Prices":
        return next((prices for above, prices in reversed(self.tiers) if tokens > above), self)

    def cost(self, usage: "Usage") -> float:
        prices = self.for_prompt(usage.prompt)
        fresh = max(usage.prompt - usage.cache_read - usage.cache_write, 0)
        cached = usage.cache_read * prices.cache_read + usage.cache_write * prices.cache_write
        return fresh * prices.input + cached + usage.output * prices.output


@dataclass(frozen=True, slots=True)
class Model:
    """A profile, with everything it leaves open filled in."""

    profile: Profile
    name: str
    """As shown to people."""
    window: int
    max_output: int
    reasoning: bool
    vision: bool
    tools: bool
    prices: Prices | None
    route: Route = field(default_factory=Route)
    window_source: str = field(default="", kw_only=True)
    """Where `window` came from, in words for people. They name the setting, where one decides."""
    max_bytes: int | None = field(default=None, kw_only=True)
    """The largest request that its server has been found to take."""
    efforts: tuple[Effort, ...] = get_args(Effort)
    """The levels it tells apart, from least to most."""
    thinks_on_budget: bool = False
    """An effort becomes a number of tokens, which must fit in the output limit."""
    thinks_unasked: bool = False
    """With no effort it thinks all the same, and sends nothing meanwhile unless it is told to."""
    demands: ReasoningField | None = None
    """A field without which its server has refused a tool call, even one of another turn or another model."""
    output_field: str = "max_tokens"
    """What its server calls the output limit."""
    takes_stream_options: bool = True

    @property
    def usable(self) -> int:
        """The largest request that leaves room for an answer."""
        return self.window - min(self.max_output, self.window // 4)

    @property
    def origin(self) -> str:
        return f"{self.profile.name}/{self.name}"


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Mapping[str, Any]
    """A JSON schema."""

    def as_function(self) -> dict[str, Any]:
        """As a request holds it."""
        function = {"name": self.name, "description": self.description, "parameters": dict(self.parameters)}
        return {"type": "function", "function": function}

    @cached_property
    def as_json(self) -> str:
        return json.dumps(self.as_function(), ensure_ascii=False)


@dataclass(frozen=True, slots=True)
class Prompt:
    """Messages are final here: each one's `text` is sent as it is, and only images are still `attached`."""

    system: str
    messages: tuple[Message, ...]
    max_output: int
    tools: tuple[ToolSpec, ...] = ()
    effort: Effort | None = None
    stable: int = 0
    """How many leading messages the next turn will repeat unchanged. The rest belong to the running turn."""
    images: Mapping[str, bytes] = field(default_factory=dict)
    """By blob id."""
    tokens: int = 0
    """Our own count of all this, if one was made. A far lower count from the server shows that it cut the prompt."""
    may_call: bool = True
    """False to have the tools stay in the request, but unused."""
    sampling: Sampling = field(default_factory=Sampling)
    show_seconds: float = 0.05
    """How often the text so far is passed on. Working out what may be shown costs more than reading a chunk."""
    converted: "Fold[Message, Converted] | None" = field(default=None, compare=False, repr=False)
    """The wire form of the conversation's last prompt, so that only what is new has to be converted."""


@dataclass(frozen=True, slots=True)
class Converted:
    """The first messages of a prompt, as they go to one model."""

    entries: tuple[dict[str, Any], ...] = ()
    json: bytes = b""
    """The entries, each followed by a comma."""
    call_uses: Counter[str] = field(default_factory=Counter)
    call_ids: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Usage:
    """The provider's own counts. `prompt` includes the cached tokens."""

    prompt: int
    output: int
    cache_read: int = 0
    cache_write: int = 0


@dataclass(frozen=True, slots=True)
class Completion:
    message: Message
    """Never empty: it has text or tool calls."""
    usage: Usage | None
    """None when the provider gave no counts."""
    cut_short: bool = False
    """It stopped at the output limit."""
    filtered: bool = False
    """The provider's filter, or the model's refusal, stopped it after this much."""
    unparsed_call: bool = False
    """A tool call that was written as text, and could not be run, has been taken out of it."""
    left_off: tuple[str, ...] = ()
    """The sampling parameters that were set, and that the model would not take."""


class Overflow(Refused):
    """The provider says that the request does not fit the model's window."""

    model: Model | None = None
    """The model as it is known now, which may be with a smaller window than the request was made for."""


class NoToolSupport(Refused):
    """The server refused the request because it had tools."""


class ThinkingRefused(Refused):
    """The server will not take back the reasoning that was replayed, as when what came before it has changed."""


class NoAnswer(Refused):
    """The model ran, so the provider charges for the call, but what it wrote is no answer."""


class Exhausted(NoAnswer):
    """The model spent its whole output on reasoning, and never answered."""
