"""From words and where they stand on a page to its paragraphs, headings and tables, in reading order.

Programs draw a paragraph, a column or a cell from its start to its end. So words keep the order in which they were
drawn, and only whole blocks are moved. Lengths are in heights of a line.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from statistics import median
from unicodedata import bidirectional

_RIGHT_TO_LEFT = frozenset({"R", "AL"})
"""Unicode's classes for letters such as Hebrew's, and for Arabic's."""
_SPACE, _PARAGRAPH_GAP, _TIGHT_CELL_GAP, _CELL_GAP = 0.17, 0.5, 0.55, 1.0
_MOST_LINES_IN_A_CELL = 6
_WIDEST_SPACE, _TALLEST_HEADER = 4, 3.5
_MOST_BLOCKS_TO_SORT = 100
_LONGEST_HEADING = 100
_LEADS = re.compile(r"[^\w\s\u2013\u2014%)-]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]+)[.)]")
"""A currency sign, a bullet or an item's number belongs to what follows, however far off that is."""


@dataclass(slots=True)
class Box:
    """Text with its place, measured from the top left."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    bold: bool = False

    def beside(self, other: "Box") -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > min(self.size, other.size) * 0.4

    def overlap(self, other: "Box") -> float:
        """How much of their width they share. It is negative if there is a gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)


Row = list[Box]


def markdown(words: Sequence[Box]) -> str:
    """On a page with right-to-left text, each of `words` has to be a single glyph."""
    if not words:
        return ""
    text = "".join(word.text for word in words)
    if has_right_to_left(text):
        phrases = list(_two_way_phrases(words, mirrored=_reads_leftwards(text)))
    else:
        phrases = [_joined(each) for each in _phrases(words)]
    usual_size = median(word.size for word in words)
    blocks = [replace(_joined([*chain(*rows)]), text=_written(rows, usual_size)) for rows in _blocks(_rows(phrases))]
    return "\n\n".join(block.text for block in _in_reading_order(blocks))


def _joined(boxes: Sequence[Box]) -> Box:
    return Box(
        " ".join(box.text for box in boxes),
        min(box.left for box in boxes),
        min(box.top for box in boxes),
        max(box.right for box in boxes),
        max(box.bottom for box in boxes),
        median(box.size for box in boxes),
        all(box.bold for box in boxes),
    )


def _phrases(words: Iterable[Box]) -> list[list[Box]]:
    """The runs of words on one line that have no wide gap in them."""
    phrases: list[list[Box]] = []
    starts_line = True
    for word in words:
        in_line = bool(phrases) and word.beside(phrases[-1][-1]) and word.right > phrases[-1][-1].left
        if in_line and _belongs(phrases[-1], word, starts_line):
            phrases[-1].append(word)
        else:
            phrases.append([word])
            starts_line = not in_line
    return phrases


def _belongs(phrase: list[Box], word: Box, starts_line: bool) -> bool:
    last = phrase[-1].text
    gap = (word.left - phrase[-1].right) / word.size
    if word.text in ("%", ")", ")%") or (len(phrase) == 1 and _LEADS.fullmatch(last) and (starts_line or not last[1:])):
        return True
    # Justified prose has gaps as wide as a tight table's, but seldom at the start of a phrase and before a capital.
    may_be_cell = len(phrase) <= 3 and not word.text[0].islower() and last[-1] not in ".,:;"
    return gap < (_TIGHT_CELL_GAP if may_be_cell else _CELL_GAP)


def has_right_to_left(text: str) -> bool:
    return not (text.isascii() or _RIGHT_TO_LEFT.isdisjoint(map(bidirectional, text)))


def _reads_leftwards(text: str) -> bool:
    return sum(map(has_right_to_left, text)) * 2 > sum(map(str.isalpha, text))


