"""Numbering a turn's sources, and finding those numbers in what a model writes."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from markdown_it import MarkdownIt

from transom.conversations.messages import Message
from transom.knowledge.sources import Source
from transom.markdown import blockquote, end_of_parsing
from transom_workers.framing import frame

HOW_TO_CITE = "Cite each passage that you use by its number in square brackets."

MOST_CHARACTERS = 40_000
MOST_LINES = 2000
"""Citations are looked for only so far into an answer, because parsing it holds up the event loop."""

_LINE_END = re.compile(r"\r\n?|\n")
_NUMBER_LABEL = re.compile(r'(?<=<passage) cite="\[\d+\]"')
_RANGE = re.compile(r"([0-9]+)(?:[-–]([0-9]+))?")
_CODE_OR_CITATION = re.compile(
    r"""(?<!`) (?P<ticks>`++) (?: [^\n] | \n(?!\s*\n) ){1,2000}? (?<!`)(?P=ticks)(?!`)  # A code span.
    | (?<![A-Za-z0-9'’]) [A-Za-z] (?: \[ [0-9]+ \] )+ (?! \( [ <]* (?i:http) )  # An index outside code: a[1].
    | (?P<mark> [ ]? [\[【] \^? (?P<numbers> [0-9]{1,3} (?: (?:[,;][ ]?|[-–]) [0-9]{1,3} )* ) [\]】] )
      (?: \( [ <]* (?i:https?):// (?: [^()\n] | \( [^()\n]*+ \) )*+ \) )*  # Addresses that the model gave it.
    """,
    re.VERBOSE,
)

_BLOCKS = MarkdownIt().disable(["inline", "html_block", "reference", "lheading"])
_BLOCKS.block.ruler.at("blockquote", blockquote, {"alt": ["paragraph", "blockquote", "list"]})


class Numbering:
    """One turn's numbers. A passage that is found twice has one number."""

    def __init__(self) -> None:
        self._by_number: dict[int, Source] = {}

    @property
    def sources(self) -> list[Source]:
        return list(self._by_number.values())

    def resume(self, numbered: Iterable[Source]) -> None:
        """Go on from what an earlier run of the turn had given out."""
        self._by_number |= {source.number: source for source in numbered}

    def add(self, source: Source) -> Source:
        same = (known.number for known in self._by_number.values() if _passage(known) == _passage(source))
        number = next(same, max(self._by_number, default=0) + 1)
        self._by_number[number] = replace(source, number=number)
        return self._by_number[number]


def _passage(source: Source) -> object:
    return source.path, source.where, source.url, source.text, source.message


def framed(numbered: Source, **labels: str) -> str:
    """A numbered source as it stands in a request."""
    return frame("passage", numbered.text, cite=f"[{numbered.number}]", **labels)


def in_order(sources: Iterable[Source]) -> tuple[Source, ...]:
    """Each once, by number."""
    by_number = {source.number: source for source in sources}
    return tuple(by_number[number] for number in sorted(by_number))


def citing(message: Message, offered: Collection[Source]) -> Message:
    """A model's message, with those of the sources that it cites."""
    if not offered:
        return message
    known = {source.number for source in offered}
    numbers = {number for citation in _citations(message.text) for number in _numbers(citation, known)}
    return replace(message, sources=in_order(source for source in offered if source.number in numbers))


def unlinked(text: str) -> str:
    """Only the list of sources has links, so that an address which a model made up cannot pass for a source's."""
    return _rewritten(text, _bare_mark)


def _bare_mark(citation: re.Match[str]) -> str:
    """A blank keeps any other bracket that follows from making a link."""
    return citation["mark"] + (" " if citation.string.startswith("(", citation.end()) else "")


def without_numbers(message: Message) -> str:
    """The text of an earlier turn's message. Its numbers mean other sources in the turn that reads it."""
    if not message.sources:
        return message.text
    if message.role == "tool":
        return _NUMBER_LABEL.sub("", message.text)
    own = {source.number for source in message.sources}
    bare = _rewritten(message.text, lambda citation: "" if _numbers(citation, own) else citation[0])
    return bare if bare.strip() else "(a source)"  # Providers refuse an empty message.


def _rewritten(text: str, change: Callable[[re.Match[str]], str]) -> str:
    pieces, done = [], 0
    for citation in _citations(text):
        pieces += [text[done : citation.start()], change(citation)]
        done = citation.end()
    return "".join([*pieces, text[done:]])


def _numbers(citation: re.Match[str], among: Collection[int]) -> set[int]:
    ranges = {range(int(first), int(last or first) + 1) for first, last in _RANGE.findall(citation["numbers"])}
    return {number for number in among if any(number in each for each in ranges)}


def _citations(text: str) -> Iterator[re.Match[str]]:
    text = text[:MOST_CHARACTERS]
    if last_line_end := next(islice(_LINE_END.finditer(text), MOST_LINES - 1, None), None):
        text = text[: last_line_end.start()]
    for start, end in _outside_code_blocks(text):
        yield from (found for found in _CODE_OR_CITATION.finditer(text, start, end) if found["mark"])


def _outside_code_blocks(text: str) -> Iterator[tuple[int, int]]:
    """Where each stretch of prose starts and ends."""
    line_starts = [0, *(end.end() for end in _LINE_END.finditer(text)), len(text)]
    start = 0
    for block in _BLOCKS.parse(text[: end_of_parsing(text)]):
        if block.type in ("fence", "code_block") and block.map:
            yield start, line_starts[block.map[0]]
            start = line_starts[block.map[1]]
    yield start, len(text)
