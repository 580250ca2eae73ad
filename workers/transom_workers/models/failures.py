"""Why a call failed, and what to tell people about it."""

import json
import os
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Literal

from transom.errors import ConfigError, Refused, RetryLater, TransomError
from transom.text import excerpt, storable
from transom_workers.models.records import Exhausted, Model, NoToolSupport, Overflow

Kind = Literal[
    "overflow",
    "no_tools",
    "key",
    "credit",
    "unknown_model",
    "rate_limit",
    "server",
    "unreachable",
    "cut",
    "empty",
    "silent",
    "deadline",
    "exhausted",
    "filtered",
    "rejected",
]

_LATER = "Try /retry in a moment, or another /model."
_ADVICE: dict[Kind, tuple[type[TransomError], str, str]] = {
    "overflow": (Overflow, "says the request is too large", "Try /compact or /new, or lower its context_window."),
    "no_tools": (NoToolSupport, "does not support tools", "Set tools = false in the profile."),
    "key": (ConfigError, "has no API key that the provider accepts", "Check the profile's api_key."),
    "credit": (ConfigError, "is out of credit", "Check the account's billing, or try another /model."),
    "unknown_model": (ConfigError, "was not found on its server", "Check the profile's model and base_url."),
    "rate_limit": (RetryLater, "is rate-limited", _LATER),
    "server": (RetryLater, "had a server error", _LATER),
    "unreachable": (RetryLater, "could not be reached", "Check that its server is up and its address right."),
    "cut": (RetryLater, "broke off in mid-answer", _LATER),
    "empty": (RetryLater, "gave an empty reply", _LATER),
    "silent": (RetryLater, "timed out", "Try /retry, or raise the profile's timeout_seconds."),
    "deadline": (RetryLater, "timed out", "Ask for less at once, or raise the profile's deadline_seconds."),
    "exhausted": (Exhausted, "used up its output before it answered", "Lower /think, or raise max_output_tokens."),
    "filtered": (Refused, "declined under its content policy", "Reword the message, or try another /model."),
    "rejected": (Refused, "rejected the request", "Try /new, or another /model."),
}

_OVERFLOW = re.compile(
    r"context[_ ]length[_ ]exceeded|maximum (context|prompt) length|(prompt|input) is too long|request[_ ]too[_ ]large"
    r"|exceeds?\b.{0,40}\bcontext[_ ](window|length|size|limit)|context (window|length|size)\b.{0,30}\bexceed"
    r"|input token count.{0,40}exceeds|longer than the (model's context|maximum model) length|too many input tokens"
    r"|prompt sequence length is greater|too large for model|reduce the length of the messages"
    r"|tokens \+ `max_new_tokens` must be|exceeded model token"
)
_NO_TOOLS = re.compile(
    r"(not|n't) support (tool|function)|support tool use|enable-auto-tool-choice|tools param requires"
    r"|\b(tools?|tool (use|calling)|function calling)\W{1,3}((is|are) )?(not (supported|enabled)|unsupported)"
    r"|(unsupported|unknown|unrecognized) (param\w*|field|request argument supplied)\W+tools\b"
)
_NO_CREDIT = re.compile(r"insufficient[_ ](quota|credits|balance)|credit balance is too low")
_BAD_KEY = re.compile(r"api[_ ]key (not valid|is missing|must be set)|(invalid|missing|incorrect).{0,20}api[_ -]key")
_UNKNOWN_MODEL = re.compile(r"model_not_found|not a valid model|(invalid|unknown) model|model not exist")
_QUOTED_MESSAGE = re.compile(r'"(?:message|error|detail)":\s*("(?:[^"\\]|\\.)*")')
_LITELLM_PREFIX = re.compile(r"^(litellm\.\w+: |\w+(Error|Exception)(: | - ))+")
_CREDENTIALS = re.compile(
    r"(?<=://)[^/\s]+@|(?<=key=)[^&\s]+|(?<=Bearer )\S+|(?<=Basic )[\w+/=]{12,}|\b(sk-|AIza|gsk_|xai-)[\w*.-]{6,}"
)


class Failure(Exception):
    """One attempt's failure. It never leaves this package: `explain` makes the error that does."""

    def __init__(self, kind: Kind, detail: str = "", after: float | None = None) -> None:
        super().__init__(kind)
        self.kind = kind
        self.detail = detail
        self.after = after

    @property
    def passing(self) -> bool:
        return _ADVICE[self.kind][0] is RetryLater

    def explain(self, model: Model) -> TransomError:
        error, cause, advice = _ADVICE[self.kind]
        # Scrubbed before it is shortened, or half a key could survive.
        detail = excerpt(storable(scrub(self.detail, model.route.key)), 200).rstrip(".")
        if self.after:
            advice = f"It asks for a wait of {self.after:g} s. {advice}"
        text = f'Profile "{model.profile.name}" ({model.name}) {cause}{f": {detail}" if detail else ""}. {advice}'
        return RetryLater(text, self.after) if error is RetryLater else error(text)


def kind_of(status: int, text: str, with_tools: bool) -> Kind:
    text = text.lower()
    if status == 402 or _NO_CREDIT.search(text):
        return "credit"
    if status == 413 or (status not in (401, 403) and _OVERFLOW.search(text)):
        return "overflow"
    if with_tools and _NO_TOOLS.search(text):
        return "no_tools"
    if status == 403 and "moderation" in text:
        return "filtered"
    if status in (401, 403) or _BAD_KEY.search(text):
        return "key"
    if status == 404 or _UNKNOWN_MODEL.search(text):
        return "unknown_model"
    if status == 429:
        return "rate_limit"
    return "server" if status >= 500 or status in (408, 409) else "rejected"


def from_response(status: int, text: str, headers: Mapping[str, str], request: Mapping[str, Any]) -> Failure:
    """Read the error with which a server answered `request`."""
    kind = kind_of(status, text, "tools" in request)
    # Providers quote part of a refused key, in forms that no pattern could be trusted to catch.
    detail = "" if kind == "key" else _provider_message(text)
    return Failure(kind, detail, retry_after(headers.get("retry-after", "")))


def _provider_message(text: str) -> str:
    if quoted := _QUOTED_MESSAGE.search(text):
        try:
            return str(json.loads(quoted[1]))
        except ValueError:
            return quoted[1]
    summary = _LITELLM_PREFIX.sub("", text).partition("Traceback (most")[0].partition(" Handle with `litellm")[0]
    return "it sent a web page" if "<html" in summary.lower() else summary


def retry_after(header: str) -> float | None:
    """Seconds to wait, from a header that holds either those or a date."""
    if re.fullmatch(r"\d{1,9}(\.\d+)?", header):
        return float(header)
    date = parsedate_tz(header)
    return max(round(mktime_tz(date) - time.time()), 0) if date else None


def scrub(text: str, key: str | None) -> str:
    secrets = [value for name, value in os.environ.items() if name.endswith(("_KEY", "_TOKEN", "_SECRET"))]
    for secret in (key, *secrets):
        # Shorter values are placeholders such as "none", and ordinary words besides.
        if secret and len(secret) >= 8:
            text = text.replace(secret, "***")
    return _CREDENTIALS.sub("***", text)
