"""What keys and tokens look like: the one list that logs, error messages and the index all go by."""

import re
from collections.abc import Iterable

HIDDEN = "[redacted]"

_TOKEN = re.compile(
    r"""(?<!\d)\d{5,16}(?::|%3[Aa])[\w-]{30,}                              # Telegram
    | (?<![\w-])[MNO][\w-]{22,27}\.[\w-]{6,7}\.[\w-]{27,}                  # Discord
    | \b(?: (?:xox[a-z]|xapp)-[\w-]{10,}                                   # Slack
          | (?:sk-|hf_|gsk_|xai-|AIza)[\w*-]{20,}                          # model providers, who quote a key with stars
          | (?:gh[pousr]|github_pat)_\w{36,}                               # GitHub
          | AKIA[A-Z0-9]{16}\b )                                           # AWS
    | PRIVATE\ KEY(?:\ BLOCK)?-----(?:\s|\\n)+                             # PEM and PGP
          (?:[\w+/]{16}|Proc-Type|Version|Comment)(?:[\w+/=\r\n]|\\n)*
    """,
    re.VERBOSE | re.ASCII,
)
_CREDENTIAL = re.compile(
    r"""(://(?:[^/:@\s]*:)?)[^/\s]+(?=@)                                   # a password in a URL
    | (\b(?:ticket|[\w-]{0,20}key)=)[^&\s"']+                              # a key in a query
    | (\bBearer\ |\bBasic\ )[\w+/=.~-]{16,}                                # an Authorization header
    """,
    re.VERBOSE | re.ASCII,
)
"""Known by where it stands, whatever it looks like. Each group is the part that stays."""
_WORD = re.compile(r"\w{,5}|\d+|[a-z]+|[A-Za-z]{,12}[xX*]*")


def hide(text: str, secrets: Iterable[str]) -> str:
    """Replace the given secrets, and anything else that could be one."""
    for secret in secrets:
        text = text.replace(secret, HIDDEN)
    return _CREDENTIAL.sub(rf"\1\2\3{HIDDEN}", _TOKEN.sub(HIDDEN, text))


def holds_token(text: str) -> bool:
    """Whether a text has a key or a token in it, not counting the placeholders that manuals use."""
    return any(not _is_placeholder(match[0]) for match in _TOKEN.finditer(text))


def _is_placeholder(token: str) -> bool:
    """A real one has a long stretch of random characters, where `xoxb-1234-your-token` has only words and numbers."""
    return "EXAMPLE" in token or all(_WORD.fullmatch(part) for part in re.split("[-_:.]", token))
