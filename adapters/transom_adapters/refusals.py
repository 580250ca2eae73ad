"""Remembering where a platform has refused one of its optional features, so that the plain way is taken at once."""

import logging

from cachetools import TTLCache

log = logging.getLogger(__name__)

_REMEMBERED_SECONDS = 3600
"""Not for ever, so that a permission that is granted later takes effect without a restart."""


class Refusals:
    """The chats in which one feature was refused. Ask with `chat in refusals`."""

    def __init__(self, feature: str) -> None:
        self._feature = feature
        self._chats: TTLCache[str, bool] = TTLCache(10_000, ttl=_REMEMBERED_SECONDS)

    def __contains__(self, chat: str) -> bool:
        return "" in self._chats or chat in self._chats

    def add(self, cause: Exception, chat: str = "") -> None:
        """With no `chat`, the refusal holds everywhere."""
        if chat not in self:
            log.warning("Doing without %s%s for an hour. %s", self._feature, f" in {chat}" if chat else "", cause)
        self._chats[chat] = True
