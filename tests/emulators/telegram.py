"""Telegram on loopback. This is the people's side; the bot's side is in `telegram_api`."""

import re
import time
from collections.abc import Sequence

from tests.emulators.telegram_api import BOT, TOKEN, BotApi, Json
from tests.emulators.telegram_text import units
from transom.adapter import File
from transom.events import Address

_AUTOMATIC = re.compile(r"(?<![\w/<>])(?:(/\w{1,64}(?:@\w{3,32})?)(?![\w/<>])|@\w{2,32})", re.ASCII)


class TelegramEmulator(BotApi):
    bot_name = BOT["username"]

    @property
    def settings(self) -> dict[str, str]:
        return {"token": TOKEN, "api_url": self.url}

    @property
    def unacknowledged(self) -> int:
        """Updates that no poll has confirmed."""
        return len(self._updates)

    @property
    def unanswered_presses(self) -> int:
        return len(self._queries)

    def user_id(self, user: int) -> str:
        return str(user)

    def dm(self, user: int) -> Address:
        self._chats.setdefault(str(user), {"id": user, "type": "private", "first_name": f"User {user}"})
        return Address(self.name, str(user))

    def group(self, n: int) -> Address:
        number = -1_001_000_000_000 - n
        self._chats.setdefault(str(number), {"id": number, "type": "supergroup", "title": f"Group {n}"})
        return Address(self.name, str(number))

    def thread(self, group: Address, n: int) -> Address:
        """Topic `n`. The group becomes a forum, and its own address is then the General topic."""
        self._chats[group.chat]["is_forum"] = True
        address = Address(self.name, group.chat, str(n))
        self._topics.add(address)
        return address

    async def say(
        self,
        address: Address,
        user: int,
        text: str,
        *,
        mention: bool = False,
        reply_to: str | None = None,
        bot: bool = False,
        forwarded: bool = False,
        files: Sequence[File] = (),
        album: str = "",
        entities: Sequence[Json] = (),
        extra: Json | None = None,
    ) -> str:
        """Several files go as an album, as they do from a client. `extra` adds raw fields to the message."""
        if mention:
            text = f"@{self.bot_name} {text}".rstrip()
        message = self._message(address, _user(user, bot))
        if text:
            _write(message, text, entities, caption=bool(files))
        if reply_to:
            target = self.messages[address.chat, reply_to]
            message["reply_to_message"] = {key: value for key, value in target.items() if key != "reply_to_message"}
            self._chain(message, target)
        elif address.thread:
            message["reply_to_message"] = {
                **{key: message[key] for key in ("date", "chat", "from", "message_thread_id", "is_topic_message")},
                "message_id": int(address.thread),
                "forum_topic_created": {"name": f"Topic {address.thread}", "icon_color": 7322096},
            }
        if forwarded:
            message["forward_origin"] = {"type": "hidden_user", "date": message["date"], "sender_user_name": "Someone"}
        if len(files) > 1:
            album = album or f"album{next(self._serial)}"
        if album:
            message["media_group_id"] = album
        if files:
            kind = _kind(files[0])
            message[kind] = self._media(kind, files[0])
        message |= extra or {}
        self.push("message", dict(message))
        for file in files[1:]:
            await self.say(address, user, "", bot=bot, forwarded=forwarded, files=(file,), album=album)
        return str(message["message_id"])

    async def reply_privately(self, address: Address, user: int, text: str) -> Json:
        """Reply to the last ephemeral message that this person was shown. The reply is ephemeral too."""
        shown = [each for each in self.ephemeral if each["receiver_user"]["id"] == user]
        message = self._ephemeral(address, _user(user), BOT)
        _write(message, text, (), caption=False)
        message["reply_to_message"] = shown[-1]
        self.push("message", dict(message))
        return message

    async def redeliver(self, address: Address, message_id: str) -> None:
        self.push("message", dict(self.messages[address.chat, message_id]))

    async def edit(self, address: Address, message_id: str, text: str) -> None:
        message = self.messages[address.chat, message_id]
        _write(message, text, (), caption="text" not in message)
        self.push("edited_message", message | {"edit_date": int(time.time())})

    async def unfurl(self, address: Address, message_id: str) -> None:
        """Telegram reports as an edit even a change that leaves the words alone."""
        message = self.messages[address.chat, message_id]
        self.push("edited_message", message | {"edit_date": int(time.time()), "link_preview_options": {}})

    async def command(self, address: Address, user: int, name: str, argument: str = "") -> str:
        """As the menu sends it: with the bot's name in a group."""
        suffix = f"@{self.bot_name}" if address.chat.startswith("-") else ""
        return await self.say(address, user, f"/{name}{suffix} {argument}".rstrip())

    async def react(self, address: Address, user: int, message_id: str, emoji: str, *, remove: bool = False) -> None:
        """A person has one reaction on a message, so a new one replaces it. In a group only an admin is told."""
        message = self.messages[address.chat, message_id]
        old = self._reactions.get((address.chat, message_id, user), [])
        new = self._reactions[address.chat, message_id, user] = [] if remove else [{"type": "emoji", "emoji": emoji}]
        change = {"chat": message["chat"], "message_id": int(message_id), "user": _user(user), "date": int(time.time())}
        if message["chat"]["type"] == "private" or self.is_admin:
            self.push("message_reaction", change | {"old_reaction": old, "new_reaction": new})

    async def press(self, address: Address, user: int, message_id: str, label: str) -> None:
        self.press_on(self.messages[address.chat, message_id], user, label)

    def press_on(self, message: Json, user: int, label: str) -> None:
        buttons = {button["text"]: button for row in message["reply_markup"]["inline_keyboard"] for button in row}
        query = str(4_000_000_000_000_000_000 + next(self._serial))
        self._queries.add(query)
        press = {
            "id": query,
            "from": _user(user),
            "chat_instance": str(message["chat"]["id"]),
            "message": dict(message),
        }
        self.push("callback_query", press | {"data": buttons[label]["callback_data"]})

    async def migrate(self, old: Address, new: Address, *, announce: bool = True) -> None:
        """Upgrade a group to a supergroup, which gives it a new id."""
        self._migrated[old.chat] = int(new.chat)
        if announce:
            await self.say(old, 1, "", extra={"migrate_to_chat_id": int(new.chat)})
            await self.say(new, 1, "", extra={"migrate_from_chat_id": int(old.chat)})


def _user(user: int, bot: bool = False) -> Json:
    return {"id": user, "is_bot": bot, "first_name": f"User {user}", "username": f"user{user}"}


def _kind(file: File) -> str:
    if file.media_type in ("image/jpeg", "image/png"):
        return "photo"
    if file.media_type == "audio/ogg":
        return "voice"
    family = file.media_type.partition("/")[0]
    return family if family in ("audio", "video") else "document"


def _write(message: Json, text: str, entities: Sequence[Json], *, caption: bool) -> None:
    """Set the text, with the commands and mentions that the server finds outside code."""
    code = [range(e["offset"], e["offset"] + e["length"]) for e in entities if e["type"] in ("code", "pre")]
    found = [
        {"type": "bot_command" if match[1] else "mention", "offset": offset, "length": len(match[0])}
        for match in _AUTOMATIC.finditer(text)
        for offset in [units(text[: match.start()])]
        if not any(offset in span for span in code)
    ]
    message["caption" if caption else "text"] = text
    message["caption_entities" if caption else "entities"] = sorted([*entities, *found], key=lambda e: e["offset"])
