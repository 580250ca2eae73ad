"""Hidden text, sections, slides, shapes and layers in .odt and .odp."""

from collections.abc import Hashable
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents.hidden.trees import Stripped, Style, remove_all, remove_invisible, style_hides
from transom_workers.knowledge.documents.packages import local_name, odf, parsed, with_parts

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_DRAW, _PRESENTATION, _STYLE, _TABLE, _TEXT = map(odf, ("drawing", "presentation", "style", "table", "text"))
_FAMILIES = {f"{_TEXT}span": "text", f"{_TEXT}a": "text", f"{_TEXT}p": "paragraph", f"{_TEXT}h": "paragraph"}
_NOT_ON_SCREEN = ("none", "printer")


def strip(data: bytes) -> Stripped:
    with ZipFile(BytesIO(data)) as package:
        parts: dict[str, Element] = {
            name: parsed(package.read(name)) for name in ("styles.xml", "content.xml") if name in package.namelist()
        }
    content = parts["content.xml"]
    styles: dict[Hashable, Style] = {}
    for style in (style for root in parts.values() for style in root.iter(f"{_STYLE}style")):
        family = style.get(f"{_STYLE}family")
        styles[family, style.get(f"{_STYLE}name")] = Style(
            _hides(style), (family, style.get(f"{_STYLE}parent-style-name"))
        )
    layers = {
        layer.get(f"{_DRAW}name")
        for root in parts.values()
        for layer in root.iter(f"{_DRAW}layer")
        if _is_off_screen(layer)
    }

    slides = [
        page
        for page in content.iter(f"{_DRAW}page")
        if style_hides(styles, ("drawing-page", page.get(f"{_DRAW}style-name")))
    ]
    shapes = [
        each for each in content.iter(f"{_DRAW}*") if _is_off_screen(each) or each.get(f"{_DRAW}layer", "") in layers
    ]
    rows = [each for each in content.iter(f"{_TABLE}table-row") if each.get(f"{_TABLE}visibility") == "collapse"]
    found = {
        # A hidden slide stays as an empty one, so the others keep their numbers.
        "slides": remove_all([child for slide in slides for child in slide]) or bool(slides),
        "shapes": remove_all(shapes) or bool(shapes),
        "rows": remove_all(rows),
        "text": False,
    }
    for root in parts.values():  # Headers are stored with the styles.
        found["text"] |= remove_all(_switched_off(root))
        found["text"] |= remove_invisible(root, lambda each: _text_is_hidden(each, styles))
    kinds = {kind for kind, there in found.items() if there}
    return Stripped(with_parts(data, parts) if kinds else data, kinds)


def _hides(style: "Element") -> bool | None:
    for properties in style:
        if display := properties.get(f"{_TEXT}display"):
            return bool(display != "true")
        if visibility := properties.get(f"{_PRESENTATION}visibility"):
            return bool(visibility == "hidden")
    return None


def _is_off_screen(element: "Element") -> bool:
    """LibreOffice writes this attribute in a namespace of its own."""
    return any(name.endswith("}display") and value in _NOT_ON_SCREEN for name, value in element.items())


def _text_is_hidden(element: "Element", styles: dict[Hashable, Style]) -> bool | None:
    if family := _FAMILIES.get(element.tag):
        return style_hides(styles, (family, element.get(f"{_TEXT}style-name")))
    return None


def _switched_off(content: "Element") -> "list[Element]":
    """The sections and fields that are hidden outright, or by a condition that is not known to be false."""
    found = []
    for element in content.iter(f"{_TEXT}section", f"{_TEXT}hidden-text", f"{_TEXT}hidden-paragraph"):
        display = element.get(f"{_TEXT}display", "true") if local_name(element) == "section" else "condition"
        if display == "none" or (display == "condition" and element.get(f"{_TEXT}is-hidden") != "false"):
            found.append(
                next(element.iterancestors(f"{_TEXT}p", f"{_TEXT}h"))
                if local_name(element) == "hidden-paragraph"
                else element
            )
    return list(dict.fromkeys(found))
