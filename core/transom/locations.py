"""Where in a document a passage stands, in the terms that a person would look it up by."""

from dataclasses import dataclass
from typing import Literal

Unit = Literal["line", "page", "row", "slide"]


@dataclass(frozen=True, slots=True)
class Location:
    unit: Unit
    first: int
    """Counted from 1. A page is counted from the start of the file, whatever number is printed on it."""
    last: int
    sheet: str = ""
    """The sheet that the rows are on."""
    headings: tuple[str, ...] = ()
    """The first and the last that it stands under, in a document whose reader sees no line numbers."""

    def __str__(self) -> str:
        span = f"{self.unit} {self.first}" if self.first == self.last else f"{self.unit}s {self.first}-{self.last}"
        if self.headings:
            return " to ".join(f"“{heading}”" for heading in self.headings) + f", {span}"
        return f"sheet {self.sheet}, {span}" if self.sheet else span
