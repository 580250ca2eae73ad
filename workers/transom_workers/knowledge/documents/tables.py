"""Spreadsheets and CSV: a line for each row, and which of those lines name the columns."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from statistics import median

from transom_workers.knowledge.documents.records import Document, Section, Unreadable

_SEPARATORS = re.compile(r"[,;\t|]")
_SAMPLED_LINES = 100
_MOST_HEADER_LINES = 3


def read_delimited(text: str) -> Document:
    """The text stays as it was written: a model reads any dialect, so no separator or date has to be guessed at."""
    lines = text.split("\n", _SAMPLED_LINES)[:_SAMPLED_LINES]
    return Document((Section(text, header=_header(lines)),))


def read_workbook(data: bytes) -> Document:
    # Not the converter of the other Office files, which drops empty rows and so loses the rows' numbers.
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
    except PasswordError:
        raise Unreadable("an encrypted spreadsheet. Save a copy without the password.") from None
    sections = []
    for sheet in workbook.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
            rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            lines = [_line(row) for row in rows]
            header = _header(lines[:_SAMPLED_LINES])
            sections.append(Section("\n".join(lines), "row", sheet=sheet.name, header=header))
    return Document(tuple(sections))


def _line(row: Iterable[object]) -> str:
    cells = [_cell(value) for value in row]
    while cells and not cells[-1]:
        cells.pop()
    return f"| {' | '.join(cells)} |" if cells else ""


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # The digits that a spreadsheet shows: 0.3, never 0.30000000000000004.
    return " ".join(str(value).split()).replace("|", "\\|")


def _header(lines: Sequence[str]) -> range:
    """The first row that is about as full as most, with what stands right above it, such as a title."""
    filled = [sum(bool(cell.strip(' "')) for cell in _SEPARATORS.split(line)) for line in lines]
    if not any(filled):
        return range(0)
    usual = median(count for count in filled if count)
    last = next(number for number, count in enumerate(filled) if count > usual * 2 / 3)
    return range(max(last + 1 - _MOST_HEADER_LINES, 0), last + 1)
