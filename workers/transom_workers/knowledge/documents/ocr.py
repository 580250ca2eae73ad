"""The text in a picture, where Tesseract is installed."""

import csv
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from io import BytesIO
from itertools import groupby
from statistics import median
from typing import TYPE_CHECKING

from transom.errors import Refused
from transom_workers.knowledge.documents import layout

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 3000
"""About 260 dots an inch on an A4 page."""
MOST_PICTURES = 20
"""Of those within one document. Scanned pages are limited only by time."""

_SPARED_SECONDS = 15
"""Of an isolated call's time, for the work that follows."""
_WITHOUT_ALARM = 3600
_SURE, _DOUBTFUL = 70, 40
"""Of Tesseract's confidence in a word, out of 100."""
_FIND_TURN, _FIND_COLUMNS, _ONE_BLOCK = "0", "3", "6"
_FEWEST_LETTERS = 4
_BLANK_BITS = 0.001
_LINE_TO_INK = 1.5


@cache
def languages() -> tuple[str, ...]:
    """Those that Tesseract has, and none if it is not installed."""
    if not shutil.which("tesseract"):
        return ()
    listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=False).stdout
    return tuple(name for name in listed.splitlines()[1:] if name != "osd")


def seconds_left() -> float:
    """An isolated call ends at its alarm. Every file in an archive or a mail draws on that same time."""
    return signal.getitimer(signal.ITIMER_REAL)[0] or _WITHOUT_ALARM


def is_out_of_time() -> bool:
    return seconds_left() <= _SPARED_SECONDS


def failure() -> str:
    """Why nothing was read, and what to do about it."""
    if not languages():
        return "Install Tesseract for OCR"
    return "OCR ran out of time. Try again" if is_out_of_time() else "OCR could make out none. Install its language"


def read(picture: Callable[[], "Image"]) -> str:
    """The text, marked as OCR. It is empty if none is legible, or if there is no Tesseract or no time left."""
    if not languages() or is_out_of_time():
        return ""
    text = ""
    with suppress(Refused, subprocess.SubprocessError):
        grey = picture().convert("L")
        if grey.entropy() > _BLANK_BITS and not (text := _recognized(grey)):
            turn = re.search(r"Rotate: ([1-9]\d*)", _run(grey, "--psm", _FIND_TURN))
            text = _recognized(grey.rotate(-int(turn[1]), expand=True)) if turn else ""
    return f"[Read by OCR, which can misread:\n{text}]" if text else ""


def _run(picture: "Image", *options: str) -> str:
    picture.save(data := BytesIO(), "PPM")
    return subprocess.run(
        ["tesseract", "-", "-", *options],
        input=data.getvalue(),
        capture_output=True,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        timeout=seconds_left() - _SPARED_SECONDS,
        check=True,
    ).stdout.decode()


def _recognized(picture: "Image") -> str:
    """Tesseract reads it as one block first. When it looks for columns itself, it can drop a table's numbers."""
    words = _words(picture, _ONE_BLOCK)
    if _has_columns_of_prose(words, picture.width):
        by_column = _words(picture, _FIND_COLUMNS)
        words = by_column if len(by_column) >= len(words) * 0.95 else words
    if layout.has_right_to_left("".join(word.text for word in words)):  # Tesseract has put those in order.
        return "\n".join(" ".join(word.text for word in line) for _, line in groupby(words, lambda word: word.top))
    return layout.markdown(words)


def _words(picture: "Image", mode: str) -> list[layout.Box]:
    table = _run(picture, "-l", "+".join(languages()), "--psm", mode, "-c", "tessedit_create_tsv=1")
    rows = csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    words = [row for row in rows if row["text"].strip()]
    # A photo, or a script that Tesseract does not have, gives mostly noise.
    if sum(len(word["text"]) * (1 if float(word["conf"]) >= _SURE else -1) for word in words) < _FEWEST_LETTERS:
        return []
    size, boxes = median(int(word["height"]) for word in words) * _LINE_TO_INK, []
    for _, group in groupby(words, lambda word: (word["block_num"], word["par_num"], word["line_num"])):
        line = list(group)
        bottom = median(int(word["top"]) + int(word["height"]) for word in line)
        for word in line:
            text, left = word["text"] + ("" if float(word["conf"]) >= _DOUBTFUL else "(?)"), int(word["left"])
            boxes.append(layout.Box(text, left, bottom - size, left + int(word["width"]), bottom, size))
    return boxes


def _has_columns_of_prose(words: list[layout.Box], width: int) -> bool:
    """Whether there is a gutter that hardly a line crosses, with many plain words on both sides of it."""
    lines = len({word.top for word in words})
    plain = [word for word in words if word.text.isalpha()]
    return any(
        sum(word.left - word.size / 5 < gutter < word.right + word.size / 5 for word in words) < lines / 5
        and lines < sum(word.left < gutter for word in plain) < len(plain) - lines
        for gutter in range(width // 4, width * 3 // 4, width // 200 + 1)
    )


class Pictures:
    """Reads the pictures within one document, and remembers whether any was left unread."""

    def __init__(self) -> None:
        self.unread = False
        self._seen: set[int] = set()

    def read(self, data: bytes, picture: Callable[[], "Image"]) -> str:
        """A picture whose `data` comes again, such as a letterhead, is read only the first time."""
        if hash(data) in self._seen:
            return ""
        self._seen.add(hash(data))
        text = read(picture) if len(self._seen) <= MOST_PICTURES else ""
        self.unread |= not text
        return text
