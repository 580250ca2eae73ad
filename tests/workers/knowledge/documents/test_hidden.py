"""In every sample, each hidden word is SECRET and each hidden number starts with 987."""

import struct
from email.message import EmailMessage
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.workers.knowledge.documents.files import edited, read_text, sample
from transom.errors import Refused
from transom_workers.knowledge.documents.reader import read_document
from transom_workers.knowledge.documents.sheets import formats

TOLD = ("Hidden text was left out.",)


def told(document):
    return tuple(each.text for each in document.left_out)


def read(name, data=None):
    document = read_document(name, data or sample(name))
    assert "SECRET" not in repr(document) and "987" not in repr(document)
    return document


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_is_read_as_it_shows_with_the_rows_that_a_filter_hides(suffix, monkeypatch):
    monkeypatch.setattr(formats, "_BATCH", 3)  # As in a large one, formats are applied a batch at a time.
    document = read(f"pay.{suffix}")
    pay, orders = document.sections
    assert pay.text.split("\n") == [
        "| Pay review |",
        "| Region | Name | Rise | Bonus | Badge |",
        "| East | Ana | 2.5% | €900 | 00731 |",
        "| East | Rui |",
        "| East | Eva |",
        "|  | Ivo |",
        "",
        "| West | Zé |",
    ]
    assert orders.text == "| Order | Count |\n| Bolts | 50 |\n| Nuts | 5 |\n\n| Pins | 20 |"
    assert told(document) == ("Hidden cells, columns, rows and sheets were left out.",)


MORE_THAN_TEN = '<customFilters and="true"><customFilter operator="greaterThan" val="10"/></customFilters>'


@pytest.mark.parametrize(
    ("test", "nuts_stay"),
    [
        ('<filters><filter val="20"/><filter val="50"/><filter val="98704"/></filters>', True),
        ('<top10 val="3" filterVal="20"/>', True),
        ('<customFilters><customFilter val="*0*"/></customFilters>', True),
        ('<customFilters><customFilter operator="notEqual" val=" "/></customFilters>', False),
        ("", False),
    ],
)
def test_a_row_that_passes_the_filter_was_hidden_by_hand(test, nuts_stay):
    data = edited("pay.xlsx", {"xl/worksheets/sheet3.xml": {MORE_THAN_TEN: test}})
    assert ("Nuts" in read("a.xlsx", data).text) == nuts_stay


def test_a_column_with_no_width_is_hidden():
    with ZipFile(BytesIO(sample("pay.xlsx"))) as package:
        columns = package.read("xl/worksheets/sheet1.xml").decode().partition("<cols>")[2].partition("</cols>")[0]
    read("a.xlsx", edited("pay.xlsx", {"xl/worksheets/sheet1.xml": {columns: '<col min="3" max="3" width="0"/>'}}))


