"""The index as the rest of Transom uses it."""

import asyncio
import logging
import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from transom.config.schema import Config
from transom.db.store import Store, StoreUnavailable
from transom.identity.rights import Viewer
from transom.knowledge import index, vectors
from transom.knowledge.provenance import Document
from transom.knowledge.reports import Size
from transom.tasks import Backoff, wait_for
from transom.traces.omissions import Omission, Tell
from transom_workers.knowledge.index.catalog import Catalog, Entry
from transom_workers.knowledge.index.embedding import Embedding, WidthChanged
from transom_workers.knowledge.index.kinds import suffix
from transom_workers.knowledge.index.picking import pick
from transom_workers.knowledge.index.ranking import Embedded, rank
from transom_workers.knowledge.index.records import Found, Hit, Progress, Report, Skipped
from transom_workers.knowledge.index.sync import Synchronizer
from transom_workers.knowledge.index.watch import watch
from transom_workers.knowledge.search.dialogue import is_small_talk, refers_back
from transom_workers.knowledge.search.embedder import Embedder, NoEmbedder
from transom_workers.knowledge.search.remote import RemoteEmbedder
from transom_workers.knowledge.search.words import gist, terms
from transom_workers.models import Models

log = logging.getLogger(__name__)

RETRY_SECONDS = 5.0
_LONGEST_RETRY = 300.0
_PRUNE_SECONDS = 86_400
START_SECONDS = 2.0
"""Turns that were queued across a restart would find nothing, so until this long after it they let the index load."""

_LOADING = Omission("The files are still being indexed, so not all of them were searched.", "Ask again in a moment.")
_BROKEN = Omission(
    "Indexing has failed, so not all of the files were searched.", "Tell an admin: the log has the cause."
)
_ABSENT = Omission(
    "An indexed folder is missing, and was not searched.", "An admin can run `transom doctor`.", "sometimes"
)
_CHANGING = Omission("A file that matches has just changed, and was not read.", "Ask again in a moment.")
_BY_WORDS = Omission("Some files were searched only for the same words, and not by meaning.", tell="sometimes")


def _silently(_: Progress) -> None:
    pass


