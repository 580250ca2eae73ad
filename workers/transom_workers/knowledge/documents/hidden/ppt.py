"""Hidden slides and shapes in PowerPoint's binary files. The records are those of [MS-PPT] and [MS-ODRAW]."""

import struct
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import NamedTuple

from transom_workers.knowledge.documents.hidden.trees import Stripped
from transom_workers.knowledge.documents.records import Encrypted

_DOCUMENT, _SLIDE, _NOTES, _NOTES_ATOM, _SLIDE_ENTRY, _SHOW_SETTINGS = 0x3E8, 0x3EE, 0x3F0, 0x3F1, 0x3F3, 0x3F9
_OUTLINE_REFERENCE, _TEXT_HEADER, _SLIDE_LIST, _DIRECTORY = 0xF9E, 0xF9F, 0xFF0, 0x1772
_TEXTS = (0xFA0, 0xFA8)
_GROUP, _SHAPE, _SHAPE_OPTIONS = 0xF003, 0xF004, (0xF00B, 0xF122)
_SLIDE_IS_HIDDEN = 0x4
_GROUP_FLAGS, _SHAPE_IS_HIDDEN = 0x3BF, 0x2_0002
_ENCRYPTED_USER = struct.pack("<I", 0xF3D1_C4DF)


class _Record(NamedTuple):
    kind: int
    flags: int
    position: int
    body: memoryview

    @property
    def children(self) -> "list[_Record]":
        return list(_records(self.body, self.position + 8)) if self.flags & 0xF == 0xF else []

    def find(self, *kinds: int) -> "Iterator[_Record]":
        """At any depth, itself included."""
        if self.kind in kinds:
            yield self
        for child in self.children:
            yield from child.find(*kinds)

    def number(self, offset: int) -> int:
        return int.from_bytes(self.body[offset : offset + 4], "little")


def strip(data: bytes) -> Stripped:
    """Nothing in the file may move, so each record of hidden text is given a type that means nothing."""
    from olefile import OleFileIO

    with OleFileIO(copy := BytesIO(data)) as file:
        if file.exists("Current User") and file.openstream("Current User").read()[12:16] == _ENCRYPTED_USER:
            raise Encrypted
        stream = bytearray(file.openstream("PowerPoint Document").read())
        kinds = set()
        for kind, records in _hidden(list(_records(memoryview(bytes(stream)), 0))):
            for text in (text for record in records for text in record.find(*_TEXTS)):
                struct.pack_into("<H", stream, text.position + 2, 0)
                kinds.add(kind)
        if kinds:
            file.write_stream("PowerPoint Document", bytes(stream))
        return Stripped(copy.getvalue(), kinds)


def _hidden(top: list[_Record]) -> Iterator[tuple[str, Iterable[_Record]]]:
    by_position = {record.position: record for record in top}
    stored = {
        name: by_position.get(position) for each in top if each.kind == _DIRECTORY for name, position in _listed(each)
    }
    lists = [
        each for record in stored.values() if record and record.kind == _DOCUMENT for each in record.find(_SLIDE_LIST)
    ]
    hidden_slides = set()
    for listing in sorted(lists, key=lambda each: each.flags):  # The slides come before their notes.
        for entry, outline in _entries(listing):
            if (page := stored.get(entry.number(0))) is None or page.kind not in (_SLIDE, _NOTES):
                continue
            if any(each.number(10) & _SLIDE_IS_HIDDEN for each in page.find(_SHOW_SETTINGS)):
                hidden_slides.add(entry.number(12))
                yield "slides", [page, *outline]
            elif any(each.number(0) in hidden_slides for each in page.find(_NOTES_ATOM)):
                yield "slides", [page, *outline]
            for shape in filter(_is_hidden, page.find(_GROUP, _SHAPE)):
                yield "shapes", [shape, *_outline_of(shape, outline)]


def _listed(directory: _Record) -> Iterator[tuple[int, int]]:
    """The number and the position of each record that a save wrote. A later save's list overrides it."""
    offset = 0
    while offset < len(directory.body):
        count, first = divmod(directory.number(offset), 1 << 20)
        yield from ((first + each, directory.number(offset + 4 + 4 * each)) for each in range(count))
        offset += 4 + 4 * count


def _entries(listing: _Record) -> list[tuple[_Record, list[_Record]]]:
    """Each page's entry, with the records after it, where PowerPoint keeps the text of its title and its body."""
    entries: list[tuple[_Record, list[_Record]]] = []
    for record in listing.children:
        if record.kind == _SLIDE_ENTRY:
            entries.append((record, []))
        elif entries:
            entries[-1][1].append(record)
    return entries


def _outline_of(shape: _Record, outline: list[_Record]) -> Iterator[_Record]:
    wanted = {each.number(0) for each in shape.find(_OUTLINE_REFERENCE)}
    number = -1
    for record in outline:
        number += record.kind == _TEXT_HEADER
        if number in wanted:
            yield record


def _is_hidden(shape: _Record) -> bool:
    """A group's own properties are those of its first shape."""
    if shape.kind == _GROUP:
        return any(map(_is_hidden, shape.children[:1]))
    return any(
        name == _GROUP_FLAGS and value & _SHAPE_IS_HIDDEN == _SHAPE_IS_HIDDEN
        for options in shape.children
        if options.kind in _SHAPE_OPTIONS
        for name, value in struct.iter_unpack("<HI", options.body[: 6 * (options.flags >> 4)])
    )


def _records(data: memoryview, base: int) -> Iterator[_Record]:
    offset = 0
    while offset + 8 <= len(data):
        flags, kind, size = struct.unpack_from("<HHI", data, offset)
        yield _Record(kind, flags, base + offset, data[offset + 8 : offset + 8 + size])
        offset += 8 + size
