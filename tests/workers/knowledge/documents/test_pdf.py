import signal
from io import BytesIO

import pytest
from PIL import Image, ImageDraw
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DecodedStreamObject, NameObject
from pypdfium2 import PdfDocument

from tests.support.pdf import named, pdf
from tests.workers.knowledge.documents.files import picture_of, read_text, sample, saved
from tests.workers.knowledge.documents.make_samples import LEFT, RIGHT
from transom_workers.knowledge.documents import ocr
from transom_workers.knowledge.documents.reader import read_document


def printed(number):
    """A page that Chromium wrote."""
    return read_document("a.pdf", sample("layouts.pdf")).sections[number - 1].text


def drawn(content, page=None):
    """A page with these operators. It has a font F1, and the layers On and Off."""
    writer = PdfWriter(clone_from=BytesIO(pdf("")))
    on, off = (writer._add_object(named(Type=NameObject("/OCG"))) for _ in range(2))
    layers = named(OCGs=ArrayObject([on, off]), D=named(OFF=ArrayObject([off])))
    writer.root_object[NameObject("/OCProperties")] = layers
    writer.pages[0]["/Resources"][NameObject("/Properties")] = named(On=on, Off=off)
    stream = DecodedStreamObject()
    stream.set_data(content.encode())
    writer.pages[0].replace_contents(stream)
    if page:
        writer.pages[0].merge_page(PdfWriter(clone_from=BytesIO(page)).pages[0], over=False)
    writer.write(data := BytesIO())
    return data.getvalue()


def line(text, x, y, turn="1 0 0 1"):
    return f"BT /F1 8 Tf {turn} {x} {y} Tm ({text}) Tj ET "


def test_right_to_left_text_is_read_as_it_was_typed():
    assert printed(1).split("\n\n") == [
        "مدة الإشعار هي 30 يوما حسب نظام Transom Cloud الجديد.",
        "תקופת ההודעה היא 45 ימים (לפי חוזה) של Acme Ltd בלבד.",
    ]
    assert printed(2) == "The word שלום עולם means hello world."
    assert printed(5) == "|الدرجة|الأيام|\n|---|---|\n|لا شيء|25|\n|كبير|1,030.5|"


def test_justified_columns_are_read_one_after_the_other():
    assert printed(3).split() == (LEFT + RIGHT).split()


def test_prose_beside_a_table_stays_out_of_it():
    prose, table = printed(4).split("\n\n")
    assert prose.split() == LEFT.split() and table == "|Grade|Days|\n|---|---|\n|Junior|25|\n|Senior|30|"


def test_a_cell_of_several_lines_stays_one_cell():
    row = "|Notice that either side gives in writing|Ten working days from the day on which it is received|"
    assert printed(6) == f"|Clause|Meaning|\n|---|---|\n{row}\n|Fee|None|"


@pytest.mark.parametrize("order", [range(16), [*range(8, 16), *range(8)], sorted(range(16), key=lambda n: n % 8)])
def test_columns_are_read_in_order_however_they_were_drawn(order):
    lines = [f"this is line {number} of it" for number in range(16)]
    content = "".join(line(lines[n], 20 + 150 * (n // 8), 250 - 10 * (n % 8)) for n in order)
    assert read_document("a.pdf", drawn(content)).sections[0].text.split() == " ".join(lines).split()


def test_a_table_that_lies_on_its_side_is_a_table():
    cells = [("Grade", 50, 20), ("Days", 50, 100), ("Junior", 62, 20), ("25", 62, 100)]
    content = "".join(line(*cell, turn="0 1 -1 0") for cell in cells)
    assert read_text("a.pdf", drawn(content)) == "[Page 1]\n|Grade|Days|\n|---|---|\n|Junior|25|"


def test_hidden_layers_and_invisible_text_are_left_out():
    layers = f"/OC /On BDC {line('Open', 20, 250)} EMC /OC /Off BDC {line('SECRET', 20, 200)} EMC "
    text = read_text("a.pdf", drawn(f"{layers} 3 Tr {line('SECRET', 20, 150)}"))
    assert text == "[Page 1]\nOpen\n[Hidden layers and text were left out.]"


def test_the_text_that_a_scanner_laid_over_its_picture_is_read():
    words = "it is 4471. " * 8
    document = read_document("a.pdf", drawn(f"3 Tr {line(words, 1, 80)}", saved(picture_of("Gate"), "PDF")))
    assert (document.text, document.left_out) == (f"[Page 1]\n{words.strip()}", ())


def test_a_file_that_is_too_long_to_lay_out_in_time_still_gives_all_its_words(monkeypatch):
    monkeypatch.setattr("transom_workers.knowledge.documents.pdf._ALWAYS_LAID_OUT", 1)
    monkeypatch.setattr(ocr, "seconds_left", lambda: 20)
    text = read_text("a.pdf", pdf("One", "Two"))
    assert text == "[Page 1]\nOne\n\n[Page 2]\nTwo\n[Not read: the layout and any pictures from page 2 on.]"


def amended():
    writer = PdfWriter(clone_from=BytesIO(pdf("Notice is three weeks.")))
    writer.append(BytesIO(saved(picture_of("Notice is six weeks."), "PDF")))
    writer.write(data := BytesIO())
    return data.getvalue()


def test_a_scanned_page_and_a_picture_are_read_by_ocr_and_marked():
    marked = "[Read by OCR, which can misread:\nNotice is six weeks.]"
    assert read_text("a.pdf", amended()) == f"[Page 1]\nNotice is three weeks.\n\n[Page 2]\n{marked}"
    assert read_text("a.png", saved(picture_of("Notice is six weeks."), "PNG")) == marked


def test_scanned_columns_are_read_one_after_the_other():
    page = PdfDocument(sample("layouts.pdf"))[2].render(scale=3, crop=(0, 600, 0, 0)).to_pil()
    text = read_text("a.png", saved(page, "PNG"))
    assert text.count("ferry") == 4 and text.rindex("noon") < text.index("Freight")


def test_a_table_that_was_scanned_on_its_side_keeps_its_rows():
    labels = ["Net income for the year", "Sale of property and plant", "Dividends paid to owners"] * 4
    page = Image.new("L", (1200, 500), "white")
    for row, label in enumerate(labels):
        for left, text in ((40, label), (850, f"{row + 1},250"), (1050, f"{row + 1},780")):
            ImageDraw.Draw(page).text((left, 30 + 36 * row), text, font_size=24)
    text = read_text("a.png", saved(page.rotate(90, expand=True), "PNG"))
    assert "\n|Sale of property and plant|5,250|5,780|\n" in text


@pytest.mark.parametrize(
    ("owner", "name", "answer"), [(ocr, "languages", ()), (signal, "getitimer", (5, 0))], ids=["no OCR", "no time"]
)
def test_a_scanned_page_that_ocr_does_not_reach_is_named(owner, name, answer, monkeypatch):
    monkeypatch.setattr(owner, name, lambda *_: answer)
    assert read_text("a.pdf", amended()) == "[Page 1]\nNotice is three weeks.\n[Scanned, and so not read: page 2.]"
