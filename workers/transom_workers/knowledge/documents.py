"""The text of a file that someone sent or pointed at: plain text, code or PDF."""

import logging
from io import BytesIO

from transom.errors import Refused
from transom.text import decode_text, storable

# pypdf warns of every flaw that it works around, quoting the file as it does.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)

# Formats whose first bytes, or all of them, can pass for text in some code page.
_BINARY = {
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\x1f\x8b": "a compressed archive",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF87a": "an image",
    b"GIF89a": "an image",
    b"\x7fELF": "a program",
    b"SQLite format 3\0": "a database",
}


def read_document(name: str, data: bytes) -> str:
    """A large PDF takes seconds, so call this in a thread."""
    if data.lstrip().startswith(b"%PDF-") or name.lower().endswith(".pdf"):
        return storable(_read_pdf(name, data))
    kind = next((kind for start, kind in _BINARY.items() if data.startswith(start)), None)
    if kind or (text := decode_text(data)) is None:
        raise Refused(f"{name} is {kind or 'a binary file'}, which cannot be read. Save it as text or PDF.")
    return storable(text)


def _read_pdf(name: str, data: bytes) -> str:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    try:
        # A PDF that only restricts printing or copying has an empty password, which the reader tries by itself.
        pages = [page.extract_text().strip() for page in PdfReader(BytesIO(data)).pages]
    except (FileNotDecryptedError, DependencyError):
        raise Refused(f"{name} is an encrypted PDF. Save a copy without the password.") from None
    except Exception:  # On damaged input pypdf raises nearly any built-in error besides its own.
        raise Refused(f"{name} is a broken PDF. Export or download it again.") from None
    if not any(pages):
        raise Refused(f"{name} is a PDF with no text, perhaps a scan. Run it through OCR first.")
    return "\n\n".join(filter(None, pages)).replace("\r\n", "\n").replace("\r", "\n")
