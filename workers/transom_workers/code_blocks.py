"""Telling a Markdown text's code blocks from its prose, in one pass over its lines.

This runs on the event loop for every earlier answer that cited something, and a full parser can take seconds.
"""

import re
from collections.abc import Iterator

_DEEPEST = 8
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_QUOTE = re.compile(r" {0,3}> ?")
_ITEM = re.compile(r" {0,3}(?:[-+*]|[0-9]{1,9}[.)])(?: {1,4}(?! )| |$)")
_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,}+)(.*)")
_HEADING = re.compile(r" {0,3}#{1,6}(?: |$)")

_Container = str
"""`>` for a quote, or for a list item the blanks that its later lines start with."""


def outside_code_blocks(text: str) -> Iterator[tuple[int, int]]:
    """Where each stretch of prose starts and ends."""
    start, reader = 0, _Reader()
    for line in _LINE.finditer(text):
        if reader.is_code(line[1].expandtabs(4)):
            yield start, line.start()
            start = line.end()
    yield start, len(text)


class _Reader:
    def __init__(self) -> None:
        self._open: list[_Container] = []
        self._fence = ""
        self._in_paragraph = False

    def is_code(self, line: str) -> bool:
        continued, rest = _continued(self._open, line)
        if self._fence and continued == self._open:
            if (fence := _FENCE.match(rest)) and fence[1].startswith(self._fence) and not fence[2].strip():
                self._fence = ""
            return True
        begun, rest = _begun(rest, _DEEPEST - len(continued))
        fence = _FENCE.match(rest)
        is_text = bool(rest.strip()) and not (fence or _HEADING.match(rest))
        if is_text and self._in_paragraph and not begun:
            return False
        is_indented = is_text and rest.startswith("    ")
        self._open, self._fence = continued + begun, fence[1] if fence else ""
        self._in_paragraph = is_text and not is_indented
        return is_indented or fence is not None


def _continued(containers: list[_Container], line: str) -> tuple[list[_Container], str]:
    """Those that the line stays inside, and what is left of it."""
    for depth, container in enumerate(containers):
        if container == ">" and (quote := _QUOTE.match(line)):
            line = line[quote.end() :]
        elif container != ">" and not line[: len(container)].strip():
            line = line[len(container) :]
        else:
            return containers[:depth], line
    return containers, line


def _begun(line: str, most: int) -> tuple[list[_Container], str]:
    begun: list[_Container] = []
    while len(begun) < most and (mark := _QUOTE.match(line) or _ITEM.match(line)):
        begun.append(">" if mark.re is _QUOTE else " " * mark.end())
        line = line[mark.end() :]
    return begun, line
