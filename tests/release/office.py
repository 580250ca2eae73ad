"""The office that `record_office` ran on 1e70d9d, put back in place. The SQL here speaks that release's schema, 0013.

On Slack, USER is in finance, GUEST is a guest, group 1 is open and gets the hook's alerts, and group 2 is finance's.
`record_office` reads as the story of what everyone said.
"""

import base64
import copy
import hashlib
import json
import re
import time
from contextlib import asynccontextmanager
from pathlib import Path

from tests.emulators.discord import DiscordEmulator
from tests.emulators.platform import Posted
from tests.emulators.slack import SlackEmulator
from tests.release import home
from tests.support.bot import ADMIN, OTHER, USER, merged, platform_table, profile
from tests.support.console import Console
from transom.events import Address

RECORDED = Path(__file__).parent / "recorded/0013"
FOLDER = "/srv/transom"
GUEST, DENIED, WAITING, ERASED = 5555, 6666, 7777, 8888
HOOK_SECRET = "a-secret-for-alerts"

_AS_SQLITE_DUMPS_A_TIME = re.compile(r"1\.\d+e\+09")
_LONG_NUMBER = re.compile(r"(?<![\w.])\d{10,19}(?!\w)")
_DISCORDS_EPOCH = 1_420_070_400
_SNOWFLAKES_A_SECOND = 1000 << 22


