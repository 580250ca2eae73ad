"""Keeping the store and the catalog in step with the files.

A process serves only the versions that it sees on its own disk. The store is shared, so each is cut and embedded once.
"""

import asyncio
from collections.abc import Callable, Collection, Iterator, Sequence

from transom.config.schema import Config
from transom.store import Store, index
from transom_workers.knowledge.index import reading
from transom_workers.knowledge.index.catalog import Catalog
from transom_workers.knowledge.index.records import Progress, Skipped
from transom_workers.knowledge.index.sources import Scan, Source, Sources

_BATCH_FILES = 200
_BATCH_BYTES = 2_000_000
_TOLERATED_DEAD_ROWS = 1000


class Synchronizer:
    def __init__(self, config: Config, store: Store) -> None:
        self.catalog = Catalog()
        self.scan = Scan()
        self.synced = False
        """Whether every file has been looked at once."""
        self._store = store
        self._config = config
        self._sources: Sources | None = None
        self._problems: dict[Source, str] = {}
        self._served: set[str] = set()
        self._lock = asyncio.Lock()

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        reasons = self.scan.skipped | {source.path: reason for source, reason in self._problems.items()}
        return tuple(Skipped(*each) for each in sorted(reasons.items()))

    async def sync(self, progress: Callable[[Progress], None]) -> None:
        async with self._lock:
            self._sources = sources = self._sources or await asyncio.to_thread(Sources, self._config)
            self.scan = await asyncio.to_thread(sources.scan)
            stored = await self._store.read(index.paths)
            changed, gone = await asyncio.to_thread(self._compare, stored)
            # Edits leave dead rows behind. When they outnumber the rest, a new catalog is read from the store.
            afresh = len(self.catalog.live) > 2 * self.catalog.size + _TOLERATED_DEAD_ROWS
            if afresh:
                changed = [source for source in self.scan.sources.values() if source not in self._problems]
            catalog = Catalog() if afresh else self.catalog.without(gone)
            done, total = len(self.scan.sources) - len(changed), len(self.scan.sources)
            progress(Progress("reading", done, total))
            for some in _batches(changed):
                catalog = await self._add(catalog, some, stored, sources)
                if not afresh:
                    self.catalog = catalog
                progress(Progress("reading", done := done + len(some), total))
            self.catalog = catalog
            await self._remove_outdated(stored)
            self.synced = True

    async def forget_vectors(self) -> None:
        async with self._lock:
            self.catalog = self.catalog.without_vectors()

    def _compare(self, stored: Collection[str]) -> tuple[list[Source], list[str]]:
        """The files to read, and the paths whose entries no longer hold."""
        sources, files = self.scan.sources, self.catalog.files
        self._problems = {source: why for source, why in self._problems.items() if sources.get(source.path) == source}
        changed = [
            source
            for path, source in sources.items()
            if source not in self._problems
            # Missing from the store: a worker that had another version of the file removed ours.
            and not (path in files and files[path].source == source and files[path].key in stored)
        ]
        return changed, [path for path in files if path not in sources]

    async def _add(
        self, catalog: Catalog, some: Sequence[Source], stored: Collection[str], sources: Sources
    ) -> Catalog:
        size = self._config.context.rag.chunk_size
        batch = await asyncio.to_thread(reading.read, some, stored, sources.exclusions, size)
        if batch.new:
            await self._store.write(index.add, batch.new)
        outlines = await self._store.read(index.outlines, list(batch.keys.values()))
        self._problems |= batch.problems
        self._served.update(batch.keys.values())
        unreadable = [source.path for source in batch.problems]
        return await asyncio.to_thread(lambda: catalog.without(unreadable).including(batch.keys, outlines))

    async def _remove_outdated(self, stored: dict[str, str]) -> None:
        """Remove what this process has stopped serving and, at the start, what earlier ones left behind."""
        serving = {entry.key for entry in self.catalog.files.values()}
        if not self.synced:
            # A path that this machine lacks may be one that others have.
            absent = tuple(f"{name}/" for name in self.scan.absent)
            self._served.update(key for key, path in stored.items() if not f"{path}/".startswith(absent))
        outdated = sorted(self._served - serving)
        for start in range(0, len(outdated), _BATCH_FILES):
            await self._store.write(index.remove, outdated[start : start + _BATCH_FILES])
        self._served = serving


def _batches(sources: Sequence[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    nbytes = 0
    for source in sources:
        batch.append(source)
        nbytes += source.stamp[1]
        if len(batch) == _BATCH_FILES or nbytes > _BATCH_BYTES:
            yield batch
            batch, nbytes = [], 0
    if batch:
        yield batch