def test_a_binary_workbook_loses_its_hidden_rows_and_says_what_to_do():
    """LibreOffice cannot write .xlsb, so this one is made from the records in [MS-XLSB]."""

    def record(kind, body):
        return bytes([kind & 0x7F | 0x80, kind >> 7] if kind > 0x7F else [kind]) + bytes([len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    def row(number, text, flags):
        return record(0, struct.pack("<IIHBBBI", number, 0, 300, 0, flags, 0, 0)) + record(6, bytes(8) + wide(text))

    with ZipFile(data := BytesIO(), "w") as package:
        package.writestr("_rels/.rels", formats._relation("officeDocument", "xl/workbook.bin"))
        package.writestr("xl/_rels/workbook.bin.rels", formats._relation("worksheet", "sheet.bin"))
        package.writestr("xl/workbook.bin", record(131, b"") + record(156, bytes(8) + wide("a") + wide("Pay")))
        package.writestr("xl/sheet.bin", row(0, "Ana", 0) + row(1, "SECRET", 0x10))
    document = read("a.xlsb", data.getvalue())
    assert "Ana" in document.text and "Save it as .xlsx" in document.left_out[0].advice


@pytest.mark.parametrize("suffix", ["docx", "doc", "odt", "rtf", "epub", "html"])
def test_text_that_is_hidden_directly_or_through_a_style_is_left_out(suffix):
    document = read(f"memo.{suffix}")
    assert "We offer ten days." in document.text and "Notice | 30" in document.text and "both sides" in document.text
    assert told(document) == TOLD


@pytest.mark.parametrize("name", ["note.docx", "note.odt", "note.rtf", "fields.odt"])
def test_hidden_footnotes_sections_and_fields_are_left_out(name):
    assert read_text(name, sample(name)).split() == ["Open.", "[Hidden", "text", "was", "left", "out.]"]


@pytest.mark.parametrize("suffix", ["pptx", "ppt", "odp"])
def test_hidden_slides_and_shapes_are_left_out_and_the_rest_keep_their_numbers(suffix):
    document = read(f"deck.{suffix}")
    assert document.text == "[Slide 1]\n## Results\n\nSales rose\n\n> Smile.\n\n[Slide 3]\nThank you"
    assert told(document) == ("Hidden shapes and slides were left out.",)


@pytest.mark.parametrize(
    "name",
    [*(f"handbook.{each}" for each in ("docx", "doc", "odt", "rtf", "epub", "html")), "stock.xls", "pitch.ppt"],
)
def test_a_file_that_hides_nothing_gets_no_remark(name):
    assert read_document(name, sample(name)).left_out == ()


@pytest.mark.parametrize(
    "rtf",
    [
        rb"Op\v SECRET \u1078?\'e9\v0 en",
        rb"Op\v SECRET\plain en",
        rb"{\stylesheet{\s1\v Draft;}{\s2\sbasedon1 Later;}}{\pard\s2 SECRET\par}Open",
        rb"{\stylesheet{\*\cs9\v Aside;}}Op{\cs9 SECRET}{\cs9\v0 en}",
        rb"Open{\shp{\*\shpinst{\sp{\sn fHidden}{\sv 1}}{\shptxt\plain SECRET\par}}}",
    ],
)
def test_each_way_to_hide_text_in_rtf(rtf):
    document = read("a.rtf", rb"{\rtf1\ansi " + rtf + b"}")
    assert (document.text.strip(), told(document)) == ("Open", TOLD)


@pytest.mark.parametrize(
    "html",
    [
        "Open<p hidden>SECRET</p>",
        'Open<p style="DISPLAY : None !important; display: block">SECRET</p>',
        "<style>div > .a { display: none } .c.c { display: block }</style><div><p class=a>SECRET<p class='a c'>Open",
        "<style>@media print { p { display: none } } @media screen { i { display: none } }</style><p>Open<i>SECRET</i>",
        '<div style="visibility: hidden">SECRET<span style="visibility: visible">Open</span>SECRET</div>',
        '<div style="font-size: 0">SECRET<span style="font-size: 14px">Open</span></div>',
        '<div style="max-height: 0px; overflow: hidden">SECRET</div><p style="opacity: 0">SECRET</p>Open',
        '<table><col><col style="display: none"><tr><td rowspan=2>Open<td>SECRET<tr><td>SECRET</table>',
    ],
)
def test_each_way_to_hide_text_in_a_page_or_a_mail(html):
    mail = EmailMessage()
    mail.set_content(html, subtype="html")
    for document in (read("a.html", html.encode()), read("a.eml", mail.as_bytes()), read("a.mht", mail.as_bytes())):
        assert (document.text.strip("-| \n"), told(document)) == ("Open", TOLD)


def test_a_page_that_waits_for_its_script_is_read():
    page = b'<script></script><body style="visibility: hidden"><p style="opacity: 0">Open</p></body>'
    assert read_text("a.html", page) == "Open"


@pytest.mark.parametrize(
    "shape",
    [
        '<w:drawing><wp:inline><wp:docPr id="1" hidden="1"/><w:txbxContent>{}</w:txbxContent></wp:inline></w:drawing>',
        '<w:pict><v:shape style="visibility:hidden"><w:txbxContent>{}</w:txbxContent></v:shape></w:pict>',
    ],
)
def test_a_hidden_text_box_in_word_is_left_out(shape):
    def with_box(shape):
        box = shape.format("<w:p><w:r><w:t>SECRET</w:t></w:r></w:p>")
        return edited("handbook.docx", {"word/document.xml": {"<w:sectPr>": f"<w:p><w:r>{box}</w:r></w:p><w:sectPr>"}})

    assert "SECRET" in read_text("a.docx", with_box(shape.replace("hidden", "shown")))
    assert told(read("a.docx", with_box(shape))) == ("Hidden shapes were left out.",)


def test_a_hidden_menu_gets_no_remark():
    assert read_text("a.html", b"<nav hidden>Home</nav><p>Open</p>") == "Open"


def test_a_mail_says_that_one_of_its_files_hides_something():
    mail = EmailMessage()
    mail.add_attachment(sample("memo.docx"), "application", "octet-stream", filename="memo.docx")
    assert told(read("a.eml", mail.as_bytes())) == ("Attachment 1: Hidden text was left out.",)


EXCEL_2003 = b"""<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
<Workbook><Row ss:Hidden="1"><Cell><Data>SECRET</Data></Cell></Row></Workbook>"""
WEB_ARCHIVE = b"MIME-Version: 1.0\nContent-Type: text/html\n\n<!--<x:Visible>SheetHidden</x:Visible>-->"


@pytest.mark.parametrize("data", [sample("note.doc"), EXCEL_2003, WEB_ARCHIVE], ids=["doc", "xml", "mht"])
def test_a_file_whose_hidden_parts_cannot_be_told_apart_is_refused_with_the_next_step(data):
    with pytest.raises(Refused, match=r"hidden .*\. Save it as \.(docx|xlsx)"):
        read_document("a.xls", data)
