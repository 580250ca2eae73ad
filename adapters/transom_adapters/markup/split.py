"""Cutting runs into messages, at the most natural place that fits."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TypeVar

from transom.adapter import Chunk
from transom_adapters.markup.runs import GAP, VISIBLE, Run, text_of

C = TypeVar("C", bound=Chunk)

_SENTENCE_ENDS = (". ", "! ", "? ", "。", "！", "？")
_JOINER = "\u200d"
_FLAG_HALVES = "".join(map(chr, range(0x1F1E6, 0x1F200)))


def split(runs: Sequence[Run], limit: int, write: Callable[[list[Run]], tuple[C, float]]) -> list[C]:
    """`write` gives a message and how full it is, where 1 is the platform's limit. None holds over `limit` characters.

    Each message is measured as it will be sent, with its escapes and reopened fences, so no allowance is guessed.
    """
    document = _Document(runs)
    chunks, start = [], 0
    while start < len(document.text):
        room = limit
        while True:
            end, resume = document.cut(start, start + room)
            chunk, fullness = write(document.between(start, end))
            if fullness <= 1 or end - start <= 1:
                break
            room = max(1, int((end - start) / fullness))
        if VISIBLE.search(document.text, start, end):
            chunks.append(chunk)
        start = resume
    return chunks


class _Document:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.text = text_of(runs)
        self._runs = runs
        self._starts = [0, *accumulate(len(run.text) for run in runs)]

    def between(self, start: int, end: int) -> list[Run]:
        indexes = range(self._index(start), bisect_left(self._starts, end))
        return [
            run._replace(text=run.text[max(0, start - offset) : end - offset])
            for run, offset in ((self._runs[index], self._starts[index]) for index in indexes)
        ]

    def cut(self, start: int, most: int) -> tuple[int, int]:
        """Where the message that begins at `start` ends, and where the next one begins."""
        text = self.text
        if most >= len(text):
            return len(text), len(text)
        half = (start + most) // 2 + 1
        last = self._index(most)
        in_code = self._runs[last].block.kind == "code"
        for index in range(last, self._index(half), -1):
            if self._runs[index].block is GAP and self._runs[index - 1].block.kind != "heading":
                return self._starts[index], self._starts[index + 1]
        # A line of code is cut only if it cannot fit in a message by itself.
        for separator, earliest in (("\n\n", half), ("\n", start + 1 if in_code else half)):
            if (at := text.rfind(separator, earliest, most + 1)) >= 0:
                if self._runs[self._index(at)].block.kind == "code":
                    return at, at + 1
                return at, at + len(separator)
        if (at := max(text.rfind(mark, half, most) for mark in _SENTENCE_ENDS)) >= 0 and not in_code:
            return at + 1, at + 1 + (text[at + 1] == " ")
        # A word, which may be an address, moves to the next message unless it is too long for that one too.
        at = max(text.rfind(blank, start + 1, most + 1) for blank in " \n")
        if at >= half or (at >= 0 and self._word_fits(at + 1, most - start)):
            return at, at + (not in_code)
        at = next((at for at in range(most, max(start, most - 32), -1) if self._parts_characters(start, at)), most)
        return at, at

    def _index(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1

    def _word_fits(self, start: int, room: int) -> bool:
        ahead = self.text[start : start + room + 1]
        return len(ahead) <= room or " " in ahead or "\n" in ahead

    def _parts_characters(self, start: int, at: int) -> bool:
        """False inside what a reader sees as one character: an accented letter, a composed emoji, a flag."""
        before, after = self.text[start:at], self.text[at]
        if _JOINER in (before[-1], after) or unicodedata.category(after) in ("Mn", "Mc", "Me", "Sk"):
            return False
        return after not in _FLAG_HALVES or (len(before) - len(before.rstrip(_FLAG_HALVES))) % 2 == 0
