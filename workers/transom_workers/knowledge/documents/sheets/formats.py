"""Excel's number formats. The converter knows them, but applies them only to a workbook, so it is given a small one."""

from collections.abc import Collection, Sequence
from io import BytesIO
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZipFile

from transom_workers.knowledge.documents.converter import first_table
from transom_workers.knowledge.documents.sheets.records import Formatted

_BATCH = 10_000
"""It fits in one row of a sheet."""
_MARK = '<c t="b"><v>1</v></c>'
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


def apply(cells: Collection[Formatted], *, from_1904: bool) -> dict[Formatted, str]:
    """The text that each cell shows. `from_1904` is the year from which the workbook counts its dates."""
    ordered = list(cells)
    shown: dict[Formatted, str] = {}
    for start in range(0, len(ordered), _BATCH):
        batch = ordered[start : start + _BATCH]
        _, *texts, _ = first_table("xlsx", _workbook(batch, from_1904))[0]
        shown.update(zip(batch, texts, strict=True))
    return shown


def _workbook(cells: Sequence[Formatted], from_1904: bool) -> bytes:
    """The cells stand in one row, between two marks, so that those which show nothing keep their places."""
    styles = {code: style for style, code in enumerate({cell.code for cell in cells})}
    codes = "".join(f'<numFmt numFmtId="{_FIRST_CUSTOM_ID + n}" formatCode={quoteattr(c)}/>' for c, n in styles.items())
    uses = "".join(f'<xf numFmtId="{_FIRST_CUSTOM_ID + style}"/>' for style in styles.values())
    row = "".join(_cell(value, styles[code]) for value, code in cells)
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
