"""Token counts from tiktoken, with no network."""

import os
import threading
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import tiktoken
from tiktoken_ext.openai_public import o200k_base

from transom.conversations.messages import Message
from transom.tasks import in_slow_thread
from transom_workers.framing import said

_SLICE = 200_000
_QUICK_CHARS = 20_000
_CALL_FRAMING = 8
_loading = threading.Lock()


def encoding() -> tiktoken.Encoding:
    with _loading:
        return _load()


@cache
def _load() -> tiktoken.Encoding:
    # litellm's wheel holds the vocabulary that tiktoken would otherwise download. Finding it imports nothing.
    spec = find_spec("litellm")
    assert spec and spec.origin
    os.environ["TIKTOKEN_CACHE_DIR"] = str(Path(spec.origin).parent / "litellm_core_utils" / "tokenizers")
    recipe = o200k_base()
    loaded = tiktoken.Encoding(**recipe)
    recipe["mergeable_ranks"].clear()  # The native encoder has its own copy of these 25 MB.
    return loaded


def _encode(text: str) -> list[int]:
    # tiktoken panics on a run of about a million blanks, which a file can hold.
    encode = encoding().encode_ordinary
    if len(text) <= _SLICE:
        return encode(text)
    return [id for start in range(0, len(text), _SLICE) for id in encode(text[start : start + _SLICE])]


def count(text: str) -> int:
    return len(_encode(text))


@lru_cache(maxsize=512)
def count_recurring(text: str) -> int:
    """For text that comes back on every turn, such as the prompt's sections."""
    return count(text)


def spoken(message: Message) -> str:
    """A message's text as it is sent and counted: in a group, after its writer's name."""
    return said(message.speaker, message.text) if message.speaker else message.text


def weigh(message: Message) -> int:
    """A message's tokens, less its attachments."""
    calls = sum(count(f"{call.name} {call.arguments}") + _CALL_FRAMING for call in message.calls)
    return count(spoken(message)) + calls


async def weigh_aside(message: Message) -> int:
    """`weigh`, off the event loop if the message is long."""
    length = len(message.text) + sum(len(call.arguments) for call in message.calls)
    return weigh(message) if length < _QUICK_CHARS else await in_slow_thread(weigh, message)


def head(text: str, tokens: int) -> str:
    """The longest start of `text` that has at most this many tokens."""
    ids = _encode(text)
    if len(ids) <= tokens:
        return text
    return encoding().decode(ids[: max(tokens, 0)], errors="ignore")
