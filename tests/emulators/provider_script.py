"""What a test tells the model emulator to do, and what it learns from it."""

import asyncio
import base64
import hmac
import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from transom_workers import tokens

IMAGE_TOKENS = 765


@dataclass
class Say:
    """Answer with text, in `chunks` pieces `gap` seconds apart, after `delay` seconds and once `gate` is set."""

    text: str
    reasoning: str = ""
    delay: float = 0
    chunks: int = 1
    gap: float = 0
    gate: asyncio.Event | None = None
    cut_short: bool = False
    """Stop as if at the output limit."""
    filtered: bool | str = False
    """Stop as the provider's filter does. A string is the very reason to give, such as Gemini's `RECITATION`."""
    error: "Fail | None" = None
    """Report this after the text, inside a stream whose status was 200."""


class Call(Say):
    """Call tools, given as (name, arguments). Arguments that are a string are sent as they are."""

    def __init__(self, *calls, text="", ids=(), **options):
        super().__init__(text, **options)
        self.calls = [(name, given if isinstance(given, str) else json.dumps(given)) for name, given in calls]
        self.ids = ids


class Cut(Say):
    """Send the text, then drop the connection, or `cleanly` end the response as a proxy would."""

    def __init__(self, text, cleanly=False, **options):
        super().__init__(text, **options)
        self.cleanly = cleanly


class Hang(Say):
    """Send the text, if any, then stay silent until the client hangs up."""

    def __init__(self, text="", **options):
        super().__init__(text, **options)


@dataclass
class Fail(Exception):
    """Answer with an HTTP error."""

    status: int = 500
    message: str = "The server had an error while processing your request."
    retry_after: float | str | None = None
    code: str | None = None


@dataclass
class Rules:
    """How one model behaves."""

    window: int | None = None
    vision: bool = True
    tools: bool = True
    id_pattern: str | None = None
    """What a tool-call id must match. Default: what the wire's own maker takes."""
    usage: bool = True
    count: Callable[["Request"], int] | None = None
    """The model's tokenizer. Default: `reference_count`."""
    cached_share: float = 0
    reasoning_apart: int = 0
    """Tokens of reasoning that count in `total_tokens` but not in `completion_tokens`, as on xAI."""
    exists: bool = True
    prices: tuple[float, float] = (0, 0)
    """Dollars for a million tokens in and out, as OpenRouter lists them."""
    reasoning_field: str = "reasoning_content"
    """Where an OpenAI-compatible server writes reasoning. Ollama and Groq use `reasoning`."""
    reasoning_back: Literal["taken", "demanded", "refused"] = "taken"
    """What it makes of that field in a request. DeepSeek demands it with every tool call."""
    reasons: bool = False
    """On Azure, it refuses what OpenAI's reasoning models do."""
    too_long: str = ""
    """The words for an overflow, with `{size}` and `{window}`. Default: those of the wire's own maker."""
    max_bytes: int | None = None
    """A larger body is refused in the same words, as by a proxy in front of the model."""
    max_output: int | None = None
    own_fields: tuple[str, ...] = ()
    """Further fields that a request may have."""


@dataclass
class Request:
    body: dict[str, Any]
    wire: str
    """`openai`, `responses`, `anthropic`, `gemini`, `gemini-openai`, `openrouter`, `embeddings` or `transcriptions`."""
    system: str = ""
    messages: list[tuple[str, str]] = field(default_factory=list)
    """(role, text) after the system prompt. A tool result has the role `tool` on every wire."""
    calls: list[tuple[str, str, str]] = field(default_factory=list)
    """(id, name, arguments) of the tool calls in the history."""
    schemas: list[dict[str, Any]] = field(default_factory=list)
    images: int = 0
    prompt_tokens: int = 0
    replayed: list[str] = field(default_factory=list)
    """The text of the reasoning that was sent back."""
    signatures: list[str] = field(default_factory=list)
    """The genuine signatures that were sent back."""
    prefix: Any = None
    """What the answer's signature is bound to, on a wire that binds it."""

    @property
    def model(self):
        return self.body["model"]

    @property
    def tools(self):
        return [schema.get("function", schema)["name"] for schema in self.schemas]

    @cached_property
    def text(self):
        return "\n".join([self.system, *(text for _, text in self.messages)])

    @property
    def last_user(self):
        return next((text for role, text in reversed(self.messages) if role == "user"), "")


@dataclass
class Reply:
    """A step, made ready for a wire to write."""

    model: str
    pieces: list[str]
    reasoning: str
    signature: str
    calls: list[tuple[str, str, str]]
    usage: tuple[int, int, int] | None
    """Prompt tokens, how many of them were cached, and output tokens."""
    step: Say
    rules: Rules

    def finish_reason(self, *, done, called, length, filtered):
        """Why the answer ended, in the words of one wire."""
        if self.step.filtered:
            return filtered if self.step.filtered is True else self.step.filtered
        if self.step.cut_short:
            return length
        return called if self.calls else done


class Signer:
    """A signature has two halves, so that a refusal can say whether the thinking changed or what came before it."""

    def __init__(self):
        self._secret = secrets.token_bytes(16)

    def sign(self, model, thinking, prefix=None):
        return self._digest([model, thinking]) + self._digest(prefix)

    def is_genuine(self, signature, model, thinking):
        return signature.startswith(self._digest([model, thinking]))

    def is_bound_to(self, signature, prefix):
        return signature.endswith(self._digest(prefix))

    def _digest(self, value):
        return base64.b64encode(hmac.digest(self._secret, json.dumps(value).encode(), "sha256")[:18]).decode()


def unmarked(value):
    """Cache markers may move from one request to the next without breaking a signature."""
    if isinstance(value, dict):
        return {key: unmarked(item) for key, item in value.items() if key != "cache_control"}
    return [unmarked(item) for item in value] if isinstance(value, list) else value


def without(fields, *names):
    return {name: value for name, value in fields.items() if name not in names}


def reference_count(request):
    """OpenAI's published recipe: four tokens around each message and three to start the answer."""
    texts = [text for _, text in request.messages] + [request.system] * bool(request.system)
    return (
        3
        + sum(4 + tokens.count(text) for text in texts)
        + sum(4 + tokens.count(name) + tokens.count(arguments) for _, name, arguments in request.calls)
        + sum(tokens.count(json.dumps(schema, ensure_ascii=False)) for schema in request.schemas)
        + sum(tokens.count(text) for text in request.replayed)
        + request.images * IMAGE_TOKENS
    )


def require(condition, message, code=None):
    if not condition:
        raise Fail(400, message, code=code)


def only(fields, allowed, where):
    unknown = sorted(set(fields) - set(allowed.split()))
    require(not unknown, f"{where}: extra inputs are not permitted: {unknown}", "unknown_parameter")


def event(data, named=False):
    name = f"event: {data['type']}\n" if named else ""
    return f"{name}data: {json.dumps(data)}\n\n"


def halves(text):
    return text[:5], text[5:]
