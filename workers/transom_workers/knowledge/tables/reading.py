"""The tables of a file, and what a model is told of them."""

import csv
import gc
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import StringIO
from itertools import chain, compress, islice, repeat, zip_longest

from transom.errors import Refused
from transom.text import decode_text, excerpt
from transom.traces.omissions import Omission
from transom_workers.knowledge.documents import office, reader, webpage
from transom_workers.knowledge.documents.records import RawFile, Text, Unreadable, hidden_parts
from transom_workers.knowledge.documents.sheets import workbook
from transom_workers.knowledge.documents.sheets.records import Cell, Sheet
from transom_workers.knowledge.tables import layout
from transom_workers.knowledge.tables.columns import kind_of
from transom_workers.knowledge.tables.layout import Grid
from transom_workers.knowledge.tables.table import Field, Table, build, quoted, unique

FIRST = "data"
MOST_COLUMNS = 2000

_DELIMITERS = "\t;|,"
"""Of two that fit equally well, the earlier is the less likely to stand inside a value."""
_STATED_DELIMITER = re.compile(r'"?sep=(.)"?\n')
_FENCED = re.compile(r"```.*\n((?s:.*))\n```\s*")
"""As it is when it was copied from a chat."""
_LIST_OF_NUMBERS = re.compile(r"[^,;|\t\n]+\n(?:-?[0-9.]*+(?:,[0-9.]*+)*+(?:\n|\Z))++")
"""Under a single name, its commas are parts of the numbers."""
_LINE = re.compile(r".*\n|.+")
_MARKDOWN_TABLE = re.compile(r"(?:^\|.*\n?)+", re.MULTILINE)
_SAMPLED_CHARACTERS = 50_000
_BATCH = 500
_COVER_ROWS = 20
_DESCRIBED_TABLES, _FIRST_ROWS = 4, 3
_ROOM_FOR_COLUMNS, _ROOM_FOR_NOTES = 1200, 1800


@dataclass(frozen=True, slots=True)
class Tables:
    tables: tuple[Table, ...]
    left_out: tuple[Omission, ...]


def read_tables(name: str, data: bytes) -> Tables:
    gc.disable()  # It would walk the growing columns again and again, and they hold no cycles.
    try:
        found = _read(RawFile(name, data))
    finally:
        gc.enable()
    if not found.tables:
        raise Refused(f"{name} has no table with anything visible in it. `read` gives its text.")
    return found


def _read(file: RawFile) -> Tables:
    hidden: set[str] = set()
    with reader.opening(file) as kind:
        if kind.read is office.read_spreadsheet and not workbook.is_xlsb(file.data):
            sheets = workbook.visible_sheets(office.unlocked(file), file.data, hidden)
            return Tables(_tables(map(_of_sheet, sheets)), hidden_parts(hidden))
        if kind.is_plain_text:
            return Tables(_tables([_of_delimited(decode_text(file.data).replace("\0", ""))]), ())
        if kind.read is webpage.read:  # Many an .xls is really a web page.
            found = webpage.tables(file, hidden, lambda text: not _is_amount(text.strip()))
            return Tables(_tables(_of_records(iter(each), is_european=False) for each in found), hidden_parts(hidden))
        if kind.read is not office.read_spreadsheet:
            raise Unreadable(f"{kind.name}, and not a spreadsheet or a CSV. `read` gives its text.")
    # An .xlsb can only be had as Markdown.
    document = reader.read_document(file.name, file.data)
    return Tables(_tables(map(_of_markdown, _MARKDOWN_TABLE.findall(document.text))), document.left_out)


def _tables(grids: Iterable[Grid]) -> tuple[Table, ...]:
    tables: list[Table] = []
    for grid in grids:
        if len(grid.columns) > MOST_COLUMNS:
            raise Unreadable(f"too wide to query: it has over {MOST_COLUMNS:,} columns. Split it.")
        tables += map(build, layout.blocks(grid))
    if not tables:
        return ()
    # A cover sheet, with a few lines of text, is not what anyone means by the first table.
    first = next(
        (each for each in tables if each.rows and (len(each.fields) > 1 or each.rows > _COVER_ROWS)), tables[0]
    )
    taken = {FIRST, first.name.lower()}
    rest = (replace(each, name=unique(each.name or FIRST, taken)) for each in tables if each is not first)
    return replace(first, name=FIRST), *rest


def _of_sheet(sheet: Sheet) -> Grid:
    _count_merged_numbers_once(sheet)
    rows = sorted(set[int]().union(*sheet.columns.values()))
    columns = [list(map(sheet.columns.pop(place).get, rows, repeat(""))) for place in sorted(sheet.columns)]
    return Grid([row + 1 for row in rows], columns, sheet.name, from_1904=sheet.from_1904)


def _count_merged_numbers_once(sheet: Sheet) -> None:
    """A merged name or date is true of each row that it covers, and so is a year or the key in the first column.

    An amount is not: it would be added once for each.
    """
    first = min(sheet.columns, default=0)
    for area in sheet.merged:
        places = [place for place in area.columns if place in sheet.columns]
        cells = [(sheet.columns[place], row) for place in places for row in area.rows if row in sheet.columns[place]]
        value = next((column[row] for column, row in cells), "")
        if area.columns.start > first and _is_amount(value):
            for column, row in cells[1:]:
                del column[row]


