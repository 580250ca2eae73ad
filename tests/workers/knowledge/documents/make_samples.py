"""Has LibreOffice write the files in `samples`, so that the tests read what an office suite really saves.

python -m tests.workers.knowledge.documents.make_samples

It cannot write two of them. red.heic is a red square from pillow-heif, and locked.docx is handbook.docx encrypted by
msoffcrypto-tool with the password "sesame".
"""

import subprocess
import tempfile
from pathlib import Path

SAMPLES = Path(__file__).with_name("samples")

NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        **{name: name for name in ("office", "text", "table", "style", "presentation", "form")},
        "draw": "drawing",
        "number": "datastyle",
        "fo": "xsl-fo-compatible",
        "svg": "svg-compatible",
    }.items()
)


def flat(kind, body, styles=""):
    """A document in OpenDocument's single-file form."""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {NAMESPACES} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.{kind}">
<office:styles><style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph"
 style:default-outline-level="1"><style:text-properties fo:font-size="20pt"/></style:style></office:styles>
<office:automatic-styles>{styles}</office:automatic-styles>
<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"""


def paragraph(text):
    return f"<text:p>{text}</text:p>"


def heading(text, style="Heading_20_1"):
    return f'<text:h text:style-name="{style}" text:outline-level="1">{text}</text:h>'


def cell(value):
    if value is None:
        return "<table:table-cell/>"
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string">{paragraph(value)}</table:table-cell>'
    if isinstance(value, tuple):
        return f"<table:table-cell {value[0]}/>"
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def table(name, rows):
    columns = f'<table:table-column table:number-columns-repeated="{max(map(len, rows))}"/>'
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return f'<table:table table:name="{name}">{columns}{body}</table:table>'


def frame(role, text, top):
    place = f'svg:x="2cm" svg:y="{top}cm" svg:width="20cm" svg:height="3cm"'
    box = f"<draw:text-box>{paragraph(text)}</draw:text-box>"
    return f'<draw:frame presentation:style-name="pr" presentation:class="{role}" {place}>{box}</draw:frame>'


def slide(title="", text="", notes=""):
    frames = (frame("title", title, 1) if title else "") + (frame("outline", text, 6) if text else "")
    spoken = f"<presentation:notes>{frame('notes', notes, 14)}</presentation:notes>" if notes else ""
    return f"<draw:page>{frames}{spoken}</draw:page>"


HANDBOOK = flat(
    "text",
    heading("Staff handbook")
    + paragraph("The café in Lisbon opens at eight.")
    + table("Leave", [["Grade", "Days"], ["Junior", "25"], ["Senior", "30"]])
    + heading("Expenses", "NewPage")
    + paragraph("Send receipts within a fortnight."),
    """<style:style style:name="NewPage" style:family="paragraph" style:parent-style-name="Heading_20_1">
    <style:paragraph-properties fo:break-before="page"/></style:style>""",
)
DUE = ('table:style-name="date" office:value-type="date" office:date-value="2026-03-31"',)
SHARE = ('table:style-name="percent" office:value-type="percentage" office:value="0.15"',)
TOTAL = ('table:formula="=1200+34" office:value-type="float" office:value="1234"',)
STOCK = flat(
    "spreadsheet",
    table("Parts", [["Part", "Depot", "Count"], *([f"P-{row}", "Porto", row * 3] for row in range(2, 121))])
    + table(
        "Budget 2026",
        [[None], [None], ["Plan for the year"], [None], ["Item", "Due", "Share", "Total"], ["Rent", DUE, SHARE, TOTAL]],
    ),
    """<number:date-style style:name="iso"><number:year number:style="long"/><number:text>-</number:text>
    <number:month number:style="long"/><number:text>-</number:text><number:day number:style="long"/></number:date-style>
    <number:percentage-style style:name="whole"><number:number number:decimal-places="0" number:min-integer-digits="1"/>
    <number:text>%</number:text></number:percentage-style>
    <style:style style:name="date" style:family="table-cell" style:data-style-name="iso"/>
    <style:style style:name="percent" style:family="table-cell" style:data-style-name="whole"/>""",
)
PITCH = flat(
    "presentation",
    slide("Spring launch", "Three new depots", notes="Thank the Porto team first.")
    + slide()
    + slide(text="A slide with no title")
    + slide("Risks", "Late ferries", notes="Do not promise a date."),
    '<style:style style:name="pr" style:family="presentation"/>',
)
FORM = flat(
    "text",
    """<office:forms><form:form form:name="claim">
    <form:text form:name="Claimant" form:id="a" xml:id="a" form:value="Inês Prata" form:current-value="Inês Prata"/>
    <form:checkbox form:name="Urgent" form:id="b" xml:id="b" form:state="checked" form:current-state="checked"/>
    </form:form></office:forms>"""
    + paragraph('Name: <draw:control text:anchor-type="as-char" svg:width="6cm" svg:height="1cm" draw:control="a"/>')
    + paragraph('Urgent: <draw:control text:anchor-type="as-char" svg:width="1cm" svg:height="1cm" draw:control="b"/>'),
)
WITH_FIELDS = 'pdf:writer_pdf_Export:{"ExportFormFields":{"type":"boolean","value":"true"}}'
WITH_PASSWORD = (
    'pdf:writer_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},'
    '"DocumentOpenPassword":{"type":"string","value":"sesame"}}'
)
WANTED = {
    "handbook.fodt": (HANDBOOK, ["docx", "doc", "odt", "rtf", "epub", "pdf", "html"]),
    "stock.fods": (STOCK, ["xlsx", "xls", "ods", "csv:Text - txt - csv (StarCalc):59,34,76"]),
    "pitch.fodp": (PITCH, ["pptx", "ppt", "odp"]),
    "form.fodt": (FORM, [WITH_FIELDS]),
    "locked.fodt": (flat("text", paragraph("Secret")), [WITH_PASSWORD]),
}


def main():
    with tempfile.TemporaryDirectory() as scratch:
        for name, (content, formats) in WANTED.items():
            source = Path(scratch, name)
            source.write_text(content, encoding="utf-8")
            for each in formats:
                office = ["soffice", f"-env:UserInstallation={Path(scratch).as_uri()}/profile", "--headless"]
                subprocess.run([*office, "--convert-to", each, "--outdir", SAMPLES, source], check=True)


if __name__ == "__main__":
    main()
