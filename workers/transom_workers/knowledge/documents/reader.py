"""Telling what a file is, and handing it to the code for that format."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from transom.errors import Refused
from transom.text import decode_text, excerpt, storable
from transom_workers.knowledge.documents import converter, mail, office, pdf, tables, webpage
from transom_workers.knowledge.documents.records import Document, Section, Unreadable

MOST_CHARACTERS = 20_000_000
CONVERTED = frozenset({".pdf", ".eml", *office.SUFFIXES, *webpage.SUFFIXES})
"""The suffixes of the files that are read as Markdown."""
PACKED = (b"%PDF-", *office.CONTAINERS)
"""How the files begin that can only be read whole."""

_LONGEST_TITLE = 120
_OPENING_HEADING = re.compile(r"\s*#{1,2} +(\S.*)")
_MARKDOWN = (".md", ".markdown", ".mdx")
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/csv": ".csv",
    "message/rfc822": ".eml",
}

# Formats whose first bytes, or all of them, can pass for text in some code page.
_BINARY = {
    b"PK\x03\x04": "a ZIP archive",
    b"\xd0\xcf\x11\xe0": "an Outlook message or a rare kind of Office file",
    b"\x1f\x8b": "a compressed archive",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF87a": "an image",
    b"GIF89a": "an image",
    b"\x7fELF": "a program",
    b"SQLite format 3\0": "a database",
    b"%PDF-": "a PDF",
}


def read_document(name: str, data: bytes, content_type: str = "", url: str = "", *, scans: bool = False) -> Document:
    """`content_type` and `url` are a web server's. A PDF with nothing but scanned pages is refused without `scans`."""
    media_type = content_type.partition(";")[0].strip().lower()
    suffix = _SUFFIXES.get(media_type) or PurePosixPath(name).suffix.lower()
    kind, read = _choose(data, suffix, content_type, url)
    try:
        document = read(data)
    except Unreadable as error:
        raise Refused(f"{name} is {error}") from None
    except (MemoryError, ImportError):
        raise
    except Exception:  # On damaged input, parsers raise nearly any error besides their own.
        raise Refused(f"{name} is a broken {kind}. Export or download it again.") from None

    if kind == "PDF" and not (scans and document.scanned) and not any(each.text for each in document.sections):
        cause = "a scanned PDF" if document.scanned else "a PDF"
        raise Refused(f"{name} is {cause} with no text. Run it through OCR, or attach it for a model with vision.")
    if sum(len(each.text) for each in document.sections) > MOST_CHARACTERS:
        raise Refused(f"{name} is too long: it holds over {MOST_CHARACTERS:,} characters. Split it.")
    # In code and other plain text, a line that starts with # is a comment.
    has_headings = read is not _plain or suffix in _MARKDOWN
    title = document.title or (_opening_heading(document) if has_headings else "") or PurePosixPath(name).name
    sections = (replace(each, text=storable(each.text), sheet=storable(each.sheet)) for each in document.sections)
    return replace(document, sections=tuple(sections), title=storable(excerpt(title, _LONGEST_TITLE)))


def read_text(name: str, data: bytes, content_type: str = "", url: str = "") -> str:
    document = read_document(name, data, content_type, url)
    return document.text + (f"\n\n[Scanned, and so not read: {document.scanned_pages}.]" if document.scanned else "")


def read_source(name: str, data: bytes) -> str:
    """A text file as it was written, markup and all."""
    try:
        return storable(_plain(data).text)
    except Unreadable:
        raise Refused(f"{name} is not a text file, so it can be neither edited nor read as source.") from None


def _choose(data: bytes, suffix: str, content_type: str, url: str) -> tuple[str, Callable[[bytes], Document]]:
    """The format's name and its reader. The content decides before the suffix: many an .xls is really HTML or CSV."""
    if data[:1024].lstrip().startswith(b"%PDF-") or suffix == ".pdf":
        return "PDF", pdf.read
    if format := office.format_of(data, suffix):
        return converter.NAMES[format], partial(office.read, format)
    if suffix in webpage.SUFFIXES or (suffix in (".doc", ".xls", "") and webpage.is_html(data)):
        return "web page", partial(webpage.read, content_type=content_type, url=url)
    if suffix == ".eml" or (suffix == ".doc" and data.startswith((b"Date:", b"Message-ID:", b"MIME-Version:"))):
        return "e-mail", partial(mail.read, read_attached=read_text)
    if suffix in (".csv", ".tsv", ".xls"):
        return "table", lambda data: tables.read_delimited(_plain(data).text)
    return "text file", _plain


def _plain(data: bytes) -> Document:
    kind = next((kind for start, kind in _BINARY.items() if data.startswith(start)), None)
    if kind or (text := decode_text(data)) is None:
        raise Unreadable(f"{kind or 'a binary file'}, which cannot be read. Save it as text or PDF.")
    return Document((Section(text),))


def _opening_heading(document: Document) -> str:
    match = _OPENING_HEADING.match(document.sections[0].text[:1000]) if document.sections else None
    return match[1].strip("#* ") if match else ""
