"""A provider that answers each message by name, and misbehaves by the seed."""

import random
from collections import Counter

from benchmarks.faults.checker import MARK, part
from tests.emulators.provider import Cut, Fail, Hang, Request, Say

TIMEOUT_SECONDS = 6
_FAULTS = {"provider 429": 4, "provider 500": 4, "provider hang": 1, "provider cut stream": 3}
_WORDS = ("harbour", "lantern", "meadow", "copper", "window", "thistle", "orchard", "pebble")


class Model:
    def __init__(self, seed: int, faults: Counter[str]) -> None:
        self.flaky = False
        self.hang_once: set[str] = set()
        self._seed = seed
        self._faults = faults
        self._calls: Counter[str] = Counter()

    def __call__(self, request: Request) -> Say | Fail:
        # Before the clock stand earlier messages that went unanswered. Answering them here would hide that.
        marks = MARK.findall(request.last_user.rpartition("</context>")[2])
        if not marks:  # A long run's conversations are compacted.
            return Say("They spoke of harbours.")
        self._calls[marks[-1]] += 1
        # The answer is the same on every attempt, and what goes wrong is not.
        answer = _answer(marks, random.Random(f"{self._seed} {marks[-1]}"))
        if marks[-1] in self.hang_once:
            self.hang_once.remove(marks[-1])
            return Hang()
        if not self.flaky:
            return Say(answer.text)
        luck = random.Random(f"{self._seed} {marks[-1]} {self._calls[marks[-1]]}")
        [fault] = luck.choices([*_FAULTS, None], [*_FAULTS.values(), 100 - sum(_FAULTS.values())])
        if fault is None:
            return answer
        self._faults[fault] += 1
        return {
            "provider 429": Fail(429, "Rate limit reached.", retry_after=1),
            "provider 500": Fail(500),
            "provider hang": Hang(answer.text[:20]),
            "provider cut stream": Cut(answer.text[:20], cleanly=luck.random() < 0.5),
        }[fault]


def _answer(marks: list[str], luck: random.Random) -> Say:
    """Most are short. Some take several messages, and some are slow enough to be shown as drafts."""
    parts, words = (4, 200) if luck.random() < 0.1 else (1, 8)
    text = "\n\n".join(part(marks, n + 1, parts, " ".join(luck.choices(_WORDS, k=words))) for n in range(parts))
    return Say(text, chunks=6, gap=0.4) if luck.random() < 0.2 else Say(text, delay=luck.uniform(0, 0.8))
