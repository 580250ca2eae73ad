"""Reading a chat completion request: what it asks, and what in it cannot be honoured."""

import re
from base64 import b64decode
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from transom.adapter import File
from transom.config.keys import dotted
from transom.config.schema import Limits
from transom.options import Effort
from transom.programs import Earlier, Program
from transom_web.programs import HttpError

MAX_MESSAGES = 2000
MAX_IMAGES = 20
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
_DATA_URL = re.compile(r"data:(image/[\w.+-]+)(?:;[^;,]*)*;base64,")


class _ImageUrl(BaseModel):
    url: str


class _Part(BaseModel):
    type: Literal["text", "image_url"]
    text: str = ""
    image_url: _ImageUrl | None = None


def _as_parts(content: object) -> object:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant"]
    content: Annotated[list[_Part], BeforeValidator(_as_parts)] = []
    tool_calls: list[Any] | None = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content if part.type == "text")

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


@dataclass(frozen=True, slots=True)
class ChatRequest:
    model: str
    text: str
    program: Program
    images: tuple[File, ...]
    stream: bool
    stream_usage: bool


def parse(data: bytes, limits: Limits, *, conversing: bool) -> ChatRequest:
    """With `conversing`, Transom has the history, so of the messages only the instructions and the last one count."""
    body = _validate(data)
    _check_parameters(body)
    _check_size(body.messages, limits)
    spoken = [(n, message) for n, message in enumerate(body.messages) if not message.is_instruction]
    if not spoken or spoken[-1][1].role != "user":
        raise _invalid("messages", "must end with a message from the user")
    images: list[File] = []
    said = [_read(n, message, images, limits) for n, message in (spoken[-1:] if conversing else spoken)]
    if not (said[-1].text.strip() or said[-1].files):
        raise _invalid("messages", "ends with an empty message")

    program = Program(
        conversing=conversing,
        profile=body.model,
        think="off" if body.reasoning_effort == "none" else body.reasoning_effort,
        max_output=body.max_completion_tokens or body.max_tokens,
        instructions="\n\n".join(message.text for message in body.messages if message.is_instruction),
        history=tuple(each for each in said[:-1] if each.text.strip() or each.files),
    )
    stream_usage = bool(body.stream_options and body.stream_options.include_usage)
    return ChatRequest(body.model, said[-1].text, program, tuple(images), bool(body.stream), stream_usage)


def _invalid(param: str, problem: str) -> HttpError:
    return HttpError(400, "invalid_value", f"`{param}` {problem}.", param=param)


def _validate(data: bytes) -> _Body:
    try:
        return _Body.model_validate_json(data)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
    if not first["loc"]:
        raise HttpError(400, "invalid_body", f"The body must be a JSON object. {first['msg']}.")
    raise _invalid(dotted(first["loc"]), f"cannot be used: {first['msg']}")


def _check_parameters(body: _Body) -> None:
    """Those that only tune a model, such as `temperature`, are passed over, and so are unknown ones."""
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


def _read(position: int, message: _Message, images: list[File], limits: Limits) -> Earlier:
    """The message's images are added to `images`."""
    if message.tool_calls:
        raise _invalid(f"messages[{position}].tool_calls", f"is not supported: {_OWN_TOOLS}")
    if message.role == "assistant":
        return Earlier("assistant", message.text)
    before = len(images)
    for n, part in enumerate(message.content):
        if part.type == "image_url":
            param = f"messages[{position}].content[{n}].image_url"
            image = _image(part.image_url.url if part.image_url else "", param)
            if len(image.data) > limits.max_attachment_mb * 2**20 or len(images) == MAX_IMAGES:
                text = f"A call takes {MAX_IMAGES} images of {limits.max_attachment_mb:g} MB at most. Send less."
                raise HttpError(413, "too_large", text, param=param)
            images.append(replace(image, name=f"image {len(images) + 1}"))
    return Earlier("user", message.text, tuple(image.name for image in images[before:]))


def _image(url: str, param: str) -> File:
    """No address is fetched, since that would let any key reach whatever the gateway can."""
    if not (start := _DATA_URL.match(url)):
        raise _invalid(param, "must hold the image itself, as `data:image/png;base64,…`")
    try:
        return File("", start[1], b64decode(url[start.end() :]))
    except ValueError:
        raise _invalid(param, "is not valid base64") from None
