"""What becomes of each subtype of Slack's `message` event. One that is not listed is named to its sender."""

from enum import Enum, auto

from transom.events import UNKNOWN_KIND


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
