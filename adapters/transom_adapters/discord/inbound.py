"""From Discord's messages and interactions to the common event. Nothing here touches the network."""

import mimetypes
import re
from dataclasses import dataclass
from typing import Any, cast

import discord

from transom.events import Address, Attachment, Event, Remark, Sender

PLATFORM = "discord"
_SPOKEN = (discord.MessageType.default, discord.MessageType.reply)
_ANSWERS = (discord.MessageType.chat_input_command, discord.MessageType.context_menu_command)
_REFERENCE = re.compile(r"<(@!?|@&|#)(\d+)>|<a?(:\w+:)\d+>")
_LEADING_MENTION = re.compile(r"\s*<@[!&]?(\d+)>[,:]?[ \t]*\n?")
_LENGTH_LIMITS = (2000, 4000)
"""Without Nitro, and with it."""


@dataclass(frozen=True, slots=True)
class Place:
    address: Address
    server: str
    """Empty in a DM."""
    private_thread: bool = False

    @property
    def groups(self) -> tuple[str, ...]:
        return (self.address.chat, self.server) if self.server else ()


def place_of(channel: discord.abc.Snowflake) -> Place:
    if isinstance(channel, discord.Thread):
        address = Address(PLATFORM, str(channel.parent_id), str(channel.id))
        return Place(address, str(channel.guild.id), channel.is_private())
    server = str(channel.guild.id) if isinstance(channel, discord.abc.GuildChannel) else ""
    return Place(Address(PLATFORM, str(channel.id)), server)


def channel_id(address: Address) -> int:
    """To Discord a thread is a channel of its own."""
    return int(address.thread or address.chat)


def message_event(message: discord.Message, place: Place, me: discord.ClientUser) -> Event | None:
    """None for the bot's own messages, and for notices such as pins and joins."""
    if message.author.id == me.id or message.type not in _SPOKEN:
        return None
    role = message.guild.self_role if message.guild else None
    my_ids = {me.id, role.id} if role else {me.id}
    mentioned = not my_ids.isdisjoint(named.id for named in (*message.mentions, *message.role_mentions))
    original = message.reference.resolved if message.reference else None
    quoted = original if isinstance(original, discord.Message) else None
    forward = message.message_snapshots[0] if message.message_snapshots else None
    source = forward or message
    text = source.content
    if not forward and (leading := _LEADING_MENTION.match(text)) and int(leading[1]) in my_ids:
        text = text[leading.end() :]
    return Event(
        id=str(message.id),
        address=place.address,
        sender=_sender(message.author),
        text=_readable(text, message) or _without_words(source),
        sent_at=message.created_at.timestamp(),
        direct=not place.server,
        addressed=not place.server or mentioned or (quoted is not None and quoted.author.id == me.id),
        groups=place.groups,
        private_thread=place.private_thread,
        bot_name=me.name,
        forwarded=forward is not None,
        quoted=remark(quoted) if quoted else None,
        attachments=tuple(_attachment(file) for file in source.attachments),
        may_continue=not forward and any(0 <= limit - len(message.content) <= 100 for limit in _LENGTH_LIMITS),
    )


def interaction_event(interaction: discord.Interaction, place: Place, me: discord.ClientUser) -> Event:
    """A native command, or the press of a button, whose id is its position and its command."""
    data = cast(dict[str, Any], interaction.data)
    is_command = interaction.type is discord.InteractionType.application_command
    if is_command:
        text = " ".join([f"/{data['name']}", *(str(option["value"]) for option in data.get("options", ()))])
    else:
        text = data["custom_id"].partition(":")[2]
    return Event(
        id=f"!{interaction.id}",
        address=place.address,
        sender=_sender(interaction.user),
        text=text,
        sent_at=interaction.created_at.timestamp(),
        direct=not place.server,
        groups=place.groups,
        private_thread=place.private_thread,
        bot_name=me.name,
        reply_token=str(interaction.id) if is_command else "",
    )


def remark(message: discord.Message) -> Remark | None:
    if message.type not in _SPOKEN + _ANSWERS:
        return None
    source = message.message_snapshots[0] if message.message_snapshots else message
    lines = [_readable(source.content, message), _without_words(source)]
    lines += [f"[file: {file.filename}]" for file in source.attachments]
    text = "\n".join(filter(None, lines))
    return Remark(str(message.id), message.author.display_name, text, user=str(message.author.id)) if text else None


def _sender(user: discord.User | discord.Member) -> Sender:
    return Sender(str(user.id), user.display_name, user.name, user.bot)


def _attachment(file: discord.Attachment) -> Attachment:
    media_type = file.content_type or mimetypes.guess_type(file.filename)[0] or "application/octet-stream"
    return Attachment(file.filename, media_type.partition(";")[0], file.size, file.url)


def _without_words(message: discord.Message | discord.MessageSnapshot) -> str:
    """Stickers, and the cards in which other apps say what they have to say. Link previews are left out."""
    lines: list[str | None] = [f"[sticker: {sticker.name}]" for sticker in message.stickers]
    for card in message.embeds:
        if card.type == "rich":
            lines += [card.title, card.description, *(f"{field.name}: {field.value}" for field in card.fields)]
    return "\n".join(filter(None, lines))


def _readable(text: str, message: discord.Message) -> str:
    """Names in place of ids. Unlike the SDK's `clean_content`, this leaves every other character as it was typed."""

    def name(match: re.Match[str]) -> str:
        if match[3]:
            return match[3]
        kind, target, guild = match[1], int(match[2]), message.guild
        if kind == "#":
            channel = guild.get_channel_or_thread(target) if guild else None
            return f"#{channel.name}" if channel else match[0]
        if kind == "@&":
            role = guild.get_role(target) if guild else None
            return f"@{role.name}" if role else match[0]
        user = discord.utils.get(message.mentions, id=target)
        return f"@{user.display_name}" if user else match[0]

    return _REFERENCE.sub(name, text)
