"""Hidden text and shapes in RTF, and tracked deletions, which the converter would read as text."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from transom_workers.knowledge.documents.hidden.trees import TRACKED, Stripped, Style, style_hides

_TOKEN = re.compile(rb"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_HIDING = re.compile(rb"\\v(?![a-z])|fHidden|\\deleted|\\revised")
_TRACKING = re.compile(rb"\\(?:deleted|revised)\b")
_HIDDEN_SHAPE = re.compile(rb"\\sn\s+fHidden\s*\}\s*\{\s*\\sv\s+1")
_CHARACTERS = re.compile(rb"u|tab|bullet|e[mn](?:dash|space)|[lr](?:dbl)?quote|chftn")
_ATTACHED = (b"footnote", b"field", b"shp", b"shpgrp", b"pict", b"shppict", b"object")
"""Groups that set their own formatting, and are hidden if the place where they stand is."""
_TABLES = (b"fonttbl", b"colortbl", b"stylesheet", b"listtable", b"listoverridetable", b"info")


@dataclass(slots=True)
class _Group:
    own: bool | None = None
    """What `\\v` says, which decides before any style."""
    character_style: bool = False
    paragraph_style: bool = False
    deleted: bool = False
    sealed: bool = False
    """Hidden to its end, whatever it sets."""
    table: bytes = b""
    opened_by: bytes = b""

    @property
    def hidden(self) -> bool:
        by_style = self.character_style or self.paragraph_style
        return self.sealed or self.deleted or (by_style if self.own is None else self.own)


def strip(data: bytes) -> Stripped:
    """Only characters go. Every brace and other control word stays, so the document keeps its shape."""
    if not _HIDING.search(data):
        return Stripped(data, set())
    styles: dict[Hashable, Style] = {}
    defining: Hashable = None
    groups, kept, kinds = [_Group()], [], set()
    for token, word, number, position in _tokens(data):
        group = groups[-1]
        if token == b"{":
            groups.append(replace(group, opened_by=b""))
            defining = (b"s", 0) if group.opened_by == b"stylesheet" else defining
        elif token == b"}":
            groups = groups[:-1] or groups
        elif group.table:
            if group.table == b"stylesheet":
                defining = _define(styles, defining, word, number)
        elif word and not _CHARACTERS.fullmatch(word):
            if word == b"sn" and _HIDDEN_SHAPE.match(data, position):
                shape = max(
                    (depth for depth, each in enumerate(groups) if each.opened_by in _ATTACHED), default=len(groups)
                )
                for each in groups[shape:]:
                    each.sealed = True
            _apply(group, styles, word, number)
        elif group.hidden and token != b"\\*" and token.strip(b"\r\n"):
            kinds.update(["text"] if token.strip() and not group.deleted else [])
            token = b"{}"  # It keeps a control word before it apart from the text after it.
        kept.append(token)
    return Stripped(b"".join(kept), kinds, frozenset([TRACKED] if _TRACKING.search(data) else []))


def _tokens(data: bytes) -> Iterator[tuple[bytes, bytes, int | None, int]]:
    """Each token with its position and, of a control word, its name and its number."""
    position = 0
    while match := _TOKEN.match(data, position):
        word, number = match[1] or b"", int(match[2]) if match[2] else None
        end = match.end() + (max(number or 0, 0) if word == b"bin" else 0)
        yield data[position:end], word, number, position
        position = end


def _define(styles: dict[Hashable, Style], name: Hashable, word: bytes, number: int | None) -> Hashable:
    """Take in one word of the style sheet. Return the name of the style that is being defined."""
    style = styles.get(name, Style(None, None))
    if word in (b"s", b"cs", b"ds", b"ts"):
        return (word if word in (b"ds", b"ts") else b"s"), number  # Paragraph and character styles share their numbers.
    if word == b"v":
        styles[name] = style._replace(hides=number != 0)
    elif word == b"sbasedon":
        styles[name] = style._replace(parent=(b"s", number))
    return name


def _apply(group: _Group, styles: dict[Hashable, Style], word: bytes, number: int | None) -> None:
    group.opened_by = group.opened_by or word
    if word in _TABLES:
        group.table = word
    elif word in _ATTACHED:
        group.sealed = group.hidden
    elif word == b"v":
        group.own = number != 0
    elif word == b"deleted":
        group.deleted = number != 0
    elif word == b"plain":
        group.own, group.character_style, group.deleted = None, False, False
    elif word == b"cs":
        group.character_style = bool(style_hides(styles, (b"s", number)))
    elif word in (b"s", b"pard"):
        group.paragraph_style = bool(style_hides(styles, (b"s", number or 0)))
