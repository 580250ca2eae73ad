"""A table as SQL gets it, with notes on all that was left out, guessed at or could not be read."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import compress

from transom.knowledge.sources import Location
from transom.text import excerpt, storable
from transom_workers.knowledge.tables import dates, totals
from transom_workers.knowledge.tables.columns import Column, Kind, as_text, kind_of, settle, shapes, typed, unit_of
from transom_workers.knowledge.tables.layout import Block, Grid, texts

_MOST_DIGITS, _MOST_DECIMALS, _DIGITS_OF_BIGINT = 38, 18, 18
_MOST_EXAMPLES = 3
_MOST_CATEGORIES = 5000
_LONGEST_NAME = 100
_CONVENTIONS = {"number": ("a decimal point", "a decimal comma"), "date": ("the day first", "the month first")}


@dataclass(frozen=True, slots=True)
class Field:
    """A column in SQL."""

    name: str
    type: str
    values: list[str]
    """NULL is ""."""
    unit: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    name: str
    where: Location
    rows: int
    fields: tuple[Field, ...]
    notes: tuple[str, ...]


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def unique(name: str, taken: set[str]) -> str:
    """The name, with a number if it needs one. It is added to `taken`, in lower case since SQL ignores case."""
    free, number = name, 1
    while free.lower() in taken:
        free = f"{name}_{(number := number + 1)}"
    taken.add(free.lower())
    return free


def build(block: Block) -> Table:
    """It is named after its sheet."""
    body, taken = block.body, set[str]()
    used = [place for place, cells in enumerate(body.columns) if block.names[place] or cells.count("") < len(cells)]
    names = [unique(block.names[place][:_LONGEST_NAME] or f"column{n}", taken) for n, place in enumerate(used, 1)]
    body = replace(body, columns=[body.columns[place] for place in used])
    columns = [typed(each, cells, from_1904=body.from_1904) for each, cells in zip(names, body.columns, strict=True)]
    likelier: dict[Kind, int] = {
        "number": int(body.is_european),
        "date": int(not body.is_european and _has_dollars(columns)),
    }
    settle(columns, likelier)
    left_out, doubtful = totals.find(body, [block.header[place] for place in used if block.header], columns)

    notes = list(_on_layout(block))
    for reason in dict.fromkeys(left_out.values()):
        indexes = sorted(index for index in left_out if left_out[index] == reason)
        notes.append(f"Left out, since it {reason}: {_rows(body, indexes)}.")
    if doubtful:
        notes.append(f"Counted as data, but it may be a total, so check: {_rows(body, doubtful)}.")

    rows = body.rows
    if left_out:
        is_data = [index not in left_out for index in range(len(rows))]
        rows = list(compress(rows, is_data))
        for column in columns:
            column.cells, column.values = list(compress(column.cells, is_data)), list(compress(column.values, is_data))
    pairs = [_fields(column, rows, likelier, taken) for column in columns]
    fields = (*(own for own, *_ in pairs), *(added for _, *others in pairs for added in others))
    where = Location("row", rows[0] if rows else 1, rows[-1] if rows else 1, storable(body.sheet))
    return Table(where.sheet, where, len(rows), fields, tuple(notes))


def _on_layout(block: Block) -> Iterator[str]:
    if not block.header:
        yield "It has no header, so its columns are numbered."
    elif sum(kind_of(cell) == "number" for cell in block.header) == 1:
        yield "Its header holds a number. If that row is data, it is missing from the table."
    if block.above.rows:
        yield f"Above the header, and not in the table: {_rows(block.above, range(len(block.above.rows)))}."
    if block.below.rows:
        yield f"It ends where another table seems to start, at {_rows(block.below, [0])}."
    named = max((place for place, name in enumerate(block.names, 1) if name), default=len(block.names))
    if longer := sorted({i for cells in block.body.columns[named:] for i, cell in enumerate(cells) if cell != ""}):
        yield f"Longer than the header, so a stray separator may have shifted its cells: {_rows(block.body, longer)}."


def _has_dollars(columns: Iterable[Column]) -> bool:
    return any("$" in str(cell) for column in columns if column.kind == "number" for cell in column.cells[:10])


def _rows(grid: Grid, indexes: Sequence[int]) -> str:
    shown = [
        f"row {grid.rows[i]} ({excerpt(' | '.join(filter(None, texts(grid.row(i)))), 100)})"
        for i in indexes[:_MOST_EXAMPLES]
    ]
    more = f" and {len(indexes) - len(shown):,} more" if indexes[_MOST_EXAMPLES:] else ""
    return ", ".join(shown) + more


def _fields(column: Column, rows: list[int], likelier: dict[Kind, int], taken: set[str]) -> list[Field]:
    """The column itself; and its text or its units, where the model needs them to take another view of it."""
    if column.kind == "text":
        return [Field(column.name, "VARCHAR", column.values, notes=_near_twins(column.values))]
    notes, added = _doubts(column, rows, likelier[column.kind]), []
    if notes:
        added.append(Field(unique(f"{column.name} as written", taken), "VARCHAR", texts(column.cells)))
        notes.append(f"{quoted(added[0].name)} has the cells' own text.")
    if column.kind == "date":
        has_times = ":" in "".join(column.values)
        if has_times and any(isinstance(cell, str) and dates.has_offset(cell) for cell in column.cells[:100]):
            notes.append("Its times are in UTC.")
        return [Field(column.name, "TIMESTAMP" if has_times else "DATE", column.values, notes=tuple(notes)), *added]
    named = sorted(column.units - {""})
    if len(named) > 1 or column.units == {"", "%"}:
        units = [unit_of(cell) or "" for cell in column.cells]
        if len(set(compress(units, column.values))) > 1:
            added.append(Field(unique(f"{column.name} unit", taken), "VARCHAR", units))
            listed = ", ".join(each or "none" for each in sorted(column.units))
            notes.append(f"Its units differ ({listed}), so do not add them up: group by {quoted(added[-1].name)}.")
    unit = "" if len(named) != 1 else "a fraction, so 0.05 is 5%" if named == ["%"] else named[0]
    if re.search(r"(?i)\b(date|datum|fecha)\b", column.name) and shapes(column.values) == {"99999"}:
        notes.append("These look like a spreadsheet's serial dates: add them, as INTEGER, to DATE '1899-12-30'.")
    values, found = column.values, shapes(column.values)
    if any("e" in shape.lower() for shape in found):
        found = shapes(values := [each and f"{Decimal(each):f}" for each in values])
    return [Field(column.name, _number_type(found), values, unit, tuple(notes)), *added]


def _near_twins(values: list[str]) -> tuple[str, ...]:
    """A filter on "East" misses "east" without a sign. Names and free text, of which there are many, are let be."""
    spellings: dict[str, str] = {}
    for value in sorted(distinct) if len(distinct := set(values)) <= _MOST_CATEGORIES else ():
        key = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
        if key and (twin := spellings.setdefault(key, value)) != value:
            return (f"Some values differ only in how they are typed, as {excerpt(twin)} and {excerpt(value)} do.",)
    return ()


def _doubts(column: Column, rows: list[int], chosen: int) -> list[str]:
    notes = []
    if found := column.ambiguous and [i for i, cell in enumerate(column.cells) if cell in column.ambiguous]:
        cell, ways = column.cells[found[0]], _CONVENTIONS[column.kind]
        readings = column.ambiguous[cell]
        cause = "the file uses both" if column.conventions else "nothing in the file shows which is meant"
        notes.append(
            f"Ambiguous in {len(found):,} of its cells: {cell} in row {rows[found[0]]} is {readings[0]} with {ways[0]} "
            f"and {readings[1]} with {ways[1]}, and {cause}. They were read with {ways[chosen]}. Say so, or ask."
        )
    if column.unread:
        shown = {cell: text for cell, text in as_text(column.unread).items() if re.search(r"\w", text)}
        if found := [index for index, cell in enumerate(column.cells) if cell in shown]:
            examples = ", ".join(
                f"{excerpt(shown[column.cells[i]], 40)} in row {rows[i]}" for i in found[:_MOST_EXAMPLES]
            )
            notes.append(f"NULL in {len(found):,} of its cells, which are not {column.kind}s: {examples}.")
    return notes


def _number_type(shapes: set[str]) -> str:
    """The type that holds numbers of all these shapes exactly, if there is one."""
    parts = [each.lstrip("-").partition(".") for each in shapes or {"9"}]
    whole, decimals = max(len(each[0]) for each in parts), max(len(each[2]) for each in parts)
    if not decimals and whole <= _DIGITS_OF_BIGINT:
        return "BIGINT"
    fits = whole + decimals <= _MOST_DIGITS and decimals <= _MOST_DECIMALS
    return f"DECIMAL({max(whole + decimals, 18)},{decimals})" if fits else "DOUBLE"
