"""What a Discord message holds besides what was typed: stickers, polls, apps' cards and components, and files."""

import logging
import mimetypes
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

import discord
from yarl import URL

from transom.events import Attachment
from transom_adapters import unreadable

log = logging.getLogger(__name__)

SPOKEN = (
    discord.MessageType.default,
    discord.MessageType.reply,
    discord.MessageType.chat_input_command,
    discord.MessageType.context_menu_command,
)
"""Every other type is Discord's own note on what happened in a channel, such as a pin, and is ignored on purpose."""

Source = discord.Message | discord.MessageSnapshot


def source_of(message: discord.Message) -> Source:
    """A forward holds nothing but a copy of the original, from which Discord removes the author."""
    return message.message_snapshots[0] if message.message_snapshots else message


class Contents(NamedTuple):
    words: str
    files: tuple[Attachment, ...]
    is_whole: bool


def read(message: discord.Message) -> Contents:
    source = source_of(message)
    try:
        return Contents(_words(source), _files(source), is_whole=message.nonce != unreadable.PART)
    except unreadable.FAULTS:
        log.warning("Part of message %d could not be read.", message.id, exc_info=True)
        return Contents("", (), is_whole=False)


def _words(source: Source) -> str:
    lines: list[str | None] = [f"[sticker: {sticker.name}]" for sticker in source.stickers]
    if isinstance(source, discord.Message) and source.poll:
        options = " / ".join(answer.text for answer in source.poll.answers)
        lines.append(f"[poll: {source.poll.question} {options}]")
    for card in _cards(source):
        lines += [card.author.name, card.title, card.url, card.description]
        lines += [*(f"{field.name}: {field.value}" for field in card.fields), card.footer.text]
    lines += map(_label, _components(source))
    return "\n".join(filter(None, lines))


def _files(source: Source) -> tuple[Attachment, ...]:
    """A card's picture can be anywhere on the web, so only the copy on Discord's own proxy is ever fetched."""
    found = [_attachment(file.filename, file.url, file.content_type, file.size) for file in source.attachments]
    copies: list[tuple[str | None, str | None]] = [(card.image.proxy_url, None) for card in _cards(source)]
    copies += [(media.proxy_url, media.content_type) for part in _components(source) for media in _media(part)]
    attached = {URL(file.ref).path for file in found}
    for url, media_type in copies:
        if url and (path := URL(url).path) not in attached:
            found.append(_attachment(PurePosixPath(path).name, url, media_type, 0))
    return tuple(found)


def _attachment(name: str, url: str, media_type: str | None, size: int) -> Attachment:
    media_type = media_type or mimetypes.guess_type(name)[0] or "application/octet-stream"
    return Attachment(name, media_type.partition(";")[0], size, url)


def _cards(source: Source) -> list[discord.Embed]:
    """The embeds in which an app speaks. The other types are previews of links."""
    return [embed for embed in source.embeds if embed.type in ("rich", None)]


def _components(source: Source) -> Iterator[discord.Component]:
    # Discord may leave the field out, and the SDK then leaves the attribute unset.
    return _flattened(getattr(source, "components", ()))


def _flattened(components: Iterable[discord.Component]) -> Iterator[discord.Component]:
    for component in components:
        yield component
        yield from _flattened(getattr(component, "children", ()))
        if isinstance(component, discord.SectionComponent):
            yield component.accessory


def _label(component: discord.Component) -> str | None:
    match component:
        case discord.TextDisplay():
            return component.content
        case discord.Button() if component.label:
            return f"[{component.label}]({component.url})" if component.url else f"[button: {component.label}]"
        case discord.SelectMenu() if component.options:
            return f"[menu: {' / '.join(option.label for option in component.options)}]"
    return None


def _media(component: discord.Component) -> list[discord.UnfurledMediaItem]:
    match component:
        case discord.MediaGalleryComponent():
            return [item.media for item in component.items]
        case discord.FileComponent() | discord.ThumbnailComponent():
            return [component.media]
    return []
