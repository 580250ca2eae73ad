"""Reading a chat completion request: what it asks, and what in it cannot be honoured."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from transom.adapter import File
from transom.config.keys import dotted
from transom.config.schema import Limits
from transom.events import Attachment
from transom.programs import Earlier, Program, Sampling
from transom.turns.options import Effort
from transom_web.api.files import CallFiles, Part
from transom_web.programs import HttpError

MAX_MESSAGES = 2000
MAX_JSON_VALUES = 25 * MAX_MESSAGES
HISTORY_TIMES_MESSAGE = 10
"""All the messages together may be this many times as long as one."""

_OWN_TOOLS = "Transom runs its own tools, and cannot call yours"
_NOT_HONOURED: dict[str, tuple[tuple[object, ...], str]] = {
    "tools": ((), _OWN_TOOLS),
    "functions": ((), _OWN_TOOLS),
    "tool_choice": (("auto", "none"), _OWN_TOOLS),
    "function_call": (("auto", "none"), _OWN_TOOLS),
    "n": ((1,), "a call has one answer"),
    "response_format": (({"type": "text"},), "no format can be enforced, though the prompt can ask for one"),
    "stop": ((), "an answer cannot be ended at a given text"),
    "logprobs": ((), "there are no token probabilities"),
    "top_logprobs": ((), "there are no token probabilities"),
    "logit_bias": ((), "tokens cannot be biased"),
    "modalities": ((["text"],), "answers are text"),
    "audio": ((), "answers are text"),
}
"""Parameters that an answer would go against: the values that ask for nothing, besides empty ones, and the reason."""


def _as_parts(content: object) -> object:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant"]
    content: Annotated[list[Part], BeforeValidator(_as_parts)] = []
    tool_calls: list[Any] | None = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content if part.type == "text")

    @property
    def attached(self) -> list[Part]:
        return [part for part in self.content if part.type != "text"] if self.role == "user" else []

    @property
    def is_instruction(self) -> bool:
        return self.role in ("system", "developer")


class _StreamOptions(BaseModel):
    include_usage: bool | None = None


class _Body(BaseModel):
    model_config = ConfigDict(extra="allow")

    model: str
    messages: Annotated[list[_Message], Field(min_length=1)]
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    max_completion_tokens: Annotated[int, Field(gt=0)] | None = None
    reasoning_effort: Literal[Effort, "none"] | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    top_p: Annotated[float, Field(ge=0, le=1)] | None = None
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63)] | None = None


@dataclass(frozen=True, slots=True)
class ChatRequest:
    model: str
    text: str
    program: Program
    files: tuple[File, ...]
    unreadable: tuple[Attachment, ...]
    stream: bool
    stream_usage: bool


def parse(data: bytes, limits: Limits, *, conversing: bool) -> ChatRequest:
    """With `conversing`, Transom has the history, so of the messages only the instructions and the last one count."""
    _check_values(data)
    body = _validate(data)
    _check_parameters(body)
    _check_size(body.messages, limits)
    spoken = [(n, message) for n, message in enumerate(body.messages) if not message.is_instruction]
    if not spoken or spoken[-1][1].role != "user":
        raise _invalid("messages", "must end with a message from the user")
    spoken = spoken[-1:] if conversing else spoken
    files = CallFiles([(n, part) for n, message in spoken for part in message.attached], limits.max_attachment_mb)
    said = [_read(n, message, files) for n, message in spoken]
    if not (said[-1].text.strip() or said[-1].files):
        raise _invalid("messages", "ends with an empty message")

    program = Program(
        conversing=conversing,
        profile=body.model,
        think="off" if body.reasoning_effort == "none" else body.reasoning_effort,
        max_output=body.max_completion_tokens or body.max_tokens,
        sampling=Sampling(body.temperature, body.top_p, body.seed),
        instructions="\n\n".join(message.text for message in body.messages if message.is_instruction),
        history=tuple(each for each in said[:-1] if each.text.strip() or each.files),
    )
    stream_usage = bool(body.stream_options and body.stream_options.include_usage)
    readable, unreadable = tuple(files.readable), tuple(files.unreadable)
    return ChatRequest(body.model, said[-1].text, program, readable, unreadable, bool(body.stream), stream_usage)


def _invalid(param: str, problem: str) -> HttpError:
    return HttpError(400, "invalid_value", f"`{param}` {problem}.", param=param)


def _check_values(data: bytes) -> None:
    """A small value takes fifty times its size once it is parsed, so the values are counted first, by their marks."""
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    if unescaped.count(b'"') <= 4 * MAX_JSON_VALUES:
        between_strings = b"".join(unescaped.split(b'"')[::2])
        if sum(map(between_strings.count, b",[{")) <= MAX_JSON_VALUES:
            return
    text = f"A call takes {MAX_MESSAGES:,} messages and {MAX_JSON_VALUES:,} JSON values at most. Leave the oldest out."
    raise HttpError(413, "too_large", text, param="messages")


def _validate(data: bytes) -> _Body:
    try:
        return _Body.model_validate_json(data)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
    if not first["loc"]:
        raise HttpError(400, "invalid_body", f"The body must be a JSON object. {first['msg']}.")
    raise _invalid(dotted(first["loc"]), f"cannot be used: {first['msg']}")


def _check_parameters(body: _Body) -> None:
    """Unknown parameters are passed over, and so are those that only tune a model, such as `presence_penalty`."""
    given = body.model_extra or {}
    for name, (harmless, reason) in _NOT_HONOURED.items():
        if given.get(name) and given[name] not in harmless:
            message = f"`{name}` is not supported: {reason}. Leave it out."
            raise HttpError(400, "unsupported_parameter", message, param=name)


def _check_size(messages: list[_Message], limits: Limits) -> None:
    """Intake checks the last message, as it does anyone's."""
    most = limits.max_message_chars * HISTORY_TIMES_MESSAGE
    if len(messages) > MAX_MESSAGES or sum(len(message.text) for message in messages) > most:
        text = f"A call takes {MAX_MESSAGES:,} messages and {most:,} characters at most. Leave the oldest out."
        raise HttpError(413, "too_large", text, param="messages")


def _read(position: int, message: _Message, files: CallFiles) -> Earlier:
    if message.tool_calls:
        raise _invalid(f"messages[{position}].tool_calls", f"is not supported: {_OWN_TOOLS}")
    return Earlier("user" if message.role == "user" else "assistant", message.text, files.names_at(position))
