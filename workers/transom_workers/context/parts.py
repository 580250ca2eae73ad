"""The pieces of a request. Each carries its text and its ledger entry, so that neither exists without the other."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from transom.ledger import Entry, Kind, State
from transom.sources import Source
from transom.text import excerpt
from transom.transcript import Attached, Message, Stored
from transom_workers import citations, tokens
from transom_workers.framing import frame
from transom_workers.models import replay

TRIMMED_TOKENS = 100
NO_TEXT = "(no text)"
_UNANSWERED = "\n\n(Left unanswered. Answer it only if asked again.)"
_RECURRING: tuple[Kind, ...] = ("tools", "prompt", "file", "skills", "pins", "summary")
"""These come back on every turn, and are counted once."""


@dataclass(frozen=True, slots=True)
class Part:
    """Text that is not a message of the transcript."""

    text: str
    entry: Entry
    holds_outside_text: bool = False
    source: Source | None = None
    quotes: str = ""
    """The id of the chat's message that it repeats. If that is deleted, no copy of this is kept."""
    collections: tuple[str, ...] = ()
    """For a recalled result of a tool, those that it was taken from."""


@dataclass(frozen=True, slots=True)
class SentMessage:
    """A message of the transcript, as it is sent."""

    stored: Stored
    message: Message
    entries: tuple[Entry, ...]
    """The message's own, then one for each attachment, and one for reasoning that goes back."""

    @property
    def tokens(self) -> int:
        return sum(entry.tokens for entry in self.entries)


def _digest(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def part(kind: Kind, label: str, text: str, *, state: State = "ok", raw_chars: int = 0, about: str = "") -> Part:
    make = _recurring_part if kind in _RECURRING else _new_part
    return make(kind, label, text, state, raw_chars, about)


def _new_part(kind: Kind, label: str, text: str, state: State, raw_chars: int, about: str) -> Part:
    size = tokens.count(f"{text}\n\n") if text else 0
    return Part(text, Entry(kind, label, size, _digest(text), len(text), raw_chars, state, excerpt(about)))


_recurring_part = lru_cache(maxsize=512)(_new_part)


def size(parts: Iterable[Part]) -> int:
    return sum(each.entry.tokens for each in parts)


def joined(parts: Iterable[Part]) -> str:
    return "\n\n".join(each.text for each in parts if each.text)


def enclosed(name: str, text: str) -> str:
    return frame("attachment", text, name=name)


def subject(message: Message) -> str:
    """What to look things up by. For a voice note, or a file sent with no words, that is what it says."""
    return "\n".join(file.text[:1000] for file in message.attached) if message.text == NO_TEXT else message.text


def say(history: Sequence[Stored], images: Mapping[str, bytes], running: int) -> list[SentMessage]:
    """`images` holds those that the model will be shown. `running` is the turn that is being answered."""
    seen: Counter[tuple[int, str]] = Counter()
    said = []
    for position, stored in enumerate(history):
        message = stored.message
        seen[stored.turn, message.role] += 1
        nth = seen[stored.turn, message.role]
        label = f"{message.role} #{stored.turn}" + (f".{nth}" if nth > 1 else "")
        text, size = tokens.spoken(message), stored.tokens
        if message.sources and stored.turn != running:
            message = replace(message, text=citations.without_numbers(message), sources=())
            text, size = message.text, tokens.weigh(message)
        last_of_turn = position + 1 == len(history) or history[position + 1].turn != stored.turn
        if message.role == "user" and last_of_turn and stored.turn != running:
            text, size = text + _UNANSWERED, size + tokens.count_recurring(_UNANSWERED)
        kind: Kind = "results" if message.role == "tool" else "history"
        entries = [Entry(kind, label, size, _digest(text), excerpt=excerpt(message.text))]
        if message.attached:
            entries += [_attachment(f"{label} {file.name}", file, images) for file in message.attached]
            text = "\n\n".join([*(enclosed(file.name, file.text) for file in message.attached if not file.blob), text])
        if message.thinking and stored.turn == running:
            entries.append(Entry("reasoning", label, replay.count(message.thinking)))
        elif message.thinking:
            message = replace(message, thinking=())
        if text != message.text:
            message = replace(message, text=text, attached=tuple(file for file in message.attached if file.blob))
        said.append(SentMessage(stored, message, tuple(entries)))
    return said


def _attachment(label: str, file: Attached, images: Mapping[str, bytes]) -> Entry:
    if file.blob and file.blob not in images:
        return Entry("attachments", label, tokens.count(f"[Image not shown: {file.name}]"), state="omitted")
    return Entry("attachments", label, file.tokens, file.blob or _digest(file.text))


def without_thinking(said: SentMessage) -> SentMessage:
    entries = tuple(entry for entry in said.entries if entry.kind != "reasoning")
    return SentMessage(said.stored, replace(said.message, thinking=()), entries)


def trimmed(said: SentMessage, keep: int = TRIMMED_TOKENS) -> SentMessage:
    """A large tool result with only its start left. Anything else is unchanged."""
    if said.message.role != "tool" or said.tokens <= keep * 2:
        return said
    start = tokens.head(said.message.text[: keep * 12], keep)
    text = f"{start}\n[Trimmed to save room. Call the tool again for the rest.]"
    entry = replace(said.entries[0], tokens=tokens.count(text), digest=_digest(text), state="trimmed")
    return SentMessage(said.stored, replace(said.message, text=text), (entry,))
