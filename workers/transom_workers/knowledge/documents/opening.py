"""As much of a file as fits into a number of tokens."""

from dataclasses import dataclass, field, replace

from transom.traces.omissions import Omission
from transom_workers import tokens
from transom_workers.knowledge.documents import pdf
from transom_workers.knowledge.documents.images import Picture
from transom_workers.knowledge.documents.reader import read_document
from transom_workers.knowledge.documents.records import unread_scans

MOST_SCANNED_PAGES = 20
_MOST_CHARACTERS_PER_TOKEN = 12


@dataclass(frozen=True, slots=True)
class Opening:
    text: str
    tokens: int
    characters: int
    """Of the whole text."""
    pages: dict[int, Picture] = field(default_factory=dict)
    """The scanned pages that are shown, by number."""
    left_out: tuple[Omission, ...] = ()
    """What was not read, apart from the end of the text."""


def open_text(text: str, room: int) -> Opening:
    start = tokens.head(text[: room * _MOST_CHARACTERS_PER_TOKEN], room)
    return Opening(start, tokens.count(start), len(text))


def open_document(name: str, data: bytes, room: int, *, vision: bool) -> Opening:
    document = read_document(name, data, scans=vision)
    opening = open_text(document.text, room)
    pages: dict[int, Picture] = {}
    if vision and (numbers := document.scanned[:MOST_SCANNED_PAGES]):
        left = room - opening.tokens
        for number, picture in zip(numbers, pdf.render(data, numbers), strict=True):
            left -= picture.tokens
            if left < 0:
                break
            pages[number] = picture
    unseen = unread_scans([number for number in document.unread if number not in pages]) if vision else ()
    return replace(opening, pages=pages, left_out=(*document.left_out, *unseen))
