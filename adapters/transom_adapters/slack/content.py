"""All the words of a message, which Slack spreads over `text`, blocks and attachments. The result is mrkdwn."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from html import escape
from itertools import count

from transom.events import UNKNOWN_KIND
from transom_adapters.slack.api import Json


class Handling(Enum):
    READ = auto()
    EDIT = auto()
    DELETION = auto()
    UNREADABLE = auto()
    NOTICE = auto()
    """Written by Slack about the channel, and ignored on purpose."""


_OF_A_CHANNEL = ("archive", "join", "leave", "name", "purpose", "topic", "unarchive")
_NOTICES = (
    *(f"{kind}_{change}" for kind in ("channel", "group") for change in _OF_A_CHANNEL),
    "app_conversation_leave",
    "assistant_app_thread",
    "bot_add",
    "bot_disable",
    "bot_enable",
    "bot_remove",
    "channel_canvas_updated",
    "channel_convert_to_private",
    "channel_convert_to_public",
    "channel_posting_permissions",
    "ekm_access_denied",
    "file_mention",
    "huddle_thread",
    "joiner_notification",
    "message_replied",
    "pinned_item",
    "reminder_add",
    "reply_broadcast",
    "sh_room_created",
    "tabbed_canvas_updated",
    "unpinned_item",
)
_UNREADABLE = {"document_mention": "a mention in a canvas", "file_comment": "a comment on a file"}

SUBTYPES: dict[str, Handling] = {
    **dict.fromkeys(
        ("", "bot_message", "file_share", "me_message", "slackbot_response", "thread_broadcast"), Handling.READ
    ),
    "message_changed": Handling.EDIT,
    "message_deleted": Handling.DELETION,
    "tombstone": Handling.DELETION,
    **dict.fromkeys(_UNREADABLE, Handling.UNREADABLE),
    **dict.fromkeys(_NOTICES, Handling.NOTICE),
}


def handling(subtype: str | None) -> Handling:
    return SUBTYPES.get(subtype or "", Handling.UNREADABLE)


def describe(subtype: str) -> str:
    return _UNREADABLE.get(subtype, UNKNOWN_KIND)


_CARD_PARTS = ("pretext", "author_name", "title", "text")
_BLOCK_PARTS = ("title", "subtitle", "label", "text", "body", "description", "details", "output", "fields")
_BLOCK_CHILDREN = ("accessory", "elements", "tasks", "child_blocks")
_BAR = re.compile(r"\|(?![^<>]*>)")
"""One that is not part of a link."""
_REFERENCES = {
    "user": "<@{user_id}>",
    "channel": "<#{channel_id}>",
    "usergroup": "<!{usergroup_id}>",
    "broadcast": "<!{range}>",
    "emoji": ":{name}:",
}


def words(message: Json) -> str:
    """Link previews and shared messages are left out, since the sender did not write them."""
    cards = [card for card in message.get("attachments", ()) if not (_is_preview(card) or _is_share(card))]
    return _lines([_body(message.get("text") or "", message.get("blocks") or []), *map(_card, cards)])


def shares(message: Json) -> list[Json]:
    """The messages that were shared in this one, each in the shape of a message."""
    return [_shared(card) for card in message.get("attachments", ()) if _is_share(card)]


def _is_preview(card: Json) -> bool:
    """Made by Slack, or by an app such as GitHub's for its own links."""
    return any(card.get(key) for key in ("from_url", "original_url", "app_unfurl_url", "is_app_unfurl"))


def _is_share(card: Json) -> bool:
    return bool(card.get("is_share") or card.get("is_msg_unfurl"))


def _shared(card: Json) -> Json:
    originals = [each.get("message", {}) for each in card.get("message_blocks", ())]
    blocks = [block for original in originals for block in original.get("blocks", ())]
    message = card | {"blocks": blocks or card.get("blocks", [])}
    # An app's message is shared with its card's parts laid into this one. A fallback only stands in for other words.
    parts = {key: card[key] for key in ("pretext", "title", "title_link", "fields") if card.get(key)}
    if not (parts or words(message) or card.get("files")):
        parts = {"fallback": card.get("fallback", "")}
    return message | {"attachments": [parts, *card.get("attachments", ())]}


def _body(text: str, blocks: list[Json]) -> str:
    """`text` repeats what was typed as rich text. Beside other blocks it may repeat them, or sum them up."""
    if text and all(block.get("type") in ("rich_text", "table") for block in blocks):
        return _lines([text, *(_table(block) for block in blocks if block["type"] == "table")])
    shown = _lines(map(_block, blocks))
    return shown if text in shown else _lines([text, shown])


def _card(card: Json) -> str:
    parts = {key: card.get(key) or "" for key in _CARD_PARTS}
    if parts["title"] and card.get("title_link"):
        parts["title"] = f"<{card['title_link']}|{parts['title']}>"
    fields = [_pair(field.get("title"), field.get("value")) for field in card.get("fields") or ()]
    blocks = map(_block, card.get("blocks") or ())
    said = _lines([*parts.values(), *fields, *blocks, card.get("footer") or ""])
    return said or ("" if card.get("blocks") else card.get("fallback", ""))


def _pair(title: object, value: object) -> str:
    return ": ".join(str(part) for part in (title, value) if part not in (None, ""))


def _block(block: Json | list[Json] | str) -> str:
    """Slack keeps adding kinds of block, so any that has no rule here is read by the usual names of its parts."""
    if isinstance(block, str):
        return _literal(block)
    if isinstance(block, list):
        return _lines(map(_block, block))
    match block.get("type"):
        case "mrkdwn":
            return str(block.get("text", ""))
        case "table" | "data_table":
            return _table(block)
        case "image":
            return f"[image: {_literal(block.get('alt_text', ''))}]"
        case "button":
            return f"<{block['url']}|{_block(block.get('text', ''))}>" if block.get("url") else ""
        case "raw_number":
            return _literal(str(block.get("text", block.get("value", ""))))
        case "rich_text_section":
            return _spans(block)
        case "rich_text_preformatted":
            return f"```\n{_spans(block)}\n```"
        case "rich_text_quote":
            return "&gt; " + _spans(block).replace("\n", "\n&gt; ")
        case "rich_text_list":
            return _list(block)
    return _lines(_block(block[part]) for part in (*_BLOCK_PARTS, *_BLOCK_CHILDREN) if block.get(part))


def _spans(block: Json) -> str:
    return "".join(map(_span, block.get("elements", ())))


def _span(span: Json) -> str:
    if reference := _REFERENCES.get(span.get("type", "")):
        return reference.format_map(span)
    text = _literal(span.get("text") or span.get("fallback") or span.get("value") or "")
    return f"<{_literal(span['url'])}|{text}>" if span.get("url") else text


def _list(block: Json) -> str:
    numbers, indent = count(block.get("offset", 0) + 1), "  " * block.get("indent", 0)
    ordered = block.get("style") == "ordered"
    items = map(_block, block.get("elements", ()))
    return _lines(f"{indent}{next(numbers)}. {item}" if ordered else f"{indent}- {item}" for item in items)


def _table(block: Json) -> str:
    """As Markdown, which models read well. An empty cell may be null."""
    rows = [[_BAR.sub(r"\\|", _block(cell or "")) for cell in row] for row in block.get("rows", ())]
    lines = ["| " + " | ".join(row).replace("\n", " ") + " |" for row in rows]
    return _lines([lines[0], "|" + " --- |" * len(rows[0]), *lines[1:]]) if rows else ""


def _literal(text: str) -> str:
    return escape(text, quote=False)


def _lines(parts: Iterable[str]) -> str:
    return "\n".join(filter(None, parts))
