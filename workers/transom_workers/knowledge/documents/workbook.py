"""A spreadsheet, with each row on the line of its number and each number as its cell shows it.

That takes two libraries. The converter applies number formats, but drops rows; calamine does the opposite.
"""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents import tables
from transom_workers.knowledge.documents.converter import TooSparse, markdown, repacked
from transom_workers.knowledge.documents.records import Document, Encrypted, Section

if TYPE_CHECKING:
    from anydoc import Format

Row = Sequence[object]

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_REFERENCE = re.compile(rb'(?<= r=")([A-Z]*)(\d+)(?=")')
_MOST_BYTES_FORMATTED = 15_000_000
"""The converter takes about a kilobyte of memory for each cell, so a larger workbook keeps its bare values."""
_WIDEST_GAP = 1000
"""A stray cell would make a grid of billions. So wider gaps are closed, and only rows beyond one lose their number."""
_ODS_EMPTY_ROWS = re.compile(rb'(?<=rows-repeated=")\d{4,}(?="[^>]*>(?:<table:table-cell[^>]*/>)+</table:table-row>)')
_ODS_EMPTY_CELLS = re.compile(rb'(?<=columns-repeated=")\d{4,}(?="[^>]*/>)')


def read(format: "Format", data: bytes) -> Document:
    if format == "ods":  # The converter would run out of memory before it could complain.
        data = repacked(data, _ods_without_gaps)
    try:
        converted = markdown(format, data) if _unpacked_size(data) <= _MOST_BYTES_FORMATTED else ""
    except TooSparse:
        if not data.startswith(b"PK"):
            raise
        data = repacked(data, _xlsx_without_gaps)
        converted = markdown(format, data)
    sheets = _values(data)
    shown = [_shown_rows(block) for block in converted.split("\n\n") if block.startswith("|")]
    if len(shown) != len(sheets):
        shown = [[] for _ in sheets]
    sections = []
    for (name, rows), formatted in zip(sheets.items(), shown, strict=True):
        lines = [_line(row) for row in _formatted(rows, formatted)]
        sections.append(Section("\n".join(lines), "row", sheet=name, header=tables.header(lines)))
    return Document(tuple(sections))


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(b"PK"):
        return len(data)
    with ZipFile(BytesIO(data)) as package:
        return sum(part.file_size for part in package.infolist())


def _values(data: bytes) -> dict[str, Sequence[Row]]:
    """The rows of each visible sheet that has any, by its name."""
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
    except PasswordError:
        raise Encrypted from None
    return {
        sheet.name: rows
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        if (rows := workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False))
    }


def _shown_rows(table: str) -> list[list[str]]:
    """The filled cells of each filled row of a Markdown table."""
    header, _rule, *body = table.strip().split("\n")
    rows = ([text for cell in _CELL_BORDER.split(line) if (text := cell.strip())] for line in (header, *body))
    return [row for row in rows if row]


def _formatted(rows: Sequence[Row], shown: Sequence[Sequence[str]]) -> Sequence[Row]:
    """Where rows or columns are hidden the two readings cannot be matched up, and the bare values stay."""
    filled = {number: columns for number, row in enumerate(rows) if (columns := _filled_columns(row))}
    if [len(columns) for columns in filled.values()] != [len(texts) for texts in shown]:
        return rows
    formatted = list(rows)
    for (number, columns), texts in zip(filled.items(), shown, strict=True):
        formatted[number] = row = list(rows[number])
        for column, text in zip(columns, texts, strict=True):
            if type(row[column]) in (int, float):
                row[column] = text.replace("\\", "")
    return formatted


def _filled_columns(row: Row) -> list[int]:
    return [column for column, value in enumerate(row) if value != "" and str(value).strip()]


def _line(row: Row) -> str:
    columns = _filled_columns(row)
    return f"| {' | '.join(map(_cell, row[: columns[-1] + 1]))} |" if columns else ""


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # The digits that a spreadsheet shows: 0.3, never 0.30000000000000004.
    return " ".join(str(value).split()).replace("|", "\\|")


def _ods_without_gaps(name: str, part: bytes) -> bytes:
    if name != "content.xml":
        return part
    return _ODS_EMPTY_CELLS.sub(b"1", _ODS_EMPTY_ROWS.sub(b"%d" % _WIDEST_GAP, part))


def _xlsx_without_gaps(name: str, part: bytes) -> bytes:
    if not (name.startswith("xl/worksheets/") and name.endswith(".xml")):
        return part
    references = _REFERENCE.findall(part)
    rows = _closed_up(int(row) for _, row in references)
    used = sorted({column for column, _ in references if column}, key=lambda column: (len(column), column))
    columns = {column: _column_name(number) for number, column in enumerate(used)}
    return _REFERENCE.sub(lambda match: b"%s%d" % (columns.get(match[1], b""), rows[int(match[2])]), part)


def _closed_up(numbers: Iterable[int]) -> dict[int, int]:
    moved, last = {0: 0}, 0
    for number in sorted(set(numbers)):
        moved[number] = moved[last] + min(number - last, _WIDEST_GAP)
        last = number
    return moved


def _column_name(number: int) -> bytes:
    """From 0: A to Z, then AA."""
    higher, letter = divmod(number, 26)
    return (_column_name(higher - 1) if higher else b"") + bytes([ord("A") + letter])
