"""What the formats have in common."""

from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


class Stripped(NamedTuple):
    data: bytes
    kinds: set[str]
    """Of what was taken out, such as "text" or "slides"."""
    unread: frozenset[str] = frozenset()
    """The kinds of what is in sight and will not be read, where only the same walk through the file finds them."""


TRACKED = "tracked changes (the text is as if they were accepted)"


class Style(NamedTuple):
    hides: bool | None
    """None if it leaves that to its parent."""
    parent: Hashable


def style_hides(styles: Mapping[Hashable, Style], name: Hashable) -> bool | None:
    """What a style says, or else the nearest one that it is based on."""
    for _ in styles:  # A damaged file's styles may form a ring.
        if (style := styles.get(name)) is None:
            break
        if style.hides is not None:
            return style.hides
        name = style.parent
    return None


def remove(element: "Element") -> None:
    """The text that follows the element stays."""
    parent, previous = element.getparent(), element.getprevious()
    if previous is None:
        parent.text = (parent.text or "") + (element.tail or "")
    else:
        previous.tail = (previous.tail or "") + (element.tail or "")
    parent.remove(element)


def has_text(element: "Element") -> bool:
    return any(text.strip() for text in element.itertext())


def remove_all(elements: "list[Element]") -> bool:
    """Return whether any of them had text."""
    found = any(map(has_text, elements))
    for element in elements:
        remove(element)
    return found


def remove_invisible(root: "Element", hides: Callable[["Element"], bool | None]) -> bool:
    """For a property that a child inherits where `hides` gives None, and may undo. Return whether text went."""
    hidden: dict[Element, None] = {}
    for element in root.iterdescendants("*"):
        if (own := hides(element)) or (own is None and element.getparent() in hidden):
            hidden[element] = None
    found = False
    for element in reversed(hidden):  # Children first, so that those which are left are the visible ones.
        found |= any(text and text.strip() for text in (element.text, *(child.tail for child in element)))
        element.text = None
        for child in element:
            child.tail = None
        if not has_text(element):
            remove(element)
    return found
