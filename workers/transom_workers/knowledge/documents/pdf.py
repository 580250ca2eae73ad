"""PDF, page by page: its text, what was typed into it, and pictures of the pages that are scans."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING

from transom_workers.knowledge.documents import images
from transom_workers.knowledge.documents.records import Document, Encrypted, RawFile, Section

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument, PdfPage

_STAMP_CHARACTERS = 80
"""A scanner may add this much real text to a page, such as its own name."""
_STRUCTURED_PAGES = 500
"""Finding headings and tables is most of the work, and would take a very long file past the cap on time."""
_LEAST_KEPT = 0.9
_SCAN_SHARE = 0.4


def read(raw: RawFile) -> Document:
    sections, scanned = [], []
    with closing(_open(raw.data)) as file:
        for number, page in enumerate(file, 1):
            with closing(page):
                words = page.get_textpage().get_text_bounded().replace("\r\n", "\n").strip()
                if len(words) <= _STAMP_CHARACTERS and _is_picture(page, has_text=bool(words)):
                    scanned.append(number)
                text = _structured(file, number, words) if words and number <= _STRUCTURED_PAGES else words
                sections.append(Section("\n\n".join([text, *_typed_in(file, page)]).strip(), "page", number))
        return Document(tuple(sections), file.get_metadata_value("Title").strip(), tuple(scanned))


def render(data: bytes, numbers: Sequence[int]) -> Iterator[images.Picture]:
    with closing(_open(data)) as file:
        for number in numbers:
            with closing(file[number - 1]) as page:
                yield images.encoded(page.render(scale=images.LONGEST_SIDE / max(page.get_size())).to_pil())


def _open(data: bytes) -> "PdfDocument":
    from pypdfium2 import PdfDocument, PdfiumError, raw

    try:
        file = PdfDocument(data)  # One that only restricts printing or copying opens with no password.
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Encrypted from None
        raise
    file.init_forms()
    return file


def _is_picture(page: "PdfPage", *, has_text: bool) -> bool:
    """With no text at all, any drawing counts: some printers turn letters into outlines."""
    from pypdfium2 import raw

    if not has_text:
        return any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > page.get_width() * page.get_height() * _SCAN_SHARE)


def _structured(file: "PdfDocument", number: int, words: str) -> str:
    """The page with its headings and tables, or its bare `words` where the converter would lose some of them."""
    import anydoc
    from pypdfium2 import PdfDocument

    # The converter does not say where its pages end, so it gets one at a time.
    with closing(PdfDocument.new()) as single:
        single.import_pages(file, [number - 1])
        single.save(data := BytesIO())
    try:
        markdown = anydoc.to_markdown_bytes(data.getvalue(), "pdf", ocr="reject").strip()
    except anydoc.ConvertError:
        return words
    return markdown if _letters(markdown) >= _letters(words) * _LEAST_KEPT else words


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _typed_in(file: "PdfDocument", page: "PdfPage") -> Iterator[str]:
    """A form's values and a reader's notes lie over the page, and are no part of its text."""
    from pypdfium2 import raw

    for position in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, position)
        kind = raw.FPDFAnnot_GetSubtype(note)
        label, value = "Note", ""
        if kind == raw.FPDF_ANNOT_WIDGET and file.formenv:
            label = _string(partial(raw.FPDFAnnot_GetFormFieldAlternateName, file.formenv, note))
            label = label or _string(partial(raw.FPDFAnnot_GetFormFieldName, file.formenv, note))
            value = _string(partial(raw.FPDFAnnot_GetFormFieldValue, file.formenv, note))
        elif kind in (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_TEXT):
            value = _string(partial(raw.FPDFAnnot_GetStringValue, note, b"Contents"))
        raw.FPDFPage_CloseAnnot(note)
        if value:
            yield f"{label}: {' '.join(value.split())}"


def _string(fill: Callable[[object, int], int]) -> str:
    """PDFium's way to return text: asked with no buffer, it gives the size of the one that it needs."""
    size = fill(None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    fill(buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
