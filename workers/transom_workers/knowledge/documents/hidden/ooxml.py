"""Hidden text in .docx, hidden slides in .pptx, and hidden shapes in both."""

import re
from collections.abc import Hashable
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents.hidden.trees import Stripped, Style, has_text, remove, remove_all, style_hides
from transom_workers.knowledge.documents.packages import (
    attribute,
    is_true,
    local_name,
    main_part,
    parsed,
    related,
    relations,
    switch,
    with_parts,
)

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_INVISIBLE = re.compile(r"visibility\s*:\s*hidden")
_NOTES = ("footnote", "endnote")
_TEXTS = ("footnotes", "endnotes", "header", "footer", "comments")
_STRUCTURE = ("rPr", "fldChar", "br", "lastRenderedPageBreak")
"""What stays of a hidden run, so that fields and pages still add up."""


def strip_pptx(data: bytes) -> Stripped:
    kinds: set[str] = set()
    changed: dict[str, Element] = {}
    with ZipFile(BytesIO(data)) as package:
        main = main_part(package)
        parts = related(package, main, "slide")
        for name, slide in parts.items():
            notes = {
                part: parsed(package.read(part))
                for kind, part in relations(package, name).values()
                if kind == "notesSlide"
            }
            for part, root in {name: slide, **notes}.items():
                if not is_true(slide.get("show", "1")):  # It stays as an empty slide, so the others keep their numbers.
                    remove_all(list(root))
                    kinds.add("slides")
                elif _remove_shapes(root):
                    kinds.add("shapes")
                else:
                    continue
                changed[part] = root
    return Stripped(with_parts(data, changed), kinds)


def strip_docx(data: bytes) -> Stripped:
    with ZipFile(BytesIO(data)) as package:
        main = main_part(package)
        parts = related(package, main, *_TEXTS) | {main: parsed(package.read(main))}
        styles = _Styles(list(related(package, main, "styles").values()))
    referred = _note_references(parts)
    kinds = set()
    for root in parts.values():
        if _remove_shapes(root):
            kinds.add("shapes")
        if remove_all([row for row in root.iter("{*}tr") if switch(row, "{*}trPr/{*}hidden")]):
            kinds.add("rows")
        if _remove_runs(root, styles):
            kinds.add("text")
    orphans = referred - _note_references(parts)
    for root in parts.values():
        if remove_all([note for note in root if (local_name(note), attribute(note, "id")) in orphans]):
            kinds.add("text")
    return Stripped(with_parts(data, parts) if kinds else data, kinds)


class _Styles:
    def __init__(self, roots: "list[Element]") -> None:
        self._styles: dict[Hashable, Style] = {}
        self._defaults: dict[str, str] = {}
        self._hides_all = any(switch(root, "{*}docDefaults//{*}rPr/{*}vanish") for root in roots)
        for style in (style for root in roots for style in root.iterfind("{*}style")):
            name = attribute(style, "styleId")
            self._styles[name] = Style(switch(style, "{*}rPr/{*}vanish"), _value(style, "{*}basedOn"))
            if is_true(attribute(style, "default")):
                self._defaults[attribute(style, "type")] = name
        self._any_hides = self._hides_all or any(style.hides for style in self._styles.values())

    def hide(self, run: "Element") -> bool:
        """The run's own setting decides. Without one, any of its styles can hide it."""
        if (own := switch(run, "{*}rPr/{*}vanish")) is not None or not self._any_hides:
            return bool(own)
        names = [_value(run, "{*}rPr/{*}rStyle") or self._defaults.get("character")]
        names += [
            _value(each, "{*}pPr/{*}pStyle") or self._defaults.get("paragraph") for each in run.iterancestors("{*}p")
        ]
        names += [_value(each, "{*}tblPr/{*}tblStyle") for each in run.iterancestors("{*}tbl")]
        said = [hides for name in names if (hides := style_hides(self._styles, name)) is not None]
        return any(said) if said else self._hides_all


def _remove_runs(root: "Element", styles: _Styles) -> bool:
    runs = [run for run in root.iter("{*}r") if styles.hide(run)]
    links = {link for run in runs for link in run.iterancestors("{*}hyperlink", "{*}fldSimple")}
    content = [child for run in runs for child in run if local_name(child) not in _STRUCTURE]
    remove_all(content)
    remove_all([link for link in links if not has_text(link)])  # The converter would show its address.
    return bool(content)


def _remove_shapes(root: "Element") -> bool:
    """Return whether there were any. A picture or a chart has no text here, but the converter finds some for it."""
    shapes = [each.getparent() for each in root.iter("{*}docPr") if is_true(each.get("hidden"))]
    for properties in root.iter("{*}cNvPr"):
        if is_true(properties.get("hidden")):
            holder = properties.getparent()
            shapes.append(holder.getparent() if local_name(holder).startswith("nv") else holder)
    shapes += [
        each for each in root.iter("{urn:schemas-microsoft-com:vml}*") if _INVISIBLE.search(each.get("style", ""))
    ]
    for shape in shapes:
        # A shape may be stored twice, the second time for older programs.
        is_drawing = local_name(shape) in ("anchor", "inline")
        whole = next(shape.iterancestors("{*}AlternateContent"), shape) if is_drawing else shape
        if whole.getparent() is not None:
            remove(whole)
    return bool(shapes)


def _note_references(parts: "dict[str, Element]") -> set[tuple[str, str]]:
    return {
        (kind, attribute(reference, "id"))
        for root in parts.values()
        for kind in _NOTES
        for reference in root.iter(f"{{*}}{kind}Reference")
    }


def _value(element: "Element", path: str) -> str:
    return "" if (found := element.find(path)) is None else attribute(found, "val")
