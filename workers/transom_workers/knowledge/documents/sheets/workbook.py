"""A spreadsheet as a person sees it, with each row on the line of its number."""

from bisect import bisect_left
from collections.abc import Mapping
from io import BytesIO
from zipfile import ZipFile

from transom.traces.omissions import Omission
from transom_workers.knowledge.documents import tables
from transom_workers.knowledge.documents.converter import markdown
from transom_workers.knowledge.documents.records import Document, Section, hidden_parts
from transom_workers.knowledge.documents.sheets import filters, formats, ods, xls, xlsx
from transom_workers.knowledge.documents.sheets.records import Formatted, Sheet

_Grid = dict[int, dict[int, str]]
"""Each cell's text, by row and column."""

_XLSB = Omission(
    "Any hidden sheets, columns and rows were left out, filtered rows too.",
    "Save it as .xlsx to have filtered rows read.",
)


def read(format: str, data: bytes) -> Document:
    book: ods.Workbook | xls.Workbook | xlsx.Workbook
    if format == "ods":
        book = ods.Workbook(data)
    elif not data.startswith(b"PK"):
        book = xls.Workbook(data)
    elif "xl/workbook.bin" in ZipFile(BytesIO(data)).namelist():
        # Only the converter reads .xlsb. It drops all that is out of sight, and does not say whether there was any.
        return Document((Section(markdown("xlsx", data)),), left_out=(_XLSB,))
    else:
        book = xlsx.Workbook(data)
    sections, hidden = [], set[str]()
    for sheet in book.sheets():
        if sheet.hidden:
            hidden.add("sheets")
            continue
        cells = {cell for row in sheet.rows.values() for cell in row.values() if isinstance(cell, Formatted)}
        if grid := _visible(sheet, formats.apply(cells, from_1904=book.from_1904), hidden):
            lines = _lines(grid)
            sections.append(Section("\n".join(lines), "row", sheet=sheet.name, header=tables.header(lines)))
    return Document(tuple(sections), left_out=hidden_parts(hidden))


def _visible(sheet: Sheet, shown: Mapping[Formatted, str], hidden: set[str]) -> _Grid:
    """The cells that are in sight or only filtered out. The kinds of the others are added to `hidden`."""
    hidden_rows = sheet.hidden_rows - filters.filtered_out(sheet, shown)
    if any(cell.value and not text for cell, text in shown.items()):
        hidden.add("cells")
    _spread_merged(sheet)
    grid: _Grid = {}
    while sheet.rows:  # Emptied as the grid grows, so that a large sheet is not held twice.
        number, row = sheet.rows.popitem()
        if number in hidden_rows:
            hidden.add("rows")
            continue
        if not sheet.hidden_columns.isdisjoint(row):
            hidden.add("columns")
        texts = {
            column: text
            for column, cell in row.items()
            if column not in sheet.hidden_columns
            if (text := " ".join((cell if isinstance(cell, str) else shown[cell]).split()))
        }
        if texts:
            grid[number] = texts
    return grid


def _spread_merged(sheet: Sheet) -> None:
    """Give a merged cell's value to each row and column that it covers. A title, alone in its row, is said once."""
    rows = sorted(sheet.rows)
    columns = sorted({column for row in sheet.rows.values() for column in row} - sheet.hidden_columns)
    for area in sheet.merged:
        first = sheet.rows.get(area.rows.start, {})
        value = first.get(area.columns.start, "")
        is_title = len(first) == 1 and len(area.rows) == 1
        covered = _within(columns, area.columns)
        for number in _within(rows, area.rows):
            row = sheet.rows[number]
            # A covered cell can still hold what was in it before the merge.
            row.update(dict.fromkeys(covered, ""))
            row.update(dict.fromkeys(covered[:1] if is_title else covered, value))


def _within(ordered: list[int], span: range) -> list[int]:
    return ordered[bisect_left(ordered, span.start) : bisect_left(ordered, span.stop)]


def _lines(grid: _Grid) -> list[str]:
    """Columns with nothing in them are closed up, so that a stray cell far to the right costs nothing."""
    columns = sorted({column for row in grid.values() for column in row})
    lines = [""] * (max(grid) + 1)
    for number, row in grid.items():
        used = columns[: bisect_left(columns, max(row)) + 1]
        cells = (row.get(column, "").replace("|", "\\|") for column in used)
        lines[number] = f"| {' | '.join(cells)} |"
    return lines
