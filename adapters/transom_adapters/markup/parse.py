"""From Markdown to runs. Lists, rules and tables become plain characters here, because no platform has them all."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile, zip_longest

from markdown_it.token import Token
from rich.cells import cell_len

from transom.markdown import end_of_parsing
from transom.text import storable
from transom_adapters.markup.grammar import GRAMMAR
from transom_adapters.markup.runs import GAP, VISIBLE, Block, Row, Run, Table, plain, text_of

_LONGEST_LABEL = 60


def as_grid(rows: Sequence[Row], width: int) -> str | None:
    """None if it would be wider than `width`, or has a link, which could not be clicked in a code block."""
    if any(run.url for row in rows for cell in row for run in cell) or max(map(len, rows)) > width:
        return None
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip_longest(*cells, fillvalue="")]
    if sum(widths) + 2 * (len(widths) - 1) > width:
        return None
    cells.insert(1, ["─" * size for size in widths])
    padded = ((cell + " " * (size - cell_len(cell)) for cell, size in zip(row, widths, strict=False)) for row in cells)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def as_records(rows: Sequence[Row], block: Block) -> list[tuple[list[Row], list[Run]]]:
    """Each paragraph, with the rows of the table's body that it stands for."""
    header, *body = rows
    labels = [cell if len(text_of(cell)) <= _LONGEST_LABEL else [] for cell in header]
    filled = {column for row in body for column, cell in enumerate(row) if cell}
    title: list[Run] = []
    for column, cell in enumerate(header):
        # A heading that labels no value below is shown once, so that it is not lost.
        if cell and not (labels[column] and column in filled):
            title += [Run(" · ", block)] if title else []
            title += [run._replace(bold=True) for run in cell]
    paragraphs = [([], title), *(([row], _record(row, labels, block)) for row in body)]
    return [(covered, runs) for covered, runs in paragraphs if runs]


def _record(row: Row, labels: Row, block: Block) -> list[Run]:
    runs: list[Run] = []
    for column, cell in enumerate(row):
        if cell:
            label = labels[column] if column < len(labels) else []
            line = [*label, Run(": ", block), *cell] if label else cell
            if column:
                runs += [Run("\n• " if runs else "• ", block), *line]
            else:
                runs += [run._replace(bold=True) for run in line]
    return runs


CHAT_WIDTH = 60
"""The widest table, in characters, that is drawn as a grid in a chat."""

_LONGEST_LINK = 900
"""A longer address is written out, so that a link always fits in one message."""

_MOST_COLUMNS = 20
"""In a table that a platform is asked to draw itself."""

_LANGUAGE = re.compile(r"[A-Za-z0-9+#._-]{1,32}(?!\S)")
_OPERAND_END = re.compile(r"[A-Za-z0-9)\]]")
_STYLES = {"strong": "bold", "em": "italic", "s": "strike"}
_PROSE = Block("prose")


def parse(markdown: str, width: int = CHAT_WIDTH) -> list[Run]:
    """An answer that is all markup, such as a lone `#`, is shown as it was written. So is all past `MOST_MARKS`."""
    markdown = storable(markdown)
    end = end_of_parsing(markdown)
    runs = _Reader(markdown[:end], width).read()
    if rest := markdown[end:]:
        runs += [Run("\n", GAP), Run(rest, _PROSE)] if runs else [Run(rest, _PROSE)]
    if VISIBLE.search(markdown) and not VISIBLE.search(text_of(runs)):
        return [Run(markdown.strip(), _PROSE)]
    return runs


