"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB."""

from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents import pages, slides, workbook
from transom_workers.knowledge.documents.converter import markdown
from transom_workers.knowledge.documents.records import Document, Encrypted, RawFile, Section

if TYPE_CHECKING:
    from anydoc import Format

CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")


def format_of(file: RawFile) -> "Format | None":
    if not file.data.startswith(CONTAINERS):
        return None
    import anydoc

    # An encrypted or damaged file no longer shows what it is.
    format = anydoc.format_from_bytes(file.data) or anydoc.format_from_extension(file.suffix)
    return None if format in ("pdf", "csv") else format


def read_document(file: RawFile) -> Document:
    format, data = _unlocked(file), file.data
    return Document(pages.read(format, data) or (Section(markdown(format, data)),))


def read_presentation(file: RawFile) -> Document:
    return slides.read(_unlocked(file), file.data)


def read_spreadsheet(file: RawFile) -> Document:
    return workbook.read(_unlocked(file), file.data)


def _unlocked(file: RawFile) -> "Format":
    """The format of a file that needs no password."""
    if _is_encrypted(file.data):
        raise Encrypted
    format = format_of(file)
    assert format
    return format


def _is_encrypted(data: bytes) -> bool:
    """The newer formats, which wrap the whole file. For the older ones, the libraries say so."""
    if data.startswith(b"PK"):
        with ZipFile(BytesIO(data)) as package:
            return "encrypted-package" in package.namelist()
    return _ENCRYPTED_PACKAGE in data
