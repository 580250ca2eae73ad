"""Telegram, through python-telegram-bot and long polling."""

from transom.imports import import_without

# Telegram Passport and httpx's command line would cost 12 MB.
import_without("telegram", "cryptography", "httpx._main")

from transom_adapters.telegram.adapter import TelegramAdapter  # noqa: E402

__all__ = ["TelegramAdapter"]
