"""Hidden and deleted text in Word's binary files. The structures have their names from [MS-DOC]."""

import struct
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from io import BytesIO
from itertools import accumulate, pairwise

from transom_workers.knowledge.documents.hidden.trees import TRACKED, Stripped, Style, style_hides
from transom_workers.knowledge.documents.records import Encrypted, Unreadable

# Where the file's header says that each table is.
_STYLE_SHEET, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECES = 0xA2, 0xFA, 0x102, 0x1A2
_IS_ENCRYPTED, _USES_TABLE_1, _IS_COMPRESSED = 0x100, 0x200, 0x4000_0000
_VANISH, _CHARACTER_STYLE, _DELETED, _INSERTED = 0x083C, 0x4A30, 0x0800, 0x0801
_LENGTHS = 0x4C
_STORIES = ("", "", "headers and footers", "", "comments", "", "text boxes", "text boxes")
"""The parts of the text in their order, with names for those that the converter does not read."""
_SHORT_VANISH = 0x5C
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_PAGE = 512
_NOTE_MARK = 2
_STRUCTURE = frozenset(b"\r\x07\x0c\x13\x14\x15")
"""The ends of paragraphs, cells and sections, and the marks of fields."""
_CANNOT_TELL = "a Word file whose hidden text cannot be told from the rest. Save it as .docx."

_Run = tuple[int, int, bytes]
"""From where to where in the stream some formatting applies."""


def strip(data: bytes) -> Stripped:
    """Nothing in the file may move, so each hidden character becomes NUL, which the converter drops."""
    from olefile import OleFileIO

    with OleFileIO(copy := BytesIO(data)) as file:
        stream = bytearray(file.openstream("WordDocument").read())
        if _short(stream, 0x0A) & _IS_ENCRYPTED:
            raise Encrypted
        tables = file.openstream("1Table" if _short(stream, 0x0A) & _USES_TABLE_1 else "0Table").read()

        def table(entry: int) -> bytes:
            start, size = struct.unpack_from("<II", stream, entry)
            return bytes(tables[start : start + size])

        styles = _styles(table(_STYLE_SHEET))
        paragraphs = sorted(_runs(stream, table(_PARAGRAPH_PAGES), of_paragraphs=True))
        characters = list(_runs(stream, table(_CHARACTER_PAGES), of_paragraphs=False))
        spans = list(_hidden_spans(characters, paragraphs, styles))
        deleted, inserted = _marked(characters, _DELETED), _marked(characters, _INSERTED)
        found, text = False, []
        for start, stop, width in _pieces(table(_PIECES)):
            for first, last in spans:
                found |= _blank(stream, range(max(first, start), min(last, stop), width), width)
            for first, last in deleted:
                _blank(stream, range(max(first, start), min(last, stop), width), width)
            text.append(stream[start:stop].decode("latin-1" if width == 1 else "utf-16-le", "replace"))
        unread = {*_unread_stories(stream, "".join(text)), *([TRACKED] if deleted or inserted else [])}
        if found or deleted:
            file.write_stream("WordDocument", bytes(stream))
        return Stripped(copy.getvalue(), {"text"} if found else set(), frozenset(unread))


def _marked(characters: list[_Run], mark: int) -> list[tuple[int, int]]:
    return [run[:2] for run in characters if dict(_properties(run[2])).get(mark) in (b"\x01", b"\x81")]


def _unread_stories(stream: bytearray, text: str) -> Iterator[str]:
    ends = accumulate(struct.unpack_from(f"<{len(_STORIES)}I", stream, _LENGTHS), initial=0)
    for name, (start, stop) in zip(_STORIES, pairwise(ends), strict=True):
        if name and any(map(str.isalpha, text[start:stop])):
            yield name


def _blank(stream: bytearray, places: range, width: int) -> bool:
    found = False
    for place in places:
        character = int.from_bytes(stream[place : place + width], "little")
        if character == _NOTE_MARK:  # The note is stored elsewhere, and need not be marked as hidden itself.
            raise Unreadable(_CANNOT_TELL)
        if character not in _STRUCTURE:
            stream[place : place + width] = bytes(width)
            found = True
    return found


