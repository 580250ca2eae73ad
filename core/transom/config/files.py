"""Reading `transom.toml` and `.env` as people save them, and finding the line that a key is on."""

import io
import os
import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from transom.config.keys import Key
from transom.errors import ConfigError
from transom.text import decode_text, is_binary

_CURLY_QUOTES = "“”„‘’‚«»"
_STRAIGHTEN = 'Curly quotes are not quotes here: retype them as straight ones (").'
WINDOWS_PATH = "A backslash in double quotes starts an escape: put a Windows path in single quotes, or write it with /."

# What a line that TOML refused looks like, and its fix. The line itself is never shown: it may hold a secret.
_FIXES = (
    (rf"[=\[,]\s*[{_CURLY_QUOTES}]|^\s*[{_CURLY_QUOTES}]|[{_CURLY_QUOTES}][\s,\]]*$", _STRAIGHTEN),
    (r'"[^"]*\\', WINDOWS_PATH),
    ("[\u00a0\u2000-\u200b\u202f\u3000\ufeff]", "The line has a non-breaking or invisible space: retype its spaces."),
    (r"^\s*```", "Remove the ``` lines that were copied with the example."),
    (r"^\s*(//|;)", "A comment starts with #."),
    (r"^\s*[\w.-]+\s*:", "This is TOML: write `key = value`, not `key: value`."),
    (r"=\s*(?i:true|false|yes|no|on|off)\s*(#|$)", "Write true or false, in lower case."),
    (r"=\s*(#|$)", "Give the key a value, or remove the line."),
    (r"=\s*\d+[,. ]\d[\d,. ]*(#|$)", "Write numbers with no separators and a decimal point: 20000, 0.5."),
    (r"""=\s*\[?\s*[^\s"'\[{]""", 'Text goes in quotes, as in `key = "value"` and `key = "${NAME}"`.'),
)


def _read(path: Path) -> str:
    try:
        text = decode_text(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"{path}: cannot be read ({error.strerror}). Check the path and its permissions.") from None
    if is_binary(text) or text.startswith("{\\rtf"):
        raise ConfigError(f"{path}: this is not plain text. Save it as plain text, in UTF-8.")
    return text


@dataclass(frozen=True)
class TomlFile:
    path: Path
    text: str

    @classmethod
    def read(cls, path: Path) -> "TomlFile":
        return cls(path, _read(path))

    def parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise ConfigError(self._explain(str(error))) from None

    def line_of(self, key: Key) -> int | None:
        """The line that sets a key, or else the line of the closest table around it."""
        for length in range(len(key), 0, -1):
            for line, document in self._statements:
                if _holds(document, key[:length]):
                    return line
        return None

    @cached_property
    def _statements(self) -> list[tuple[int, dict[str, Any]]]:
        """Each statement's first line, and the document up to its end. tomllib itself keeps no positions."""
        lines, start, found = self.text.split("\n"), 1, []
        for end in range(1, len(lines) + 1):
            try:
                found.append((start, tomllib.loads("\n".join(lines[:end]))))
            except tomllib.TOMLDecodeError:
                continue
            start = end + 1
        return found

    def _explain(self, message: str) -> str:
        cause, _, position = message.rpartition(" (at ")
        lines = self.text.split("\n")
        if match := re.match(r"line (\d+)", position):
            number = int(match[1])
        else:  # The parser ran off the end, so the fault is in the first statement that never closes.
            number = min(self._statements[-1][0] + 1 if self._statements else 1, len(lines))
        if cause.startswith("Cannot "):
            fix = "Set each key and open each [table] once; a list of tables repeats [[name]], in double brackets."
        else:
            fixes = (fix for pattern, fix in _FIXES if re.search(pattern, lines[number - 1]))
            fix = next(fixes, "Check the quotes, commas and brackets on this line and the one before.")
        return f"{self.path}, line {number}: not valid TOML ({cause}). {fix}"


def _holds(document: Any, key: Key) -> bool:
    try:
        for part in key:
            document = document[part]
    except (LookupError, TypeError):
        return False
    return True


def read_dotenv(path: Path) -> dict[str, tuple[str, int]]:
    """Each variable in a `.env`, with its value and its line."""
    if not os.path.lexists(path) or path.is_dir():  # A folder of that name is somebody's virtual environment.
        return {}
    from dotenv import dotenv_values
    from dotenv.parser import parse_stream

    text, lines = _read(path), {}
    for name, value, (source, line), failed in parse_stream(io.StringIO(text)):
        line += source[: len(source) - len(source.lstrip())].count("\n")
        if failed or (name and (value is None or not re.fullmatch(r"[\w.-]+", name, re.ASCII))):
            raise ConfigError(f"{path}, line {line}: expected NAME=value, with any quotes closed, or a # comment.")
        if value and value[0] in _CURLY_QUOTES:
            raise ConfigError(f"{path}, line {line}: {name} starts with a curly quote. {_STRAIGHTEN}")
        if name:
            lines[name] = line
    return {name: (value or "", lines[name]) for name, value in dotenv_values(stream=io.StringIO(text)).items()}
