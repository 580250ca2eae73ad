"""Where a file's definitions and headings start. Patterns and indentation, so that any language gets a fair cut."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from transom_workers.knowledge.index.kinds import MARKDOWN, is_prose, suffix

_HASHES = re.compile(r"(#{1,6}|={2,6}) +(\S.*)")
_UNDERLINE = re.compile(r"([=\-~^\"'*+#])\1{2,}")
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
_DEFINITION = re.compile(
    r"""\s*(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|internal|static|final|abstract|async|unsafe
        |open|data|sealed|override)\s+)*
    (?: (?:def|class|fn|fun|func|function\*?|interface|struct|enum|trait|impl|module|namespace|type|sub)\s+
            (?:\([^()]*\)\s*)?(?:self\.)?(\w+)(?=\s*(?:[(:{<\[=]|$)|\s+(?:struct|interface|extends|implements|for)\b)
      | (?:const|let|var)\s+(\w+)\s*=\s*(?:async\s*)?(?:function\b|\([^()]*\)\s*=>)
      | (?!(?:return|else|new|await|throw|yield|if|for|while|switch|catch|with|assert|raise)\b)
            (?:[\w:<>,\[\]*&]+\ ){1,3}[*&]*(\w+)\([^;()]*\)[\w ,]*\{?$ )""",
    re.VERBOSE,
)
_ASSIGNMENT = re.compile(r"(?:(?:export|pub|const|static|let|var) )*([^\W\d]\w*)(?:: [^=]+| ?)=(?!=)")
_LEAD_IN = ("@", "#", "//", "/*", "*", "--")
_LONGEST_LINE = 300


@dataclass(frozen=True, slots=True)
class Mark:
    line: int
    """From 0. For a definition, that of its first decorator or comment."""
    depth: int
    """Only the order matters: a mark lies inside the last one that is less deep."""
    name: str


def marks(path: str, lines: Sequence[str]) -> list[Mark]:
    if is_prose(path):
        return list(_headings(lines, fenced=suffix(path) in MARKDOWN))
    return list(_definitions(lines))


def _headings(lines: Sequence[str], *, fenced: bool) -> Iterator[Mark]:
    fence = ""
    underlines = ["=", "-"] if fenced else []  # reStructuredText ranks its styles in the order of first use.
    for number, line in enumerate(lines):
        line = line[:_LONGEST_LINE].rstrip()
        if fenced and (match := _FENCE.match(line)):
            fence = match[1] if not fence else "" if match[1].startswith(fence) else fence
        elif fence:
            continue
        elif match := _HASHES.fullmatch(line):
            yield Mark(number, len(match[1]), match[2].rstrip("# "))
        elif number and _UNDERLINE.fullmatch(line) and (title := lines[number - 1].strip()[:_LONGEST_LINE]):
            before = lines[number - 2].rstrip() if number > 1 else ""
            if before in ("", line) and not _UNDERLINE.fullmatch(title):
                if line[0] not in underlines:
                    underlines.append(line[0])
                yield Mark(number - 1 - bool(before), underlines.index(line[0]) + 1, title)


def _definitions(lines: Sequence[str]) -> Iterator[Mark]:
    for number, line in enumerate(lines):
        if len(line) < _LONGEST_LINE and (match := _DEFINITION.match(line.rstrip()) or _ASSIGNMENT.match(line)):
            while number and lines[number - 1].lstrip().startswith(_LEAD_IN):
                number -= 1
            yield Mark(number, len(line) - len(line.lstrip()), next(filter(None, match.groups())))
