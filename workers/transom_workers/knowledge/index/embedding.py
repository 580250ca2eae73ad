"""Giving every chunk a vector. Workers share the job through claims in the store, so none is paid for twice."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from transom.config.schema import Config
from transom.db.store import Store, StoreUnavailable
from transom.knowledge import index, vectors
from transom_workers.knowledge.index.catalog import Catalog
from transom_workers.knowledge.index.kinds import is_prose
from transom_workers.knowledge.index.reading import embedded_text
from transom_workers.knowledge.index.records import Progress
from transom_workers.knowledge.search.embedder import Embedder, TextRefused
from transom_workers.knowledge.search.remote import RemoteEmbedder
from transom_workers.knowledge.search.vectors import pack

_BATCH = 32
_PAGE = 2000
_LOCAL_WINDOW = 230
"""In our tokens, with room for the title."""
_OTHERS_SECONDS = 0.25


class WidthChanged(Exception):
    """The server has another model under the old name."""


class Embedding:
    def __init__(self, config: Config, store: Store, embedder: Embedder) -> None:
        self.embedder = embedder
        self.refused: dict[str, str] = {}
        """Why, by digest, for the chunks that the embedder will not take. Words still find them."""
        self._vanished: set[str] = set()
        """Chunks that another worker deleted from the store before this one heard of the edit."""
        self._store = store
        self._lease = config.workers.lease_seconds

    async def load(self, catalog: Catalog) -> dict[str, list[int]]:
        """Take the vectors that the store has. Returns the rows that still lack one, by digest."""
        unembedded = await asyncio.to_thread(_unembedded, catalog)
        digests = list(unembedded)
        for start in range(0, len(digests), _PAGE):
            stored = await self._store.read(vectors.embeddings, self.embedder.name, digests[start : start + _PAGE])
            await self._put(catalog, unembedded, stored)
        given_up = self._vanished.union(self.refused)
        return {digest: rows for digest, rows in unembedded.items() if digest not in given_up}

    async def complete(self, current: Callable[[], Catalog], progress: Callable[[Progress], None]) -> None:
        """Return when each row has a vector, whoever made it. Raises NoEmbedder and WidthChanged."""
        while unembedded := await self.load(catalog := current()):
            digests, total, worked = list(unembedded), catalog.size, False
            done = total - sum(map(len, unembedded.values()))
            progress(Progress("embedding", done, total))
            for start in range(0, len(digests), _BATCH):
                batch = digests[start : start + _BATCH]
                if mine := await self._store.write(vectors.claim, self.embedder.name, batch, self._lease):
                    worked = True
                    done += sum(len(unembedded[digest]) for digest in mine)
                    made = await self._make(catalog, {digest: unembedded[digest][0] for digest in mine})
                    await self._put(catalog, unembedded, made)
                    progress(Progress("embedding", done, total))
                if current() is not catalog:
                    break
            if not worked:
                await asyncio.sleep(_OTHERS_SECONDS)
        self._vanished.clear()
        progress(Progress("embedding", catalog.size, catalog.size))

    async def _make(self, catalog: Catalog, claimed: Mapping[str, int]) -> dict[str, bytes]:
        name, made = self.embedder.name, {}
        paths = {entry.key: entry.source.path for entry in map(catalog.entry_of, claimed.values())}
        renewing = asyncio.create_task(self._renew(list(claimed)))
        try:
            chunks = await self._store.read(index.chunks, [catalog.place(row) for row in claimed.values()])
            texts = {chunk.digest: self._parts(chunk, paths[key]) for (key, _), chunk in chunks.items()}
            self._vanished |= claimed.keys() - texts.keys()
            made = await self._embed(list(texts.items())) if texts else {}
            await self._store.write(vectors.save_embeddings, name, made)
            return made
        finally:
            renewing.cancel()
            if unmade := claimed.keys() - made.keys():
                with suppress(StoreUnavailable):  # The claims then run out by themselves.
                    await self._store.write(vectors.hold, name, unmade, 0)

    def _parts(self, chunk: index.Chunk, path: str) -> list[str]:
        """The local model reads only the start of a long chunk. That tells what code is for, but prose moves on."""
        text, middle = chunk.text, chunk.text.find(" ", len(chunk.text) // 2)
        is_cut_off = chunk.tokens >= _LOCAL_WINDOW and not isinstance(self.embedder, RemoteEmbedder)
        parts = [text[:middle], text[middle:]] if is_cut_off and is_prose(path) and middle > 0 else [text]
        return [embedded_text(chunk.title, part) for part in parts]

    async def _embed(self, texts: Sequence[tuple[str, Sequence[str]]]) -> dict[str, bytes]:
        """`texts` pairs each digest with its parts, whose vectors are added up."""
        try:
            made = iter(await self.embedder.embed([part for _, parts in texts for part in parts]))
        except TextRefused as error:
            if half := len(texts) // 2:
                return await self._embed(texts[:half]) | await self._embed(texts[half:])
            self.refused[texts[0][0]] = str(error)
            return {}
        return {digest: pack(np.sum([next(made) for _ in parts], axis=0)) for digest, parts in texts}

    async def _renew(self, digests: Sequence[str]) -> None:
        while True:
            await asyncio.sleep(self._lease / 3)
            with suppress(StoreUnavailable):
                await self._store.write(vectors.hold, self.embedder.name, digests, self._lease)

    @staticmethod
    async def _put(catalog: Catalog, unembedded: dict[str, list[int]], made: Mapping[str, bytes]) -> None:
        if len({catalog.vectors.width, *map(len, made.values())} - {0}) > 1:
            raise WidthChanged
        packed = {row: vector for digest, vector in made.items() for row in unembedded.pop(digest)}
        await asyncio.to_thread(catalog.vectors.put, list(packed), list(packed.values()))


def _unembedded(catalog: Catalog) -> dict[str, list[int]]:
    unembedded: dict[str, list[int]] = {}
    rows = np.flatnonzero(catalog.unembedded)
    for row, digest in zip(rows.tolist(), catalog.digests[rows].tolist(), strict=True):
        unembedded.setdefault(digest.decode(), []).append(row)
    return unembedded
