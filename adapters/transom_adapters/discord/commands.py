"""Application commands: the menu, and the "thinking…" placeholders that wait for their answers."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import discord
from discord.http import Route

from transom.adapter import MenuItem, Post
from transom.errors import Refused, TransomError
from transom_adapters.discord.client import Client, attempt
from transom_adapters.discord.outbound import parameters

log = logging.getLogger(__name__)

TOKEN_SECONDS = 14 * 60
"""A minute short of the life of an interaction's token."""
_MOST_CHOICES = 25
_CONTEXTS = [0, 1]
"""Servers, and DMs with the bot."""
_ASK = {"type": discord.AppCommandType.message.value, "name": "Ask Transom", "contexts": _CONTEXTS}


async def sync_menu(client: Client, menu: Sequence[MenuItem]) -> None:
    commands = [_command(item) for item in menu]
    try:
        await _register(client, [*commands, _ASK])
    except Refused:
        try:
            await _register(client, commands)
            log.warning('Discord refused the command "Ask Transom". Replying to a message with a mention still works.')
        except Refused as error:
            log.warning("The slash commands were not registered; typed commands still work. %s", error)


async def _register(client: Client, wanted: list[dict[str, Any]]) -> None:
    """Register the commands unless Discord has them already, since registrations have a daily limit."""
    route = "/applications/{application}/commands"
    async with attempt():
        held = await client.http.request(Route("GET", route, application=client.application_id))
        if sorted(map(_essence, held)) != sorted(map(_essence, wanted)):
            await client.http.request(Route("PUT", route, application=client.application_id), json=wanted)


def _command(item: MenuItem) -> dict[str, Any]:
    option: dict[str, Any] = {
        "type": discord.AppCommandOptionType.string.value,
        "name": "value",
        "description": (item.argument or item.summary)[:100],
    }
    # A list of choices shuts out every other value, so one that does not fit whole is left out.
    if 0 < len(item.choices) <= _MOST_CHOICES and all(len(choice) <= 100 for choice in item.choices):
        option["choices"] = [{"name": choice, "value": choice} for choice in item.choices]
    return {
        "name": item.name,
        "description": item.summary[:100],
        "options": [option] if item.argument or item.choices else [],
        "contexts": _CONTEXTS,
    }


def _essence(command: Mapping[str, Any]) -> tuple[Any, ...]:
    """What is ours in a command, without the ids and defaults that Discord adds."""
    options = [
        (option["name"], option["description"], [choice["value"] for choice in option.get("choices") or ()])
        for option in command.get("options") or ()
    ]
    return command["name"], command.get("description", ""), options


@dataclass(slots=True)
class _Placeholder:
    interaction: discord.Interaction
    private: bool
    filled_by: str = ""
    """The key of the post that took its place."""


class Placeholders:
    """Deferred commands by reply token. The interaction's own token is a secret, and never leaves this process."""

    def __init__(self) -> None:
        self._open: dict[str, _Placeholder] = {}

    async def defer(self, interaction: discord.Interaction, *, private: bool) -> None:
        """Whether others see the answer is settled here, and cannot be changed later."""
        is_command = interaction.type is discord.InteractionType.application_command
        try:
            async with attempt(5):
                await interaction.response.defer(thinking=is_command, ephemeral=private)
        except TransomError as error:
            log.warning("Could not acknowledge a Discord command; its answer goes to the channel. %s", error)
        else:
            if is_command:
                self._open[str(interaction.id)] = _Placeholder(interaction, private)

    async def fill(self, client: Client, post: Post) -> str | None:
        """Put a command's first post in place of its placeholder, and a private answer's other posts after it.

        None means that the post must go to the channel.
        """
        placeholder = self._open.get(post.reply_token)
        if placeholder is None:
            return None
        first = placeholder.filled_by in ("", post.key)
        if not (first or placeholder.private):
            return None
        # An edit, unlike a follow-up, can be repeated without posting twice.
        method, path = ("PATCH", "/messages/@original") if first else ("POST", "")
        route = Route(
            method,
            "/webhooks/{webhook_id}/{webhook_token}" + path,
            webhook_id=placeholder.interaction.application_id,
            webhook_token=placeholder.interaction.token,
        )
        message = parameters(post, ephemeral=not first)
        body: dict[str, Any] = {"form": message.multipart} if message.files else {"json": message.payload}
        if first:
            placeholder.filled_by = post.key
        try:
            async with attempt():
                return str((await client.http.request(route, files=message.files, **body))["id"])
        except Refused:
            if first:
                placeholder.filled_by = ""
            await self.close(post.reply_token)
            return None

    async def close(self, reply_token: str, after: float = 0) -> None:
        """Forget a command, and take its placeholder away if no answer came."""
        try:
            await asyncio.sleep(after)
        finally:
            placeholder = self._open.pop(reply_token, None)
            if placeholder and not placeholder.filled_by:
                with suppress(TransomError):
                    async with attempt(2):
                        await placeholder.interaction.delete_original_response()
