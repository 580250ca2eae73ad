"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB."""

from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents import pages, slides
from transom_workers.knowledge.documents.converter import markdown
from transom_workers.knowledge.documents.hidden import doc, html, odf, ooxml, ppt, rtf
from transom_workers.knowledge.documents.records import Document, Encrypted, RawFile, Section, hidden_parts
from transom_workers.knowledge.documents.sheets import workbook

if TYPE_CHECKING:
    from anydoc import Format

CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_MANIFEST = "META-INF/manifest.xml"
_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")
_WITHOUT_HIDDEN = {
    "doc": doc.strip,
    "docx": ooxml.strip_docx,
    "epub": html.strip_epub,
    "odp": odf.strip,
    "odt": odf.strip,
    "ppt": ppt.strip,
    "pptx": ooxml.strip_pptx,
    "rtf": rtf.strip,
}


def format_of(file: RawFile) -> "Format | None":
    if not file.data.startswith(CONTAINERS):
        return None
    import anydoc

    # An encrypted or damaged file no longer shows what it is.
    format = anydoc.format_from_bytes(file.data) or anydoc.format_from_extension(file.suffix)
    return None if format in ("pdf", "csv") else format


def read_document(file: RawFile) -> Document:
    format = _unlocked(file)
    data, hidden = _WITHOUT_HIDDEN[format](file.data)
    return Document(pages.read(format, data) or (Section(markdown(format, data)),), left_out=hidden_parts(hidden))


def read_presentation(file: RawFile) -> Document:
    format = _unlocked(file)
    data, hidden = _WITHOUT_HIDDEN[format](file.data)
    return replace(slides.read(format, data), left_out=hidden_parts(hidden))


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
    """Of the formats that are packages. For the binary ones, their own code says so."""
    if data.startswith(b"PK"):
        with ZipFile(BytesIO(data)) as package:
            listing = package.read(_MANIFEST) if _MANIFEST in package.namelist() else b""
            return "encrypted-package" in package.namelist() or b"encryption-data" in listing
    return _ENCRYPTED_PACKAGE in data
