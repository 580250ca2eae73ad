"""The Markdown files that enter the system prompt, and how they are cut to size."""

import logging
import re
from dataclasses import dataclass

from transom.text import decode_text, is_binary, storable
from transom.traces.ledger import State
from transom_workers.workspace import memory

log = logging.getLogger(__name__)

ROOT_FILES = ("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", "USER.md", "HEARTBEAT.md")
USER = "USER.md"
HEARTBEAT = "HEARTBEAT.md"
MEMORY = "MEMORY.md"

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_UNDERLINED_HEADING = re.compile(r"^(?![-*+] |\d+[.)] )\S.*\n(?:={2,}|-{2,})[ \t]*$", re.MULTILINE)
_NO_TASK = re.compile(r"#+(?:\s.*)?|(?:[-*+]|\d+[.)])\s*(?:\[[ xX]?\])?|[-*_=>\s]*|(?:```|~~~)\w*")


@dataclass(frozen=True, slots=True)
class PromptFile:
    name: str
    """In its usual spelling, whatever the letter case on disk."""
    text: str
    """As it enters the prompt. Empty unless the state is `ok` or `truncated`."""
    raw_chars: int
    state: State


def load(name: str, path: str, data: bytes | str, max_chars: int) -> PromptFile:
    """`data` is the file's bytes, or the reason why there are none."""
    text = decode_text(data) if isinstance(data, bytes) else None
    if text is None or is_binary(text):
        log.warning("%s is left out of the prompt: %s", path, data if isinstance(data, str) else "save it as text.")
        return PromptFile(name, "", 0, "unreadable")
    text = storable(text)
    if not text.strip():
        return PromptFile(name, "", len(text), "empty")
    if len(text) <= max_chars:
        return PromptFile(name, text, len(text), "ok")
    if name == MEMORY:  # It is meant to grow, and what is left out is looked up.
        return PromptFile(name, memory.newest(text, max_chars), len(text), "truncated")
    log.warning(
        "%s has %d characters and is truncated to %d in the prompt. Shorten it or raise bootstrapMaxChars.",
        path,
        len(text),
        max_chars,
    )
    return PromptFile(name, clip(name, text, max_chars), len(text), "truncated")


def clip(name: str, text: str, max_chars: int) -> str:
    """The head and the tail of an overlong text, around a line that says so, in at most `max_chars` characters."""
    markers = (f"[{name} is truncated here: it has {len(text):,} characters in all]\n", "[truncated]\n")
    marker = next((marker for marker in markers if len(marker) * 2 <= max_chars), None)
    if marker is None:
        return text[: max_chars - 1] + "…"
    room = max_chars - len(marker)
    head = text[: room * 7 // 10]
    # A line is cut in the middle only where stopping at its start would leave half of the room unused.
    end = head.rfind("\n") + 1
    head = head[:end] if end * 2 >= len(head) else head[:-1] + "\n"
    room -= len(head)
    start = text.find("\n", len(text) - room - 1) + 1
    tail = text[start:] if start and (len(text) - start) * 2 >= room else text[-room:]
    return head + marker + tail


def holds_task(text: str) -> bool:
    """Whether there is anything besides comments, headings, rules and empty list items."""
    lines = _UNDERLINED_HEADING.sub("", _COMMENT.sub("", text)).splitlines()
    return not all(_NO_TASK.fullmatch(line.strip()) for line in lines)
