"""Excel's binary workbooks of 1997 to 2003."""

import operator
import struct
from collections.abc import Iterator
from io import BytesIO, StringIO
from typing import Any

from transom_workers.knowledge.documents.records import Encrypted
from transom_workers.knowledge.documents.sheets import formats
from transom_workers.knowledge.documents.sheets.records import (
    Area,
    Cell,
    Comparison,
    Criterion,
    Filter,
    Sheet,
    number,
    text,
)

_START_OF_SHEET, _END_OF_SHEET, _SHEET_ENTRY, _AUTOFILTER, _AUTOFILTER_12 = 0x809, 0x0A, 0x85, 0x9E, 0x87E
_OPERATORS = dict(enumerate((operator.lt, operator.eq, operator.le, operator.gt, operator.ne, operator.ge), 1))
_ANY_WILL_DO = 0x3
_PACKED_NUMBER, _NUMBER, _TEXT, _BLANK, _NOT_BLANK = 0x2, 0x4, 0x6, 0xC, 0xE


class Workbook:
    def __init__(self, data: bytes) -> None:
        import xlrd
        from olefile import OleFileIO

        try:
            self._book = xlrd.open_workbook(
                file_contents=data,
                formatting_info=True,
                ragged_rows=True,
                logfile=StringIO(),
                ignore_workbook_corruption=True,
            )
        except xlrd.XLRDError as error:
            raise Encrypted if "encrypted" in str(error) else error from None
        with OleFileIO(BytesIO(data)) as file:
            self._stream: bytes = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
        self._codes = [
            self._book.format_map[each.format_key].format_str or formats.built_in(each.format_key)
            for each in self._book.xf_list
        ]

    def sheets(self) -> Iterator[Sheet]:
        entries = (struct.unpack_from("<IxB", body) for kind, body in _records(self._stream, 0) if kind == _SHEET_ENTRY)
        starts = [start for start, is_chart_or_macro in entries if not is_chart_or_macro]
        for source, start in zip(self._book.sheets(), starts, strict=True):
            sheet = Sheet(source.name, hidden=source.visibility != 0, from_1904=bool(self._book.datemode))
            for row in range(source.nrows):
                for column, cell in enumerate(source.row(row)):
                    if (value := self._value(cell)) != "":
                        sheet.columns[column][row] = value
            sheet.hidden_rows = {row for row, each in source.rowinfo_map.items() if each.hidden or not each.height}
            sheet.hidden_columns = {
                column for column, each in source.colinfo_map.items() if each.hidden or not each.width
            }
            sheet.merged = [
                Area(range(top, bottom), range(left, right)) for top, bottom, left, right in source.merged_cells
            ]
            for name in self._book.name_map.get("_filterdatabase", ()):
                if name.scope == source.number and name.result and isinstance(name.result.value, list):
                    _, top, bottom, left, _ = name.area2d(clipped=False)
                    sheet.filters.append(Filter(range(top + 1, bottom), list(_criteria(self._stream, start, left))))
            yield sheet

    def _value(self, cell: Any) -> Cell:
        import xlrd

        code = self._codes[cell.xf_index]
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if cell.value else "FALSE"
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
        if isinstance(cell.value, str):
            return cell.value and text(cell.value, code)
        return number(cell.value, code)


def _records(stream: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    """Each record's type and body, to the end of the sheet. A chart inside the sheet has an end of its own."""
    depth = 0
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        depth += (kind == _START_OF_SHEET) - (kind == _END_OF_SHEET)
        if not depth:
            return
        yield kind, stream[position + 4 : position + 4 + size]
        position += 4 + size


def _criteria(stream: bytes, start: int, first_column: int) -> Iterator[Criterion]:
    """xlrd passes over a filter's records. They are AutoFilter and AutoFilter12 in [MS-XLS]."""
    for kind, body in _records(stream, start):
        if kind == _AUTOFILTER:
            column, flags = struct.unpack_from("<HH", body)
            yield Criterion(first_column + column, list(_comparisons(body)), needs_all=not flags & _ANY_WILL_DO)
        elif kind == _AUTOFILTER_12:
            yield Criterion(first_column + struct.unpack_from("<H", body, 12)[0])


def _comparisons(record: bytes) -> Iterator[Comparison]:
    """A record has room for two. Their texts follow them."""
    from xlrd.sheet import unpack_RK

    texts = BytesIO(record[24:])
    for kind, sign, value in struct.iter_unpack("<BB8s", record[4:24]):
        if kind == _NUMBER:
            yield _OPERATORS[sign], struct.unpack("<d", value)[0]
        elif kind == _PACKED_NUMBER:
            yield _OPERATORS[sign], unpack_RK(value[:4])
        elif kind == _TEXT:
            is_wide = texts.read(1) == b"\1"
            yield _OPERATORS[sign], texts.read(value[4] * (1 + is_wide)).decode("utf-16-le" if is_wide else "latin-1")
        elif kind in (_BLANK, _NOT_BLANK):
            yield operator.eq if kind == _BLANK else operator.ne, ""
