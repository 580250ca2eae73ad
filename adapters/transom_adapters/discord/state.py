"""discord.py's parser, given the optional fields that it relies on, and kept from losing a message that it fails on.

The SDK has no public way to see a payload before it is parsed.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import discord
from discord.state import ConnectionState

from transom_adapters import unreadable

Json = dict[str, Any]
T = TypeVar("T")

_PLAIN_FIELDS = ("id", "type", "channel_id", "guild_id", "author", "content", "edited_timestamp", "mention_roles")


class State(ConnectionState[Any]):
    def parse_message_create(self, data: Any) -> None:
        _parse(super().parse_message_create, self._placed(data))

    def parse_message_update(self, data: Any) -> None:
        _parse(super().parse_message_update, self._placed(data))

    def create_message(self, *, channel: Any, data: Any) -> discord.Message:
        """History is parsed here, where one such message would cost its whole page."""
        return _parse(lambda payload: discord.Message(state=self, channel=channel, data=payload), data)

    def parse_interaction_create(self, data: Any) -> None:
        if "channel" not in data and "channel_id" in data:
            is_dm = "guild_id" not in data
            data["channel"] = {"id": data["channel_id"]} | ({"type": 1, "recipients": [data["user"]]} if is_dm else {})
        super().parse_interaction_create(data)

    def _placed(self, data: Json) -> Json:
        """The SDK takes any message that names no server for a DM, whose answer may hold private knowledge."""
        guild = None if "guild_id" in data else getattr(self.get_channel(int(data["channel_id"])), "guild", None)
        return data | {"guild_id": str(guild.id)} if guild else data


def _parse(parser: Callable[[Any], T], message: Json) -> T:
    try:
        return parser(message)
    except unreadable.FAULTS:
        # A reply is addressed to whoever it replies to. The nonce is the one field that is free to carry a mark.
        replied_to = (message.get("referenced_message") or {}).get("author")
        mentions = [*message.get("mentions", ()), *filter(None, [replied_to])]
        return parser(unreadable.stripped(message, _PLAIN_FIELDS) | {"mentions": mentions, "nonce": unreadable.PART})
