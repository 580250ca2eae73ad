"""What the index tells its callers."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Hit:
    path: str
    """From the config's folder, or else from the indexed folder's own name. Never absolute."""
    first_line: int
    last_line: int
    text: str
    tokens: int

    @property
    def location(self) -> str:
        return f"{self.path}:{self.first_line}-{self.last_line}"


@dataclass(frozen=True, slots=True)
class Found:
    hits: tuple[Hit, ...] = ()
    """Best first."""
    note: str = ""
    """Why the search was not all that it could be, such as "still indexing"."""


@dataclass(frozen=True, slots=True)
class Progress:
    stage: Literal["reading", "embedding"]
    done: int
    """Files while reading, and chunks while embedding."""
    total: int


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Report:
    files: int
    chunks: int
    embedded: int
    """How many of the chunks have a vector."""
    embedder: str
    """Empty if the search is meant to go by words alone."""
    skipped: tuple[Skipped, ...] = ()
    """Not counting what git ignores."""
    note: str = ""
