"""The remarks on one file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from transom_workers.knowledge.documents import images, ocr
from transom_workers.knowledge.documents.records import Section

if TYPE_CHECKING:
    from PIL.Image import Image

_PLACEHOLDER = re.compile(r"TransomRemark7f3a(\d+)x")


@dataclass(slots=True)
class Remarks:
    """The converter would escape or drop their text, so it is given a placeholder for each."""

    accepted: bool
    unread: set[str] = field(default_factory=set)
    """The kinds that the text will lack."""
    _texts: list[str] = field(default_factory=list)
    _margins: dict[str, None] = field(default_factory=dict)
    _pictures: ocr.Pictures = field(default_factory=ocr.Pictures)

    def placeholder(self, text: str) -> str:
        self._texts.append(text)
        return f"TransomRemark7f3a{len(self._texts) - 1}x"

    def comment(self, author: str, text: str) -> str:
        if self.accepted:
            self.unread.add("comments")
            return ""
        return self.placeholder(f" [{_by('Comment', author)}: {' '.join(text.split())}]")

    def deletion(self, author: str, text: str) -> str:
        if self.accepted:
            self.unread.add("tracked deletions")
            return ""
        return self.placeholder(f"[{_by('Deleted', author)}: {text}]")

    def insertion(self, author: str) -> tuple[str, str]:
        """What stands before the inserted text, and what after it."""
        return ("", "") if self.accepted else (self.placeholder(f"[{_by('Inserted', author)}: "), self.placeholder("]"))

    def margin(self, kind: str, text: str) -> None:
        """Note a header or a footer. Each is said once, at the start. A bare page number is not worth that."""
        if any(map(str.isalpha, text)):
            self._margins[f"[{kind.title()}: {' '.join(text.split())}]"] = None

    def picture(self, data: bytes, cropped: Sequence[float] = (0, 0, 0, 0)) -> str:
        """`cropped` has the shares that are cut off at the left, top, right and bottom."""

        def visible() -> "Image":
            whole = images.decoded(data, ocr.LONGEST_SIDE)
            left, top, right, bottom = (max(share, 0) for share in cropped)
            width, height = whole.size
            return whole.crop((left * width, top * height, max(1 - right, left) * width, max(1 - bottom, top) * height))

        text = self._pictures.read(data, visible)
        if self._pictures.unread:
            self.unread.add("pictures")
        return self.placeholder(" ".join(text.split())) if text else ""

    def written_into(self, sections: Sequence[Section]) -> tuple[Section, ...]:
        texts = [_PLACEHOLDER.sub(lambda match: self._texts[int(match[1])], each.text) for each in sections]
        if self._margins:
            texts[0] = "\n".join([*self._margins, "", texts[0]])
        return tuple(replace(each, text=text) for each, text in zip(sections, texts, strict=True))


def _by(what: str, author: str) -> str:
    return f"{what} by {author}" if author else what
