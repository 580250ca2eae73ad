"""discord.py, made to keep the adapter contract: one attempt for each call, and Transom's errors."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import aiohttp
import discord
from discord.http import Route
from discord.state import ConnectionState

from transom.config.schema import Discord
from transom.errors import ConfigError, Refused, RetryLater
from transom.proxies import proxy_for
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


BAD_TOKEN = (
    "Discord refused the bot token. Reset it under Bot at https://discord.com/developers/applications, "
    "and put the new one in discord.token."
)
NO_INTENT = (
    "The Discord bot may not read messages. Turn on Message Content Intent under Bot at "
    "https://discord.com/developers/applications, and start Transom again."
)
_ADVICE = {
    10003: "The channel no longer exists.",
    10008: "The message has been deleted.",
    40005: "The file is too large for this server.",
    50001: "Give the bot the View Channel permission there.",
    50007: "The user has blocked the bot or closed their DMs.",
    50013: "Give the bot the permissions in the invite link that `transom doctor` prints.",
    50083: "The thread is archived. Write in it to reopen it.",
}


class Rejected(Refused):
    """A refusal that keeps Discord's error code, for the few that have a way round."""

    def __init__(self, error: discord.HTTPException) -> None:
        advice = _ADVICE.get(error.code, error.text.partition("\n")[0][:200])
        super().__init__(f"Discord refused the request (HTTP {error.status}, code {error.code}). {advice}")
        self.code = error.code


class Client(discord.Client):
    def __init__(self, proxy: str | None = None) -> None:
        trace = aiohttp.TraceConfig()
        trace.on_request_start.append(self._before_request)
        trace.on_request_end.append(self._after_request)
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True, message_content=True, reactions=True),
            max_messages=None,
            guild_ready_timeout=0,
            max_ratelimit_timeout=30,
            http_trace=trace,
            proxy=proxy,
        )
        self.listener: Callable[..., None] | None = None
        self._paused_until = 0.0

    def _get_state(self, **options: Any) -> State:
        return State(dispatch=self.dispatch, handlers=self._handlers, hooks=self._hooks, http=self.http, **options)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        # The SDK would start a task for each event. A plain call keeps them in the order of the socket.
        if self.listener:
            self.listener(event, *args)

    async def _before_request(self, _session: object, _context: object, sent: aiohttp.TraceRequestStartParams) -> None:
        wait = self._paused_until - time.monotonic()
        if wait > 0 and not {"interactions", "webhooks"} & set(sent.url.parts):
            raise RetryLater("Discord's limit for the whole bot has been reached.", wait)

    async def _after_request(self, _session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
        # The SDK has no switch for its retries, which sleep inside the call. Raising here comes before them.
        response = ended.response
        if response.status >= 500:
            response.close()
            raise RetryLater(f"Discord answered {response.status}. It will be tried again.")
        if response.status == 429:
            async with response:
                body = await response.json() if response.content_type == "application/json" else {}
            wait = float(body.get("retry_after") or response.headers.get("Retry-After", 5))
            if body.get("global"):
                self._paused_until = time.monotonic() + wait
            raise RetryLater("Discord's rate limit has been reached.", wait)


@asynccontextmanager
async def log_in(settings: Discord) -> AsyncIterator[Client]:
    # The SDK keeps this address for the whole process, and logs whole messages and tokens at debug level.
    Route.BASE = settings.api_url.rstrip("/")
    logging.getLogger("discord").setLevel(logging.WARNING)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    token = settings.token.get_secret_value().strip()
    if not (token.isascii() and token.isprintable()):
        raise ConfigError(BAD_TOKEN)
    async with Client(proxy_for(settings.api_url)) as client:
        try:
            async with attempt():
                await client.login(token)
        except Refused as error:
            raise ConfigError(f"{error} Check discord.api_url.") from None
        yield client


@asynccontextmanager
async def attempt(seconds: float = 60) -> AsyncIterator[None]:
    """Translate the SDK's errors. Their causes are dropped because a URL may hold an interaction's token."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except discord.LoginFailure:
        raise ConfigError(BAD_TOKEN) from None
    except discord.RateLimited as error:
        raise RetryLater("Discord's rate limit has been reached.", error.retry_after) from None
    except discord.HTTPException as error:
        # A 401 with a code of its own is about an interaction's token, not the bot's.
        raise (ConfigError(BAD_TOKEN) if error.status == 401 and not error.code else Rejected(error)) from None
    except (aiohttp.ClientError, OSError) as error:
        raise RetryLater(f"Could not reach Discord ({type(error).__name__}). It will be tried again.") from None
