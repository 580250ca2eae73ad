"""The indexed files as one process sees them: a row of numbers for each chunk, and none of the text."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from transom.knowledge.index import Place
from transom.knowledge.provenance import Document
from transom.knowledge.reports import Size
from transom_workers.knowledge.index.kinds import kind
from transom_workers.knowledge.index.sources import SourceFile
from transom_workers.knowledge.search.bm25 import Mask, Postings
from transom_workers.knowledge.search.vectors import Vectors


@dataclass(frozen=True, slots=True)
class Entry:
    source: SourceFile
    key: str
    """A digest of how it was read, a colon, and a digest of its bytes."""
    number: int
    """Its position in `Catalog.history`."""
    rows: range

    @property
    def document(self) -> Document:
        return Document(self.source.path, self.key.rpartition(":")[2], self.source.coverage.collections)


@dataclass(frozen=True, slots=True)
class Catalog:
    """A search holds one while the next is made. Rows are never moved: those of an old version just stop being live."""

    files: Mapping[str, Entry] = field(default_factory=dict)
    history: tuple[Entry, ...] = ()
    kinds: NDArray[np.intp] = field(default_factory=lambda: np.zeros(0, np.intp))
    """By entry. The other arrays go by row."""
    entry: NDArray[np.intp] = field(default_factory=lambda: np.zeros(0, np.intp))
    live: Mask = field(default_factory=lambda: np.zeros(0, np.bool_))
    digests: NDArray[np.bytes_] = field(default_factory=lambda: np.zeros(0, "S32"))
    postings: Postings = field(default_factory=Postings)
    vectors: Vectors = field(default_factory=Vectors)

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.live))

    @property
    def unembedded(self) -> Mask:
        """The live rows that have no vector."""
        return self.live & ~self.vectors.present(len(self.live))

    def collection_sizes(self) -> dict[str, Size]:
        members: dict[str, list[int]] = {}
        for entry in self.files.values():
            for name in entry.source.coverage.collections:
                members.setdefault(name, []).append(entry.number)
        sizes, embedded = {}, ~self.unembedded
        for name, numbers in members.items():
            rows = np.isin(self.entry, numbers)
            sizes[name] = Size(len(numbers), int(rows.sum()), int((rows & embedded).sum()))
        return sizes

    def entry_of(self, row: int) -> Entry:
        return self.history[int(self.entry[row])]

    def place(self, row: int) -> Place:
        entry = self.entry_of(row)
        return entry.key, row - entry.rows.start

    def without(self, paths: Collection[str]) -> "Catalog":
        if not paths:
            return self
        files, live = dict(self.files), self.live.copy()
        for path in paths:
            if entry := files.pop(path, None):
                live[entry.rows.start : entry.rows.stop] = False
        return replace(self, files=files, live=live)

    def without_collections(self, names: frozenset[str]) -> "Catalog":
        """Ranking takes every statistic from the live rows, so in this one those files bear on no score."""
        held = [path for path, entry in self.files.items() if not names.isdisjoint(entry.source.coverage.collections)]
        return self.without(held)

    def without_vectors(self) -> "Catalog":
        return replace(self, vectors=Vectors())

    def including(
        self, keys: Mapping[SourceFile, str], outlines: Mapping[str, Sequence[tuple[str, bytes]]]
    ) -> "Catalog":
        """With these files in place of any earlier versions."""
        touched: dict[str, Entry] = {}
        added: list[Entry] = []
        end = len(self.live)
        for source, key in keys.items():
            old = self.files.get(source.path)
            if old and old.key == key and len(old.rows) == len(outlines.get(key, ())):
                touched[source.path] = replace(old, source=source)
            else:
                rows = range(end, end := end + len(outlines.get(key, ())))
                added.append(Entry(source, key, len(self.history) + len(added), rows))
        # A search checks a row's file through `history`, and would take the old stamp for an edit.
        history = list(self.history)
        for entry in touched.values():
            history[entry.number] = entry
        paths = [entry.source.path for entry in added]
        chunks = [chunk for entry in added for chunk in outlines.get(entry.key, ())]
        rest = self.without(paths)
        return Catalog(
            {**rest.files, **touched, **dict(zip(paths, added, strict=True))},
            (*history, *added),
            np.r_[self.kinds, np.array([kind(path) for path in paths], np.intp)],
            np.r_[self.entry, np.array([entry.number for entry in added for _ in entry.rows], np.intp)],
            np.r_[rest.live, np.ones(len(chunks), np.bool_)],
            np.concatenate([self.digests, np.array([digest for digest, _ in chunks], "S32")]),
            self.postings.extended([terms for _, terms in chunks]),
            self.vectors,
        )
