"""The form in which every platform reads a reply: a flat list of styled runs.

Nothing in it is nested, so it can be cut at any character and each piece still be written as balanced markup.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

INVISIBLE = "\u200b"
"""A zero-width space, to part characters that a platform would act on together."""

_IN_URL = r"[^\s<>`|*\\()\[\]\u3000-\u303f\uff00-\uff0f\uff1a-\uff1f]"
BARE_URL = re.compile(rf"""(https?://(?:{_IN_URL}|\({_IN_URL}*+\))+(?<![.,:;!?'"~]))""")
"""Without the punctuation of the sentence around it."""

VISIBLE = re.compile(r"[^\s\x00-\x20\u180e\u200b-\u200f\u202e\u2060\u2800\ufeff\ufffc]")

_FENCE = re.compile(r"`(?=``)")


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    """Runs that share this very object belong to one block."""

    kind: Literal["prose", "heading", "quote", "code", "gap"]
    language: str = ""
    level: int = 0
    table: "Table | None" = None


GAP = Block("gap")
"""The line ends between two blocks."""


class Run(NamedTuple):
    text: str
    block: Block
    bold: bool = False
    italic: bool = False
    strike: bool = False
    code: bool = False
    url: str = ""


Row = list[list[Run]]


@dataclass(frozen=True, slots=True)
class Table:
    """The rows that a block stands in for. A platform that has tables shows these, if the block was not cut."""

    header: Row
    body: Sequence[Row]
    columns: int
    stand_in: str


def blocks(runs: Sequence[Run]) -> Iterator[tuple[Block, list[Run]]]:
    return ((block, list(group)) for block, group in groupby(runs, lambda run: run.block))


def text_of(runs: Sequence[Run]) -> str:
    return "".join(run.text for run in runs)


def plain(runs: Sequence[Run]) -> str:
    """The text with no styles. A link's address follows its label."""
    labelled = ((url, text_of(list(group))) for url, group in groupby(runs, lambda run: run.url))
    return "".join(label if url in ("", label, f"mailto:{label}") else f"{label} ({url})" for url, label in labelled)


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def without_fences(code: str) -> str:
    """Discord and Slack end a code block at any three backticks, and have no way to escape them."""
    return _FENCE.sub("`" + INVISIBLE, code)


@dataclass(frozen=True, slots=True)
class Inline:
    """How a platform writes styled text. `link` gets an address and the runs of its label."""

    leaf: Callable[[Run], str]
    link: Callable[[str, Sequence[Run]], str]
    style: Callable[[str, str], str]
    join: Callable[[list[str]], str] = "".join

    def write(self, runs: Sequence[Run], styles: Sequence[str] = ("bold", "italic", "strike")) -> str:
        parts: list[str] = []
        if not styles:
            for url, group in groupby(runs, lambda run: run.url):
                label = list(group)
                parts += [self.link(url, label)] if url else map(self.leaf, label)
            return self.join(parts)
        for active, group in groupby(runs, lambda run: getattr(run, styles[0])):
            inner = self.write(list(group), styles[1:])
            parts.append(self.style(styles[0], inner) if active else inner)
        return self.join(parts)


def join_marks(parts: list[str]) -> str:
    """Two Markdown marks that touch would be read as another."""
    joined = parts[:1]
    for part in parts[1:]:
        joined.append(INVISIBLE + part if part[0] in "*~`" and joined[-1][-1] == part[0] else part)
    return "".join(joined)


def enclose(text: str, mark: str) -> str:
    """Put a Markdown-like mark around each line. Such marks work only when they touch the words."""
    lines = []
    for line in text.split("\n"):
        words = line.strip()
        lines.append(line.replace(words, mark + words + mark, 1) if words else line)
    return "\n".join(lines)
