"""The account of one request: every part that entered it, labelled and counted."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "tools",
    "prompt",
    "file",
    "skills",
    "pins",
    "summary",
    "history",
    "results",
    "attachments",
    "clock",
    "recalled",
    "shared",
    "retrieved",
    "overheard",
    "message",
    "reasoning",
    "framing",
]
State = Literal["ok", "truncated", "missing", "empty", "unreadable", "trimmed", "omitted"]

VOLATILE: frozenset[Kind] = frozenset({"clock", "recalled", "shared", "retrieved", "overheard", "message", "framing"})
"""What travels with the newest message, and so is never part of the cacheable prefix."""


@dataclass(frozen=True, slots=True)
class Entry:
    kind: Kind
    label: str
    """Unique within its kind and the same on every turn: `AGENTS.md`, `read`, `user #12`, `src/app.py:10-42`."""
    tokens: int
    digest: str = ""
    """Changes when the text does."""
    chars: int = 0
    raw_chars: int = 0
    """A workspace file's size before it was cut."""
    state: State = "ok"
    excerpt: str = ""
    """The first few words of a message or a chunk."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """How one provider's counts follow ours: the latest pair of counts, and the slope through it."""

    counted: int = 0
    reported: int = 0
    slope: float = 1.0

    def estimate(self, counted: int) -> int:
        return max(round(self.reported + self.slope * (counted - self.counted)), counted // 2)

    def learn(self, counted: int, reported: int) -> "Calibration":
        step = counted - self.counted
        if not self.counted:
            slope = reported / counted
        elif abs(step) >= 20:
            slope = (reported - self.reported) / step
        else:  # Rounding would decide the slope of a step this short.
            slope = self.slope
        return Calibration(counted, reported, min(max(slope, 0.5), 2.0))


@dataclass(frozen=True, slots=True)
class Ledger:
    profile: str
    model: str
    window: int
    entries: tuple[Entry, ...]
    """In the order in which the model reads them."""
    sent: bool
    """False for a request that was built only to be looked at."""
    at: float
    compact_at: int = 0
    """The size past which history is compressed; 0 when compression is off."""
    calibration: Calibration = Calibration()
    """As it stood before this request was sent."""
    reported: int | None = None
    """The provider's own count of this request, if it gave one."""
    cached: int = 0
    reasoning: bool | None = None
    """Whether the model takes a reasoning effort."""
    notes: tuple[str, ...] = ()
    window_source: str = ""
    """Where `window` came from, in words for people."""

    @property
    def total(self) -> int:
        """Our count, which is the sum of the entries."""
        return sum(entry.tokens for entry in self.entries)

    @property
    def estimate(self) -> int:
        """What we expected the provider to count."""
        return self.calibration.estimate(self.total)

    @property
    def size(self) -> int:
        """The best figure there is for how much of the window the request took."""
        return self.estimate if self.reported is None else self.reported