class Index:
    def __init__(self, config: Config, store: Store, models: Models, local_embedder: Embedder | None) -> None:
        self._settings = config.context.rag
        self._store = store
        self._files = Synchronizer(config, store)
        embedder, self._problem = _choose_embedder(config, models, local_embedder)
        self._embedding = Embedding(config, store, embedder) if embedder else None
        self._embedding_lock = asyncio.Lock()
        self._narrowed: tuple[Catalog, dict[frozenset[str], Catalog]] = Catalog(), {}
        """The newest catalog that was searched, and what is left of it for each kind of reader."""
        self._suffixes: tuple[object, frozenset[str]] = None, frozenset()
        self._new_width = 0
        self._pruned_at = float("-inf")
        self._running = self._failing = False
        self._started_at = 0.0
        self._files_changed, self._chunks_changed, self._read = asyncio.Event(), asyncio.Event(), asyncio.Event()

    async def run(self) -> None:
        """Index, then follow the files until cancelled. Edits are taken in while embedding is still under way."""
        if not self._settings.active:
            return
        self._running, self._started_at = True, time.monotonic()
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._keep_reading())
                group.create_task(self._keep_embedding())
                await self._read.wait()
                await watch(lambda: self._files.scan, self._files_changed.set)
        except Exception:
            self._failing = True
            raise
        finally:
            self._running = False

    async def build(self, progress: Callable[[Progress], None] = _silently) -> Report:
        """Return when the index is complete, or is as complete as it can be with no embedder."""
        if self._settings.active:
            await self._files.sync(progress)
            await self._embed(progress)
        return self._report()

    async def status(self) -> Report:
        """How far the index is. Makes no embeddings, and downloads nothing."""
        await self._open()
        return self._report()

    async def collection_sizes(self) -> dict[str, Size]:
        """By name. One that holds no file is left out."""
        return await asyncio.to_thread(self._files.catalog.collection_sizes)

    async def search(
        self,
        query: str,
        *,
        top_k: int | None = None,
        remote: bool = True,
        earlier: str = "",
        viewer: Viewer | None = None,
    ) -> Found:
        """With `remote=False` the query is sent to no server. `earlier`, what a follow-up would be about, never is.

        It finds what the viewer may read. Without one, it finds only what everyone may.
        """
        query = gist(query)
        if not self._settings.active or (is_small_talk(query) and not (earlier and refers_back(query))):
            return Found()
        await self._open()
        omissions = self._unsearched()
        catalog, embedded, problem = await self._readable(viewer), None, self._problem
        hits: list[Hit] = []
        if catalog.size:
            try:
                embedded = await self._embed_query(query, catalog, remote)
            except NoEmbedder as error:
                problem = str(error)
            hits, outdated = await self._hits(catalog, query, embedded, top_k or self._settings.top_k, earlier)
            omissions += [_CHANGING] if outdated else []
        note = self._note(catalog, problem, by_meaning=embedded is not None)
        if note and self._embedding and not omissions:
            omissions.append(_BY_WORDS)
        omissions += await self._unreadable(query, self._closed_to(viewer))
        omissions += dict.fromkeys(each for hit in hits for each in hit.omissions)
        return Found(tuple(hits), note, tuple(omissions))

    def _unsearched(self) -> list[Omission]:
        if self._failing:
            return [_BROKEN]
        if not self._files.synced or self._files.unread:
            return [_LOADING]
        return [_ABSENT] if self._files.scan.absent else []

    async def _unreadable(self, query: str, closed: frozenset[str]) -> list[Omission]:
        """Many folders always hold such a file, so the asker is told only if the question seems to name one."""
        paths = [each.path for each in self._files.unreadable if closed.isdisjoint(each.collections)]
        if not paths:
            return []
        tell: Tell = "always" if await asyncio.to_thread(_names_any, query, paths) else "never"
        text = f"{len(paths):,} of the indexed documents could not be read or searched."
        return [Omission(text, "An admin can run `transom index`.", tell, how="Say so if you lack the answer.")]

    async def holds(self, path: str, viewer: Viewer) -> bool:
        """Whether the file is indexed, and the viewer may read it."""
        await self._open()
        return path in (await self._readable(viewer)).files

    def resolve(self, path: str) -> Path | None:
        """The real file, if it is indexed and still as it was when it was checked for secrets."""
        entry = self._entry(path)
        return entry.source.file if entry and entry.source.unchanged() else None

    def document(self, path: str) -> Document | None:
        entry = self._entry(path)
        return entry.document if entry else None

    def _entry(self, path: str) -> Entry | None:
        files = self._files.catalog.files
        entry = files.get(os.path.normpath(path).replace(os.sep, "/"))
        if entry is None and Path(path).is_absolute():
            with suppress(OSError, ValueError):
                real = Path(os.path.realpath(path))
                entry = next((each for each in files.values() if each.source.file == real), None)
        return entry

    def suffixes(self) -> frozenset[str]:
        catalog = self._files.catalog
        if self._suffixes[0] is not catalog.files:
            self._suffixes = catalog.files, frozenset(map(suffix, catalog.files))
        return self._suffixes[1]

    def paths(self) -> Sequence[str]:
        return sorted(self._files.catalog.files)

    def _closed_to(self, viewer: Viewer | None) -> frozenset[str]:
        restricted = frozenset(each.name for each in self._settings.collections if each.is_restricted)
        return viewer.closed_collections if viewer else restricted

    async def _readable(self, viewer: Viewer | None) -> Catalog:
        whole, closed = self._files.catalog, self._closed_to(viewer)
        if not closed:
            return whole
        if self._narrowed[0] is not whole:
            self._narrowed = whole, {}
        known = self._narrowed[1]
        if closed not in known:
            known[closed] = await asyncio.to_thread(whole.without_collections, closed)
        return known[closed]

    async def _open(self) -> None:
        """With no `run` behind it, as in a single command, the first use reads the files and the stored vectors."""
        if self._running:
            await wait_for(self._read, self._started_at + START_SECONDS - time.monotonic())
        elif self._settings.active and not self._files.synced:
            await self._files.sync(_silently)
            await self._load_vectors()

    async def _load_vectors(self) -> None:
        if self._embedding and not self._embedding_lock.locked():
            async with self._embedding_lock:
                with suppress(WidthChanged):  # The next build sorts it out.
                    await self._embedding.load(self._files.catalog)

    async def _embed_query(self, query: str, catalog: Catalog, remote: bool) -> Embedded | None:
        if not self._embedding or not catalog.vectors.width:
            return None
        embedder = self._embedding.embedder
        if isinstance(embedder, RemoteEmbedder) and not remote:
            raise NoEmbedder("this message may not go to the embedding server")
        vector = await embedder.embed_query(query)
        if len(vector) != catalog.vectors.width:
            self._new_width = len(vector)
            self._chunks_changed.set()
            raise NoEmbedder("the embedding model has changed, and the index has to be rebuilt")
        return Embedded(vector, english_only=not isinstance(embedder, RemoteEmbedder))

    async def _hits(
        self, catalog: Catalog, query: str, embedded: Embedded | None, limit: int, earlier: str
    ) -> tuple[list[Hit], bool]:
        """Also whether a passage that matched was passed over, because its file has changed."""
        shortlist = await asyncio.to_thread(rank, catalog, query, embedded, limit, earlier)
        places = {row: catalog.place(row) for row in shortlist.scores}
        stored = await self._store.read(index.chunks, list(places.values()))

        def choose() -> tuple[dict[int, float], bool]:
            # The watcher is a moment behind the disk, and old text must not be served even then.
            texts = {
                row: stored[place].text
                for row, place in places.items()
                if place in stored and catalog.entry_of(row).source.unchanged()
            }
            return pick(catalog, shortlist, texts, limit), len(texts) < len(places)

        rows, outdated = await asyncio.to_thread(choose)
        if outdated:
            self._files_changed.set()
        return [_hit(catalog.entry_of(row), stored[places[row]], score) for row, score in rows.items()], outdated

    async def _keep_reading(self) -> None:
        reported: set[Skipped] = set()
        while True:
            self._files_changed.clear()
            try:
                await self._files.sync(_silently)
                if not self._read.is_set():
                    await self._load_vectors()
            except Exception as error:  # Whatever it was, the turns in this process must go on.
                log.warning("Indexing failed, and will be tried again: %s", error, exc_info=_is_a_bug(error))
                self._failing = True
                await asyncio.sleep(RETRY_SECONDS)
                continue
            self._failing = False
            self._read.set()
            self._chunks_changed.set()
            for each in (skipped := set(self._files.skipped)) - reported:
                log.info("Not indexed: %s: %s", each.path, each.reason)
            reported = skipped
            await self._files_changed.wait()

    async def _keep_embedding(self) -> None:
        backoff = Backoff(RETRY_SECONDS, _LONGEST_RETRY)
        while self._embedding:
            await self._chunks_changed.wait()
            self._chunks_changed.clear()
            try:
                if await self._embed(_silently):
                    backoff.reset()
                    continue
            except Exception as error:
                log.warning("Embedding failed, and will be tried again: %s", error, exc_info=_is_a_bug(error))
            await asyncio.sleep(backoff.pause())
            self._chunks_changed.set()

    async def _embed(self, progress: Callable[[Progress], None]) -> bool:
        """False if there was no embedder to finish with."""
        if not self._embedding:
            return True
        async with self._embedding_lock:
            try:
                await self._embed_all(self._embedding, progress)
            except NoEmbedder as error:
                if str(error) != self._problem:
                    log.warning("The index lacks embeddings: %s", error)
                self._problem = str(error)
                return False
        self._problem = next(iter(self._embedding.refused.values()), "")
        if time.monotonic() - self._pruned_at > _PRUNE_SECONDS:
            # Seldom, so that undoing an edit or switching a branch back finds its vectors still there.
            self._pruned_at = time.monotonic()
            await self._store.write(vectors.drop_unused)
        return True

    async def _embed_all(self, embedding: Embedding, progress: Callable[[Progress], None]) -> None:
        rebuilt = False
        while True:
            if width := self._new_width:
                if rebuilt:
                    raise NoEmbedder("the embedding server answers with vectors of varying width")
                await self._store.write(vectors.drop_other_widths, embedding.embedder.name, width)
                await self._files.forget_vectors()
                self._new_width, rebuilt = 0, True
            try:
                return await embedding.complete(lambda: self._files.catalog, progress)
            except WidthChanged:
                self._new_width = len((await embedding.embedder.embed(["width"]))[0])

    def _note(self, catalog: Catalog, problem: str, *, by_meaning: bool) -> str:
        if not self._files.synced:
            return "still indexing"
        missing = int(catalog.unembedded.sum()) if self._embedding else 0
        if not problem:
            state = "still indexing" if self._running else "run `transom index` to finish"
            return f"{state}: {missing:,} of {catalog.size:,} chunks are found by words only" if missing else ""
        if not by_meaning:
            return f"by words only: {problem}"
        return f"{missing:,} of {catalog.size:,} chunks are found by words only: {problem}" if missing else ""

    def _report(self) -> Report:
        catalog = self._files.catalog
        embedded = catalog.size - int(catalog.unembedded.sum())
        name = self._embedding.embedder.name if self._embedding else ""
        note = self._note(catalog, self._problem, by_meaning=embedded > 0) if self._settings.active else ""
        return Report(len(catalog.files), catalog.size, embedded, name, self._files.skipped, note, self._files.unread)


