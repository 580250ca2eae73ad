"""Standard Markdown, for Slack's Markdown blocks and streams. These show tables, headings and coloured code."""

import re
import string
from collections.abc import Sequence

from transom_adapters.markup.runs import (
    BARE_URL,
    GAP,
    INVISIBLE,
    Inline,
    Row,
    Run,
    blocks,
    join_marks,
    text_of,
    without_fences,
)

_MARKS = {"bold": "**", "italic": "*", "strike": "~~"}
_SPECIAL = re.compile(r"[\\`*~|\[\]]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|!\Z")
_LINE_MARK = re.compile(r"^([0-9]*)((?<=[0-9])[.)](?!\S)|(?<![0-9])[#+=-])", re.MULTILINE)
_TABLE_RULE = re.compile(r"^(?=:-)", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_PING = re.compile(r"(?<=<)(?=@|!(?:here|channel|everyone|group|subteam))")
_CLOSING_FENCE = "\n```"
_MAY_BECOME_MARKUP = re.compile(r"\\[`*_~|\\]|\\\[(?![^\]]{0,200}\][^(])|\$(?![0-9])|&lt;\S")
_WORD_CHARACTERS = string.ascii_letters + string.digits + string.punctuation
_ORDINARY_WORD = re.compile(r"[A-Za-z]+[.,?]?")


def needs_markdown(runs: Sequence[Run]) -> bool:
    """Whether mrkdwn would show less."""
    return any(run.block.kind == "heading" or run.block.language or run.block.table for run in runs)


def write(runs: Sequence[Run]) -> str:
    parts: list[str] = []
    header: Row | None = None
    for block, inside in blocks(runs):
        if block is GAP:
            continue
        table = block.table if block.table and block.table.stand_in == text_of(inside) else None
        if table:
            lines = [_row(row, table.columns) for row in table.body]
            if table.header is not header:
                parts.append(f"{_row(table.header, table.columns)}\n|{' --- |' * table.columns}")
            parts[-1] = "\n".join([parts[-1], *lines])
        elif block.kind == "code":
            parts.append(f"```{block.language}\n{_code(without_fences(text_of(inside)))}{_CLOSING_FENCE}")
        elif block.kind == "heading" and "\n" not in text_of(inside):
            title = _INLINE.write(inside, ("italic", "strike"))
            parts.append(f"{'#' * block.level} {title}{INVISIBLE if title.endswith('#') else ''}")
        else:
            text = _LINE_MARK.sub(r"\1\\\2", _INLINE.write(inside))
            text = _TABLE_RULE.sub(INVISIBLE, text)
            text = _INDENT.sub(lambda indent: "\u00a0" * len(indent[0]), text)
            parts.append("> " + text.replace("\n", "\n> ") if block.kind == "quote" else text)
        header = table.header if table else None
    return "\n\n".join(parts)


def settled(markdown: str) -> str:
    """The start of an unfinished answer that more words are unlikely to change. A stream can only be added to."""
    if markdown.endswith(_CLOSING_FENCE):
        return markdown.removesuffix(_CLOSING_FENCE).rpartition("\n")[0]
    if markdown.endswith(" |"):
        return markdown.rpartition("\n")[0]
    paragraph = markdown.rfind("\n\n") + 1
    doubt = _MAY_BECOME_MARKUP.search(markdown, paragraph)
    text = markdown[: doubt.start()] if doubt else markdown
    word = text[len(text.rstrip(_WORD_CHARACTERS)) :]
    if not _ORDINARY_WORD.fullmatch(word) or "https".startswith(word):
        text = text.removesuffix(word)
    return text.rstrip().removesuffix("•").rstrip()


def _row(row: Row, columns: int) -> str:
    cells = [re.sub(r"(?<!\\)\|", r"\\|", _INLINE.write(cell)).replace("\n", " ") for cell in row]
    return f"| {' | '.join(cells + [''] * (columns - len(cells)))} |"


def _code(text: str) -> str:
    """Code has no escapes, and Slack does not say whether it looks for mentions there."""
    return _PING.sub(INVISIBLE, text)


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text).replace("<", "&lt;").replace(">", "&gt;")


def _leaf(run: Run) -> str:
    if run.code:
        ticks = "`" * (1 + max(map(len, re.findall("`+", run.text)), default=0))
        padding = " " if "`" in run.text else ""
        return f"{ticks}{padding}{_code(run.text)}{padding}{ticks}"
    if run.url:
        return _escape(run.text)
    parts = BARE_URL.split(run.text)
    return "".join(_anchor(part, _escape(part)) if index % 2 else _escape(part) for index, part in enumerate(parts))


def _anchor(url: str, label: str) -> str:
    label, url = label.replace("\n", " "), url.replace("(", "%28").replace(")", "%29")
    return f"[{label}]({url})"


def _style(style: str, text: str) -> str:
    """A mark works on either side of a letter, which the invisible character counts as, but not of punctuation."""
    lines = []
    for line in text.split("\n"):
        if words := line.strip():
            left, right = ("" if edge.isalnum() else INVISIBLE for edge in (words[0], words[-1]))
            line = line.replace(words, f"{_MARKS[style]}{left}{words}{right}{_MARKS[style]}", 1)
        lines.append(line)
    return "\n".join(lines)


_INLINE = Inline(_leaf, lambda url, label: _anchor(url, join_marks([_leaf(run) for run in label])), _style, join_marks)
