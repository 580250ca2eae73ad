"""Finding the tables in a grid of cells: what is a title, what names the columns, and what is data."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_high

from transom_workers.knowledge.documents.sheets.records import Cell
from transom_workers.knowledge.tables.columns import Kind, as_text, kind_of, usual_kind

_SAMPLED_ROWS = 100
_MOST_PREAMBLE_ROWS = 15
_MOST_TABLES = 20


@dataclass(frozen=True, slots=True)
class Grid:
    """The rows of a sheet or a CSV that hold anything."""

    rows: list[int]
    """Their numbers, from 1."""
    columns: list[list[Cell]]
    sheet: str = ""
    from_1904: bool = False
    is_european: bool = False
    """Decimal commas, and dates that start with the day, are the likelier."""

    def row(self, index: int) -> list[Cell]:
        return [column[index] for column in self.columns]

    def part(self, start: int, stop: int | None = None) -> "Grid":
        return replace(self, rows=self.rows[start:stop], columns=[column[start:stop] for column in self.columns])

    def follows_gap(self, index: int) -> bool:
        return self.rows[index] > self.rows[index - 1] + 1


@dataclass(frozen=True, slots=True)
class Block:
    above: Grid
    """A title, and whatever else stands above the header."""
    header: list[Cell]
    """Empty if there is none."""
    names: list[str]
    body: Grid
    below: Grid
    """The first row of the next table, if there is one."""


def filled(row: Sequence[Cell]) -> int:
    return len(row) - row.count("")


def texts(row: Sequence[Cell]) -> list[str]:
    return list(map(as_text(row).__getitem__, row))


def is_year(cell: Cell) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", texts([cell])[0]))


def blocks(grid: Grid) -> Iterator[Block]:
    """Each table of the grid, from the top down."""
    for count in range(1, _MOST_TABLES + 1):
        if not grid.rows:
            return
        first, start, kinds = _header(grid)
        header = grid.row(start - 1) if start > first else []
        stop = _next_table(grid, start, header, kinds) if count < _MOST_TABLES else len(grid.rows)
        yield Block(
            grid.part(0, first),
            header,
            _names(grid.part(first, start)),
            grid.part(start, stop),
            grid.part(stop, stop + 1),
        )
        grid = grid.part(stop)


def _header(grid: Grid) -> tuple[int, int, list[Kind]]:
    """Where the header starts and where the data does, and each column's kind."""
    rows = [grid.row(index) for index in range(min(len(grid.rows), _SAMPLED_ROWS))]
    counts = [len({cell for cell in row if cell != ""}) > 1 and filled(row) for row in rows]
    usual = median_high([count for count in counts if count] or [0])
    if sum(map(bool, counts)) * 4 < len(rows):  # It is a list, with a remark here and there.
        usual = 0
    top = _end_of_preamble(grid, rows)
    at = next((index for index in range(top, len(rows)) if usual and counts[index] > usual * 2 / 3), top)
    end = next((index for index in range(at + 3, len(rows)) if grid.follows_gap(index)), len(rows))
    kinds = [usual_kind(column[at + 1 : end] or column[at:end]) for column in grid.columns]
    while at + 2 < len(rows) and _only_names(rows[at + 1], kinds) and _is_weak(grid, at):
        at += 1
    if _is_data(rows[at], kinds):
        # A header can be emptier than the data, as a cross table's is.
        if not (at and not grid.follows_gap(at) and counts[at - 1] and not _is_data(rows[at - 1], kinds)):
            return at, at, kinds
        at -= 1
    names = [cell for cell in rows[at] if cell != ""]
    needs_more = len(set(names)) < len(rows[at]) or (at and rows[at - 1][0] == rows[at][0] != "")
    has_two_rows = needs_more and at and not grid.follows_gap(at) and counts[at - 1]
    return at - bool(has_two_rows), at + 1, kinds


def _end_of_preamble(grid: Grid, rows: Sequence[Sequence[Cell]]) -> int:
    """Pairs such as "Account: 1234" stand above many an export, and an empty row parts them from its header."""
    for index, row in enumerate(rows[:_MOST_PREAMBLE_ROWS]):
        if index and grid.follows_gap(index) and filled(row) > 1 and not _has_value(row):
            return index
        if filled(row) > 2 or (filled(row) == 2 and not _has_value(row)):
            break
    return 0


def _has_value(row: Sequence[Cell]) -> bool:
    return any(kind_of(cell) in ("number", "date") or str(cell).endswith(":") for cell in row)


def _is_weak(grid: Grid, index: int) -> bool:
    """Whether a row makes a worse header than the next: it stands apart, is emptier, or holds a value."""
    row, below = grid.row(index), grid.row(index + 1)
    is_emptier = len(set(row) - {""}) < len(set(below) - {""}) or filled(row) < filled(below)
    return is_emptier or (
        filled(row) == filled(below) and (grid.follows_gap(index + 1) or _has_value(row) or row[0] == below[0])
    )


def _only_names(row: Sequence[Cell], kinds: Sequence[Kind]) -> bool:
    """Whether it has words, and only words, where the columns hold numbers and dates."""
    found = {kind_of(cell) for cell, kind in zip(row, kinds, strict=True) if kind != "text"}
    return found - {None} == {"text"} and (filled(row) > 1 or len(row) == 1)


def _is_data(row: Sequence[Cell], kinds: Sequence[Kind]) -> bool:
    """Years, or numbers that count up, can name columns. Any other value of its column's kind is data."""
    alike = texts([cell for cell, kind in zip(row, kinds, strict=True) if kind != "text" and kind_of(cell) == kind])
    if all(map(is_year, alike)):
        return False
    return len(alike) < 3 or not all(a.isdecimal() and b == str(int(a) + 1) for a, b in pairwise(alike))


def _next_table(grid: Grid, start: int, header: list[Cell], kinds: Sequence[Kind]) -> int:
    """Where another table starts: after an empty row, with a header of its own and perhaps a title."""
    if grid.rows[-1] - grid.rows[0] >= len(grid.rows):
        for index in filter(grid.follows_gap, range(start + 1, len(grid.rows) - 1)):
            at = index + (filled(grid.row(index)) == 1)
            row = grid.row(at)
            is_names = all(kind_of(cell) in ("text", None) for cell in row) and _only_names(row, kinds)
            if is_names and row != header and at + 1 < len(grid.rows):
                return index
    return len(grid.rows)


def _names(header: Grid) -> list[str]:
    """In a header of two rows, a name in the upper one holds until the next."""
    names, group = [], ""
    for column in header.columns:
        *upper, lower = texts(column) or [""]
        group = "".join(upper) or (group if lower else "")
        names.append(lower if group == lower else f"{group} {lower}".strip())
        group = group if lower and group != lower else ""
    return names