class Recording:
    """What was recorded on one kind of database, as it would be in `folder`.

    With `stopped_ago`, every time in it is moved, as if the release had stopped that many seconds ago.
    """

    def __init__(self, folder, database_url, *, stopped_ago=None, stand_ins=None):
        self.folder = folder
        self.database_url = database_url
        self._kept = RECORDED / home.kind_of(database_url)
        self._stand_ins = {FOLDER: str(folder)} | (stand_ins or {})
        self._recorded_at = json.loads((self._kept / "secrets.json").read_text())["recorded_at"]
        self._shift = 0 if stopped_ago is None else int(time.time()) - stopped_ago - self._recorded_at

    def text(self, name):
        text = _AS_SQLITE_DUMPS_A_TIME.sub(lambda found: repr(float(found[0])), (self._kept / name).read_text())
        text = _LONG_NUMBER.sub(self._moved, text)
        for stand_in, real in self._stand_ins.items():
            text = text.replace(stand_in, real)
        return text

    def _moved(self, found):
        """Ids move too: Slack's are Unix times, and Discord's hold one in their upper bits."""
        number = int(found[0])
        for seconds, unit in [(number, 1), (number // _SNOWFLAKES_A_SECOND + _DISCORDS_EPOCH, _SNOWFLAKES_A_SECOND)]:
            if -home.DAY < seconds - self._recorded_at < 8 * home.DAY:
                return str(number + self._shift * unit)
        return found[0]

    def json(self, name):
        return json.loads(self.text(name))

    def restore(self):
        """Write the database, the workspace and the indexed files."""
        for name, content in self.json("files.json").items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else base64.b64decode(content["base64"]))
        with home.connected(self.database_url) as database:
            getattr(database, "executescript", database.execute)(self.text("database.sql"))
        days = (self._recorded_at + self._shift) // home.DAY - self._recorded_at // home.DAY
        with home.connected(self.database_url) as database:
            for table in ("usage", "budgets", "charges", "request_parts"):
                database.execute(f"UPDATE {table} SET day = day + {days}")
        return self


class Office:
    """One bot with its console, API and hook. `telegram`, `slack` and `discord` each drive it as a `Bot`."""

    def __init__(self, bot, console, slack, discord, database_url):
        self.telegram = bot
        self.console = console
        self.provider = bot.provider
        self.chats = {"slack": slack, "discord": discord}
        self.database_url = database_url
        self.stand_ins = {f"http://{chat.name}.example.org": chat.url for chat in (bot.chat, slack, discord)}
        self.stand_ins |= {"http://models.example.org": bot.provider.url, "http://console.example.org": console.url}
        slack.change_user(GUEST, is_restricted=True)
        slack.set_user_group("S0FINANCE", USER)
        for chat in (bot.chat, slack, discord):
            for user in (ADMIN, USER, OTHER):
                chat.user_id(user), chat.dm(user)  # An emulator knows only the people and chats that were named to it.

    def restore(self, *, stopped_ago=60):
        """Put back the home, and the messages that Slack and Discord held."""
        self.recording = Recording(
            self.telegram.folder, self.database_url, stopped_ago=stopped_ago, stand_ins=self.stand_ins
        ).restore()
        held, slack, discord = self.recording.json("platforms.json"), self.chats["slack"], self.chats["discord"]
        discord.channels |= held["discord"]["channels"]
        for name, chat in self.chats.items():
            chat.messages |= held[name]["messages"]
            for (place, thread), post in held[name]["posts"]:
                chat.add_post(Address(name, place, thread), Posted(**post))
        for channel, messages in slack.messages.items():
            for ts, message in messages.items():
                if message.get("thread_ts", ts) != ts:
                    slack._replies[channel, message["thread_ts"]].append(ts)
        return self

    def tables(self):
        slack, discord = self.chats["slack"], self.chats["discord"]
        prices = {"input_usd_per_million": 100, "output_usd_per_million": 200}
        pay = {"name": "pay", "paths": ["docs/pay"], "roles": ["finance"], "groups": [slack.group(2).key]}
        hook = {"name": "alerts", "secret": HOOK_SECRET, "deliver_to": slack.group(1).key, "prompt": "Explain this."}
        return {
            "database_url": self.database_url,
            "profiles": [
                profile(self.provider, vision=True, retries=0, **prices),
                profile(self.provider, "second", **prices),
                profile(self.provider, "deep", roles=["finance"], **prices),
            ],
            "context": {
                "compression": {"keep_recent": 2},
                "rag": {"index_paths": ["docs"], "collections": [pay], "profile": "main", "model": "embedder"},
                "channels": {"remember_days": 30},
            },
            "roles": {"finance": {"members": ["slack:group:S0FINANCE"], "daily_usd_per_user": 2000}},
            "limits": {"daily_usd_per_user": 1000},
            "http": {"api": True, "hooks": [hook]},
            # Without channel memory, its group keeps overheard remarks.
            "telegram": {"groups": {self.telegram.chat.group(1).chat: {"remember_days": 0}}},
            "slack": platform_table(slack) | {"deny_from": [slack.user_id(DENIED)]},
            "discord": platform_table(discord),
        }

    async def start(self, **changes):
        """Start, or restart, with these config tables merged into the office's own."""
        for chat in self.chats.values():
            chat.receiving.clear()
        await self.console.start(**merged(self.tables(), changes))
        for chat in self.chats.values():
            await chat.ready()
        self.slack, self.discord = map(self._on, self.chats.values())
        return self

    def _on(self, chat):
        bot = copy.copy(self.telegram)
        bot.chat, bot.dm = chat, chat.dm(USER)
        return bot

    def anonymous(self, text):
        """The text with a stand-in for each of this machine's paths and ports."""
        for stand_in, real in (self.stand_ins | {FOLDER: str(self.telegram.folder)}).items():
            text = text.replace(real, stand_in)
        return text

    def digest(self, request):
        """A digest of a request's JSON, which is the same on any machine."""
        return hashlib.sha256(self.anonymous(json.dumps(json.loads(request), sort_keys=True)).encode()).hexdigest()

    async def visitor(self, who):
        """A browser that the release signed in: `owner`, `slack admin`, or `slack user` and the like."""
        visitor = await self.console.stranger()
        visitor.session.cookie_jar.update_cookies(self.recording.json("secrets.json")["cookies"][who])
        return visitor

    async def call(self, key, text, conversation=None):
        """The API's response to one message."""
        headers = {"Authorization": f"Bearer {key}", "X-Transom-Conversation": conversation, "Origin": None}
        body = {"model": "main", "messages": [{"role": "user", "content": text}]}
        return await (await self.console.stranger()).post("/v1/chat/completions", headers=headers, json=body)

    async def alert(self, key, text):
        headers = {"Authorization": f"Bearer {HOOK_SECRET}", "Idempotency-Key": key, "Origin": None}
        return await (await self.console.stranger()).post("/hooks/alerts", headers=headers, json={"alert": text})


@asynccontextmanager
async def office_of(bot, database_url):
    """An office around a `Bot` on Telegram, neither restored nor started."""
    async with SlackEmulator() as slack, DiscordEmulator() as discord, Console(bot) as console:
        try:
            yield Office(bot, console, slack, discord, database_url)
        finally:
            await bot.stop()
