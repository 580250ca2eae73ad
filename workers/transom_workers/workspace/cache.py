"""What was made from a file, kept for as long as the file stays the same."""

import os
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from cachetools import LRUCache

from transom.errors import Refused
from transom_workers.workspace.folder import Folder

Raw = TypeVar("Raw", bound=Hashable)
Value = TypeVar("Value")

# Timestamps move in ticks, of up to two seconds. A file that was read within a tick of its last change can change
# again and keep its stamp, so it is compared by content until it is older than that. Git's index does the same.
TICK_NS = 2_500_000_000


@dataclass(frozen=True, slots=True)
class _Entry(Generic[Value]):
    stamp: tuple[int, ...] | None
    """None while the stamp cannot be trusted."""
    digest: int
    value: Value


class Cache(Generic[Value]):
    def __init__(self) -> None:
        self._entries = LRUCache[str, _Entry[Value]](4096)

    def get(self, path: str, read: Callable[[], Raw], parse: Callable[[Raw], Value]) -> Value:
        """One stat call when nothing changed. `parse` runs once for each change of content, so it may log."""
        stamp = _stamp(path)
        entry = self._entries.get(path)
        if entry is None or stamp is None or entry.stamp != stamp:
            raw = read()
            digest = hash(raw)
            value = entry.value if entry and entry.digest == digest else parse(raw)
            entry = self._entries[path] = _Entry(stamp, digest, value)
        return entry.value


def _stamp(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (building a Path costs more than the call)
    except OSError as error:
        return (error.errno or 0,)
    if time.time_ns() - status.st_ctime_ns < TICK_NS:
        return None
    return (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Listings:
    """The names in folders. A folder that cannot be listed has none."""

    def __init__(self) -> None:
        self._cache = Cache[frozenset[str]]()

    def names(self, path: str) -> frozenset[str]:
        def read() -> frozenset[str]:
            try:
                return frozenset(os.listdir(path))  # noqa: PTH208
            except OSError:
                return frozenset()

        return self._cache.get(path, read, lambda names: names)


def attempt(folder: Folder, name: str) -> bytes | str:
    """A file's bytes, or the reason why it cannot be read."""
    try:
        return folder.read((name,))
    except Refused as error:
        return str(error)
