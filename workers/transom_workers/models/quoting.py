"""Keeping people's words out of error messages. Servers quote the requests that they refuse, and errors are logged."""

import re
from collections.abc import Iterator

LEFT_OUT = "[quotes the request]"

_LONGEST = 600
_TELLING = 16
"""A run of this many letters and digits is not shared by chance."""
_NOT_LETTERS = re.compile(r"[\W_]+")
_DUMP = re.compile(r"""\\+[ux][0-9a-fA-F]{2}|input_value=|["'](content|input|text|arguments)\\*["']:""")
"""Where a server starts to print the request as data, or in escapes that no comparison would recognise."""
_IN_QUOTES = re.compile(r"""(?<!\w)["'`]([^"'`]{3,})""")


def without_quotes(error: str, request: object) -> str:
    """The error, up to where it first repeats text from the request."""
    error = error[:_LONGEST]
    texts = list(_texts(request))
    starts = [*_long_quotes(error, texts), *_short_quotes(error, texts)]
    if dump := _DUMP.search(error):
        starts.append(dump.start())
    return error[: min(starts)] + LEFT_OUT if starts else error


def _texts(value: object, written: bool = False) -> Iterator[str]:
    """Every string in a body that a person, a model or a tool wrote."""
    if isinstance(value, str):
        if written:
            yield value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, written)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _texts(item, key in ("content", "text", "input", "arguments", "thinking", "reasoning_content"))


def _long_quotes(error: str, texts: list[str]) -> Iterator[int]:
    """Only letters and digits are compared, since servers change the spacing and the punctuation."""
    written = _NOT_LETTERS.sub("", " ".join(texts))
    positions = [position for position, character in enumerate(error) if character.isalnum()]
    letters = "".join(error[position] for position in positions)
    for start in range(len(letters) - _TELLING + 1):
        if letters[start : start + _TELLING] in written:
            yield positions[start]
            return


def _short_quotes(error: str, texts: list[str]) -> Iterator[int]:
    """A short line that is repeated whole, or any piece of a text that stands in quotation marks."""
    lines = {line.strip() for text in texts for line in text.splitlines()}
    for line in lines:
        repeated = line in error and _NOT_LETTERS.sub("", line)
        if repeated and (found := re.search(rf"(?<!\w){re.escape(line)}(?!\w)", error)):
            yield found.start()
    for quoted in _IN_QUOTES.finditer(error):
        if any(quoted[1].rstrip(".…") in text for text in texts):
            yield quoted.start()
