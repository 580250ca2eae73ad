"""Turning the files that came with a message into what a model can take."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from transom.adapter import File
from transom.conversations.messages import Attached
from transom.errors import Refused, TransomError
from transom.tasks import in_slow_thread
from transom.text import digest
from transom.traces.omissions import Omission, marked
from transom.turns.records import Upload
from transom_workers import tokens
from transom_workers.context.parts import enclosed, more_room
from transom_workers.isolation.pool import isolated
from transom_workers.knowledge.documents import images
from transom_workers.knowledge.documents.images import Picture
from transom_workers.knowledge.documents.opening import Opening, open_document, open_text
from transom_workers.knowledge.documents.records import about
from transom_workers.models import Models
from transom_workers.models.records import Model

_PAGE = ", page "


@dataclass(slots=True)
class ReadFiles:
    attached: list[Attached] = field(default_factory=list)
    blobs: dict[str, File] = field(default_factory=dict)
    """Converted images and whole payloads, to be stored under these ids."""
    source: str = ""
    """The blob that is being read. A picture's id comes from it, so a file that is sent again adds no pictures."""

    def show(self, name: str, picture: Picture, *, is_source: bool = False) -> None:
        blob = self.source if is_source else digest(f"{self.source}:{name}")[:32]
        if not is_source:
            self.blobs[blob] = File(name, picture.media_type, picture.data)
        self.attached.append(Attached(name, picture.tokens, "", blob, picture.media_type))


def as_text(name: str, text: str, *omissions: Omission) -> Attached:
    text = marked(text, omissions)
    return Attached(name, tokens.count(enclosed(name, text)) + 1, text, omissions=omissions)


async def read_uploads(
    uploads: list[Upload], files: dict[str, File], models: Models, model: Model, person: str
) -> ReadFiles:
    """Together they get half of the window. Whatever cannot be used is named, to the model and to the user."""
    read, room = ReadFiles(), model.usable // 2 // len(uploads)
    for upload in uploads:
        if upload.unasked and not model.vision:
            continue
        one = await _read(upload, files.get(upload.blob), models, model, room, person)
        if upload.unasked and any(each.omissions for each in one.attached):
            continue
        read.attached += [replace(each, speaker=upload.speaker, user=upload.user) for each in one.attached]
        read.blobs |= one.blobs
    return read


async def _read(upload: Upload, file: File | None, models: Models, model: Model, room: int, person: str) -> ReadFiles:
    read = ReadFiles(source=upload.blob)
    try:
        if file is None:
            raise Refused(upload.problem or "It has expired. Send it again.")
        if _is_image(file):
            await _see(file, person, read)
        elif file.media_type.startswith("audio/"):
            heard = f"[Transcript of what {upload.speaker or 'the user'} said]\n{await models.transcribe(file)}"
            _keep(file.name, await in_slow_thread(open_text, heard, room), model, read)
        elif file.media_type.startswith("video/") and not file.name.endswith((".ts", ".mts")):  # Those are TypeScript.
            raise Refused("I cannot watch video. Send a still, or describe it.")
        else:
            opening = partial(open_document, file.name, file.data, room, vision=model.vision)
            _keep(file.name, await isolated(person, file.name, opening), model, read)
    except TransomError as error:
        read.attached.append(as_text(upload.name, "", Omission(f"I could not use {upload.name}. {error}")))
    return read


def _is_image(file: File) -> bool:
    """A photo that is sent as a file often comes with no type of its own."""
    if file.media_type.startswith("image/"):
        return "svg" not in file.media_type
    return file.name.lower().endswith(images.SUFFIXES)


def _unread(name: str, opening: Opening, model: Model) -> Iterator[Omission]:
    if len(opening.text) < opening.characters:
        share = f"the first {len(opening.text):,} of the {opening.characters:,} characters"
        yield Omission(f"Only {share} of {name} were read.", more_room(model))
    # Whoever sends a file may not know that it hides something, and expects all of it to count.
    yield from (replace(each, tell="always") for each in about(name, opening.left_out))


def _keep(name: str, opening: Opening, model: Model, read: ReadFiles) -> None:
    shown = f"\n[Scanned pages shown as images: {', '.join(map(str, opening.pages))}.]" if opening.pages else ""
    # The text itself was counted where it was read, since that can take seconds.
    rest = as_text(name, shown, *_unread(name, opening, model))
    read.attached.append(replace(rest, text=opening.text + rest.text, tokens=rest.tokens + opening.tokens))
    for number, picture in opening.pages.items():
        read.show(f"{name}{_PAGE}{number}", picture)


async def _see(file: File, person: str, read: ReadFiles) -> None:
    picture = await isolated(person, file.name, partial(images.prepare, file.data))
    read.show(file.name, picture, is_source=picture.data == file.data)


def came_from(attached: Attached, name: str) -> bool:
    """Whether this is the file of that name, or one of its scanned pages."""
    return attached.name == name or (bool(attached.blob) and attached.name.startswith(name + _PAGE))
