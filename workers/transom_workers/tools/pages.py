"""Long results, a part at a time."""

import re

from transom.errors import Refused
from transom.omissions import Omission
from transom_workers.tools.base import Output

RESULT = "result:"
"""Begins the path under which `read` has the whole of a result that was cut."""

_LAST_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]{0,3}\Z")


def page(path: str, text: str, offset: int, max_chars: int) -> Output:
    """At most `max_chars` characters of the text, from `offset` on."""
    if offset and offset >= len(text):
        raise Refused(f"offset {offset} is past the end: there are {len(text)} characters.")
    end = offset + max_chars
    if end >= len(text):
        return Output(text[offset:] or f"{path} is empty.", continues=f"{path}@{offset}")
    end = text.rfind("\n", (offset + end) // 2, end) + 1 or end
    return Output(text[offset:end], omissions=(cut_at(path, end, len(text)),), continues=f"{path}@{offset}")


def cut_at(path: str, end: int, length: int) -> Omission:
    """For a text whose rest `read` can give."""
    name = "A tool's result" if path.startswith(RESULT) else path
    text = f"{name} was read only up to character {end:,} of {length:,}."
    return Omission(text, "Ask me to read on.", rest=f"{path}@{end}", how=f'To go on, read "{path}" with offset={end}.')


def first_bytes(data: bytes | bytearray, limit: int) -> bytes:
    """At most `limit` bytes. Half a UTF-8 character at the end would make them all look like another encoding."""
    if len(data) <= limit:
        return bytes(data)
    start = max(limit - 4, 0)
    return bytes(data[:start]) + _LAST_CHARACTER.sub(b"", bytes(data[start:limit]))
