"""Has LibreOffice and Chromium write the files in `samples`, so that the tests read what real programs save.

python -m tests.workers.knowledge.documents.make_samples [pay.fods ...]

They cannot write three of them. red.heic is a red square from pillow-heif, and locked.docx is handbook.docx
encrypted by msoffcrypto-tool with the password "sesame". offer.msg was put together by field, with the OleWriter of
extract-msg.
"""

import subprocess
import sys
import tempfile
from base64 import b64encode
from pathlib import Path

from tests.workers.knowledge.documents.files import picture_of, saved

SAMPLES = Path(__file__).with_name("samples")

NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        **{name: name for name in ("office", "text", "table", "style", "presentation", "form", "chart")},
        "draw": "drawing",
        "number": "datastyle",
        "fo": "xsl-fo-compatible",
        "svg": "svg-compatible",
    }.items()
)


def flat(kind, body, styles="", named="", masters=""):
    """A document in OpenDocument's single-file form."""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {NAMESPACES} xmlns:dc="http://purl.org/dc/elements/1.1/"
 office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.{kind}">
<office:styles><style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph"
 style:default-outline-level="1"><style:text-properties fo:font-size="20pt"/></style:style>{named}</office:styles>
<office:automatic-styles>{styles}</office:automatic-styles><office:master-styles>{masters}</office:master-styles>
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


def slide(title="", text="", notes="", style="shown", more=""):
    frames = (frame("title", title, 1) if title else "") + (frame("outline", text, 6) if text else "")
    spoken = f"<presentation:notes>{frame('notes', notes, 14)}</presentation:notes>" if notes else ""
    return f'<draw:page draw:style-name="{style}">{frames}{more}{spoken}</draw:page>'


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

# In these, every hidden word is SECRET and every hidden number starts with 987.
VANISH = '<style:text-properties text:display="none"/>'


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def footnote(text):
    body = f"<text:note-citation>1</text:note-citation><text:note-body>{paragraph(text)}</text:note-body>"
    return f'<text:note text:note-class="footnote">{body}</text:note>'


MEMO = flat(
    "text",
    heading("Offer")
    + paragraph(f"We offer {span('direct', 'SECRET floor é ж ')}ten {span('Aside', 'SECRET aside ')}days.")
    + '<text:p text:style-name="Draft">SECRET paragraph</text:p>'
    + '<text:p text:style-name="Later">SECRET through a parent style</text:p>'
    + table("Terms", [["Term", "Days"], ["Notice", f"30{span('direct', 'SECRET cell')}"]])
    + paragraph(f"Signed in Porto.{footnote('By both sides.')}"),
    f'<style:style style:name="direct" style:family="text">{VANISH}</style:style>',
    f"""<style:style style:name="Aside" style:family="text">{VANISH}</style:style>
    <style:style style:name="Draft" style:family="paragraph">{VANISH}</style:style>
    <style:style style:name="Later" style:family="paragraph" style:parent-style-name="Draft"/>""",
)
NOTE = flat(
    "text",
    paragraph(f"Open{span('direct', 'SECRET' + footnote('SECRET note'))}."),
    f'<style:style style:name="direct" style:family="text">{VANISH}</style:style>',
)
ALWAYS = 'xmlns:ooow="http://openoffice.org/2004/writer" text:condition="ooow:1" text:is-hidden="true"'
FIELDS = flat(
    "text",
    f'<text:section text:name="a" text:display="none">{paragraph("SECRET section")}</text:section>'
    + paragraph(f"<text:hidden-paragraph {ALWAYS}/>SECRET by a field")
    + paragraph(f'Open<text:hidden-text {ALWAYS} text:string-value="SECRET"/>.'),
)


def styled(style, value):
    return (f'table:style-name="{style}" office:value-type="float" office:value="{value}"',)


def row(cells, visibility="visible"):
    written = "".join(each if str(each).startswith("<") else cell(each) for each in cells)
    return f'<table:table-row table:visibility="{visibility}">{written}</table:table-row>'