def _hidden_spans(
    characters: list[_Run], paragraphs: list[_Run], styles: dict[Hashable, Style]
) -> Iterator[tuple[int, int]]:
    ends = [stop for _, stop, _ in paragraphs]
    for start, stop, formatting in characters:
        properties = dict(_properties(formatting))
        by_character = _CHARACTER_STYLE in properties and style_hides(styles, _short(properties[_CHARACTER_STYLE], 0))
        own = properties.get(_VANISH, b"\x80")[0]
        for number in range(bisect_right(ends, start), len(paragraphs)):
            first, last, paragraph = paragraphs[number]
            if first >= stop:
                break
            by_style = bool(by_character or style_hides(styles, _short(paragraph or bytes(2), 0)))
            # The last two mean "as the style" and "unlike the style".
            if {0: False, 1: True, 0x80: by_style, 0x81: not by_style}[own]:
                yield max(start, first), min(stop, last)


def _runs(stream: bytearray, pages: bytes, *, of_paragraphs: bool) -> Iterator[_Run]:
    """From the ChpxFkp or PapxFkp pages. Of a paragraph's formatting, only the number of its style is given."""
    count = (len(pages) - 4) // 8
    for number in struct.unpack_from(f"<{count}I", pages, 4 * (count + 1)):
        page = struct.unpack_from(f"{_PAGE}s", stream, (number & 0x3F_FFFF) * _PAGE)[0]
        bounds = struct.unpack_from(f"<{page[-1] + 1}I", page)
        for run in range(page[-1]):
            at = 2 * page[4 * len(bounds) + run * (13 if of_paragraphs else 1)]
            start = at + (2 if of_paragraphs and not page[at] else 1)
            yield bounds[run], bounds[run + 1], page[start : start + (2 if of_paragraphs else page[at])] if at else b""


def _properties(formatting: bytes) -> Iterator[tuple[int, bytes]]:
    """Each Sprm of character formatting, with its operand."""
    position = 0
    while position + 2 < len(formatting):
        code = _short(formatting, position)
        size = _OPERAND_SIZES[code >> 13] or formatting[position + 2] + 1
        yield code, formatting[position + 2 : position + 2 + size]
        position += 2 + size


def _styles(sheet: bytes) -> dict[Hashable, Style]:
    count, fixed_size = struct.unpack_from("<HH", sheet, 2)
    styles: dict[Hashable, Style] = {}
    entries = _counted(sheet, 2 + _short(sheet, 0))
    for number, entry in zip(range(count), entries, strict=False):
        if not entry:
            continue
        parent, kind = divmod(_short(entry, 2), 16)
        after_name = fixed_size + 2 * _short(entry, fixed_size) + 4
        # Character formatting is the only group of a character style (2), and the second of a paragraph style (1).
        groups = list(_counted(entry, after_name))
        formatting = b"".join({1: groups[1:2], 2: groups[:1]}.get(kind, []))
        vanish = dict(_properties(formatting)).get(_VANISH, b"\x80")[0]
        styles[number] = Style(None if vanish == 0x80 else bool(vanish), parent)
    return styles


def _counted(data: bytes, position: int) -> Iterator[bytes]:
    """Blocks that each start with their length, at an even position."""
    while position + 2 <= len(data):
        size = _short(data, position)
        yield data[position + 2 : position + 2 + size]
        position += 2 + size + size % 2


def _pieces(clx: bytes) -> Iterator[tuple[int, int, int]]:
    """Where each stretch of text starts and stops in the stream, and how many bytes a character has there."""
    position = 0
    while clx[position] == 1:  # A "fast save" keeps its changes of formatting here, on top of all the rest.
        changes = clx[position + 3 : position + 3 + _short(clx, position + 1)]
        if struct.pack("<H", _VANISH) in changes:
            raise Unreadable(_CANNOT_TELL)
        position += 3 + len(changes)
    count = (struct.unpack_from("<I", clx, position + 1)[0] - 4) // 12
    bounds = struct.unpack_from(f"<{count + 1}I", clx, position + 5)
    for number in range(count):
        place, change = struct.unpack_from("<2xIH", clx, position + 5 + 4 * len(bounds) + 8 * number)
        if change & 0xFF == _SHORT_VANISH << 1:
            raise Unreadable(_CANNOT_TELL)
        start, width = ((place - _IS_COMPRESSED) // 2, 1) if place & _IS_COMPRESSED else (place, 2)
        yield start, start + width * (bounds[number + 1] - bounds[number]), width


def _short(data: bytes | bytearray, position: int) -> int:
    return int.from_bytes(data[position : position + 2], "little")
