"""What the reader makes of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from transom.errors import Refused
from transom.locations import Location, Unit

_BLANK_LINES = re.compile(r"\n{3,}")


class Unreadable(Refused):
    """Raised by one format's code, with a text that continues "The file is …". The reader adds the name."""


class Encrypted(Exception):
    """The file needs a password."""


@dataclass(frozen=True, slots=True)
class RawFile:
    name: str
    data: bytes
    content_type: str = ""
    url: str = ""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def media_type(self) -> str:
        return self.content_type.partition(";")[0].strip().lower()


@dataclass(frozen=True, slots=True)
class Section:
    """A page, a slide or a sheet; or all of a document that has none of those."""

    text: str
    unit: Unit = "line"
    number: int = 1
    """Of a page or a slide. In a sheet, each line of the text is the row of that number."""
    sheet: str = ""
    header: range = range(0)
    """In a table, the lines, from 0, that name its columns."""

    def locate(self, first_line: int, last_line: int) -> Location | None:
        """None where the line numbers are all there is to go by."""
        if self.unit == "line":
            return None
        if self.unit == "row":
            return Location("row", first_line, last_line, self.sheet)
        return Location(self.unit, self.number, self.number)

    @property
    def labelled(self) -> str:
        if self.unit == "line":
            return self.text
        label = f"Sheet {self.sheet}" if self.unit == "row" else f"{self.unit.title()} {self.number}"
        return f"[{label}]\n" + _BLANK_LINES.sub("\n\n", self.text.strip())


@dataclass(frozen=True, slots=True)
class Document:
    sections: tuple[Section, ...]
    title: str = ""
    scanned: tuple[int, ...] = ()
    """The pages whose words are only in a picture."""
    left_out: tuple[str, ...] = ()
    """What the file holds that the text does not, in short sentences."""

    @property
    def text(self) -> str:
        return "\n\n".join(section.labelled for section in self.sections if section.text)


def page_list(pages: Sequence[int]) -> str:
    """For a message, such as "pages 2, 3"."""
    more = f" and {len(pages) - 10:,} more" if pages[10:] else ""
    return f"{'pages' if pages[1:] else 'page'} {', '.join(map(str, pages[:10]))}{more}"


def unread_scans(pages: Sequence[int]) -> tuple[str, ...]:
    return (f"Scanned, and so not read: {page_list(pages)}.",) if pages else ()
