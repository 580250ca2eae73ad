"""The library that turns Office files into Markdown, and a way to change a file before it gets there."""

from collections.abc import Callable, Mapping
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents.records import Encrypted, Unreadable

if TYPE_CHECKING:
    from anydoc import Format


class TooSparse(Unreadable):
    """A sheet is read as a full grid, however few of its cells are filled."""


def markdown(format: "Format", data: bytes) -> str:
    import anydoc

    try:
        return anydoc.to_markdown_bytes(data, format, ocr="reject")
    except anydoc.EncryptedError:
        raise Encrypted from None
    except anydoc.ResourceLimitError:
        if format in ("xlsx", "ods"):
            advice = "Split it, or delete any stray cell far from the rest; Ctrl+End finds one."
            raise TooSparse(f"too large: it spans millions of cells. {advice}") from None
        raise Unreadable("too large or too deeply nested once it is unpacked. Split it.") from None


def repacked(data: bytes, change: Callable[[str, bytes], bytes], added: Mapping[str, str] | None = None) -> bytes:
    """A copy of a ZIP package. `change` is given each part's name and content."""
    copy = BytesIO()
    with ZipFile(BytesIO(data)) as original, ZipFile(copy, "w") as changed:
        for name in original.namelist():
            changed.writestr(name, change(name, original.read(name)))
        for name, text in (added or {}).items():
            changed.writestr(name, text)
    return copy.getvalue()
