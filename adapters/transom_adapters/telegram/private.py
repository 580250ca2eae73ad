"""Telegram's ephemeral messages, which only one person in a group sees. Someone's reply to one is ephemeral too.

Such a reply is a direct message in all but where it was typed. It joins its sender's DM, so that nothing which the
group or its admins read can hold it, and only its answer goes back to the group, for that person alone.
"""

from dataclasses import replace
from typing import Any

from transom.events import Address, Event
from transom_adapters.telegram.content import Json


def message_id(message: Json) -> str:
    """Every ephemeral message has the `message_id` 0, and its own id may be given out again once it has expired."""
    if number := message.get("ephemeral_message_id"):
        return f"private{message['chat']['id']}-{number}-{message['date']}"
    return str(message["message_id"])


def as_direct(event: Event, user: int, replies_to: int | None) -> Event:
    """The reply token says where it was typed, and which ephemeral message its answer replies to."""
    token = f"{event.address.chat}:{event.address.thread}:{replies_to or ''}"
    dm = Address(event.address.platform, str(user))
    return replace(event, address=dm, direct=True, addressed=True, groups=(), topic=False, reply_token=token)


def only_for(user: str, replies_to: str = "") -> dict[str, Any]:
    """The parameters that make a message ephemeral. A bot that is no admin may send one only as a prompt reply."""
    reply = {"reply_parameters": {"ephemeral_message_id": int(replies_to)}} if replies_to else {}
    return {"ephemeral_message_parameters": {"receiver_user_id": int(user)}, **reply}
