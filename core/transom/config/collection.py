"""A collection: indexed files with readers, or an address, of their own."""

from pathlib import Path

from transom.config.table import Table
from transom.identity.rights import FOR_EVERYONE, Resource


class Collection(Table):
    name: str
    paths: tuple[Path, ...]
    """Folders and files to index. They may lie inside `index_paths`, or inside another collection."""
    roles: tuple[str, ...] | None = None
    """Who may use it in their own DM. With neither this nor `groups`, everyone may, everywhere."""
    groups: tuple[str, ...] | None = None
    """The rooms where everyone may use it, such as `slack:C0123`. In any other room nobody may."""
    url: str | None = None
    """Where a cited file is opened. `{path}` stands for its path inside the collection's folder."""

    @property
    def is_restricted(self) -> bool:
        return self.roles is not None or self.groups is not None

    @property
    def resource(self) -> Resource:
        if not self.is_restricted:
            return FOR_EVERYONE
        return Resource(frozenset(self.roles or ()), is_knowledge=True, groups=frozenset(self.groups or ()))
