"""Readers for two public sets of long conversations, whose questions name the messages that answer them."""

import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from transom.conversations.messages import Message

_LOCOMO_KINDS = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
_BEAM_KINDS = {
    "information_extraction": "extraction",
    "knowledge_update": "update",
    "multi_session_reasoning": "multi-session",
    "temporal_reasoning": "temporal",
    "contradiction_resolution": "contradiction",
}


@dataclass(frozen=True)
class Turn:
    name: str
    message: Message
    at: float


@dataclass(frozen=True)
class Question:
    text: str
    kind: str
    evidence: frozenset[str]
    """Names of turns."""


@dataclass(frozen=True)
class Chat:
    turns: list[Turn]
    questions: list[Question]

    def as_direct(self) -> "Chat":
        """One person becomes the user and the other the assistant. The questions still call them by name."""
        first, turns = self.turns[0].message.speaker, []
        for turn in self.turns:
            role = "user" if turn.message.speaker == first else "assistant"
            turns.append(replace(turn, message=Message(role, turn.message.text)))
        return replace(self, turns=turns)


def read_locomo(file: Path) -> Iterator[Chat]:
    """LoCoMo (snap-research/LoCoMo, CC BY-NC 4.0), labelled by its authors' annotators. Category 5 has no answers."""
    for sample in json.loads(file.read_bytes()):
        turns = list(_locomo_turns(sample["conversation"]))
        names, questions = frozenset(turn.name for turn in turns), []
        for each in sample["qa"]:
            evidence = names.intersection(re.findall(r"D\d+:\d+", " ".join(each["evidence"])))
            if evidence and each["category"] in _LOCOMO_KINDS:
                questions.append(Question(each["question"], _LOCOMO_KINDS[each["category"]], evidence))
        yield Chat(turns, questions)


def read_beam(folder: Path) -> Iterator[Chat]:
    """BEAM (mohammadtavakoli78/BEAM, CC BY-SA 4.0), model-generated and validated by its authors.

    Each chat is a subfolder that holds `chat.json` and `questions.json`.
    """
    for file in sorted(folder.glob("*/chat.json")):
        by_kind = json.loads(file.with_name("questions.json").read_bytes())
        questions = [
            Question(each["question"], kind, frozenset(_flattened(each["source_chat_ids"])))
            for key, kind in _BEAM_KINDS.items()
            for each in by_kind[key]
            if each.get("source_chat_ids")
        ]
        yield Chat(list(_beam_turns(json.loads(file.read_bytes()))), questions)


def _locomo_turns(conversation: dict[str, Any]) -> Iterator[Turn]:
    for number in itertools.takewhile(lambda n: f"session_{n}" in conversation, itertools.count(1)):
        start = _timestamp(conversation[f"session_{number}_date_time"], "%I:%M %p on %d %B, %Y")
        for offset, turn in enumerate(conversation[f"session_{number}"]):
            photo = f" [image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            yield Turn(turn["dia_id"], Message("user", turn["text"] + photo, speaker=turn["speaker"]), start + offset)


def _beam_turns(sessions: list[dict[str, Any]]) -> Iterator[Turn]:
    at = 0.0
    for each in (message for session in sessions for exchange in session["turns"] for message in exchange):
        at = _timestamp(each["time_anchor"], "%B-%d-%Y") if each.get("time_anchor") else at + 60
        text = each["content"].partition("->->")[0].rstrip()  # What follows is the generator's own numbering.
        yield Turn(str(each["id"]), Message(each["role"], text), at)


def _flattened(ids: Any) -> list[str]:
    if isinstance(ids, int):
        return [str(ids)]
    return [id for each in (ids.values() if isinstance(ids, dict) else ids) for id in _flattened(each)]


def _timestamp(text: str, form: str) -> float:
    return datetime.strptime(text, form).replace(tzinfo=UTC).timestamp()
