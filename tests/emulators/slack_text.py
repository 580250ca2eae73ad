"""What Slack does to the text that people type, and what its client makes of mrkdwn."""

import re

from markdown_it import MarkdownIt

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\u00ad"))
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_RULES = re.compile(
    r"""
      ```\n?(?P<fenced>(?s:.+?))\n?```
    | `(?P<code>[^`\n]+)`
    | <[^<>|\n]+\|(?P<label>[^<>\n]+)>
    | <(?P<target>[^<>|\n]+)>
    | (?P<bare>https?://[^\s<]+[^<\s*_~`])
    | (?<![^\W_])(?<!\u00ad)(?P<mark>[*_~])(?=\S)(?P<styled>.+?)(?<![\s\u00ad])(?P=mark)(?![^\W_])
    | ^(?:>|&gt;)\ ?
    """,
    re.VERBOSE | re.MULTILINE,
)
_TYPED = re.compile(r"(<[@#!][^<>\s]+>)|(https?://[^\s<>]+)|[&<>]")


def visible(text: str) -> str:
    return re.sub("&(?:amp|lt|gt);", lambda match: _ENTITIES[match[0]], _read(text)).translate(_INVISIBLE)


def _read(text: str) -> str:
    def shown(match: re.Match[str]) -> str:
        if match.lastgroup == "styled":
            return _read("\u200b" + match["styled"])  # Inside a span, nothing is at the start of a line.
        return match[match.lastgroup] if match.lastgroup else ""

    return _RULES.sub(shown, text)


_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def visible_markdown(text: str) -> str:
    """What the client makes of a Markdown block or a stream. A table's cells are parted by tabs."""
    shown = ""
    for token in _MARKDOWN.parse(text):
        if token.type == "inline":
            shown += "".join("\n" if "break" in child.type else child.content for child in token.children)
        elif token.type in ("fence", "code_block"):
            shown += token.content + "\n"
        elif token.type in ("paragraph_close", "heading_close"):
            shown += "\n\n"
        elif token.type in ("th_close", "td_close"):
            shown += "\t"
        elif token.type in ("tr_close", "table_close"):
            shown = shown.removesuffix("\t") + "\n"
    return shown.rstrip("\n").translate(_INVISIBLE).replace("\u00a0", " ")


def pings(text: str, *, link_names: bool) -> list[str]:
    return re.findall(r"<[@!][^<>]+>" + (r"|\B@\w+" if link_names else ""), text)


def markdown_pings(text: str) -> list[str]:
    """Slack reads its own tokens in Markdown too. It may do so in code, where `<!DOCTYPE html>` is still no token."""
    return re.findall(r"<(?:@|!(?:here|channel|everyone|group|subteam))[^<>]*>", text)


def as_delivered(typed: str) -> str:
    """Escape and link, as Slack does. A test writes a mention in its finished form, such as `<@U1>`."""

    def convert(match: re.Match[str]) -> str:
        escaped = match[0].replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return match[1] or (f"<{escaped}>" if match[2] else escaped)

    return _TYPED.sub(convert, typed)
