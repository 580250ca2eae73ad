"""Which collections hold a file."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from transom.config.collection import Collection
from transom.config.schema import Config

_Identity = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Coverage:
    collections: tuple[str, ...] = ()
    """Whoever reads the file needs every one of them."""
    url: str = ""
    """From the innermost that has one."""


class Collections:
    """As the disk is now. A folder is known by its inode too, so that no other spelling of its path gets round it."""

    def __init__(self, config: Config) -> None:
        rag = config.context.rag
        self._at: defaultdict[Path | _Identity | None, list[Collection]] = defaultdict(list)
        self._folders: dict[Path, list[tuple[Path, Collection]]] = {}
        self.stand_ins: dict[Path, Path] = {}
        """For a restricted path that is missing, the indexed folder that is restricted in its place."""
        roots = {_identity(config.folder / path) for path in rag.paths}
        for collection in rag.collections:
            for path in (config.folder / each for each in collection.paths):
                self._at[Path(os.path.realpath(path))].append(collection)
                if identity := _identity(path):
                    self._at[identity].append(collection)
                elif collection.is_restricted and (around := _indexed_folder_around(path, roots)):
                    # It was misspelled or renamed, and its files are probably still there under another name.
                    self._at[_identity(around)].append(collection.model_copy(update={"url": None}))
                    self.stand_ins[path] = around

    def of(self, file: Path) -> Coverage:
        """`file` is a real path."""
        if not self._at:
            return Coverage()
        holders = [*self._starting_at(file, base=file.parent), *self._around(file.parent)]
        urls = (_url(each.url, file.relative_to(base)) for base, each in holders if each.url)
        return Coverage(tuple(sorted({each.name for _, each in holders})), next(urls, ""))

    def _around(self, folder: Path) -> list[tuple[Path, Collection]]:
        """The innermost first."""
        if folder not in self._folders:
            outer = [] if folder == folder.parent else self._around(folder.parent)
            self._folders[folder] = [*self._starting_at(folder, base=folder), *outer]
        return self._folders[folder]

    def _starting_at(self, path: Path, base: Path) -> list[tuple[Path, Collection]]:
        return [(base, collection) for key in (path, _identity(path)) for collection in self._at.get(key, ())]


def _identity(path: Path) -> _Identity | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _indexed_folder_around(missing: Path, roots: Iterable[_Identity | None]) -> Path | None:
    nearest = next(filter(_identity, Path(os.path.realpath(missing)).parents))
    is_indexed = {_identity(each) for each in (nearest, *nearest.parents)}.intersection(filter(None, roots))
    return nearest if is_indexed else None


def _url(template: str, path: Path) -> str:
    return template.replace("{path}", quote(os.fsencode(path.as_posix())))
