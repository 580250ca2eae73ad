"""One view's passages in memory: numbers and hashes, never the text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from transom.knowledge.vectors import Passage
from transom_workers.knowledge.search.bm25 import Postings
from transom_workers.knowledge.search.vectors import Vectors

_ROW = np.dtype(
    [
        ("message", "i8"),
        ("at", "f8"),
        ("start", "i4"),
        ("stop", "i4"),
        ("tokens", "i4"),
        ("traits", "i4"),
        ("speaker", "i4"),
    ]
)


@dataclass(frozen=True, slots=True)
class PassageTable:
    """A search holds one while the next is made. They share `vectors`, which is only ever added to."""

    through: int = 0
    """The last message that was read."""
    rows: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, _ROW))
    """In the transcript's order. A row's `speaker` is a position in `speakers`."""
    speakers: tuple[str, ...] = ()
    postings: Postings = field(default_factory=Postings)
    vectors: Vectors = field(default_factory=Vectors)

    @property
    def nbytes(self) -> int:
        return self.rows.nbytes + self.postings.nbytes + self.vectors.nbytes

    def extended(self, passages: Sequence[Passage], through: int) -> "PassageTable":
        passages = sorted((each for each in passages if each.stop), key=lambda each: (each.message, each.start))
        speakers = {name: number for number, name in enumerate(self.speakers)}
        rows = [(*each[:6], speakers.setdefault(each.speaker, len(speakers))) for each in passages]
        vectors = {row: each.vector for row, each in enumerate(passages, len(self.rows)) if each.vector}
        self.vectors.put(list(vectors), list(vectors.values()))
        postings = self.postings.extended([each.terms for each in passages])
        # As bytes, because numpy copies records field by field, ten times slower.
        joined = np.concatenate([self.rows.view(np.uint8), np.array(rows, _ROW).view(np.uint8)]).view(_ROW)
        return PassageTable(through, joined, tuple(speakers), postings, self.vectors)

    def count_through(self, message: int | None) -> int:
        """How many rows belong to messages up to this one."""
        if message is None or message >= self.through:
            return len(self.rows)
        return int(self.rows["message"].searchsorted(message, "right"))

    def add_vectors(self, passages: Sequence[Passage]) -> None:
        """For rows that are here already."""
        vectors = {(each.message, each.start): each.vector for each in passages if each.vector}
        rows = np.flatnonzero(np.isin(self.rows["message"], [message for message, _ in vectors]))
        self.vectors.put(rows.tolist(), [vectors[place] for place in self.rows[rows][["message", "start"]].tolist()])
