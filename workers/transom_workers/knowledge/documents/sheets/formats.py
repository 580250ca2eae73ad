"""Excel's number formats. The converter knows them, but applies them only to a workbook, so it is given a small one."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from io import BytesIO
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZipFile

from transom_workers.knowledge.documents.converter import first_table
from transom_workers.knowledge.documents.sheets.records import Cell, Formatted

_BATCH = 10_000
"""It fits in one row of a sheet."""
_MARK = '<c t="b"><v>1</v></c>'
_CONDITION = re.compile(r"\[[<>=]")
_FIRST_CUSTOM_ID = 164
_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

# The formats that a file names only by their number. The converter writes any date as 2026-03-31.
_DATE, _TIME = "yyyy-mm-dd", "h:mm:ss"
_BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    22: f"{_DATE} {_TIME}",
    46: "[h]:mm:ss",
    48: "##0.0E+0",
    **dict.fromkeys([14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58], _DATE),
    **dict.fromkeys([18, 19, 20, 21, 32, 33, 45, 47], _TIME),
    **dict.fromkeys([5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"),
    **dict.fromkeys([7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"),
}


def built_in(format_id: int) -> str:
    return _BUILT_IN.get(format_id, "General")


def shown(cells: Iterable[Cell], *, from_1904: bool = False) -> dict[Cell, str]:
    """The text that each cell shows."""
    texts: dict[Cell, str] = {}
    coded: list[Formatted] = []
    for cell in cells:
        if isinstance(cell, str):
            texts[cell] = cell
        elif not isinstance(cell, Formatted):
            texts[cell] = f"{cell:.15g}"  # The digits that a spreadsheet shows: 0.3, never 0.30000000000000004.
        elif cell.shown is not None:
            texts[cell] = cell.shown
        else:
            coded.append(cell)
    texts.update(_converted(coded, from_1904))
    return texts


def blanked(cells: Collection[Cell]) -> set[Cell]:
    """The cells whose format has a section that shows nothing, as `;;;` does. A zero is no secret, and stays."""
    codes = {cell.code for cell in cells if type(cell) is Formatted}
    # Unless a format has a condition, the sign alone picks its section, so a few values can stand for all.
    trials = (Formatted(value, code) for code in codes if code for value in (1234.0, -1234.0, "text"))
    suspect = {cell.code for cell, text in _converted(list(trials), False) if not text or _CONDITION.search(cell.code)}
    if not suspect:
        return set()
    suspects = {cell for cell in cells if isinstance(cell, Formatted) and cell.code in suspect and cell.value}
    return {cell for cell, text in _converted(list(suspects), False) if not text}


def _converted(cells: Sequence[Formatted], from_1904: bool) -> Iterator[tuple[Formatted, str]]:
    for start in range(0, len(cells), _BATCH):
        batch = cells[start : start + _BATCH]
        _, *texts, _ = first_table("xlsx", _workbook(batch, from_1904))[0]
        yield from zip(batch, texts, strict=True)


def _workbook(cells: Sequence[Formatted], from_1904: bool) -> bytes:
    """The cells stand in one row, between two marks, so that those which show nothing keep their places."""
    styles = {code: style for style, code in enumerate({cell.code for cell in cells})}
    codes = "".join(f'<numFmt numFmtId="{_FIRST_CUSTOM_ID + n}" formatCode={quoteattr(c)}/>' for c, n in styles.items())
    uses = "".join(f'<xf numFmtId="{_FIRST_CUSTOM_ID + style}"/>' for style in styles.values())
    row = "".join(_cell(value, styles[code]) for value, code, _ in cells)
    parts = {
        "_rels/.rels": _relation("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": _relation("worksheet", "sheet.xml"),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><workbookPr date1904="{from_1904:d}"/>'
        '<sheets><sheet name="a" r:id="a"/></sheets></workbook>',
        "xl/styles.xml": f"<styleSheet {_MAIN}><numFmts>{codes}</numFmts><cellXfs>{uses}</cellXfs></styleSheet>",
        "xl/sheet.xml": f"<worksheet {_MAIN}><sheetData><row>{_MARK}{row}{_MARK}</row></sheetData></worksheet>",
    }
    with ZipFile(data := BytesIO(), "w") as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return data.getvalue()


def _cell(value: float | str, style: int) -> str:
    return f'<c s="{style}" t="{"str" if isinstance(value, str) else "n"}"><v>{escape(str(value))}</v></c>'


def _relation(kind: str, target: str) -> str:
    return (
        '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
        f'<Relationship Id="a" Type="{_RELATIONS}/{kind}" Target="{target}"/></Relationships>'
    )
