"""CommonMark with tables, changed wherever the standard would drop something that a chat's reader should see."""

import re
from functools import lru_cache
from unicodedata import east_asian_width
from urllib.parse import quote

from markdown_it import MarkdownIt, rules_block
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_inline import StateInline, emphasis

from transom.markdown import blockquote
from transom_adapters.markup.maths import formula_at

_DEEPEST = 24
_KNOWN_SCHEME = re.compile(r"https?://[^\s/?#]|mailto:\S", re.IGNORECASE)
_URL_TAIL = re.compile(r"://(?:[^\s<>`\[\]\\*]|\*(?!\*)|\\[!-~])+")
_URL_ESCAPE = re.compile(r"\\[!-~]")
_CODE_SPAN = re.compile(r"(?<!\\)`[^`]+`")
_BARE_PIPE = re.compile(r"(?<!\\)\|")
_NOT_IN_URL = re.compile(r'[\s\x00-\x1f<>"|`\\]')
_NOT_AN_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*+\\[^\W_]|\b[A-Z]:\\[._$]")
_NOT_A_QUOTE = re.compile(r">[=0-9]|>>> ")
_FORMULA_LINES = 40


class _Grammar(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        # Other schemes stay text: tg://user, for one, would notify that user.
        return bool(_KNOWN_SCHEME.match(url))

    def normalizeLink(self, url: str) -> str:
        return _NOT_IN_URL.sub(lambda found: quote(found[0]), url)

    def normalizeLinkText(self, link: str) -> str:
        return link


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The parser discards what is nested past its limit, so stop nesting just before that."""
    return state.level >= _DEEPEST and rules_block.paragraph(state, start, end, silent)


def _ragged_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A table whose rows keep the cells that they were written with. The standard drops those past the header's."""
    found = rules_block.table(state, start, end, silent=True)
    if found and not silent:
        state.line = _end_of_table(state, start, end)
        state.push("table_open", "table", 1).map = [start, state.line]
        for line in (start, *range(start + 2, state.line)):
            state.push("table_row", "tr", 0)
            for cell in _cells(getLine(state, line).strip()):
                token = state.push("inline", "", 0)
                token.content, token.children = cell.strip(), []
        state.push("table_close", "table", -1)
    return found


def _end_of_table(state: StateBlock, start: int, end: int) -> int:
    """Where the library's rule would stop. That also pads each row to the header's width, which can take seconds."""
    parent, state.parentType = state.parentType, "table"
    other_blocks = state.md.block.ruler.getRules("blockquote")

    def is_row(line: int) -> bool:
        if state.sCount[line] < state.blkIndent or state.is_code_block(line) or not getLine(state, line).strip():
            return False
        return not any(begins(state, line, end, True) for begins in other_blocks)

    after = next((line for line in range(start + 2, end) if not is_row(line)), end)
    state.parentType = parent
    return after


def _cells(row: str) -> list[str]:
    """Unlike the standard, a pipe inside a code span does not end the cell."""
    cells = escapedSplit(_CODE_SPAN.sub(lambda span: _BARE_PIPE.sub(r"\\|", span[0]), row))
    return cells[not cells[0] : len(cells) - (not cells[-1])]


def _bare_url(state: StateInline, silent: bool) -> bool:
    """Keep the underscores and asterisks inside an address from being read as emphasis."""
    if silent or not state.src.endswith(("http", "https"), 0, state.pos):
        return False
    if not (found := _URL_TAIL.match(state.src, state.pos, state.posMax)):
        return False
    tail = found[0].rstrip("*_~.,;:!?'\")\\") or ":"
    unescaped = _URL_ESCAPE.sub(lambda escape: unescapeAll(escape[0]), tail)
    state.push("text", "", 0).content = tail if _means_its_backslashes(state.src) else unescaped
    state.pos += len(tail)
    return True


def _blockquote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`>= 5` is a comparison, and `>>> x` is Python's prompt."""
    at = state.bMarks[start] + state.tShift[start]
    return not _NOT_A_QUOTE.match(state.src, at) and blockquote(state, start, end, silent)


def _formula_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own, where a line that starts with `-` or `=` would make a list or a heading."""
    closing = {"$$": "$$", "\\[": "\\]"}.get(getLine(state, start).strip())
    following = range(start + 1, min(start + _FORMULA_LINES, end)) if closing else ()
    last = next((line for line in following if getLine(state, line).strip() == closing), None)
    if last is None:
        return False
    source = "\n".join(getLine(state, line) for line in range(start, last + 1)).rstrip()
    formula = formula_at(source, 0, len(source))
    if formula is None or formula[1] < len(source):
        return False
    if not silent:
        token = state.push("fence", "code", 0)
        token.content, token.map, state.line = formula[0], [start, last + 1], last + 1
    return True


def _formula(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\" or not (formula := formula_at(state.src, state.pos, state.posMax)):
        return False
    text, state.pos = formula
    if not silent:
        state.push("code_inline", "code", 0).content = " ".join(text.split())
    return True


@lru_cache(maxsize=8)
def _means_its_backslashes(paragraph: str) -> bool:
    """Whoever escapes text doubles its backslashes. So a single one before a letter marks a path or a pattern."""
    return bool(_NOT_AN_ESCAPE.search(_CODE_SPAN.sub("", paragraph)))


def _backslash(state: StateInline, silent: bool) -> bool:
    """Keep the backslashes of a path or a pattern, and the one that continues a shell's line."""
    pair = state.src[state.pos : min(state.pos + 2, state.posMax)]
    if pair[0] != "\\" or not (pair == "\\\n" or _means_its_backslashes(state.src)):
        return False
    if not silent:
        state.push("text", "", 0).content = pair
    state.pos += len(pair)
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """The standard wants a space outside `**(bold)**`, and Chinese, Japanese and Korean put none there."""
    start, first = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    if state.src.startswith("**", start) and {east_asian_width(before), east_asian_width(after)} & {"W", "F"}:
        for delimiter in state.delimiters[first:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


# With "newline" off, line ends and the indentation after them stay as written. With "reference" and "entity" off,
# so do footnotes such as "[1]: https://example.org" and text about "&amp;".
GRAMMAR = _Grammar("commonmark", {"html": False, "maxNesting": _DEEPEST + 4})
GRAMMAR.enable(["table", "strikethrough"]).disable(["newline", "reference", "entity"])
GRAMMAR.block.ruler.at("table", _ragged_table, {"alt": ["paragraph"]})
GRAMMAR.block.ruler.before("table", "too_deep", _too_deep)
GRAMMAR.block.ruler.at("blockquote", _blockquote, {"alt": ["paragraph", "blockquote", "list"]})
GRAMMAR.block.ruler.after("fence", "formula", _formula_block, {"alt": ["paragraph"]})
GRAMMAR.inline.ruler.after("text", "bare_url", _bare_url)
GRAMMAR.inline.ruler.before("escape", "formula", _formula)
GRAMMAR.inline.ruler.before("escape", "backslash", _backslash)
GRAMMAR.inline.ruler.at("emphasis", _emphasis)
