"""What each format can show a person, and what becomes of it. Nothing in sight may be lost in silence."""

import re
from functools import cache

import pytest

from tests.workers.knowledge.documents.files import edited, read_text, sample
from transom_workers.knowledge.documents.reader import read_document

# What the text has if a feature was read, and what an omission says if it was not.
FEATURES = {
    "merged": (r"East ?\| ?Eva ?\| ?2.*\n.*East ?\| ?Vacant ?\| ?Vacant.*\n(?!.*East).*Ivo", "tables"),
    "changes": (r"\[Deleted by Ana: sixty\]\[Inserted by Ana: ten\]|~~sixty~~ ?ten", "tracked changes"),
    "comment": (r"\[Comment by Ana: Too short\?\]|Note: Too short\?", "comments"),
    "header": (r"(?s)DRAFT.*Printed in Faro", "headers and footers"),
    "footnote": (r"By both sides", "footnotes"),
    "box": (r"Boxed remark", "text boxes"),
    "chart": (r"(?s)Crates.*417.*583", "charts"),
    "picture": (r"\[Read by OCR, which can misread:\sGate code 4471\]", "pictures"),
}
# A dash stands where the format, as LibreOffice writes it, does not show the feature.
TABLE = """
                merged  changes comment header  footnote box    chart   picture
contract.docx   read    read    read    read    read     read   read    read
contract.odt    read    read    read    read    read     read   read    read
contract.doc    read    named   named   named   read     named  -       named
contract.rtf    read    named   named   named   read     read   -       named
contract.pdf    -       read    read    read    read     read   -       read
contract.html   read    -       -       read    read     -      -       named
contract.epub   read    -       -       -       read     read   -       named
review.pptx     read    -       read    -       -        read   read    read
review.odp      read    -       read    -       -        read   read    read
review.ppt      named   -       named   -       -        read   named   named
ledger.xlsx     read    -       named   -       -        named  named   named
ledger.xls      read    -       named   -       -        named  named   named
ledger.ods      read    -       named   -       -        named  named   named
"""
HEAD, *ROWS = map(str.split, TABLE.strip().splitlines())
CELLS = [(name, *cell) for name, *fates in ROWS for cell in zip(HEAD, fates, strict=True) if cell[1] != "-"]


@cache
def document(name):
    return read_document(name, sample(name))


@pytest.mark.parametrize(("name", "feature", "fate"), CELLS)
def test_what_a_person_sees_is_read_or_named_as_unread(name, feature, fate):
    pattern, word = FEATURES[feature]
    is_read = bool(re.search(pattern, document(name).text))
    is_named = any(word in each.text for each in document(name).left_out)
    assert (is_read, is_named) == (fate == "read", fate == "named"), document(name)


@pytest.mark.parametrize("suffix", ["docx", "odt", "doc", "rtf"])
def test_the_accepted_text_has_no_deletions_and_no_comments(suffix):
    accepted = read_document(f"a.{suffix}", sample(f"contract.{suffix}"), accepted=True)
    assert "\nNotice is ten days.\n" in accepted.text and accepted.title == "Terms"
    assert accepted.text.count("DRAFT") == (suffix in ("docx", "odt"))
    assert "comments" in accepted.left_out[0].text


@pytest.mark.parametrize(
    ("part", "old", "new", "gone"),
    [
        ("word/header1.xml", "<w:t>DRAFT", "</w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>DRAFT", "DRAFT"),
        ("word/document.xml", 'w:type="default"', 'w:type="first"', "DRAFT"),
        ("word/document.xml", "<w:commentReference", "</w:r><w:r><w:rPr><w:vanish/></w:rPr><w:commentReference", "Too"),
        ("word/document.xml", "<a:stretch>", '<a:srcRect r="48000"/><a:stretch>', "4471"),
    ],
    ids=["hidden header", "header that is switched off", "comment on hidden text", "cropped picture"],
)
def test_a_remark_that_is_out_of_sight_is_not_read(part, old, new, gone):
    text = read_text("a.docx", edited("contract.docx", {part: {old: new}}))
    assert gone not in text and "Gate code" in text
