"""From a post to the body of Discord's request."""

import io
from typing import Any

import discord
from discord.http import MultipartParameters, handle_message_parameters

from transom.adapter import Button, File, Post

_CODE_POINTS = 2000


def parameters(post: Post, *, ephemeral: bool = False, silent: bool = False, **extra: Any) -> MultipartParameters:
    """Discord reads an edit afresh, so edits too must forbid pings and previews."""
    allowed = discord.AllowedMentions.none()
    lines = []
    if post.mention and has_room_for_mention(post):
        allowed.users = [discord.Object(post.mention.id)]
        lines.append(f"<@{post.mention.id}>")
    if isinstance(post.content, File):
        extra["file"] = discord.File(io.BytesIO(post.content.data), post.content.name)
    else:
        lines.append(post.content.markup)
    return handle_message_parameters(
        content="\n".join(lines).rstrip("\n") or None,
        allowed_mentions=allowed,
        flags=discord.MessageFlags(suppress_embeds=True, ephemeral=ephemeral, suppress_notifications=silent),
        view=_view(post.buttons) if post.buttons else None,
        **extra,
    )


def has_room_for_mention(post: Post) -> bool:
    if post.mention is None or isinstance(post.content, File):
        return True
    return len(f"<@{post.mention.id}>\n{post.content.markup}") <= _CODE_POINTS


def _view(buttons: tuple[Button, ...]) -> discord.ui.View:
    """Each button carries its command, so that it works after a restart. Its position keeps the ids distinct."""
    view = discord.ui.View(timeout=None)
    for position, button in enumerate(buttons):
        view.add_item(discord.ui.Button(label=button.label[:80], custom_id=f"{position}:{button.command}"))
    return view
