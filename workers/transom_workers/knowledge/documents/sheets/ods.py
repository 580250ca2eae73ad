"""OpenDocument spreadsheets, read a row at a time. Each cell is stored with the text that it shows."""

from collections.abc import Iterator
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents.packages import local_name, odf, streamed
from transom_workers.knowledge.documents.sheets.records import Area, Cell, Formatted, Sheet

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_ROWS, _COLUMNS = 1_048_576, 16_384
_OFFICE, _STYLE, _TABLE, _TEXT = map(odf, ("office", "style", "table", "text"))
_SPACES = (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break")


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._package = ZipFile(BytesIO(data))

    def sheets(self) -> Iterator[Sheet]:
        hiding_styles = set()
        sheet, row, column = Sheet(""), 0, 0
        for element in streamed(self._package, "content.xml", "table-properties", "table", "table-column", "table-row"):
            hidden = element.get(f"{_TABLE}visibility") == "collapse"  # Its other value is "filter".
            match local_name(element):
                case "table-properties" if element.get(f"{_TABLE}display") == "false":
                    hiding_styles.add(element.getparent().get(f"{_STYLE}name"))
                case "table-column":
                    columns = range(_COLUMNS)[column : (column := column + _count(element, "columns-repeated"))]
                    sheet.hidden_columns.update(columns if hidden else ())
                case "table-row":
                    rows = range(_ROWS)[row : (row := row + _count(element, "rows-repeated"))]
                    if cells := _cells(element, rows.start, sheet.merged):
                        for place, cell in cells.items():
                            sheet.columns[place].update(dict.fromkeys(rows, cell))
                        sheet.hidden_rows.update(rows if hidden else ())
                case "table":
                    sheet.name = element.get(f"{_TABLE}name", "")
                    sheet.hidden = element.get(f"{_TABLE}style-name") in hiding_styles
                    # A table elsewhere is the stored copy of another file's cells.
                    is_copy = element.find(f"{_TABLE}table-source") is not None and sheet.name.startswith("'")
                    if local_name(element.getparent()) == "spreadsheet" and not is_copy:
                        yield sheet
                    sheet, row, column = Sheet(""), 0, 0


def _cells(element: "Element", row: int, merged: list[Area]) -> dict[int, Cell]:
    cells: dict[int, Cell] = {}
    column = 0
    for cell in element:
        columns = range(_COLUMNS)[column : (column := column + _count(cell, "columns-repeated"))]
        if (value := _value(cell)) != "":
            cells.update(dict.fromkeys(columns, value))
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height * width > 1:
            merged.append(Area(range(row, row + height), range(columns.start, columns.start + width)))
    return cells


def _count(element: "Element", what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _value(cell: "Element") -> Cell:
    paragraphs, value = cell.findall(f"{_TEXT}p"), cell.get(f"{_OFFICE}value")
    if not paragraphs:  # A program that cannot format numbers stores the bare value.
        return float(value) if value else str(cell.get(f"{_OFFICE}date-value", ""))
    for space in cell.iter(*_SPACES):
        space.text = " "
    shown = " ".join("".join(each.itertext()) for each in paragraphs).strip()
    if not shown:
        return Formatted(float(value), ";;;") if value else ""
    if value and not shown.startswith(("#", "Err:")):  # A formula that failed has the value 0.
        return Formatted(float(value), "", shown)
    # As in the other formats, a date is written so that its day and its month cannot be mistaken.
    return str(cell.get(f"{_OFFICE}date-value", "").removesuffix("T00:00:00").replace("T", " ") or shown)
