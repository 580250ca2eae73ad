"""Finding where the text is now of each document that a conversation has read. Rights to old answers go by that."""

import asyncio
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace

from transom.config.schema import Rag
from transom.db.store import Store
from transom.knowledge import index, origins
from transom.knowledge.origins import UNCHECKED, Origin, Whereabouts
from transom_workers.knowledge.index.catalog import Entry


class Places:
    """The indexed files, by name and by content."""

    def __init__(self, files: Mapping[str, Entry], rag: Rag) -> None:
        self._files = files
        self._rag, self._layout = rag, rag.layout
        self._copies: defaultdict[str, list[Entry]] = defaultdict(list)
        self._changed_at: dict[str, float] = {}
        for entry in files.values():
            self._copies[entry.document.content].append(entry)
            for name in entry.source.coverage.collections:
                self._changed_at[name] = max(entry.source.changed_at, self._changed_at.get(name, 0))

    def of(self, origin: Origin) -> Whereabouts:
        at_its_path, copies = self._files.get(origin.path), self._copies.get(origin.digest, [])
        if at_its_path and at_its_path in copies:  # A copy elsewhere is another file.
            return self._in(at_its_path.document.collections)
        if copies:  # It was moved or renamed.
            return self._in(name for each in copies for name in each.document.collections)
        before = origin.whereabouts.collections
        if at_its_path:  # It was edited, and what it lost may have gone into any file that has changed since.
            changed = (name for name, at in self._changed_at.items() if at >= origin.since)
            return self._in([*before, *at_its_path.document.collections, *changed])
        # Nothing tells a file that was deleted from one that was moved and edited.
        return Whereabouts(before, self._layout, lost=True)

    def _in(self, collections: Iterable[str]) -> Whereabouts:
        return Whereabouts(self._rag.restricted_among(collections), self._layout)


async def doubt_missing(store: Store, paths: Container[str]) -> None:
    """Close what was moved while no worker ran, without waiting until every file has been read."""
    missing = (each for each in await store.read(origins.in_all_scopes) if each.path not in paths)
    if lost := {each: replace(each.whereabouts, lost=True) for each in missing if not each.whereabouts.lost}:
        await store.write(origins.move, lost)


async def check_old(store: Store, files: Mapping[str, Entry]) -> None:
    """Give a digest to each of these files that an earlier release read, before any of them is served.

    That release also read hidden parts. Its passages stay closed unless the file is unchanged, and hides nothing.
    """
    if not (old := {each: files[each.path] for each in await store.read(origins.without_digest) if each.path in files}):
        return
    whole = await store.read(index.read_whole, [entry.key for entry in old.values()])
    contents = {}
    for origin, entry in old.items():
        is_clean = origin.content != UNCHECKED or (entry.key in whole and entry.source.changed_at <= origin.since)
        contents[origin] = entry.document.content if is_clean else f"{UNCHECKED}:{entry.document.content}"
    await store.write(origins.set_contents, contents)


async def follow(store: Store, rag: Rag, files: Mapping[str, Entry]) -> None:
    """Store the whereabouts that these files have changed."""
    known = await store.read(origins.in_all_scopes)
    if known and (moved := await asyncio.to_thread(_moved, known, files, rag)):
        await store.write(origins.move, moved)


def _moved(known: Iterable[Origin], files: Mapping[str, Entry], rag: Rag) -> dict[Origin, Whereabouts]:
    places = Places(files, rag)
    return {origin: now for origin in known if (now := places.of(origin)) != origin.whereabouts}
