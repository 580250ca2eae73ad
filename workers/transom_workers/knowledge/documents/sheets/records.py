"""A sheet as its file describes it, whatever the format. Rows and columns count from 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Formatted(NamedTuple):
    """A value with its number format, such as 0.025 with `0.0%`."""

    value: float | str
    code: str


Cell = str | Formatted
Row = dict[int, Cell]
"""The filled cells, by column."""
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
    rows: dict[int, Row] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[Area] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    """Only Excel's formats need them: they mark a row that is filtered out just as one that is hidden."""


def number(value: float, code: str) -> Cell:
    """With no format, it has the digits that a spreadsheet shows: 0.3, never 0.30000000000000004."""
    return f"{value:.15g}" if code.lower() == "general" else Formatted(value, code)


def text(value: str, code: str) -> Cell:
    """Only a format's fourth section bears on text, and `;;;` is a common way to hide a cell."""
    return Formatted(value, code) if code.count(";") >= 3 else value
