"""Putting other people's text into Markdown so that it stays text."""

import re
from collections.abc import Callable
from itertools import islice
from typing import TypeVar

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from transom.tasks import in_slow_thread

T = TypeVar("T")

_QUICK_CHARS = 2000
_MARKUP = re.compile(
    r"""[\\`*_~\[\]<>|&]
    | (?<![^\r\n]) [#+=:-]        # These mean something only where a line starts,
    | (?<=[0-9]) [.)] (?=\s|$)    # and these only after a list's number.
    """,
    re.VERBOSE,
)
_INDENT = re.compile(r"(?<![^\r\n])[ \t]++(?=\S)")


async def rendered(render: Callable[[str], T], markdown: str) -> T:
    """A long text goes to a thread, so that it holds up no other chat. For a short one the trip would cost more."""
    return render(markdown) if len(markdown) < _QUICK_CHARS else await in_slow_thread(render, markdown)


def escape(text: str) -> str:
    """Backslash-escape what Markdown would read as markup. An indent has no escape, so it becomes no-break spaces."""
    text = _INDENT.sub(lambda indent: "\u00a0" * len(indent[0].expandtabs(4)), text)
    return _MARKUP.sub(r"\\\g<0>", text)


def fenced(text: str, language: str = "") -> str:
    """A code block whose fence is longer than any run of backticks inside it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    body = text.removesuffix("\n")
    return f"{fence}{language}\n{body}\n{fence}"


MOST_MARKS = 5000
"""Parsing takes time by the mark, not by the character."""

_ESCAPE = r"(?P<escape>\\[!-/:-@\[-`{-~])"
_MARK = re.compile(_ESCAPE + r"|[-=]{1,16}|[\r\n!#$%&*+:<>@\[\\\]^_`{|}~]|[0-9][.)][ \t]")


def end_of_parsing(markdown: str) -> int:
    """The start of the line that holds one mark too many. Escapes do not count: unparsed, they show backslashes."""
    marks = (mark for mark in _MARK.finditer(markdown) if not mark["escape"])
    excess = next(islice(marks, MOST_MARKS, None), None)
    return markdown.rfind("\n", 0, excess.start()) + 1 if excess else len(markdown)


def blockquote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The library's rule, except that a `>` after a line without one begins a new quote.

    Otherwise each of many short quotes reads ahead through all the others.
    """
    begins = rules_block.blockquote(state, start, end, silent=True)
    if silent or not begins:
        return begins
    line = start
    while line < end and _is_quoted(state, line):
        line += 1
    while line < end and not (_is_quoted(state, line) or state.isEmpty(line)):
        line += 1
    return rules_block.blockquote(state, start, line, silent=False)


def _is_quoted(state: StateBlock, line: int) -> bool:
    return state.src.startswith(">", state.bMarks[line] + state.tShift[line])
