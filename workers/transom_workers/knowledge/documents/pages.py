"""The pages of a .docx or .odt file, where the program that saved it noted them."""

import re
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents.converter import PAGE_BREAK, markdown
from transom_workers.knowledge.documents.packages import repacked
from transom_workers.knowledge.documents.records import Section

if TYPE_CHECKING:
    from anydoc import Format

_BREAK_WITH_ITS_EMPHASIS = re.compile(rf"(\*+){PAGE_BREAK}\1|{PAGE_BREAK}")


@dataclass(frozen=True, slots=True)
class _Layout:
    statistics: str
    page_count: bytes
    """The pattern that finds it among the statistics."""
    body: str
    breaks: tuple[bytes, ...]
    """The tags that may stand for a page's end. The first that the body has is used."""
    marker: str


_LAYOUTS = {
    "docx": _Layout(
        "docProps/app.xml",
        rb"<Pages>(\d+)<",
        "word/document.xml",
        (b"<w:lastRenderedPageBreak/>", b'<w:br w:type="page"/>'),
        f"<w:t>{PAGE_BREAK}</w:t>",
    ),
    "odt": _Layout("meta.xml", rb'page-count="(\d+)"', "content.xml", (b"<text:soft-page-break/>",), PAGE_BREAK),
}


def read(format: "Format", data: bytes) -> tuple[Section, ...]:
    """Empty unless the breaks add up to the file's own count of pages: a wrong number is worse than none."""
    layout = _LAYOUTS.get(format)
    if not layout or (count := _page_count(layout, data)) < 2:
        return ()

    def mark(name: str, part: bytes) -> bytes:
        tag = next((tag for tag in layout.breaks if tag in part), None) if name == layout.body else None
        return part.replace(tag, tag + layout.marker.encode()) if tag else part

    pages = _split(markdown(format, repacked(data, mark)))
    if len(pages) != count:
        return ()
    return tuple(Section("\n".join(lines).strip(), "page", number) for number, lines in enumerate(pages, 1))


def _page_count(layout: _Layout, data: bytes) -> int:
    with ZipFile(BytesIO(data)) as package:
        statistics = package.read(layout.statistics) if layout.statistics in package.namelist() else b""
    return int(match[1]) if (match := re.search(layout.page_count, statistics)) else 0


def _split(text: str) -> list[list[str]]:
    """The lines of each page. A paragraph stays whole, on the page where it starts."""
    pages: list[list[str]] = [[]]
    for line in text.split("\n"):
        before, found, _ = line.partition(PAGE_BREAK)
        if not found:
            pages[-1].append(line)
            continue
        # Word notes one break in every cell of a table's row.
        breaks = 1 if line.startswith("|") else line.count(PAGE_BREAK)
        starts_page = not any(map(str.isalpha, before))
        starts_on = len(pages) if starts_page else len(pages) - 1
        pages += [[] for _ in range(breaks)]
        pages[starts_on].append(_BREAK_WITH_ITS_EMPHASIS.sub("", line))
    return pages
