"""The ZIP packages of XML that Office, OpenDocument and EPUB files are."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


class Relation(NamedTuple):
    kind: str
    part: str


def repacked(data: bytes, change: Callable[[str, bytes], bytes], added: Mapping[str, str] | None = None) -> bytes:
    """A copy of a package. `change` is given each part's name and content."""
    copy = BytesIO()
    with ZipFile(BytesIO(data)) as original, ZipFile(copy, "w") as changed:
        for name in original.namelist():
            changed.writestr(name, change(name, original.read(name)))
        for name, text in (added or {}).items():
            changed.writestr(name, text)
    return copy.getvalue()


def with_parts(data: bytes, roots: Mapping[str, "Element"]) -> bytes:
    """The package with these parts in place of its own."""
    from lxml.etree import tostring

    return repacked(data, lambda name, part: tostring(roots[name]) if name in roots else part) if roots else data


def parsed(part: bytes) -> "Element":
    """It mends bad XML as the converter does, so that no part is read there that was not seen here."""
    from lxml import etree

    return etree.fromstring(
        part, etree.XMLParser(resolve_entities=False, huge_tree=True, recover=True, remove_comments=True)
    )


def streamed(package: ZipFile, part: str, *names: str) -> Iterator["Element"]:
    """The elements with these names, each as it ends. It is emptied afterwards, so memory does not grow."""
    from lxml import etree

    with package.open(part) as stream:
        tags = [f"{{*}}{name}" for name in names]
        for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False, remove_comments=True):
            yield element
            element.clear()
            if (previous := element.getprevious()) is not None and previous.tag == element.tag:
                element.getparent().remove(previous)


def relations(package: ZipFile, part: str) -> dict[str, Relation]:
    """The parts that an Office part refers to, by id. The package's own have the part ""."""
    folder, name = posixpath.split(part)
    try:
        listed = parsed(package.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    except KeyError:
        return {}
    targets = {each: resolved(part, each.get("Target", "")) for each in listed if each.get("TargetMode") != "External"}
    exact = all(target in package.NameToInfo for target in targets.values())
    spelled = {} if exact else {name.lower(): name for name in package.namelist()}  # Office ignores case in them.
    return {
        each.get("Id"): Relation(each.get("Type", "").rpartition("/")[2], spelled.get(target.lower(), target))
        for each, target in targets.items()
    }


def main_part(package: ZipFile) -> str:
    return next(part for kind, part in relations(package, "").values() if kind == "officeDocument")


def related(package: ZipFile, part: str, *kinds: str) -> "dict[str, Element]":
    """The parts of these kinds that an Office part refers to, by name."""
    names = (name for kind, name in relations(package, part).values() if kind in kinds)
    return {name: parsed(package.read(name)) for name in names if name in package.NameToInfo}


def resolved(part: str, link: str) -> str:
    """The name of the part that a link in `part` leads to."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(link))).lstrip("/")


def odf(prefix: str) -> str:
    """An OpenDocument namespace, as it stands before a name."""
    return f"{{urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0}}"


def local_name(element: "Element") -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: "Element", name: str) -> str:
    """Word's attributes have their element's namespace, of which there are two."""
    return str(element.get(str(element.tag).removesuffix(local_name(element)) + name, ""))


def switch(element: "Element", path: str) -> bool | None:
    """One of Word's settings, or None if it is not there."""
    return None if (found := element.find(path)) is None else is_true(attribute(found, "val") or "1")


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")
