"""Keeping the store and the catalog in step with the files.

A process serves only the versions that it sees on its own disk. The store is shared, so each is cut and embedded once.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from transom.config.schema import Config
from transom.db.store import Store
from transom.knowledge import index
from transom.knowledge.index import Document, Known
from transom.tasks import in_slow_thread
from transom_workers.isolation.pool import Aborted, isolated
from transom_workers.knowledge.index import placing, reading
from transom_workers.knowledge.index.catalog import Catalog
from transom_workers.knowledge.index.kinds import is_document
from transom_workers.knowledge.index.reading import Reading
from transom_workers.knowledge.index.records import Progress, Skipped
from transom_workers.knowledge.index.sources import Exclusions, Scan, SourceFile, Sources

_BATCH_FILES = 200
_BATCH_CHUNKS = 1000
_BATCH_SECONDS = 2.0
_TOLERATED_DEAD_ROWS = 1000
_OWNER = "the index"


@dataclass(slots=True)
class _Batch:
    """Files that are stored, and become searchable, together."""

    readings: dict[SourceFile, Reading] = field(default_factory=dict)
    new: list[Document] = field(default_factory=list)
    stamps: dict[str, str] = field(default_factory=dict)
    """By key, for the files that had to be opened."""
    started: float = field(default_factory=time.monotonic)

    @property
    def full(self) -> bool:
        chunks = sum(len(document.chunks) for document in self.new)
        late = time.monotonic() - self.started > _BATCH_SECONDS
        return len(self.readings) >= _BATCH_FILES or chunks >= _BATCH_CHUNKS or late


class _Reader:
    """Finds out what each file holds, with as little work as the store allows."""

    def __init__(self, stored: Mapping[str, Known], exclusions: Exclusions, chunk_size: int) -> None:
        self._exclusions, self._chunk_size = exclusions, chunk_size
        self._by_path: defaultdict[str, dict[str, Known]] = defaultdict(dict)
        for key, known in stored.items():
            self._by_path[known.path][key] = known

    async def read_into(self, batch: _Batch, source: SourceFile) -> None:
        versions = self._by_path[source.path]
        stamp = reading.stamp(source, self._exclusions, self._chunk_size)
        if key := next((key for key, known in versions.items() if known.stamp == stamp), ""):
            batch.readings[source] = Reading(key, versions[key].problem)
            return
        try:
            read = partial(reading.read, source, set(versions), self._exclusions, self._chunk_size)
            found = await isolated(_OWNER, source.path, read)
        except Aborted as error:
            found = Reading(problem=reading.as_reason(source.path, error))
        if found.key:
            batch.stamps[found.key] = stamp
            found = replace(found, problem=(found.new or versions[found.key]).problem)
        if found.new:
            batch.new.append(found.new)
        batch.readings[source] = replace(found, new=None)


class Synchronizer:
    def __init__(self, config: Config, store: Store) -> None:
        self.catalog = Catalog()
        self.scan = Scan()
        self.synced = False
        """Whether every file has been looked at once."""
        self.unreadable: tuple[Skipped, ...] = ()
        """The documents of which nothing could be indexed, as of the last `sync`."""
        self._store = store
        self._config = config
        self._sources: Sources | None = None
        self._readings: dict[SourceFile, Reading] = {}
        self._served: set[str] = set()
        self._lock = asyncio.Lock()

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        problems = {
            source.path: Skipped(source.path, each.problem, source.coverage.collections)
            for source, each in self._readings.items()
            if each.problem
        }
        return tuple(each for _, each in sorted((self.scan.skipped | problems).items()))

    @property
    def unread(self) -> int:
        return max(len(self.scan.sources) - len(self._readings), 0)

    async def sync(self, progress: Callable[[Progress], None]) -> None:
        async with self._lock:
            self._sources = sources = self._sources or await asyncio.to_thread(Sources, self._config)
            self.scan = await in_slow_thread(sources.scan)
            if not self.synced:
                await placing.doubt_missing(self._store, self.scan.sources)
            stored = await self._store.read(index.known)
            changed, gone = await asyncio.to_thread(self._compare, stored)
            # Edits leave dead rows behind. When they outnumber the rest, a new catalog is read from the store.
            afresh = len(self.catalog.live) > 2 * self.catalog.size + _TOLERATED_DEAD_ROWS
            if afresh:
                changed = [source for source in self.scan.sources.values() if not self._failed(source)]
            catalog = Catalog() if afresh else self.catalog.without(gone)
            if gone:  # Their text is closed at once, and not only when all the new files have been read.
                await placing.follow(self._store, self._config.context.rag, self.catalog.without(gone).files)
            done, total = len(self.scan.sources) - len(changed), len(self.scan.sources)
            progress(Progress("reading", done, total))
            reader = await asyncio.to_thread(_Reader, stored, sources.exclusions, self._config.context.rag.chunk_size)
            batch = _Batch()
            for source in changed:
                await reader.read_into(batch, source)
                if batch.full or source is changed[-1]:
                    catalog = await self._add(catalog, batch)
                    await placing.check_old(self._store, catalog.files)
                    if not afresh:
                        self.catalog = catalog
                    progress(Progress("reading", done := done + len(batch.readings), total))
                    batch = _Batch()
            self.catalog = catalog
            await placing.follow(self._store, self._config.context.rag, catalog.files)
            await self._remove_outdated(stored)
            skipped = await asyncio.to_thread(lambda: self.skipped)
            self.unreadable = tuple(
                each for each in skipped if is_document(each.path) and each.path not in catalog.files
            )
            self.synced = True

    async def forget_vectors(self) -> None:
        async with self._lock:
            self.catalog = self.catalog.without_vectors()

    def _failed(self, source: SourceFile) -> bool:
        """Such a file is tried again when it changes, or after a restart."""
        return source in self._readings and not self._readings[source].key

    def _compare(self, stored: Mapping[str, Known]) -> tuple[list[SourceFile], list[str]]:
        """The files to read, and the paths whose entries no longer hold."""
        sources = self.scan.sources
        self._readings = {
            source: each
            for source, each in self._readings.items()
            # Missing from the store: a worker that had another version of the file removed ours.
            if sources.get(source.path) == source and (each.key in stored or not each.key)
        }
        changed = [source for source in sources.values() if source not in self._readings]
        return changed, [path for path in self.catalog.files if path not in sources]

    async def _add(self, catalog: Catalog, batch: _Batch) -> Catalog:
        if batch.stamps:
            await self._store.write(index.add, batch.new, batch.stamps)
        outlines = await self._store.read(index.outlines, [each.key for each in batch.readings.values()])
        keys = {source: each.key for source, each in batch.readings.items() if each.key in outlines or not each.problem}
        unreadable = [source.path for source in batch.readings if source not in keys]
        catalog = await asyncio.to_thread(lambda: catalog.without(unreadable).including(keys, outlines))
        self._readings |= batch.readings
        self._served.update(each.key for each in batch.readings.values())
        return catalog

    async def _remove_outdated(self, stored: Mapping[str, Known]) -> None:
        """Remove what this process has stopped serving and, at the start, what earlier ones left behind."""
        serving = {each.key for each in self._readings.values()}
        if not self.synced:
            # A path that this machine lacks may be one that others have.
            absent = tuple(f"{name}/" for name in self.scan.absent)
            self._served.update(key for key, known in stored.items() if not f"{known.path}/".startswith(absent))
        outdated = sorted(self._served - serving)
        for start in range(0, len(outdated), _BATCH_FILES):
            await self._store.write(index.remove, outdated[start : start + _BATCH_FILES])
        self._served = serving
