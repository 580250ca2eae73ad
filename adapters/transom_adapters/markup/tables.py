"""Tables for platforms that have none: a monospaced grid where it fits, otherwise one short list for each row."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len

from transom_adapters.markup.runs import Block, Row, Run, plain, text_of

_LONGEST_LABEL = 60


def as_grid(rows: Sequence[Row], width: int) -> str | None:
    """None if it would be wider than `width`, or has a link, which could not be clicked in a code block."""
    if any(run.url for row in rows for cell in row for run in cell) or max(map(len, rows)) > width:
        return None
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip_longest(*cells, fillvalue="")]
    if sum(widths) + 2 * (len(widths) - 1) > width:
        return None
    cells.insert(1, ["─" * size for size in widths])
    padded = ((cell + " " * (size - cell_len(cell)) for cell, size in zip(row, widths, strict=False)) for row in cells)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def as_records(rows: Sequence[Row], block: Block) -> list[tuple[list[Row], list[Run]]]:
    """Each paragraph, with the rows of the table's body that it stands for."""
    header, *body = rows
    labels = [cell if len(text_of(cell)) <= _LONGEST_LABEL else [] for cell in header]
    filled = {column for row in body for column, cell in enumerate(row) if cell}
    title: list[Run] = []
    for column, cell in enumerate(header):
        # A heading that labels no value below is shown once, so that it is not lost.
        if cell and not (labels[column] and column in filled):
            title += [Run(" · ", block)] if title else []
            title += [run._replace(bold=True) for run in cell]
    paragraphs = [([], title), *(([row], _record(row, labels, block)) for row in body)]
    return [(covered, runs) for covered, runs in paragraphs if runs]


def _record(row: Row, labels: Row, block: Block) -> list[Run]:
    runs: list[Run] = []
    for column, cell in enumerate(row):
        if cell:
            label = labels[column] if column < len(labels) else []
            line = [*label, Run(": ", block), *cell] if label else cell
            if column:
                runs += [Run("\n• " if runs else "• ", block), *line]
            else:
                runs += [run._replace(bold=True) for run in line]
    return runs
