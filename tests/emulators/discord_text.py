"""What Discord's client makes of a message's content."""

import re

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\u00ad"))
_RULES = re.compile(
    r"""
      \\(?P<escaped>[^0-9A-Za-z\s])
    | ```(?:[\w+\-.\#]+\n)?\n*(?P<fenced>.+?)\n*```
    | ``\ ?(?P<double>.+?)\ ?``(?!`)
    | `(?P<code>[^`]+)`
    | \[(?P<label>(?:\\.|[^\[\]\\\n])+)\]\((?:<https?://[^\s>]+>|https?://[^\s)]+)\)
    | <(?P<quiet>https?://[^\s>]+)>
    | (?P<bare>https?://[^\s<]+[^<.,:;"')\]\s*~_|])
    | (?P<mark>\*\*\*|\*\*|__|~~|\|\||\*(?=\S))(?P<styled>(?:\\.|[^\\])+?)(?P=mark)
    | \b_(?P<italic>(?:\\.|[^\\_])+)_\b
    | ^(?:>\ |\#{1,3}\ |-\#\ )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_CODE = re.compile(r"```.+?```|`[^`]+`", re.DOTALL)
_MENTIONS = {"everyone": r"@everyone|@here", "roles": r"<@&\d+>", "users": r"<@!?\d+>"}


def visible(content: str) -> str:
    return _read(content).translate(_INVISIBLE)


def _read(content: str) -> str:
    def shown(match: re.Match[str]) -> str:
        if match.lastgroup == "label":  # Escapes are turned off here, so a backslash is shown.
            return _read("\u200b" + match["label"].replace("\\", "\\\\"))
        if match.lastgroup in ("styled", "italic"):
            return _read("\u200b" + match[match.lastgroup])  # Inside a span, nothing is at the start of a line.
        return match[match.lastgroup] if match.lastgroup else ""

    return _RULES.sub(shown, content)


def pings(content: str, allowed: dict | None) -> list[str]:
    kinds = _MENTIONS if allowed is None else allowed.get("parse", ())
    prose = _CODE.sub("", content)
    return [found for kind in kinds for found in re.findall(_MENTIONS[kind], prose)]


def has_preview(content: str) -> bool:
    return bool(re.search(r"(?<!<)https?://", _CODE.sub("", content)))
