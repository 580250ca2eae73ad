import gzip

import pytest

from tests.support.pdf import pdf
from transom.errors import Refused
from transom_workers.knowledge.documents import read_document


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_however_it_was_saved(encoding):
    assert read_document("a.txt", "Café menu\r\n\tcrème brûlée\r\n".encode(encoding)) == "Café menu\n\tcrème brûlée\n"


@pytest.mark.parametrize("name", ["report.pdf", "no-suffix"])
def test_a_pdf_gives_the_text_of_every_page(name):
    assert read_document(name, pdf("First page", "", "Last page")) == "First page\n\nLast page"


def test_a_pdf_that_opens_without_a_password_is_read():
    assert read_document("a.pdf", pdf("No copying", password="")) == "No copying"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf("Secret", password="open sesame"), "encrypted"),
        ("a.pdf", pdf("Cut short")[:150], "broken"),
        ("a.pdf", b"", "broken"),
        ("a.pdf", pdf(""), "no text"),
        ("a.docx", b"PK\x03\x04word/document.xml", "Office document"),
        ("a.txt", gzip.compress(b"text"), "compressed"),
        ("a.bin", bytes(range(256)) * 20, "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_name_and_the_cause(name, data, cause):
    with pytest.raises(Refused, match=f"{name} is .*{cause}"):
        read_document(name, data)