def merged(text, rows=1, columns=1):
    spans = f'table:number-rows-spanned="{rows}" table:number-columns-spanned="{columns}"'
    return f'<table:table-cell {spans} office:value-type="string">{paragraph(text)}</table:table-cell>'


COVERED = "<table:covered-table-cell/>"
PAY = flat(
    "spreadsheet",
    '<table:table table:name="Pay"><table:table-column table:number-columns-repeated="2"/>'
    '<table:table-column table:visibility="collapse"/><table:table-column table:number-columns-repeated="3"/>'
    + row([merged("Pay review", columns=6), *[COVERED] * 5])
    + row(["Region", "Name", "SECRET salary", "Rise", "Bonus", "Badge"])
    + row([merged("East", rows=3), "Ana", 98701, styled("rise", 0.025), styled("euro", 900), styled("badge", 731)])
    + row([COVERED, "Rui", 98702, styled("blank", 98703)])
    + row([f"<table:covered-table-cell>{paragraph('SECRET leftover')}</table:covered-table-cell>", "Eva"])
    + row([None, "Ivo"])
    + row(["West", "SECRET hire"], "collapse")
    + row(["West", "Zé"])
    + '</table:table><table:table table:name="SECRET plan" table:style-name="away"><table:table-column/>'
    + row(["SECRET cuts"])
    + '</table:table><table:table table:name="Orders"><table:table-column table:number-columns-repeated="2"/>'
    + row(["Order", "Count"])
    + row(["Bolts", 50])
    + row(["Nuts", 5], "filter")
    + row(["SECRET order", 98704], "collapse")
    + row(["Pins", 20])
    + """</table:table><table:database-ranges><table:database-range table:name="__Anonymous_Sheet_DB__2"
    table:target-range-address="Orders.A1:Orders.B5" table:display-filter-buttons="true"><table:filter>
    <table:filter-condition table:field-number="1" table:value="10" table:operator="&gt;"/>
    </table:filter></table:database-range></table:database-ranges>""",
    """<number:percentage-style style:name="n-rise"><number:number number:decimal-places="1"
    number:min-decimal-places="1" number:min-integer-digits="1"/><number:text>%</number:text>
    </number:percentage-style>
    <number:currency-style style:name="n-euro"><number:currency-symbol>€</number:currency-symbol>
    <number:number number:decimal-places="0" number:min-integer-digits="1"/></number:currency-style>
    <number:number-style style:name="n-badge"><number:number number:decimal-places="0" number:min-integer-digits="5"/>
    </number:number-style><number:number-style style:name="n-blank"><number:text/></number:number-style>
    <style:style style:name="away" style:family="table"><style:table-properties table:display="false"/></style:style>"""
    + "".join(
        f'<style:style style:name="{name}" style:family="table-cell" style:data-style-name="n-{name}"/>'
        for name in ("rise", "euro", "badge", "blank")
    ),
)
UNSEEN_SHAPE = f"""<draw:custom-shape xmlns:drawooo="http://openoffice.org/2010/draw" drawooo:display="none" svg:x="1cm"
svg:y="12cm" svg:width="5cm" svg:height="2cm">{paragraph("SECRET shape")}<draw:enhanced-geometry draw:type="rectangle"/>
</draw:custom-shape>"""
DECK = flat(
    "presentation",
    slide("Results", "Sales rose", notes="Smile.", more=UNSEEN_SHAPE)
    + slide("SECRET title", "SECRET body", notes="SECRET notes", style="skipped")
    + slide(text="Thank you"),
    """<style:style style:name="pr" style:family="presentation"/><style:style style:name="skipped"
    style:family="drawing-page"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>""",
)

