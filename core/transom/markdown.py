"""Putting other people's text into Markdown so that it stays text."""

import re

_MARKUP = re.compile(
    r"""[\\`*_~\[\]<>|&]
    | (?<![^\r\n]) [#+=:-]        # These mean something only where a line starts,
    | (?<=[0-9]) [.)] (?=\s|$)    # and these only after a list's number.
    """,
    re.VERBOSE,
)
_INDENT = re.compile(r"(?<![^\r\n])[ \t]++(?=\S)")


def escape(text: str) -> str:
    """Backslash-escape what Markdown would read as markup. An indent has no escape, so it becomes no-break spaces."""
    text = _INDENT.sub(lambda indent: "\u00a0" * len(indent[0].expandtabs(4)), text)
    return _MARKUP.sub(r"\\\g<0>", text)


def fenced(text: str, language: str = "") -> str:
    """A code block whose fence is longer than any run of backticks inside it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    body = text.removesuffix("\n")
    return f"{fence}{language}\n{body}\n{fence}"
