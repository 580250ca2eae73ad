"""Excel's XML workbooks, read a row at a time."""

import operator
import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents.packages import is_true, local_name, parsed, relations, streamed
from transom_workers.knowledge.documents.sheets import formats
from transom_workers.knowledge.documents.sheets.records import Area, Cell, Criterion, Filter, Sheet, number, text

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_ROWS, _COLUMNS = 1_048_576, 16_384
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_AREA = re.compile(r"([A-Z]*)(\d*)(?::([A-Z]*)(\d*))?")
_OPERATORS = {
    "equal": operator.eq,
    "notEqual": operator.ne,
    "lessThan": operator.lt,
    "lessThanOrEqual": operator.le,
    "greaterThan": operator.gt,
    "greaterThanOrEqual": operator.ge,
}


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._package = ZipFile(BytesIO(data))
        main = next(each.part for each in relations(self._package, "").values() if each.kind == "officeDocument")
        self._book = parsed(self._package.read(main))
        self._relations = relations(self._package, main)
        self.from_1904 = any(is_true(each.get("date1904")) for each in self._book.iterfind("{*}workbookPr"))
        self._strings: list[str] = []
        self._codes: dict[str, str] = {}
        """Each cell style's number format, by the attribute that names the style."""
        for kind, part in self._relations.values():
            if kind == "sharedStrings" and part in self._package.namelist():
                self._strings = [_rich_text(item) for item in streamed(self._package, part, "si")]
            elif kind == "styles" and part in self._package.namelist():
                self._codes = _number_formats(parsed(self._package.read(part)))

    def sheets(self) -> Iterator[Sheet]:
        for entry in self._book.iterfind("{*}sheets/{*}sheet"):
            sheet = Sheet(entry.get("name", ""), hidden=entry.get("state", "visible") != "visible")
            if not sheet.hidden:
                relation = next(value for name, value in entry.items() if name.endswith("}id"))
                self._fill(sheet, self._relations[relation].part)
            yield sheet

    def _fill(self, sheet: Sheet, part: str) -> None:
        row = -1
        for element in streamed(self._package, part, "row", "col", "mergeCell", "autoFilter"):
            match local_name(element):
                case "row":
                    row = int(element.get("r") or row + 2) - 1
                    self._add_row(sheet, row, element)
                case "col" if _is_hidden(element, "width"):
                    sheet.hidden_columns.update(range(_COLUMNS)[int(element.get("min")) - 1 : int(element.get("max"))])
                case "mergeCell":
                    sheet.merged.append(_area(element.get("ref")))
                case "autoFilter" if local_name(element.getparent()) == "worksheet":  # The others are of saved views.
                    sheet.filters.append(_filter(element))
        for kind, table in relations(self._package, part).values():
            if kind == "table":
                sheet.filters += map(_filter, parsed(self._package.read(table)).iterfind("{*}autoFilter"))

    def _add_row(self, sheet: Sheet, row: int, element: "Element") -> None:
        if _is_hidden(element, "ht"):
            sheet.hidden_rows.add(row)
        cells, column = {}, -1
        for cell in element.iterchildren("{*}c"):
            reference = cell.get("r")
            column = _column(reference.rstrip("0123456789")) if reference else column + 1
            if value := self._value(cell):
                cells[column] = value
        if cells and row < _ROWS:
            sheet.rows[row] = cells

    def _value(self, cell: "Element") -> Cell:
        kind, code = cell.get("t", "n"), self._codes.get(cell.get("s", "0"), "General")
        if kind == "inlineStr":
            return text(_rich_text(cell), code)
        for child in cell:
            if (value := child.text) and child.tag.endswith("}v"):  # The other child is its formula.
                if kind == "n":
                    return number(float(value), code)
                if kind == "b":
                    return "TRUE" if is_true(value) else "FALSE"
                return text(self._strings[int(value)] if kind == "s" else value, code)
        return ""


def _rich_text(item: "Element") -> str:
    """A guide to pronunciation, as Japanese Excel adds, is no part of the value."""
    pieces = (each.text or "" for each in item.iter("{*}t") if not each.getparent().tag.endswith("}rPh"))
    return _ESCAPED.sub(lambda match: chr(max(int(match[1], 16), ord(" "))), "".join(pieces))


def _number_formats(styles: "Element") -> dict[str, str]:
    own = {each.get("numFmtId"): each.get("formatCode") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    used = (each.get("numFmtId", "0") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(style): own.get(each) or formats.built_in(int(each)) for style, each in enumerate(used)}


def _is_hidden(element: "Element", size: str) -> bool:
    return is_true(element.get("hidden")) or float(element.get(size) or 1) == 0


def _filter(element: "Element") -> Filter:
    area = _area(element.get("ref", "A1"))
    criteria = []
    for column in element.iterfind("{*}filterColumn"):
        tests = [
            (_OPERATORS[each.get("operator", "equal")], each.get("val", ""))
            for each in column.iter("{*}filter", "{*}customFilter")
        ]
        for top in column.iterfind("{*}top10[@filterVal]"):
            tests.append((operator.ge if is_true(top.get("top", "1")) else operator.le, top.get("filterVal")))
        if len(column):  # Without a child, it only styles the column's button.
            needs_all = is_true(column[0].get("and"))
            criteria.append(Criterion(area.columns.start + int(column.get("colId")), tests, needs_all))
    return Filter(area.rows[1:], criteria)


def _area(reference: str) -> Area:
    """From `B2:C9`, `B2`, or whole columns such as `B:C`."""
    match = _AREA.fullmatch(reference.replace("$", ""))
    assert match
    left, top, right, bottom = match.groups()
    rows = range(int(top or 1) - 1, int(bottom or top or _ROWS))
    return Area(rows, range(_column(left or "A"), _column(right or left or "XFD") + 1))


@cache
def _column(letters: str) -> int:
    higher = _column(letters[:-1]) + 1 if letters[1:] else 0
    return higher * 26 + ord(letters[-1].upper()) - ord("A")