def _is_amount(cell: Cell) -> bool:
    return kind_of(cell) == "number" and not layout.is_year(cell)


def _of_delimited(text: str) -> Grid:
    csv.field_size_limit(sys.maxsize)
    if fenced := _FENCED.fullmatch(text):
        text = "\n" + fenced[1]
    if stated := _STATED_DELIMITER.match(text):
        delimiter, text = stated[1], text[stated.end() - 1 :]
    elif _LIST_OF_NUMBERS.fullmatch(text[:_SAMPLED_CHARACTERS]):
        delimiter = "\t"
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _fit(text[:_SAMPLED_CHARACTERS], each))
    return _of_records(_records(text, delimiter), is_european=delimiter == ";")


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    """A quotation mark that is never closed would swallow the rows after it without a sign."""
    lines = chain(map(re.Match.group, _LINE.finditer(text)), ["\0"])
    records = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    previous, count = next(records), 1
    for record in records:
        yield previous
        previous, count = record, count + 1
    if previous != ["\0"]:
        raise Unreadable(f"broken: a quotation mark in row {count:,} is never closed. Mend that row.")


def _fit(sample: str, delimiter: str) -> int:
    """How many rows it cuts into the same number of fields."""
    widths = [len(row) for row in csv.reader(StringIO(sample), delimiter=delimiter, skipinitialspace=True) if row]
    counts = Counter(width for width in widths if width > 1)
    return max(counts.values(), default=0)


def _of_markdown(table: str) -> Grid:
    lines = (line for line in table.splitlines() if not re.fullmatch(r"[|: ]*---[-|: ]*", line))
    cells = (re.split(r"(?<!\\)\|", line.strip())[1:-1] for line in lines)
    return _of_records(([re.sub(r"\\(.)|\*\*", r"\1", cell) for cell in row] for row in cells), is_european=False)


def _of_records(records: Iterator[list[str]], *, is_european: bool) -> Grid:
    rows: list[int] = []
    columns: list[list[Cell]] = []
    first = 1
    while batch := list(islice(records, _BATCH)):
        is_filled = list(map(str.strip, map("".join, batch)))
        filled, before = list(compress(batch, is_filled)), len(rows)
        rows += compress(range(first, first := first + len(batch)), is_filled)
        for place, cells in enumerate(islice(zip_longest(*filled, fillvalue=""), MOST_COLUMNS + 1)):
            if place == len(columns):
                columns.append([""] * before)
            stripped, shared = list(map(str.strip, cells)), dict[str, str]()
            columns[place] += map(shared.setdefault, stripped, stripped)  # Equal cells share their memory.
        for column in columns:
            column += [""] * (len(rows) - len(column))
    return Grid(rows, [column for column in columns if any(column)], is_european=is_european)


def describe(name: str, data: bytes) -> Text:
    """A file's tables, each with its columns, its size and its first rows."""
    found = read_tables(name, data)
    described = found.tables[:_DESCRIBED_TABLES]
    parts = ["\n".join([outline(table), "First rows:", *_first_rows(table)]) for table in described]
    return Text("\n\n".join([*parts, *others(found.tables, described)]), found.left_out)


def outline(table: Table, used: Collection[str] | None = None) -> str:
    """A table's rows, columns and notes. `used` has the columns that a query names, in lower case."""
    fields = [each for each in table.fields if used is None or each.name.lower() in used]
    typed = [_typed(each) for each in table.fields]
    if sum(map(len, typed)) > _ROOM_FOR_COLUMNS:
        typed = list(dict.fromkeys([*map(_typed, fields), *typed]))
    notes = [*(f"{quoted(each.name)}: {' '.join(each.notes)}" for each in fields if each.notes), *table.notes]
    lines = [
        f"Table {quoted(table.name)}: {table.rows:,} rows of data" + (f", from {table.where}." if table.rows else "."),
        "Columns: " + ", ".join(_within(typed, _ROOM_FOR_COLUMNS, "and {} more, which DESCRIBE lists")),
        *_within(notes, _ROOM_FOR_NOTES, "There are {} more notes. Name fewer columns to see them."),
    ]
    return "\n".join(lines)


def others(tables: Iterable[Table], besides: Collection[Table]) -> list[str]:
    """A line that names the other tables, if there are any."""
    names = [f"{quoted(each.name)} ({each.rows:,} rows)" for each in tables if each not in besides]
    return [f"Other tables: {', '.join(_within(names, 600, 'and {} more'))}."] if names else []


def _typed(field: Field) -> str:
    return f"{quoted(field.name)} {field.type}" + (f" ({field.unit})" if field.unit else "")


def _within(items: Sequence[str], room: int, more: str) -> Iterator[str]:
    for count, item in enumerate(items):
        if count and (room := room - len(item)) < 0:
            yield more.format(f"{len(items) - count:,}")
            return
        yield item


def _first_rows(table: Table) -> Iterator[str]:
    starts = (each.values[:_FIRST_ROWS] for each in table.fields)
    for row in zip(*starts, strict=True):
        yield excerpt(" | ".join(excerpt(cell, 60) for cell in row), 300)
