"""The text in a picture, where Tesseract is installed."""

import csv
import os
import shutil
import signal
import subprocess
from collections.abc import Callable
from functools import cache
from io import BytesIO
from itertools import groupby
from statistics import fmean
from typing import TYPE_CHECKING

from transom.errors import Refused

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 3000
"""About 260 dots an inch on an A4 page."""
MOST_PICTURES = 20
"""Of those within one document. Scanned pages are limited only by time."""

_SPARED_SECONDS = 15
"""Of an isolated call's time, for the work that follows."""
_LEAST_CONFIDENCE = 60
_ILLEGIBLE = "[illegible]"


@cache
def languages() -> tuple[str, ...]:
    """Those that Tesseract has, and none if it is not installed."""
    if not shutil.which("tesseract"):
        return ()
    listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=False).stdout
    return tuple(name for name in listed.splitlines()[1:] if name != "osd")


def read(picture: Callable[[], "Image"]) -> str:
    """The text, marked as OCR. It is empty if none is legible, or if there is no Tesseract or no time left."""
    # An isolated call ends at its alarm. Every file in an archive or a mail draws on that same time.
    alarm = signal.getitimer(signal.ITIMER_REAL)[0]
    if not languages() or 0 < alarm <= _SPARED_SECONDS:
        return ""
    try:
        grey = picture().convert("L")
        if grey.getcolors(1):  # It is blank.
            return ""
        grey.save(data := BytesIO(), "PPM")
        table = subprocess.run(
            ["tesseract", "-", "-", "-l", "+".join(languages()), "--psm", "1", "-c", "tessedit_create_tsv=1"],
            input=data.getvalue(),
            capture_output=True,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
            timeout=alarm - _SPARED_SECONDS if alarm else None,
            check=True,
        ).stdout.decode()
    except (Refused, subprocess.SubprocessError):
        return ""
    rows = csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    words = (row for row in rows if row["text"].strip())
    lines = []
    for _, group in groupby(words, lambda word: (word["block_num"], word["par_num"], word["line_num"])):
        line = list(group)
        is_sure = fmean(float(word["conf"]) for word in line) >= _LEAST_CONFIDENCE
        lines.append(" ".join(word["text"] for word in line) if is_sure else _ILLEGIBLE)
    # A photo, or a script that Tesseract does not have, gives mostly noise.
    if lines.count(_ILLEGIBLE) * 2 >= len(lines):
        return ""
    return "[Read by OCR, which can misread:\n{}]".format("\n".join(lines))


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
