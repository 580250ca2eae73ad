"""The library that turns Office files into Markdown."""

from typing import TYPE_CHECKING

from transom_workers.knowledge.documents.records import Encrypted, Unreadable

if TYPE_CHECKING:
    from anydoc import Format


def markdown(format: "Format", data: bytes) -> str:
    import anydoc

    try:
        return anydoc.to_markdown_bytes(data, format, ocr="reject")
    except anydoc.EncryptedError:
        raise Encrypted from None
    except anydoc.ResourceLimitError:
        raise Unreadable("too large or too deeply nested once it is unpacked. Split it.") from None


def first_table(format: "Format", data: bytes) -> list[list[str]]:
    """The text of each cell, by row."""
    import anydoc

    table = next(block.table for block in anydoc.to_document(data, format).blocks if block.table)
    cells = ([slot.cell.blocks if slot.cell else [] for slot in row] for row in table.grid)
    return [
        ["".join(each.text or "" for block in cell for each in block.content or ()) for cell in row] for row in cells
    ]
