"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB."""

import re
from collections.abc import Mapping
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents import tables
from transom_workers.knowledge.documents.records import Document, Section, Unreadable

if TYPE_CHECKING:
    from anydoc import Format

NAMES = {
    **dict.fromkeys(["doc", "docx", "odt", "rtf"], "document"),
    **dict.fromkeys(["ppt", "pptx", "odp"], "presentation"),
    **dict.fromkeys(["xlsx", "ods"], "spreadsheet"),
    "epub": "book",
}
SUFFIXES = (
    *(".doc", ".docx", ".docm", ".odt", ".rtf", ".epub"),
    *(".ppt", ".pps", ".pptx", ".pptm", ".ppsx", ".odp"),
    *(".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"),
)
CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")
_ENCRYPTED = "an encrypted {}. Save a copy without the password."

# The converter runs a deck's slides together. So it is given a copy with a slide of this word before each real one.
_DIVIDER = "TransomSlideDivider7f3a"
_ODP_DIVIDER = (
    f"<draw:page><draw:frame><draw:text-box><text:p>{_DIVIDER}</text:p></draw:text-box></draw:frame></draw:page>"
)
_OOXML = "http://schemas.openxmlformats.org"
_PPTX_DIVIDER = (
    f'<p:sld xmlns:p="{_OOXML}/presentationml/2006/main" xmlns:a="{_OOXML}/drawingml/2006/main"><p:cSld><p:spTree>'
    f"<p:sp><p:txBody><a:p><a:r><a:t>{_DIVIDER}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>"
)
_PPTX_RELATION = (
    f'<Relationship Id="divider" Type="{_OOXML}/officeDocument/2006/relationships/slide" Target="divider.xml"/>'
)


def format_of(data: bytes, suffix: str) -> "Format | None":
    if not data.startswith(CONTAINERS):
        return None
    import anydoc

    # An encrypted or damaged file no longer shows what it is.
    format = anydoc.format_from_bytes(data) or anydoc.format_from_extension(suffix)
    return format if format in NAMES else None


def read(format: "Format", data: bytes) -> Document:
    if _is_encrypted(data):
        raise Unreadable(_ENCRYPTED.format(NAMES[format]))
    if NAMES[format] == "spreadsheet":
        return tables.read_workbook(data)
    if format in ("pptx", "odp"):
        before, *slides = _markdown(format, _with_dividers(data)).split(_DIVIDER)
        sections = [Section(text.strip(), "slide", number) for number, text in enumerate(slides, 1)]
        return Document(tuple(sections or [Section(before)]))
    return Document((Section(_markdown(format, data)),))


def _is_encrypted(data: bytes) -> bool:
    """The newer formats, which wrap the whole file. For the older ones, the libraries say so."""
    if data.startswith(b"PK"):
        with ZipFile(BytesIO(data)) as package:
            return "encrypted-package" in package.namelist()
    return _ENCRYPTED_PACKAGE in data


def _markdown(format: "Format", data: bytes) -> str:
    import anydoc

    try:
        return anydoc.to_markdown_bytes(data, format, ocr="reject")
    except anydoc.EncryptedError:
        raise Unreadable(_ENCRYPTED.format(NAMES[format])) from None
    except anydoc.ResourceLimitError:
        raise Unreadable("too large or too deeply nested once it is unpacked. Split it.") from None


def _with_dividers(data: bytes) -> bytes:
    insertions = {
        "content.xml": (r"<draw:page[\s>/]", _ODP_DIVIDER),
        "ppt/presentation.xml": (r"<p:sldId\s", '<p:sldId id="1" r:id="divider"/>'),
        "ppt/_rels/presentation.xml.rels": ("</Relationships>", _PPTX_RELATION),
    }
    return _repacked(data, insertions, added={"ppt/divider.xml": _PPTX_DIVIDER})


def _repacked(data: bytes, insertions: Mapping[str, tuple[str, str]], added: Mapping[str, str]) -> bytes:
    """A copy of a package. `insertions` gives, by part, a pattern and the text to put before each match."""
    copy = BytesIO()
    with ZipFile(BytesIO(data)) as original, ZipFile(copy, "w") as changed:
        for name in original.namelist():
            part = original.read(name)
            if name in insertions:
                pattern, text = insertions[name]
                part = re.sub(f"(?={pattern})".encode(), text.encode(), part)
            changed.writestr(name, part)
        for name, text in added.items():
            changed.writestr(name, text)
    return copy.getvalue()