# These three have every feature that test_features.py looks for.
PLACE = 'text:anchor-type="as-char" svg:x="2cm" svg:y="9cm" svg:width="9cm" svg:height="3cm"'
BY = "<dc:creator>Ana</dc:creator><dc:date>2026-03-02T10:00:00</dc:date>"
COMMENT = f"<office:annotation>{BY}{paragraph('Too short?')}</office:annotation>"
TEXT_BOX = f"<draw:frame {PLACE}><draw:text-box>{paragraph('Boxed remark')}</draw:text-box></draw:frame>"
PNG = b64encode(saved(picture_of("Gate code 4471").convert("1", dither=0), "PNG")).decode()
PICTURE = f"<draw:frame {PLACE}><draw:image><office:binary-data>{PNG}</office:binary-data></draw:image></draw:frame>"
PLOT = flat(
    "chart",
    """<chart:chart chart:class="chart:bar"><chart:plot-area><chart:axis chart:dimension="x">
    <chart:categories table:cell-range-address="local-table.$A$2:.$A$3"/></chart:axis><chart:series
    chart:values-cell-range-address="local-table.$B$2:.$B$3" chart:label-cell-address="local-table.$B$1"
    chart:class="chart:bar"/></chart:plot-area>"""
    """<table:table table:name="local-table"><table:table-header-columns><table:table-column/>
    </table:table-header-columns><table:table-columns><table:table-column/></table:table-columns>"""
    f"<table:table-header-rows>{row([None, 'Crates'])}</table:table-header-rows>"
    f"<table:table-rows>{row(['Spring', 417])}{row(['Autumn', 583])}</table:table-rows></table:table></chart:chart>",
).partition("?>")[2]
CHART = f"<draw:frame {PLACE}><draw:object>{PLOT}</draw:object></draw:frame>"
REGIONS = (
    '<table:table table:name="Regions">{}<table:table-column table:number-columns-repeated="3"/>'
    + row(["Region", "Name", "Days"])
    + row([merged("East", rows=3), "Rui", "1"])
    + row([COVERED, "Eva", "2"])
    + row([COVERED, merged("Vacant", columns=2), COVERED])
    + row([None, "Ivo", "4"])
    + "{}</table:table>"
)
MARGINS = f"""<style:master-page style:name="Standard" style:page-layout-name="page">
<style:header>{paragraph("DRAFT")}</style:header><style:footer>{paragraph("Printed in Faro")}</style:footer>
</style:master-page>"""
PAGE = '<style:page-layout style:name="page"/>'
CONTRACT = flat(
    "text",
    f"""<text:tracked-changes><text:changed-region text:id="out"><text:deletion><office:change-info>{BY}
    </office:change-info>{paragraph("sixty")}</text:deletion></text:changed-region><text:changed-region text:id="in">
    <text:insertion><office:change-info>{BY}</office:change-info></text:insertion></text:changed-region>
    </text:tracked-changes>"""
    + heading("Terms")
    + paragraph(
        'Notice is <text:change text:change-id="out"/><text:change-start text:change-id="in"/>ten'
        f'<text:change-end text:change-id="in"/> days.{COMMENT}'
    )
    + paragraph(f"Signed in Porto.{footnote('By both sides.')}")
    + REGIONS.format("", "")
    + "".join(map(paragraph, (TEXT_BOX, PICTURE, CHART))),
    PAGE,
    masters=MARGINS,
)
SLIDE_COMMENT = COMMENT.replace("office:annotation", "o:annotation").replace(
    ">", ' xmlns:o="http://openoffice.org/2009/office">', 1
)
REVIEW = flat(
    "presentation",
    slide("Terms", more=f"<draw:frame {PLACE}>{REGIONS.format('', '')}</draw:frame>")
    + slide("More", more=TEXT_BOX + PICTURE + CHART + SLIDE_COMMENT),
    '<style:style style:name="pr" style:family="presentation"/>',
)
LEDGER = flat(
    "spreadsheet",
    REGIONS.format(
        f"<table:shapes>{TEXT_BOX}{PICTURE}{CHART}</table:shapes>",
        row([f'<table:table-cell office:value-type="string">{COMMENT}{paragraph("West")}</table:table-cell>']),
    ),
    PAGE,
    masters=MARGINS.replace("Standard", "Default"),
)
LAYOUTS = """<!doctype html><meta charset="utf-8"><title>Layouts</title>
<style>body { font: 14px "DejaVu Sans" } section { break-after: page } td, th { border: 1px solid; padding: 4px }
table { border-collapse: collapse }</style>
<section dir="rtl"><p>مدة الإشعار هي 30 يوما حسب نظام Transom Cloud الجديد.</p>
<p>תקופת ההודעה היא 45 ימים (לפי חוזה) של Acme Ltd בלבד.</p></section>
<section><p>The word שלום עולם means hello world.</p></section>
<section style="columns: 3; text-align: justify">{left}<p style="break-before: column">{right}</section>
<section><table style="float: right"><tr><th>Grade<th>Days<tr><td>Junior<td>25<tr><td>Senior<td>30</table>
{left}</section>
<section dir="rtl"><table><tr><th>الدرجة<th>الأيام<tr><td>لا شيء<td>25<tr><td>كبير<td>1,030.5</table></section>
<section><table width="400"><tr><th>Clause<th>Meaning<tr valign="top"><td>Notice that either side gives in writing
<td>Ten working days from the day on which it is received<tr><td>Fee<td>None</table></section>"""
LEFT = "The ferry leaves the north quay at seven and calls at each of the islands before noon. " * 4
RIGHT = "Freight is weighed on the south quay and must be paid for before it goes on board. " * 4
WITH_FIELDS = 'pdf:writer_pdf_Export:{"ExportFormFields":{"type":"boolean","value":"true"}}'
WITH_NOTES = WITH_FIELDS.replace("ExportFormFields", "ExportNotes")
WITH_PASSWORD = (
    'pdf:writer_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},'
    '"DocumentOpenPassword":{"type":"string","value":"sesame"}}'
)
WANTED = {
    "handbook.fodt": (HANDBOOK, ["docx", "doc", "odt", "rtf", "epub", "pdf", "html"]),
    "stock.fods": (STOCK, ["xlsx", "xls", "ods", "csv:Text - txt - csv (StarCalc):59,34,76"]),
    "pitch.fodp": (PITCH, ["pptx", "ppt", "odp"]),
    "memo.fodt": (MEMO, ["docx", "doc", "odt", "rtf", "epub", "html"]),
    "note.fodt": (NOTE, ["docx", "doc", "odt", "rtf"]),
    "fields.fodt": (FIELDS, ["odt"]),
    "pay.fods": (PAY, ["xlsx", "xls", "ods"]),
    "deck.fodp": (DECK, ["pptx", "ppt", "odp"]),
    "contract.fodt": (CONTRACT, ["docx", "doc", "odt", "rtf", "html", "epub", WITH_NOTES]),
    "review.fodp": (REVIEW, ["pptx", "ppt", "odp"]),
    "ledger.fods": (LEDGER, ["xlsx", "xls", "ods"]),
    "layouts.html": (LAYOUTS.replace("{left}", LEFT).replace("{right}", RIGHT), []),
    "form.fodt": (FORM, [WITH_FIELDS]),
    "locked.fodt": (flat("text", paragraph("Secret")), [WITH_PASSWORD]),
}


def main():
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or WANTED:
            content, formats = WANTED[name]
            source = Path(scratch, name)
            source.write_text(content, encoding="utf-8")
            if source.suffix == ".html":
                browser = ["chromium", "--headless", "--no-sandbox", f"--user-data-dir={scratch}/browser"]
                printed = ["--no-pdf-header-footer", f"--print-to-pdf={SAMPLES / source.stem}.pdf"]
                offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
                subprocess.run([*browser, *offline, *printed, source], check=True)
            for each in formats:
                office = ["soffice", f"-env:UserInstallation={Path(scratch).as_uri()}/profile", "--headless"]
                subprocess.run([*office, "--convert-to", each, "--outdir", SAMPLES, source], check=True)


if __name__ == "__main__":
    main()
