"""Discord's Markdown."""

import re
from collections.abc import Sequence

from transom.adapter import Chunk
from transom_adapters.markup.parse import parse
from transom_adapters.markup.runs import (
    BARE_URL,
    INVISIBLE,
    Inline,
    Run,
    blocks,
    enclose,
    join_marks,
    plain,
    text_of,
    without_fences,
)
from transom_adapters.markup.split import split

_CODE_POINTS = 2000

_MARKS = {"bold": "**", "italic": "*", "strike": "~~"}
_SPECIAL = re.compile(r"[\\*_~`|\[]|<(?=[#:/]|[at]:|id:|$)")
_LABEL_MARK = re.compile(r"[\\*`<]|~~|\|\||(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_LINE_MARK = re.compile(r"^( *)([#>-])", re.MULTILINE)
_PING = re.compile(r"(?<=@)(?=everyone|here)|(?<=<)(?=@)")


def for_discord(markdown: str) -> list[Chunk]:
    return split(parse(markdown), _CODE_POINTS, _write)


def _write(runs: list[Run]) -> tuple[Chunk, float]:
    parts = []
    for block, inside in blocks(runs):
        if block.kind == "code":
            parts.append(f"```{block.language}\n{without_fences(text_of(inside))}\n```")
        elif block.kind == "heading" and block.level <= 3 and "\n" not in text_of(inside):
            parts.append(f"{'#' * block.level} {_INLINE.write(inside, ('italic', 'strike'))}")
        else:
            text = _LINE_MARK.sub(r"\1\\\2", _INLINE.write(inside))
            parts.append("> " + text.replace("\n", "\n> ") if block.kind == "quote" else text)
    chunk = Chunk("".join(parts), _PING.sub(INVISIBLE, plain(runs)))
    return chunk, max(len(chunk.markup), len(chunk.plain)) / _CODE_POINTS


def _leaf(run: Run) -> str:
    if not run.code:
        # Without its brackets, an address would take in any backslash or mark that touches it.
        parts = BARE_URL.split(run.text)
        return "".join(f"<{part}>" if index % 2 else _escape(part) for index, part in enumerate(parts))
    if "`" in run.text:
        return "`` " + re.sub("`(?=`)", "`" + INVISIBLE, run.text) + " ``"
    return f"`{run.text}`"


def _escape(text: str) -> str:
    return _PING.sub(INVISIBLE, _SPECIAL.sub(r"\\\g<0>", text))


def _link(url: str, label: Sequence[Run]) -> str:
    text = text_of(label)
    if text == url and not url.lower().startswith("mailto:"):
        return f"<{url}>"
    # Discord masks only web addresses, and not behind a label that looks like one or has brackets or lines.
    maskable = not url.lower().startswith("mailto:") and not re.search(r"://|[\[\]\n]", text)
    # In a label it shows a backslash in place of obeying it, so one that needs an escape is written out too.
    if not maskable or any(_LABEL_MARK.search(run.text) for run in label if not run.code):
        return _leaf(label[0]._replace(text=plain(label), code=False))
    parts = [_leaf(run) if run.code else _PING.sub(INVISIBLE, run.text) for run in label]
    return f"[{join_marks(parts)}](<{url}>)"


_INLINE = Inline(_leaf, _link, lambda style, text: enclose(text, _MARKS[style]), join_marks)