class _Reader:
    def __init__(self, markdown: str, width: int) -> None:
        self._lines = re.split(r"\r\n?|\n", markdown)
        self._tokens = iter(GRAMMAR.parse(markdown))
        self._width = width
        self._runs: list[Run] = []
        self._indents: list[str] = []
        self._markers = ""
        """Bullets and numbers that wait for their item's first line."""
        self._quotes = 0
        self._quote = _PROSE
        self._spaced = False
        """The source has a blank line before the next block."""

    def read(self) -> list[Run]:
        for token in self._tokens:
            if token.map and token.map[0] and not self._markers:
                self._spaced = not self._lines[token.map[0] - 1].strip(" \t>")
            match token.type:
                case "inline":
                    self._prose(_inline(token))
                case "heading_open":
                    title = [run._replace(bold=True) for run in _inline(next(self._tokens))]
                    self._prose(title, Block("heading", level=int(token.tag[1])))
                case "fence" | "code_block":
                    self._code(token.content.removesuffix("\n"), token.info.strip())
                case "table_open":
                    self._table()
                case "hr":
                    self._prose([Run("─" * 12, _PROSE)])
                case "blockquote_open":
                    self._quote = self._quote if self._quotes else Block("quote")
                    self._quotes += 1
                case "blockquote_close":
                    self._quotes -= 1
                case "list_item_open":
                    marker = f"{token.info}{token.markup} " if token.info else "• "
                    self._markers = (self._markers or "".join(self._indents)) + marker
                    self._indents.append(" " * len(marker))
                case "list_item_close":
                    self._prose([])
                    self._indents.pop()
        return self._runs

    def _prose(self, runs: Sequence[Run], block: Block = _PROSE) -> None:
        if not runs and not self._markers:
            return
        if self._quotes or self._indents:
            block = self._quote if self._quotes else _PROSE
        bars = "> " * (self._quotes - 1)
        indent = bars + "".join(self._indents)
        lead, self._markers = bars + self._markers if self._markers else indent, ""
        body = [run._replace(text=run.text.replace("\n", "\n" + indent), block=block) for run in runs]
        self._add([Run(lead, block), *body] if lead else body)

    def _code(self, code: str, info: str) -> None:
        language = found[0] if (found := _LANGUAGE.match(info)) else ""
        rest = info.removeprefix(language).strip()
        self._prose([Run(rest, _PROSE)] if rest else [])
        if code.strip():
            self._add([Run(code, Block("code", language))])
        elif language:
            # Either a stream that has got no further, or a single word between fences.
            self._prose([Run(language, _PROSE, code=True)])

    def _table(self) -> None:
        rows: list[Row] = []
        for token in takewhile(lambda token: token.type != "table_close", self._tokens):
            if token.type == "table_row":
                rows.append([])
            else:
                rows[-1].append(_inline(token))
        header, columns = rows[0], max(map(len, rows))
        if (grid := as_grid(rows, self._width)) and grid.strip():
            self._prose([])
            self._add([Run(grid, Block("code", table=Table(header, rows[1:], columns, grid)))])
            return
        for position, (body, runs) in enumerate(as_records(rows, _PROSE)):
            self._spaced = self._spaced or position > 0
            table = Table(header, body, columns, text_of(runs)) if columns <= _MOST_COLUMNS else None
            self._prose(runs, Block("prose", table=table))

    def _add(self, runs: list[Run]) -> None:
        if self._runs:
            block = runs[0].block
            self._runs.append(Run("\n\n" if self._spaced else "\n", block if block is self._runs[-1].block else GAP))
        self._spaced = False
        self._runs += runs


def _inline(token: Token) -> list[Run]:
    pieces = (run for run in _pieces(token.children or [], Run("", _PROSE)) if run.text)
    return [Run("".join(run.text for run in group), *style) for style, group in groupby(pieces, lambda run: run[1:])]


def _pieces(tokens: Sequence[Token], style: Run) -> Iterator[Run]:
    tokens = [token for token in tokens if token.type != "text" or token.content]
    opened: list[tuple[Run, str, int]] = []
    """For each open mark: the style outside it, the text that closes it, and where it began."""
    for index, token in enumerate(tokens):
        if token.nesting < 0:
            outer, closing, start = opened.pop()
            if style.url != outer.url and not any(t.content.strip() for t in tokens[start:index]):
                yield style._replace(text=style.url)
            style = outer
            yield style._replace(text=closing)
        elif token.type == "link_open":
            url = str(token.attrs["href"])
            usable = len(url) <= _LONGEST_LINK
            unseen = ["" if usable or token.markup == "autolink" else url, token.attrs.get("title")]
            opened.append((style, "".join(f" ({text})" for text in unseen if text), index))
            style = style._replace(url=url) if usable else style
        elif token.nesting > 0:
            literal = token.markup if _is_literal(tokens, index) else ""
            opened.append((style, literal, index))
            yield style._replace(text=literal)
            style = style if literal else style._replace(**{_STYLES[token.tag]: True})  # type: ignore[arg-type]
        elif token.type == "image":
            link = Token("link_open", "a", 1, attrs={"href": token.attrs["src"], "title": token.attrs.get("title", "")})
            yield from _pieces([link, *(token.children or []), Token("link_close", "a", -1)], style)
        else:
            yield style._replace(text=token.content, code=token.type == "code_inline")


def _is_literal(tokens: Sequence[Token], index: int) -> bool:
    """Whether the emphasis that opens here is arithmetic (2*3*4, x**2), a name (__init__) or a glob (a/*/b/*)."""
    mark, inside = tokens[index].markup, tokens[index + 1].content
    if mark == "__":
        return inside.isidentifier() and inside.islower()
    before = tokens[index - 1].content[-1:] if index and tokens[index - 1].type == "text" else ""
    if before == "/" and inside.startswith(("/", ".")):
        return True
    if not _OPERAND_END.fullmatch(before):
        return False
    return mark == "*" or (mark == "**" and (before.isdigit() or inside[:1].isdigit()))
