"""Finding one's way in a long document: its outline, and the pages, sheet or heading that are asked for. Pure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from transom.errors import Refused
from transom.text import excerpt
from transom_workers.knowledge.documents.records import Document, Section

_MOST_LINES = 40
_HEADING_OR_FENCE = re.compile(r"^(?:(#{1,6}) +(\S.*)|```|~~~)", re.MULTILINE)
_SPAN = re.compile(r"\s*(\d{1,6})\s*(?:[-–]\s*(\d{1,6})\s*)?")


@dataclass(frozen=True, slots=True)
class _Heading:
    section: int
    start: int
    level: int
    title: str


def _headings(document: Document) -> Iterator[_Heading]:
    for at, section in enumerate(document.sections):
        in_code = False
        for found in _HEADING_OR_FENCE.finditer(section.text) if section.unit != "row" else ():
            if not found[1]:
                in_code = not in_code
            elif not in_code:
                yield _Heading(at, found.start(), len(found[1]), found[2].strip("#* "))


def _numbered(document: Document) -> list[Section]:
    return [each for each in document.sections if each.unit in ("page", "slide")]


def outline(document: Document) -> str:
    """Its size, and then its sheets, or as many levels of its headings as fit in a few lines."""
    size = f"{sum(len(each.text) for each in document.sections):,} characters"
    if numbered := _numbered(document):
        size = f"{numbered[-1].number:,} {numbered[-1].unit}s, {size}"
    lines = [_sheet_line(each) for each in document.sections if each.unit == "row"] or _heading_lines(document)
    more = [f"…and {len(lines) - _MOST_LINES:,} more"] if lines[_MOST_LINES:] else []
    return "\n".join([f"Size: {size}", *lines[:_MOST_LINES], *more])


def _sheet_line(sheet: Section) -> str:
    rows = sheet.text.split("\n", sheet.header.stop)[sheet.header.start : sheet.header.stop]
    count = sheet.text.rstrip("\n").count("\n") + 1
    return f"Sheet {sheet.sheet or 1}, {count:,} rows: {excerpt(' '.join(rows), 400)}"


def _heading_lines(document: Document) -> list[str]:
    headings = list(_headings(document))
    levels = sorted({each.level for each in headings})
    while levels[1:] and len(headings) > _MOST_LINES:
        deepest = levels.pop()
        if len(fewer := [each for each in headings if each.level < deepest]) < 3:  # A title alone says nothing.
            break
        headings = fewer
    lines = []
    for each in headings:
        section = document.sections[each.section]
        where = "" if section.unit == "line" else f" ({section.unit} {section.number})"
        lines.append(f"{'#' * each.level} {excerpt(each.title, 80)}{where}")
    return lines


def select(document: Document, pages: str = "", sheet: str = "", heading: str = "") -> Document:
    """The part that the arguments name. A refusal says what there is instead."""
    for narrow, wanted in ((_pages, pages), (_sheet, sheet), (_under, heading)):
        if wanted.strip():
            document = replace(document, sections=tuple(narrow(document, wanted.strip())))
    return document


def _pages(document: Document, wanted: str) -> list[Section]:
    if not (numbered := _numbered(document)):
        raise Refused("This file has no pages. Use heading, sheet or offset.")
    spans = [found for each in wanted.split(",") if (found := _SPAN.fullmatch(each))]
    if len(spans) <= wanted.count(","):
        raise Refused('Write pages as "3", "3-7" or "3,9-12".')
    ranges = [range(int(each[1]), int(each[2] or each[1]) + 1) for each in spans]
    if not (found_pages := [each for each in numbered if any(each.number in span for span in ranges)]):
        raise Refused(f"There is no such {numbered[-1].unit}: the last is {numbered[-1].number}.")
    return found_pages


def _sheet(document: Document, wanted: str) -> list[Section]:
    if found := [each for each in document.sections if each.sheet.casefold() == wanted.casefold()]:
        return found
    names = ", ".join(each.sheet for each in document.sections if each.sheet)
    raise Refused(
        f"There is no sheet {wanted}. " + (f"There are: {excerpt(names, 500)}." if names else "Leave it out.")
    )


def _under(document: Document, wanted: str) -> Iterator[Section]:
    """What stands under each heading with these words, up to the next one that is no deeper."""
    headings, words = list(_headings(document)), wanted.strip("#* ").casefold()
    named = [each for each in headings if each.title.casefold() == words]
    if not (named := named or [each for each in headings if words in each.title.casefold()]):
        raise Refused(f"No heading has the words {wanted}. The outline is:\n{outline(document)}")
    end = _Heading(len(document.sections) - 1, len(document.sections[-1].text), 0, "")
    reached = (0, 0)
    for first in named:
        if (first.section, first.start) < reached:
            continue
        after = next((each for each in headings[headings.index(first) + 1 :] if each.level <= first.level), end)
        reached = (after.section, after.start)
        for at in range(first.section, after.section + 1):
            section = document.sections[at]
            text = section.text[: after.start] if at == after.section else section.text
            yield replace(section, text=text[first.start :] if at == first.section else text)