def _two_way_phrases(glyphs: Sequence[Box], *, mirrored: bool) -> Iterator[Box]:
    """A page that is read from the right is mirrored, so that its columns and cells come in order too."""
    lines = [[glyphs[0]]]
    for last, glyph in pairwise(glyphs):
        if not glyph.beside(last):
            lines.append([])
        lines[-1].append(glyph)
    for line in lines:
        phrases = []
        for phrase in _phrases(sorted(line, key=lambda glyph: glyph.left + glyph.right)):
            seen = [phrase[0].text]
            for last, glyph in pairwise(phrase):
                seen += [" ", glyph.text] if glyph.left - last.right > glyph.size * _SPACE else [glyph.text]
            phrases.append(replace(_joined(phrase), text=_as_typed(seen, mirrored)))
        yield from (
            (replace(each, left=-each.right, right=-each.left) for each in phrases[::-1]) if mirrored else phrases
        )


def _as_typed(glyphs: list[str], page_reads_leftwards: bool) -> str:
    """Undo Unicode's bidirectional algorithm for glyphs that are listed from left to right."""
    kinds = "".join(
        "N" if each.isdigit() else "R" if has_right_to_left(each[0]) else "L" if each.isalpha() else each[0]
        for each in glyphs
    )
    leftwards = "R" in kinds and (page_reads_leftwards or _reads_leftwards("".join(glyphs)))
    # A hyphen joins numbers in Hebrew, but not in Arabic.
    number = r"N+(?:[.,:/]N+)*" if "AL" in map(bidirectional, "".join(glyphs)) else r"N+(?:[.,:/-]N+)*%?"
    for run in re.finditer(".+" if leftwards else "R(?:[^L]*R)?", kinds):
        # Latin words and numbers run rightwards within it, so they are turned twice.
        for inner in re.finditer(f"L(?:[^R]*[LN])?|{number}", run[0]):
            start, stop = run.start() + inner.start(), run.start() + inner.end()
            glyphs[start:stop] = glyphs[start:stop][::-1]
        glyphs[run.start() : run.end()] = glyphs[run.start() : run.end()][::-1]
    # Files differ in whether a mirrored bracket is stored as it looks or as it was typed.
    text = "".join(glyphs)
    return text.translate(str.maketrans("()", ")(")) if leftwards and re.match(r"[^(]*(?<!\S)\)\w", text) else text


def _rows(phrases: Iterable[Box]) -> list[Row]:
    """A line of prose is a row of one cell. The lines of a cell whose text wraps are joined."""
    rows: list[Row] = []
    for phrase in phrases:
        row = rows[-1] if rows else []
        if row and phrase.left >= row[-1].right and any(map(phrase.beside, row)):
            row.append(phrase)
        elif row[1:] and phrase.left > row[-2].right and _continues(row[-1], phrase) and _has_words(row[-1]):
            row[-1] = _joined([row[-1], phrase])
        elif count := _wrapped_lines(rows, phrase):
            rows[-count:] = [[_joined([line for (line,) in rows[-count:]]), phrase]]
        elif row and phrase.left >= row[-1].right and 0 < row[-1].top - phrase.top < phrase.size * _TALLEST_HEADER:
            row.append(phrase)
        else:
            rows.append([phrase])
    return [[_joined(row)] if _is_justified(row) else row for row in rows]


def _is_justified(row: Row) -> bool:
    """A loose line of justified prose falls apart into single words, with the same gap after each."""
    gaps = [(after.left - before.right) / after.size for before, after in pairwise(row)]
    is_even = bool(gaps) and max(gaps) < min(min(gaps) * 1.2, _WIDEST_SPACE)
    return is_even and not any(" " in cell.text for cell in row) and any(cell.text[0].islower() for cell in row[1:])


def _has_words(box: Box) -> bool:
    return any(map(str.isalpha, box.text))


def _continues(above: Box, below: Box) -> bool:
    return above.overlap(below) > 0 and -below.size / 2 < below.top - above.bottom < below.size * _PARAGRAPH_GAP


def _wrapped_lines(rows: list[Row], phrase: Box) -> int:
    """How many of the last lines are the first cell of the row in which `phrase` is the second."""
    for count, row in enumerate(rows[: -_MOST_LINES_IN_A_CELL - 1 : -1], 1):
        if row[1:] or row[0].right > phrase.left or (count > 1 and not _continues(row[0], rows[1 - count][0])):
            break
        if phrase.beside(row[0]):
            return count
    return 0


