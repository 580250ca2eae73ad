"""The sizes of a run."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from benchmarks.speed.meter import Meter


@dataclass(frozen=True)
class Plan:
    turns: int = 50
    workers: Sequence[int] = (1, 2, 4)
    concurrency: int = 4
    waves: int = 10
    messages: Sequence[int] = (1000, 10_000, 100_000)
    conversations: int = 100_000
    chats: int = 1000
    chunks: int = 300
    soak_turns: int = 20_000
    crowd: int = 100
    kills: int = 3
    meter: Meter = field(default_factory=Meter)
