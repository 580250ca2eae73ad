"""The rows, as Markdown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from benchmarks.speed.figures import number, spread, table
from benchmarks.speed.rows import CHUNKS, MODEL_SECONDS, Contender, Plan


@dataclass(frozen=True)
class Row:
    key: str
    """Its first word is the name by which it is chosen."""
    title: str
    unit: str
    beside: str = ""
    """For a set-up that only Transom has, the key of the peer's plain figure."""
    summary: Callable[[Sequence[float]], float] = median
    """Which of a bot's samples the ratios go by."""

    def cells(self, ours: Sequence[float], *others: Sequence[float]) -> list[str]:
        """Each bot's figure, and then each other bot's as a multiple of ours."""
        base = self.summary(ours) if ours else 0
        ratios = [number(self.summary(theirs) / base) if base and theirs else "" for theirs in others]
        return [self.title, *(self._figure(samples) if samples else "" for samples in (ours, *others)), *ratios]

    def _figure(self, samples: Sequence[float]) -> str:
        return spread(samples if self.summary is median else [self.summary(samples)], self.unit)


def _rows(plan: Plan) -> list[Row]:
    rows = [
        Row("reply", "Message to reply, instant model", "ms"),
        Row("reply cpu", "CPU for one turn", "ms"),
        Row("history", f"Message to reply, {plan.history:,} characters of history", "ms"),
        Row("history cpu", "CPU for one turn of that", "ms"),
        Row("crowd", f"{plan.chats:,} chats at once, {MODEL_SECONDS} s model, all answered", "s"),
        Row("crowd", "The worst run of those", "s", summary=max),
        Row("crowd cpu", "CPU for one turn of those", "ms"),
        Row("memory", "Memory after a few turns", "MB"),
        Row("compacted", "Memory after a compaction", "MB"),
        Row("gateway", "Memory of a gateway alone", "MB"),
        Row("start", "Start to first reply", "s"),
        Row("help", "`--help`", "s"),
        Row("request", "First request, tools included", "tokens"),
        Row("request bytes", "First request, as JSON", "bytes"),
        Row("sql", "A plain DM on `serve`", "statements"),
        Row("sql commits", "A plain DM on `serve`", "commits"),
        Row("streamed gateway cpu", f"CPU for a turn streamed in {CHUNKS} chunks: gateway", "ms"),
        Row("streamed worker cpu", f"CPU for a turn streamed in {CHUNKS} chunks: worker", "ms"),
        Row("late early cpu", "CPU for a turn early in a conversation", "ms"),
        Row("late cpu", f"CPU for a turn after {plan.late:,} others", "ms"),
        Row("late ratio", "The late turn against the early one", "times"),
        Row("whole early cpu", "With compaction off: CPU for an early turn", "ms"),
        Row("whole cpu", f"With compaction off: CPU for a turn after {plan.late:,} others", "ms"),
        Row("whole ratio", "With compaction off: the late turn against the early one", "times"),
    ]
    set_ups = {"sqlite": "`serve` on SQLite", "postgresql": "`serve` on PostgreSQL", "apart": "a gateway and a worker"}
    for name, title in set_ups.items():
        rows += [
            Row(f"idle {name} cpu", f"Idle, {title}: share of a core", "%"),
            Row(f"idle {name} sql", f"Idle, {title}: statements", "a second"),
        ]
    for name, title in (("litellm", "Through litellm"), ("embedder", "With the embedder searching files")):
        rows += [
            Row(f"{name} reply", f"{title}: message to reply", "ms", "reply"),
            Row(f"{name} reply cpu", f"{title}: CPU for one turn", "ms", "reply cpu"),
            Row(f"{name} memory", f"{title}: memory", "MB", "memory"),
            Row(f"{name} start", f"{title}: start to first reply", "s", "start"),
        ]
    return [row for row in rows if row.key.split()[0] in plan.rows]


def report(plan: Plan, ours: Contender, *others: Contender) -> str:
    cells = (
        row.cells(ours.samples[row.key], *(each.samples[row.beside or row.key] for each in others))
        for row in _rows(plan)
    )
    names = [each.name for each in others]
    results = table(["Same work", ours.name, *names, *(f"{name} ÷ {ours.name}" for name in names)], cells)
    if emulators := [share for each in (ours, *others) for share in each.emulators]:
        return f"{results}\n\nThe emulators took at most {max(emulators):.0f}% of a core."
    return results
