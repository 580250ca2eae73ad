"""Slack's mrkdwn, for the `text` field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from transom.adapter import Chunk
from transom_adapters.markup import slack_markdown
from transom_adapters.markup.parse import parse
from transom_adapters.markup.runs import (
    BARE_URL,
    INVISIBLE,
    Inline,
    Run,
    blocks,
    enclose,
    plain,
    text_of,
    without_fences,
)
from transom_adapters.markup.split import split

_BYTES = 3900
"""An edit may have 4000 bytes of UTF-8. That leaves room for a mention."""
_MARKDOWN_BYTES = 11_000

_MARKS = {"bold": "*", "italic": "_", "strike": "~"}
_OPENING_MARK = re.compile(r"(?<![^\W_])[*_~](?!\s)")
_EDGE_MARK = re.compile(rf"{_OPENING_MARK.pattern}|(?<!\s)[*_~](?![^\W_])")
_SOFT_HYPHEN = "\u00ad"
_BACKTICK_LOOKALIKE = "\u02cb"
_QUOTE_MARK = re.compile(r"^(?=&gt;)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class SlackChunk(Chunk):
    """The same words in both dialects, so that a refusal of Markdown does not move the cuts between messages."""

    markdown: str
    needs_markdown: bool


def for_slack(markdown: str) -> list[Chunk]:
    return list(slack_chunks(markdown))


def slack_chunks(markdown: str) -> list[SlackChunk]:
    return split(parse(markdown), _BYTES, _write)


def _write(runs: list[Run]) -> tuple[SlackChunk, float]:
    parts = []
    for block, inside in blocks(runs):
        if block.kind == "code":
            # Slack would show a language as the first line of the code.
            parts.append(f"```\n{_escape(without_fences(text_of(inside)))}\n```")
        else:
            text = _QUOTE_MARK.sub(INVISIBLE, _INLINE.write([_without_clashes(run) for run in inside]))
            parts.append("> " + text.replace("\n", "\n> ") if block.kind == "quote" else text)
    markup, fallback, markdown = "".join(parts), _escape(plain(runs)), slack_markdown.write(runs)
    size = max(len(markup.encode()), len(fallback.encode()))
    fullness = max(size / _BYTES, len(markdown.encode()) / _MARKDOWN_BYTES)
    return SlackChunk(markup, fallback, markdown, slack_markdown.needs_markdown(runs)), fullness


def _without_clashes(run: Run) -> Run:
    """A mark inside code or a link cannot be disarmed, and might close the style around it. So that style goes."""
    fixed = run.text + run.url if run.code or run.url else "".join(BARE_URL.findall(run.text))
    return run._replace(
        bold=run.bold and "*" not in fixed,
        italic=run.italic and "_" not in fixed,
        strike=run.strike and "~" not in fixed,
    )


def _escape(text: str) -> str:
    """This also disarms every mention, since each is written in angle brackets."""
    return escape(text, quote=False)


def _leaf(run: Run) -> str:
    # mrkdwn has no escapes. A backtick is swapped for its double, and a soft hyphen keeps other marks from acting.
    if run.code:
        return f"`{_escape(run.text).replace('`', _BACKTICK_LOOKALIKE)}`"
    parts = BARE_URL.split(run.text.replace("`", _BACKTICK_LOOKALIKE))
    marks = _EDGE_MARK if run.bold or run.italic or run.strike else _OPENING_MARK
    parts[::2] = [_escape(marks.sub(_SOFT_HYPHEN + r"\g<0>", part)) for part in parts[::2]]
    parts[1::2] = [f"<{_escape(url)}>" for url in parts[1::2]]
    return "".join(parts)


def _link(url: str, label: Sequence[Run]) -> str:
    text = text_of(label).replace("\n", " ").replace("`", _BACKTICK_LOOKALIKE)
    return f"<{_escape(url)}>" if text == url else f"<{_escape(url)}|{_escape(text)}>"


def _join(parts: list[str]) -> str:
    """A mark works only at the edge of a word, so give it one where it has none."""
    joined = parts[:1]
    for part in parts[1:]:
        before, after = joined[-1][-1], part[0]
        touching = (before in "*_~`" and (after.isalnum() or after in "*_~`")) or (after in "*_~`" and before.isalnum())
        joined.append(INVISIBLE + part if touching else part)
    return "".join(joined)


_INLINE = Inline(_leaf, _link, lambda style, text: enclose(text, _MARKS[style]), _join)
