"""Turning the files that came with a message into what a model can take."""

import asyncio
from dataclasses import dataclass, field, replace
from io import BytesIO

from transom.adapter import File
from transom.errors import Refused, TransomError
from transom.store import blobs
from transom.transcript import Attached
from transom.turns import Upload
from transom_workers import tokens
from transom_workers.context.parts import enclosed
from transom_workers.knowledge.documents import read_document
from transom_workers.models import Models
from transom_workers.models.records import Model

_LONGEST_SIDE = 1568
_IMAGE_BYTES = 3_500_000
_PIXELS_PER_TOKEN = 750
_SENT_AS_IS = {"JPEG": "image/jpeg", "PNG": "image/png", "WEBP": "image/webp"}


@dataclass(slots=True)
class ReadFiles:
    attached: list[Attached] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """What the user should know, as plain text."""
    images: dict[str, File] = field(default_factory=dict)
    """Converted images, to be stored under these ids."""


def as_text(name: str, text: str) -> Attached:
    return Attached(name, tokens.count(enclosed(name, text)) + 1, text)


async def read_uploads(uploads: list[Upload], files: dict[str, File], models: Models, model: Model) -> ReadFiles:
    """Together they get half of the window. Whatever cannot be used is named, to the model and to the user."""
    read, room = ReadFiles(), model.usable // 2 // len(uploads)
    for upload in uploads:
        if upload.unasked and not model.vision:
            continue
        one = await _read(upload, files.get(upload.blob), models, model, room)
        if upload.unasked and one.notices:
            continue
        read.attached += [replace(each, speaker=upload.speaker, user=upload.user) for each in one.attached]
        read.notices += one.notices
        read.images |= one.images
    return read


async def _read(upload: Upload, file: File | None, models: Models, model: Model, room: int) -> ReadFiles:
    read = ReadFiles()
    try:
        if file is None:
            raise Refused(upload.problem or "It has expired. Send it again.")
        if file.media_type.startswith("image/") and "svg" not in file.media_type:
            await _see(upload, file, model, read)
        else:
            _keep(file.name, await _text_of(file, models, upload.speaker or "the user"), room, read)
    except TransomError as error:
        read.attached.append(as_text(upload.name, f"[This file could not be used. {error}]"))
        read.notices.append(f"I could not use {upload.name}. {error}")
    return read


async def _text_of(file: File, models: Models, speaker: str) -> str:
    if file.media_type.startswith("audio/"):
        return f"[Transcript of what {speaker} said]\n{await models.transcribe(file)}"
    if file.media_type.startswith("video/") and not file.name.endswith((".ts", ".mts")):  # Those are TypeScript.
        raise Refused("I cannot watch video. Send a still, or describe it.")
    return await asyncio.to_thread(read_document, file.name, file.data)


def _keep(name: str, text: str, room: int, read: ReadFiles) -> None:
    start = tokens.head(text[: room * 12], room)
    if len(start) < len(text):
        share = f"the first {len(start):,} of its {len(text):,} characters"
        read.notices.append(f"{name} is too long for this model, so I read {share}.")
        start += f"\n[Only {share} are shown.]"
    read.attached.append(as_text(name, start))


async def _see(upload: Upload, file: File, model: Model, read: ReadFiles) -> None:
    image, pixels = await asyncio.to_thread(_for_any_provider, file)
    blob = upload.blob
    if image.data is not file.data:
        read.images[blob := blobs.new_id()] = image
    read.attached.append(Attached(file.name, max(pixels // _PIXELS_PER_TOKEN, 85), "", blob, image.media_type))
    if not model.vision:
        read.notices.append(f"{model.name} cannot see images, so it was not shown {file.name}. /model lists others.")


def _for_any_provider(file: File) -> tuple[File, int]:
    """An image that one provider refused would fail every later request, so it is checked and made small here."""
    from PIL import Image, ImageOps

    try:
        with Image.open(BytesIO(file.data)) as opened:
            opened.load()
            if opened.format in _SENT_AS_IS and max(opened.size) <= _LONGEST_SIDE and len(file.data) <= _IMAGE_BYTES:
                return File(file.name, _SENT_AS_IS[opened.format], file.data), opened.width * opened.height
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise Refused("It is not an image that I can open. Send it as JPEG or PNG.") from None
    upright.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    flat = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    flat.save(data := BytesIO(), "JPEG", quality=88)
    return File(file.name, "image/jpeg", data.getvalue()), flat.width * flat.height
