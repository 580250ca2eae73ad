"""The library that turns Office files into Markdown."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import TYPE_CHECKING

from transom.text import excerpt
from transom_workers.knowledge.documents.records import Encrypted, Unreadable

if TYPE_CHECKING:
    from anydoc import Block, Format, Inline, Table

LONGEST_REPEAT = 200
"""Of a merged cell's text, in the other cells that it covers."""
PAGE_BREAK = "TransomPageBreak7f3a"
"""The converter drops page breaks, so it can be given a copy with this word at each."""

_TABLE = re.compile(r"^\|.*\|\n\|(?: --- \|)+(?:\n\|.*\|$)*", re.MULTILINE)
_BORDER = re.compile(r"(?<!\\)\|")


def markdown(format: "Format", data: bytes) -> str:
    import anydoc

    try:
        text = anydoc.to_markdown_bytes(data, format, ocr="reject")
        has_blank_cell = "|  |" in text and format != "xlsx"
        return _spread_merged(text, anydoc.to_document(data, format).blocks) if has_blank_cell else text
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


def _spread_merged(text: str, blocks: "list[Block]") -> str:
    """Markdown has blanks where a merged cell lies. The converter's model of the file tells them from empty cells."""
    # A table in the text is known in the model by which of its cells are filled, and among its like by its turn.
    tables: dict[object, deque[Table]] = defaultdict(deque)
    for table in (block.table for block in blocks if block.table):
        tables[_shape([slot.cell and _has_text(slot.cell.blocks) for slot in row] for row in table.grid)].append(table)

    def spread(match: re.Match[str]) -> str:
        head, rule, *body = match[0].split("\n")
        rows = [[cell.strip() for cell in _BORDER.split(line)[1:-1]] for line in (head, *body)]
        if not (alike := tables[_shape(rows)]):
            return match[0]
        table = alike.popleft()
        # It is given an empty header if it has none.
        own = rows[1:] if not table.header_rows and not any(rows[0]) else rows
        for number, (cells, slots) in enumerate(zip(own, table.grid, strict=False)):
            is_title = all(slot.origin_row == number for slot in slots[1:])
            for column, slot in enumerate(slots[: len(cells)]):
                if slot.origin_row is not None and not is_title:
                    origin = own[slot.origin_row][slot.origin_col or 0]
                    cells[column] = excerpt(origin.replace(PAGE_BREAK, ""), LONGEST_REPEAT)
        head, *body = (f"| {' | '.join(cells)} |" for cells in rows)
        return "\n".join([head, rule, *body])

    return _TABLE.sub(spread, text)


def _shape(rows: Iterable[Iterable[object]]) -> tuple[tuple[int, ...], ...]:
    filled = (tuple(column for column, cell in enumerate(row) if cell) for row in rows)
    return tuple(filter(None, filled))


def _has_text(blocks: "list[Block]") -> bool:
    return any(block.content is None or any(map(_is_shown, block.content)) for block in blocks)


def _is_shown(inline: "Inline") -> bool:
    return inline.kind in ("link", "note_ref", "checkbox") or bool((inline.text or inline.alt or "").strip())
