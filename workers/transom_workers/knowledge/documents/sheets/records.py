"""A sheet as its file describes it, whatever the format. Rows and columns count from 0."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Formatted(NamedTuple):
    """A value with its number format, such as 0.025 with `0.0%`."""

    value: float | str
    code: str
    shown: str | None = None
    """Its text, if the file stores that in place of the format."""


Cell = str | float | Formatted
Column = dict[int, Cell]
"""The filled cells, by row."""
Comparison = tuple[Callable[[Any, Any], bool], float | str]
"""An operator and its right side."""


class Area(NamedTuple):
    rows: range
    columns: range


@dataclass(frozen=True, slots=True)
class Criterion:
    """What a filter asks of one column."""

    column: int
    comparisons: Sequence[Comparison] = ()
    """Empty for other tests, such as by colour."""
    needs_all: bool = False


@dataclass(frozen=True, slots=True)
class Filter:
    rows: range
    """Those below its header."""
    criteria: Sequence[Criterion]


@dataclass(slots=True)
class Sheet:
    name: str
    hidden: bool = False
    from_1904: bool = False
    """It counts its dates from that year, and not from 1900."""
    columns: defaultdict[int, Column] = field(default_factory=lambda: defaultdict(dict))
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[Area] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    """Only Excel's formats need them: they mark a row that is filtered out just as one that is hidden."""


def number(value: float, code: str) -> Cell:
    return value if code.lower() == "general" else Formatted(value, code)


def text(value: str, code: str) -> Cell:
    """Only a format's fourth section bears on text, and `;;;` is a common way to hide a cell."""
    return Formatted(value, code) if code.count(";") >= 3 else value
