"""What sort of file a path names."""

import re
from enum import IntEnum
from pathlib import PurePosixPath

from transom_workers.knowledge.documents.reader import CONVERTED

MARKDOWN = frozenset({".md", ".markdown", ".mdx", *CONVERTED})
_PROSE = MARKDOWN | {"", ".rst", ".txt", ".text", ".adoc", ".csv", ".tsv"}
_TEST = re.compile(r"(?:^|/)(?:tests?|__tests__|testdata)/|(?:^|/)(?:test_|conftest\.)[^/]*$|[._](?:test|spec)\.\w+$")
_CHANGES = re.compile(r"(?:changelog|changes|release[_-]?notes)(?:\.(?:md|rst|txt))?", re.IGNORECASE)
_GENERATED = re.compile(r"PKG-INFO|go\.sum|.*(?:\.lock|-lock\.\w+|\.min\.\w+|\.map|\.svg)")


class Kind(IntEnum):
    CODE = 0
    PROSE = 1
    TEST = 2
    CHANGES = 3
    GENERATED = 4


def suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def is_prose(path: str) -> bool:
    return suffix(path) in _PROSE


def is_document(path: str) -> bool:
    """Whether its name alone shows that it was written for people to read."""
    return bool(suffix(path)) and is_prose(path)


def kind(path: str) -> Kind:
    name = path.rpartition("/")[2]
    if _GENERATED.fullmatch(name):
        return Kind.GENERATED
    if _CHANGES.fullmatch(name):
        return Kind.CHANGES
    if is_prose(path):
        return Kind.PROSE
    return Kind.TEST if _TEST.search(path) else Kind.CODE