def _blocks(rows: list[Row]) -> list[list[Row]]:
    """Paragraphs and tables. A table goes on past a line that keeps to its first column, such as a subheading."""
    blocks = [[rows[0]]]
    cells = rows[0]
    for number, (above, row) in enumerate(pairwise(rows), 1):
        if cells[1:]:
            gap = row[0].top - max(cell.bottom for cell in above)
            is_label = row[0].right < cells[-1].left and any(each[1:] for each in rows[number : number + 4])
            same = -3 < gap / row[0].size < 2 and (len(row) > 1 or is_label)
        else:
            alike = row[0].bold == above[0].bold and abs(row[0].size / above[0].size - 1) < 0.1
            same = not row[1:] and alike and _continues(above[0], row[0])
        if not same:
            blocks.append([])
        blocks[-1].append(row)
        cells = row if row[1:] or not same else cells
    return blocks


def _written(rows: list[Row], usual_size: float) -> str:
    if sum(len(row) > 1 for row in rows) > 1:
        return _table(rows)
    text = "\n".join(" | ".join(cell.text for cell in row) for row in rows)
    first, scale = rows[0][0], rows[0][0].size / usual_size
    if not rows[0][1:] and _has_words(first) and len(text) <= _LONGEST_HEADING and (scale > 1.15 or first.bold):
        return f"{'#' if scale > 1.5 else '##' if scale > 1.15 else '###'} {' '.join(text.split())}"
    return text


def _table(rows: list[Row]) -> str:
    # The fullest rows say where the columns are. The others add only those that lie clear of them.
    columns: list[Box] = []
    for cell in (cell for row in sorted(rows, key=len, reverse=True) for cell in row):
        shared = [number for number, column in enumerate(columns) if cell.overlap(column) > 0]
        if not shared:
            columns.append(cell)
        elif not shared[1:]:
            columns[shared[0]] = replace(_joined([columns[shared[0]], cell]), text="")
    columns.sort(key=lambda column: column.left)
    grid = [[""] * len(columns) for _ in rows]
    for texts, row in zip(grid, rows, strict=True):
        for cell in row:
            number = max(range(len(columns)), key=lambda number: cell.overlap(columns[number]))
            texts[number] = f"{texts[number]} {cell.text}".lstrip()
    # A centred header need not stand over its cells. Neighbours that never share a row are one column.
    merged: list[Sequence[str]] = []
    for column in zip(*grid, strict=True):
        if merged and not any(map(all, zip(merged[-1], column, strict=True))):
            merged[-1] = list(map(max, merged[-1], column))
        else:
            merged.append(column)
    if all(map(_is_prose, merged)):
        return "\n\n".join("\n".join(filter(None, column)) for column in merged)
    grid = list(map(list, zip(*merged, strict=True)))
    grid.insert(1, ["---"] * len(merged))
    return "\n".join(f"|{'|'.join(text.replace('|', '&#124;') for text in texts)}|" for texts in grid)


def _is_prose(column: Sequence[str]) -> bool:
    """A few programs draw columns of prose line by line across the page. Their lines start within a sentence."""
    lines = list(filter(None, column))
    return sum(line.count(" ") > 3 and line[0].islower() for line in lines) * 2 > len(lines)


def _in_reading_order(blocks: list[Box]) -> Iterator[Box]:
    """As drawn, except that a block waits for those above it and for those on its left."""

    def precedes(one: Box, other: Box) -> bool:
        if one.overlap(other) > 0:
            return one.bottom <= other.top
        return one.left < other.left and one.beside(other)

    while 0 < len(blocks) <= _MOST_BLOCKS_TO_SORT:
        free = (at for at, block in enumerate(blocks) if not any(precedes(other, block) for other in blocks))
        yield blocks.pop(next(free, 0))
    yield from blocks
