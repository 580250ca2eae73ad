"""The content parts of a call that are not text. Each becomes an attachment, if only to say why it was not read."""

import mimetypes
import re
from base64 import b64decode
from collections.abc import Sequence
from itertools import count
from pathlib import PurePosixPath

from pydantic import BaseModel, ConfigDict

from transom.adapter import File
from transom.errors import Refused
from transom.events import Attachment
from transom.text import excerpt

MAX_FILES = 20

_DATA_URL = re.compile(r"data:([^;,]*)[^,]*;base64,")
_DATA_URL_CHARS = 256
_NAME_CHARS = 200


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class _ImageUrl(_Frozen):
    url: str = ""


class _FileData(_Frozen):
    filename: str | None = None
    file_data: str | None = None


class Part(_Frozen):
    type: str
    text: str = ""
    image_url: _ImageUrl | None = None
    file: _FileData | None = None


class CallFiles:
    """A client sends its whole history with each call, so no part may fail the call: it would fail every later one."""

    def __init__(self, parts: Sequence[tuple[int, Part]], most_mb: float) -> None:
        """`parts` are oldest first, each with the position of its message."""
        self.readable: list[File] = []
        self.unreadable: list[Attachment] = []
        self._positions: dict[str, int] = {}
        # A file that several messages repeat goes with the newest of them, which is the last to be left out.
        newest = {part: n for n, (_, part) in enumerate(parts) if part.file}
        parts = [(position, part) for n, (position, part) in enumerate(parts) if not part.file or newest[part] == n]
        if older := parts[:-MAX_FILES]:
            problem = f"A call takes its newest {MAX_FILES} files and images."
            self._refuse(self._claim(f"the oldest {len(older):,} of the files", older[-1][0]), problem)
        for number, (position, part) in enumerate(parts[-MAX_FILES:], len(older) + 1):
            name = self._claim(_name(part, number), position)
            try:
                self.readable.append(_read(part, name, most_mb))
            except Refused as refusal:
                self._refuse(name, str(refusal))

    def names_at(self, position: int) -> tuple[str, ...]:
        return tuple(name for name, at in self._positions.items() if at == position)

    def _claim(self, wanted: str, position: int) -> str:
        """A message knows its files by name, so no two may share one."""
        name, suffix, numbers = wanted, PurePosixPath(wanted).suffix, count(2)
        while name in self._positions:
            name = f"{wanted.removesuffix(suffix)} ({next(numbers)}){suffix}"
        self._positions[name] = position
        return name

    def _refuse(self, name: str, problem: str) -> None:
        self.unreadable.append(Attachment(name, "", 0, "", problem=problem))


def _name(part: Part, number: int) -> str:
    given = excerpt(part.file.filename or "", _NAME_CHARS) if part.file else ""
    return given or f"{'image' if part.type == 'image_url' else 'file'} {number}"


def _read(part: Part, name: str, most_mb: float) -> File:
    encoded = _encoded(part)
    header = _DATA_URL.match(encoded[:_DATA_URL_CHARS])
    try:
        data = b64decode(encoded[header.end() :] if header else encoded)
    except ValueError:
        raise Refused("It is not valid base64.") from None
    if len(data) > most_mb * 2**20:
        raise Refused(f"It is over {most_mb:g} MB.")
    media_type = (header and header[1]) or mimetypes.guess_type(name)[0] or "application/octet-stream"
    return File(name, media_type, data)


def _encoded(part: Part) -> str:
    """No address is fetched, since that would let any key reach whatever the gateway can."""
    if part.type == "image_url":
        if not (part.image_url and _DATA_URL.match(part.image_url.url[:_DATA_URL_CHARS])):
            raise Refused("No address is fetched. Send the image itself, as `data:image/png;base64,…`.")
        return part.image_url.url
    if part.type == "file":
        if not (part.file and part.file.file_data):
            raise Refused("No file is kept under an id. Send the file itself, as `file_data`.")
        return part.file.file_data
    raise Refused(f"A part of type `{excerpt(part.type)}` cannot be read. Send text, an image or a file.")
