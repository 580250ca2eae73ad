"""Hidden layers and invisible text in a PDF's page. They are switched off in the open page, not in the file."""

import ctypes
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pypdfium2 import PdfObject, PdfPage

_TRIAL_PIXELS = 800
_MOST_TRIALS = 50


def strip(page: "PdfPage", objects: "list[PdfObject]", *, layered: bool) -> set[str]:
    """Return the kinds that were there. What is switched off is also taken out of `objects`.

    `layered` says that some form or picture in the file has a layer of its own. PDFium does not say which.
    """
    from pypdfium2 import raw

    # A scanner lays the text that it recognized invisibly over the picture, where a reader does see those words.
    pictures = [bounds(each) for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE]
    invisible = [
        each
        for each in objects
        if each.type == raw.FPDF_PAGEOBJ_TEXT
        and raw.FPDFTextObj_GetTextRenderMode(each) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
    ]
    scanned = {each for each in invisible if any(_holds(picture, bounds(each)) for picture in pictures)}
    found = {"text": [each for each in invisible if each not in scanned], "layers": []}
    # PDFium does not say whether a layer is on. It is off if the page looks the same without it.
    if layers := _layers((each for each in objects if each not in scanned), layered)[:_MOST_TRIALS]:
        whole = _looks(page)
        for layer in layers:
            _switch(layer, on=False)
            if _looks(page) == whole:
                found["layers"] += layer
            _switch(layer, on=True)
    hidden = {*found["text"], *found["layers"]}
    _switch(hidden, on=False)
    objects[:] = [each for each in objects if hidden.isdisjoint(_with_containers(each))] if hidden else objects
    return {kind for kind, there in found.items() if there}


def bounds(each: "PdfObject") -> tuple[float, ...]:
    """An object's left, bottom, right and top on the page."""
    box = each.get_bounds()
    for form in _with_containers(each.container):
        box = form.get_matrix().on_rect(*box)
    return tuple(box)


def string(fill: Callable[[object, int], int]) -> str:
    """PDFium's way to return text: asked with no buffer, it gives the size of the one that it needs."""
    size = fill(None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    fill(buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _with_containers(each: "PdfObject | None") -> "Iterator[PdfObject]":
    while each is not None:
        yield each
        each = each.container


def _holds(outer: tuple[float, ...], inner: tuple[float, ...]) -> bool:
    return outer[0] <= (inner[0] + inner[2]) / 2 <= outer[2] and outer[1] <= (inner[1] + inner[3]) / 2 <= outer[3]


def _layers(objects: "Iterable[PdfObject]", layered: bool) -> "list[list[PdfObject]]":
    """The objects that are marked with the same layers. Bare lines and areas say nothing, and are not worth a trial."""
    from pypdfium2 import raw

    layers: dict[Hashable, list[PdfObject]] = defaultdict(list)
    for each in objects:
        marks = (raw.FPDFPageObj_GetMark(each, number) for number in range(raw.FPDFPageObj_CountMarks(each)))
        if key := tuple(filter(None, map(_layer, marks))):
            layers[key].append(each)
        elif layered and each.type in (raw.FPDF_PAGEOBJ_FORM, raw.FPDF_PAGEOBJ_IMAGE):
            layers[each].append(each)
    return [layer for layer in layers.values() if any(each.type != raw.FPDF_PAGEOBJ_PATH for each in layer)]


def _layer(mark: Any) -> Hashable:
    """The name of the layer that a mark stands for, or else the mark itself. Other kinds of mark give None."""
    from pypdfium2 import raw

    size = ctypes.c_ulong()
    if string(lambda buffer, room: raw.FPDFPageObjMark_GetName(mark, buffer, room, size) and size.value) != "OC":
        return None
    read_name = partial(raw.FPDFPageObjMark_GetParamStringValue, mark, b"Name")
    return string(lambda buffer, room: read_name(buffer, room, size) and size.value) or ctypes.addressof(mark.contents)


def _switch(objects: "Iterable[PdfObject]", *, on: bool) -> None:
    from pypdfium2 import raw

    for each in objects:
        raw.FPDFPageObj_SetIsActive(each, on)


def _looks(page: "PdfPage") -> bytes:
    return bytes(page.render(scale=_TRIAL_PIXELS / max(page.get_size()), grayscale=True).buffer)
