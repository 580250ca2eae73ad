"""What each kind of Telegram message holds. Every kind is read, named as unreadable, or ignored on purpose.

This reads the JSON as it came, because the SDK fails on a field that its version of the API has and the server's lacks.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from transom.events import UNKNOWN_KIND, Attachment

Json = dict[str, Any]


def _location(place: Json) -> str:
    return f"[location: {place['latitude']}, {place['longitude']}]"


def _venue(venue: Json) -> str:
    place = venue["location"]
    return f"[location: {venue['title']}, {venue['address']}, {place['latitude']}, {place['longitude']}]"


def _contact(contact: Json) -> str:
    name = _joined(" ", [contact["first_name"], contact.get("last_name")])
    return f"[contact: {name}, {contact['phone_number']}]"


def _poll(poll: Json) -> str:
    options = " / ".join(option["text"] for option in poll["options"])
    return f"[poll: {_joined(' ', [poll['question'], poll.get('description'), options])}]"


def _checklist(checklist: Json) -> str:
    tasks = [f"- {_box(task.get('completion_date'))} {task['text']}" for task in checklist["tasks"]]
    return "\n".join([f"[checklist: {checklist['title']}]", *tasks])


def _card(kind: str) -> Callable[[Json], str]:
    return lambda card: f"[{kind}: {_joined('. ', [card['title'], card.get('text') or card.get('description')])}]"


WORDS: dict[str, Callable[[Any], str]] = {
    "text": str,
    "caption": str,
    "rich_message": lambda rich: _blocks(rich["blocks"]),
    "venue": _venue,  # Before `location`, which a venue has too.
    "location": _location,
    "contact": _contact,
    "poll": _poll,
    "checklist": _checklist,
    "dice": lambda dice: f"[{dice['emoji']}: {dice['value']}]",
    "game": _card("game"),
    "invoice": _card("invoice"),
}

FILES = {
    "photo": ("photo.jpg", "image/jpeg"),
    "live_photo": ("live-photo.mp4", "video/mp4"),  # After `photo`, the still that comes with it.
    "sticker": ("sticker", "image/webp"),
    "voice": ("voice.ogg", "audio/ogg"),
    "voice_note": ("voice.ogg", "audio/ogg"),
    "audio": ("audio.mp3", "audio/mpeg"),
    "video": ("video.mp4", "video/mp4"),
    "video_note": ("video-message.mp4", "video/mp4"),
    "animation": ("animation.mp4", "video/mp4"),  # Before `document`, which an animation has too.
    "document": ("file", "application/octet-stream"),
}
"""The name and type of a file that has none of its own."""

UNREADABLE = {
    "story": "a story",
    "paid_media": "paid media",
    "giveaway": "a giveaway",
    "giveaway_winners": "a giveaway",
    "passport_data": "Telegram Passport data",
}

NOTICES = re.compile(
    r"""
      (new|left)_chat_\w+ | delete_chat_photo | \w+_created | migrate_\w+ | chat_(background_set|owner_\w+|shared)
    | (general_)?forum_topic_\w+ | video_chat_\w+ | pinned_message | message_auto_delete_timer_changed | boost_added
    | checklist_tasks_\w+ | poll_option_\w+ | giveaway_completed | proximity_alert_triggered
    | (unique_)?gift | gift_upgrade_sent | \w+_payment | \w+_price_changed | suggested_post_\w+
    | connected_website | write_access_allowed | users_shared | web_app_data
    """,
    re.VERBOSE,
)
"""Telegram's own notes on what happened in a chat, and answers to requests that Transom never makes."""


def words(message: Json) -> str:
    return next((read(message[kind]) for kind, read in WORDS.items() if message.get(kind)), "")


def files(message: Json) -> tuple[Attachment, ...]:
    """A rich message may hold many, and any other one."""
    holders = [message, *_nested(message.get("rich_message", {}))]
    return tuple(file for holder in holders if (file := _file(holder)))


def unreadable(message: Json) -> str:
    """What a reader sees in the message and the bot cannot, or "" if there is no such thing."""
    if named := next((name for kind, name in UNREADABLE.items() if kind in message), ""):
        return named
    understood = words(message) or files(message) or any(map(NOTICES.fullmatch, message))
    return "" if understood else UNKNOWN_KIND


def _file(holder: Json) -> Attachment | None:
    kind = next((kind for kind in FILES if holder.get(kind)), None)
    if kind is None:
        return None
    media, (name, media_type) = holder[kind], FILES[kind]
    if kind == "live_photo" and media.get("photo"):
        return _file(media)
    if kind == "photo":
        media = max(media, key=lambda size: size["width"] * size["height"])
    if kind == "sticker":
        name = _joined(" ", [name, media.get("emoji")])
        media_type = "video/webm" if media.get("is_video") else media_type
        media_type = "application/x-tgsticker" if media.get("is_animated") else media_type
    name, media_type = media.get("file_name") or name, media.get("mime_type") or media_type
    return Attachment(name, media_type, media.get("file_size", 0), media["file_id"])


def _nested(block: Json) -> Iterator[Json]:
    for inner in (*block.get("blocks", ()), *block.get("items", ())):
        yield inner
        yield from _nested(inner)


def _blocks(blocks: Iterable[Json]) -> str:
    return _joined("\n\n", map(_block, blocks))


def _block(block: Json) -> str:
    """Markdown for one block of a rich message. One of a new kind still gives up its text."""
    body = _joined("\n\n", [_text(block.get("summary")), _text(block), _blocks(block.get("blocks", ()))])
    match block.get("type"):
        case "heading":
            body = f"{'#' * block.get('size', 1)} {body}"
        case "pre":
            body = f"```{block.get('language', '')}\n{body}\n```"
        case "blockquote" | "expandable_blockquote" | "pullquote":
            body = "> " + body.replace("\n", "\n> ")
        case "list":
            body = "\n".join(map(_item, block["items"]))
        case "table":
            body = _table(block["cells"])
        case "map":
            body = _location(block["location"])
        case "buttons":
            body = " / ".join(map(_text, block["buttons"]))
    return _joined("\n", [body, _text(block.get("caption")), _text(block.get("credit"))])


def _item(item: Json) -> str:
    box = _box(item.get("is_checked")) if item.get("has_checkbox") else ""
    return _joined(" ", [item.get("label") or "-", box, _blocks(item["blocks"]).replace("\n", "\n  ")])


def _table(rows: list[list[Json]]) -> str:
    cells = [[_text(cell).replace("|", "\\|").replace("\n", " ") for cell in row] for row in rows]
    cells.insert(1, ["---"] * max(map(len, rows), default=0))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _text(rich: str | list[Any] | Json | None) -> str:
    """Rich text is a string, a list of rich texts, or an object that styles one."""
    if isinstance(rich, list):
        return "".join(map(_text, rich))
    if not isinstance(rich, dict):
        return rich or ""
    if formula := rich.get("expression"):
        return f"${formula}$"
    inside = _text(rich.get("text") or rich.get("alternative_text"))
    if rich.get("type") == "code":
        return f"`{inside}`"
    if rich.get("url", inside) != inside:
        return f"[{inside}]({rich['url']})"
    # A caption is the one object without a type that names its source.
    return inside if "type" in rich else _joined(" — ", [inside, _text(rich.get("credit"))])


def _box(done: object) -> str:
    return "[x]" if done else "[ ]"


def _joined(gap: str, parts: Iterable[str | None]) -> str:
    return gap.join(filter(None, parts))
