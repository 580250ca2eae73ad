"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB."""

from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents import pages, slides, workbook
from transom_workers.knowledge.documents.converter import ENCRYPTED, NAMES, markdown
from transom_workers.knowledge.documents.records import Document, Section, Unreadable

if TYPE_CHECKING:
    from anydoc import Format

SUFFIXES = (
    *(".doc", ".docx", ".docm", ".odt", ".rtf", ".epub"),
    *(".ppt", ".pps", ".pptx", ".pptm", ".ppsx", ".odp"),
    *(".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"),
)
CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")


def format_of(data: bytes, suffix: str) -> "Format | None":
    if not data.startswith(CONTAINERS):
        return None
    import anydoc

    # An encrypted or damaged file no longer shows what it is.
    format = anydoc.format_from_bytes(data) or anydoc.format_from_extension(suffix)
    return format if format in NAMES else None


def read(format: "Format", data: bytes) -> Document:
    if _is_encrypted(data):
        raise Unreadable(ENCRYPTED.format(NAMES[format]))
    if NAMES[format] == "spreadsheet":
        return workbook.read(format, data)
    if NAMES[format] == "presentation":
        return slides.read(format, data)
    return Document(pages.read(format, data) or (Section(markdown(format, data)),))


def _is_encrypted(data: bytes) -> bool:
    """The newer formats, which wrap the whole file. For the older ones, the libraries say so."""
    if data.startswith(b"PK"):
        with ZipFile(BytesIO(data)) as package:
            return "encrypted-package" in package.namelist()
    return _ENCRYPTED_PACKAGE in data