def _names_any(query: str, paths: Sequence[str]) -> bool:
    """Whether the query has at least half of the words in some file's name."""
    asked = set(terms(query))
    names = (set(terms(re.sub(r"[\W_\d]+", " ", Path(path).stem))) for path in paths)
    return any(name and 2 * len(name & asked) >= len(name) for name in names)


def _hit(entry: Entry, chunk: index.Chunk, score: float) -> Hit:
    file = entry.source
    url = file.coverage.url
    if url and "#" not in url and chunk.part and suffix(file.path) == ".pdf":
        url += f"#page={chunk.part.first}"  # A browser opens a PDF there.
    return Hit(
        file.path,
        chunk.first_line,
        chunk.last_line,
        chunk.text,
        chunk.tokens,
        chunk.document_title,
        chunk.part,
        score,
        url,
        file.coverage.collections,
        chunk.left_out,
        entry.document.content,
    )


def _choose_embedder(config: Config, models: Models, local: Embedder | None) -> tuple[Embedder | None, str]:
    """The embedder, or why there is none."""
    settings = config.context.rag
    if settings.model == "none":
        return None, 'context.rag.model is "none"'
    if model := config.embedding_model:
        profile = next((each for each in config.profiles if each.name == settings.profile), None)
        # Two servers may mean different things by one name. An address can hold a key, so only its digest is kept.
        server = f" at {sha256(profile.base_url.encode()).hexdigest()[:8]}" if profile and profile.base_url else ""
        return RemoteEmbedder(models, settings.profile, model, model + server), ""
    return local, "" if local else "there is no embedder"


def _is_a_bug(error: Exception) -> bool:
    return not isinstance(error, StoreUnavailable)
