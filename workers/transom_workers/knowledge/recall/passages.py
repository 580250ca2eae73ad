"""Messages as passages: the units that recall scores and packs. Most messages are a single one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntFlag

from transom.store.vectors import Passage
from transom.transcript import Stored
from transom_workers.knowledge.recall.cues import TIME_WORDS
from transom_workers.knowledge.recall.lines import content, cost
from transom_workers.knowledge.search import words
from transom_workers.knowledge.search.bm25 import bag

VERSION = f"1.{words.VERSION}"
"""Passages are stored. Raise this when a message would be cut or described otherwise."""

# About what the embedder reads, and counted in bytes because those follow tokens in every script.
_PASSAGE_BYTES = 1000
_BREAKS = [re.compile(pattern) for pattern in (r"\n\n", r"\n", r"[.!?] |[。！？]", r"\s")]
_QUESTION_MARKS = ("?", "？", "؟")
_GAP = " […] "


class Trait(IntFlag):
    ASKS = 1
    ENDS_ASKING = 2
    TELLS_WHEN = 4
    FROM_USER = 8
    FROM_TOOL = 16


def cut(stored: Stored) -> list[Passage]:
    """At least one, even of a message with no text, so that a stored passage marks its message as done."""
    text, message = content(stored.message), stored.message
    role = {"user": Trait.FROM_USER, "tool": Trait.FROM_TOOL}.get(message.role, 0)
    passages = []
    for start, stop in _spans(text):
        part = text[start:stop]
        traits = (
            role
            | Trait.ASKS * any(mark in part for mark in _QUESTION_MARKS)
            | Trait.ENDS_ASKING * part.rstrip().endswith(_QUESTION_MARKS)
            | Trait.TELLS_WHEN * bool(TIME_WORDS.search(part))
        )
        tokens = cost(replace(message, text=part, attached=()))
        terms = bag(words.terms(part))
        passages.append(Passage(stored.id, stored.at, start, stop, tokens, int(traits), message.speaker, terms))
    return passages


def excerpt(stored: Stored, spans: Sequence[tuple[int, int]]) -> Stored:
    """The message itself if the spans cover it; otherwise a copy that has only them, with each gap marked."""
    text = content(stored.message)
    if sum(stop - start for start, stop in spans) == len(text):
        return stored
    kept, end = "", 0
    for start, stop in sorted(spans):
        kept, end = kept + _GAP * (start > end) + text[start:stop], stop
    message = replace(stored.message, text=(kept + _GAP * (end < len(text))).strip(" "), attached=())
    return replace(stored, message=message)


def _spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while True:
        room = len(text[start : start + _PASSAGE_BYTES].encode()[:_PASSAGE_BYTES].decode(errors="ignore"))
        if start + room == len(text):
            yield start, len(text)
            return
        ends = ([found.end() for found in each.finditer(text, start + room // 2, start + room)] for each in _BREAKS)
        stop = next(filter(None, ends), [start + room])[-1]
        yield start, stop
        start = stop
