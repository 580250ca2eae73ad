"""As much of a file as fits into a number of tokens."""

from dataclasses import dataclass, field, replace

from transom.traces.omissions import Omission
from transom_workers import tokens
from transom_workers.knowledge.documents import pdf
from transom_workers.knowledge.documents.images import Picture
from transom_workers.knowledge.documents.outline import outline
from transom_workers.knowledge.documents.reader import read_document
from transom_workers.knowledge.documents.records import Document, unread_scans

MOST_SCANNED_PAGES = 20
_WHOLE_TOKENS = 12_000
_WHOLE_TABLE_TOKENS = 1500
_START_TOKENS = 700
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
    is_outline: bool = False
    """`text` is only the document's outline and its start."""


def open_text(text: str, room: int) -> Opening:
    start = tokens.head(text[: room * _MOST_CHARACTERS_PER_TOKEN], room)
    return Opening(start, tokens.count(start), len(text))


def _open_at_outline(document: Document, room: int) -> Opening:
    """A table is better queried than read, so only a very short one comes whole."""
    is_table = any(each.unit == "row" for each in document.sections)
    whole = open_text(document.text, min(room // 2, _WHOLE_TABLE_TOKENS if is_table else _WHOLE_TOKENS))
    if len(whole.text) == whole.characters:
        return whole
    room = min(room // 4, _START_TOKENS)
    start = open_text(whole.text, room // 2 if is_table else room).text
    text = f"[Outline]\n{open_text(outline(document), room).text}\n\n[Start]\n{start}"
    return Opening(text, tokens.count(text), whole.characters, is_outline=True)


def open_document(name: str, data: bytes, room: int, *, vision: bool, has_tools: bool = False) -> Opening:
    """A model that `has_tools` can reach the rest of a long file, so it is not sent that with every request."""
    document = read_document(name, data, scans=vision)
    opening = _open_at_outline(document, room) if has_tools else open_text(document.text, room)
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
