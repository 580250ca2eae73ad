"""A deck, slide by slide. The converter runs slides together, so it is given a copy with a word between them."""

import re
import struct
from contextlib import suppress
from typing import TYPE_CHECKING

from transom_workers.knowledge.documents.converter import markdown
from transom_workers.knowledge.documents.packages import repacked
from transom_workers.knowledge.documents.records import Section

if TYPE_CHECKING:
    from anydoc import Format

_DIVIDER = "TransomSlideEnds7f3a"

_ODP_DIVIDER = (
    f"<draw:page><draw:frame><draw:text-box><text:p>{_DIVIDER}</text:p></draw:text-box></draw:frame></draw:page>"
)
_OOXML = "http://schemas.openxmlformats.org"
_PPTX_DIVIDER = (
    f'<p:sld xmlns:p="{_OOXML}/presentationml/2006/main" xmlns:a="{_OOXML}/drawingml/2006/main"><p:cSld><p:spTree>'
    f"<p:sp><p:txBody><a:p><a:r><a:t>{_DIVIDER}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>"
)
_PPTX_RELATION = (
    f'<Relationship Id="divider" Type="{_OOXML}/officeDocument/2006/relationships/slide" Target="divider.xml"/>'
)
_INSERTIONS = {
    "content.xml": (r"<draw:page[\s>/]", _ODP_DIVIDER),
    "ppt/presentation.xml": (r"<p:sldId\s", '<p:sldId id="1" r:id="divider"/>'),
    "ppt/_rels/presentation.xml.rels": ("</Relationships>", _PPTX_RELATION),
}
"""By part of the package, a pattern and the text to put before each match."""

# Nothing in a .ppt may move. But each slide ends with its colours, and a text of 20 letters takes the same room.
_PPT_COLOURS = re.compile(re.escape(struct.pack("<HHI", 0x10, 0x07F0, 32)) + b".{32}", re.DOTALL)
_PPT_DIVIDER = struct.pack("<HHII HHI20s", 0, 0x0F9F, 4, 4, 0, 0x0FA8, 20, _DIVIDER.encode())
_PPT_SLIDE = re.compile(rf"(.*?)^[^\w\n]*{_DIVIDER}[^\w\n]*$\n*((?:>[^\n]*\n?)*)", re.DOTALL | re.MULTILINE)
_PPT_DIVIDER_IN_NOTES = re.compile(rf"(?:^>\n)?^> .*{_DIVIDER}.*$", re.MULTILINE)


def read(format: "Format", data: bytes) -> tuple[Section, ...]:
    slides = _of_ppt(data) if format == "ppt" else _of_package(format, data)
    sections = tuple(Section(text.strip(), "slide", number) for number, text in enumerate(slides, 1))
    return sections or (Section(markdown(format, data)),)


def _of_package(format: "Format", data: bytes) -> list[str]:
    divided = repacked(data, _with_dividers, added={"ppt/divider.xml": _PPTX_DIVIDER})
    return markdown(format, divided).split(_DIVIDER)[1:]


def _of_ppt(data: bytes) -> list[str]:
    """Empty if the change cost any text, as it can in a file that is stored in scattered pieces."""
    from anydoc import ConvertError

    with suppress(ConvertError):
        divided = markdown("ppt", _PPT_COLOURS.sub(lambda _: _PPT_DIVIDER, data))
        slides = [text + notes for text, notes in _PPT_SLIDE.findall(_PPT_DIVIDER_IN_NOTES.sub("", divided))]
        if "\n".join(slides).split() == markdown("ppt", data).split():
            return slides
    return []


def _with_dividers(name: str, part: bytes) -> bytes:
    if name not in _INSERTIONS:
        return part
    pattern, text = _INSERTIONS[name]
    return re.sub(f"(?={pattern})".encode(), text.encode(), part)
