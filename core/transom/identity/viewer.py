"""Who is reading a scope's text. `Rag.viewer` makes one, and the store hides what is closed to it."""

from dataclasses import dataclass, replace

from transom.identity.people import NOBODY


@dataclass(frozen=True, slots=True)
class Viewer:
    scope: str = ""
    open: frozenset[str] = frozenset()
    """The collections whose text they may read here."""
    closed: frozenset[str] = frozenset()
    """Those that they have no right to. A document in doubt may be in any of these."""
    layout: str = ""
    """As `Rag.layout` is now."""
    outsider: int = NOBODY
    """The reader's id, if they may have been told only the answers to their own turns. The room itself is nobody."""

    def without(self, collections: frozenset[str]) -> "Viewer":
        return replace(self, open=self.open - collections, closed=self.closed | collections)

    def was_told(self, asker: int) -> bool:
        """Whether an answer to this person was said to the viewer."""
        return self.outsider in (NOBODY, asker)

    def may_read(self, collections: frozenset[str], *, in_doubt: bool) -> bool:
        """A collection that has left the config admits nobody."""
        return collections <= self.open and not (in_doubt and self.closed)
