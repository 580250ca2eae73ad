"""A spreadsheet as a person sees it: as sheets to query, and as text with each row on the line of its number."""

import operator
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from io import BytesIO
from zipfile import ZipFile

from transom.traces.omissions import Omission
from transom_workers.knowledge.documents import tables
from transom_workers.knowledge.documents.converter import markdown
from transom_workers.knowledge.documents.records import SAVE_AS_XLSX, Document, Section, hidden_parts
from transom_workers.knowledge.documents.sheets import formats, ods, xls, xlsx
from transom_workers.knowledge.documents.sheets.records import Cell, Comparison, Criterion, Formatted, Sheet

_XLSB = Omission("Any hidden sheets, columns and rows were left out, filtered rows too.", SAVE_AS_XLSX)


def read(format: str, data: bytes) -> Document:
    if is_xlsb(data):
        # Only the converter reads .xlsb. It drops all that is out of sight, and does not say whether there was any.
        return Document((Section(markdown("xlsx", data)),), left_out=(_XLSB,))
    sections, hidden = [], set[str]()
    for sheet in visible_sheets(format, data, hidden):
        if lines := _lines(sheet):
            sections.append(Section("\n".join(lines), "row", sheet=sheet.name, header=tables.header(lines)))
    return Document(tuple(sections), left_out=hidden_parts(hidden))


def is_xlsb(data: bytes) -> bool:
    return data.startswith(b"PK") and "xl/workbook.bin" in ZipFile(BytesIO(data)).namelist()


def visible_sheets(format: str, data: bytes, hidden: set[str]) -> Iterator[Sheet]:
    """Each sheet with the cells that are in sight or only filtered out. The others' kinds are added to `hidden`."""
    reader = ods if format == "ods" else xlsx if data.startswith(b"PK") else xls
    for sheet in reader.Workbook(data).sheets():
        if sheet.hidden:
            hidden.add("sheets")
        else:
            _drop_hidden(sheet, hidden)
            yield sheet


def _drop_hidden(sheet: Sheet, hidden: set[str]) -> None:
    hidden_rows = sheet.hidden_rows - filtered_out(sheet)
    _spread_merged(sheet)
    for place, column in list(sheet.columns.items()):
        for row in hidden_rows & column.keys():
            hidden.add("rows")
            del column[row]
        if column and place in sheet.hidden_columns:
            hidden.add("columns")
            column.clear()
        if blanked := formats.blanked(column.values()):
            hidden.add("cells")
            sheet.columns[place] = column = {row: cell for row, cell in column.items() if cell not in blanked}
        if not column:
            del sheet.columns[place]


def _spread_merged(sheet: Sheet) -> None:
    """Give a merged cell's value to each row and column that it covers. A title, alone in its row, is said once."""
    if not sheet.merged:
        return
    filled = Counter(row for column in sheet.columns.values() for row in column)
    rows, places = sorted(filled), sorted(sheet.columns.keys() - sheet.hidden_columns)
    filled.update(row for area in sheet.merged for row in _within(rows, area.rows[1:]))
    for area in sheet.merged:
        value = sheet.columns.get(area.columns.start, {}).get(area.rows.start, "")
        is_title = filled[area.rows.start] == 1 and len(area.rows) == 1
        for count, place in enumerate(_within(places, area.columns)):
            for row in _within(rows, area.rows):
                if value == "" or (is_title and count):
                    sheet.columns[place].pop(row, None)  # It can still hold what was in it before the merge.
                else:
                    sheet.columns[place][row] = value


def _within(ordered: list[int], span: range) -> list[int]:
    return ordered[bisect_left(ordered, span.start) : bisect_left(ordered, span.stop)]


def _lines(sheet: Sheet) -> list[str]:
    """Columns with nothing in them are closed up, so that a stray cell far to the right costs nothing."""
    rows: defaultdict[int, list[str]] = defaultdict(list)
    width = 0
    for place in sorted(sheet.columns):
        column = sheet.columns.pop(place)  # Emptied as the rows grow, so that a large sheet is not held twice.
        shown = formats.shown(set(column.values()), from_1904=sheet.from_1904)
        texts = {cell: " ".join(text.split()).replace("|", "\\|") for cell, text in shown.items()}
        for row, cell in column.items():
            if text := texts[cell]:
                cells = rows[row]
                cells += [""] * (width - len(cells))
                cells.append(text)
        width += any(texts.values())
    return [f"| {' | '.join(rows[row])} |" if row in rows else "" for row in range(max(rows, default=-1) + 1)]


def filtered_out(sheet: Sheet) -> set[int]:
    """The hidden rows that fail one of a filter's tests. One that passes them all was hidden by hand."""
    found: set[int] = set()
    for filter in sheet.filters if sheet.hidden_rows else ():
        rows = [row for row in set[int]().union(*sheet.columns.values()) if row in filter.rows]
        for criterion in filter.criteria:
            column = sheet.columns.get(criterion.column, {})
            cells = {row: column.get(row, "") for row in rows}
            # Whatever the test is, the values in the rows that show have passed it.
            passing = {cell for row, cell in cells.items() if row not in sheet.hidden_rows}
            doubtful = formats.shown(set(cells.values()) - passing, from_1904=sheet.from_1904)
            failing = {cell for cell, text in doubtful.items() if not _meets(criterion, cell, text)}
            found.update(row for row, cell in cells.items() if cell in failing)
    return found


def _meets(criterion: Criterion, cell: Cell, text: str) -> bool:
    """A filter's list of values has them as they are shown, and its comparisons have them bare."""
    value = cell.value if isinstance(cell, Formatted) else text
    if (operator.eq, text) in criterion.comparisons:
        return True
    results = [_holds(comparison, value) for comparison in criterion.comparisons]
    return bool(results) and (all if criterion.needs_all else any)(results)


def _holds(comparison: Comparison, value: float | str) -> bool:
    test, bound = comparison
    try:
        return test(float(value), float(bound))
    except ValueError:
        text, pattern = str(value).strip().casefold(), str(bound).strip().casefold()
        if test in (operator.eq, operator.ne):  # "Contains" is stored as equal to *word*.
            return test(fnmatchcase(text, pattern.replace("[", "[[]")), True)
        return test(text, pattern)
