"""CSV, and which lines of any table name its columns."""

import re
from collections.abc import Sequence
from statistics import median

from transom_workers.knowledge.documents.records import Document, Section

_SEPARATORS = re.compile(r"[,;\t|]")
_SAMPLED_LINES = 100
_MOST_HEADER_LINES = 3


def read_delimited(text: str) -> Document:
    """The text stays as it was written: a model reads any dialect, so no separator or date has to be guessed at."""
    return Document((Section(text, header=header(text.split("\n", _SAMPLED_LINES))),))


def header(lines: Sequence[str]) -> range:
    """The first row that is about as full as most, with what stands right above it, such as a title."""
    filled = [sum(bool(cell.strip(' "')) for cell in _SEPARATORS.split(line)) for line in lines[:_SAMPLED_LINES]]
    if not any(filled):
        return range(0)
    usual = median(count for count in filled if count)
    last = next(number for number, count in enumerate(filled) if count > usual * 2 / 3)
    return range(max(last + 1 - _MOST_HEADER_LINES, 0), last + 1)
