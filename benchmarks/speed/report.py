"""The rows, as Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from benchmarks.speed.figures import number, spread, table
from benchmarks.speed.rows import MODEL_SECONDS, Contender, Plan


@dataclass(frozen=True)
class Row:
    key: str
    """Its first word is the name by which it is chosen."""
    title: str
    unit: str
    beside: str = ""
    """For a set-up that only Transom has, the key of the peer's plain figure."""

    def cells(self, ours: Sequence[float], theirs: Sequence[float]) -> list[str]:
        figures = [spread(samples, self.unit) if samples else "" for samples in (ours, theirs)]
        ratio = number(median(theirs) / median(ours)) if ours and theirs else ""
        return [self.title, *figures, ratio]


def _rows(plan: Plan) -> list[Row]:
    rows = [
        Row("reply", "Message to reply, instant model", "ms"),
        Row("reply cpu", "CPU for one turn", "ms"),
        Row("history", f"Message to reply, {plan.history:,} characters of history", "ms"),
        Row("history cpu", "CPU for one turn of that", "ms"),
        Row("crowd", f"{plan.chats:,} chats at once, {MODEL_SECONDS} s model, all answered", "s"),
        Row("crowd cpu", "CPU for one turn of those", "ms"),
        Row("memory", "Memory after a few turns", "MB"),
        Row("gateway", "Memory of a gateway alone", "MB"),
        Row("start", "Start to first reply", "s"),
        Row("help", "`--help`", "s"),
        Row("request", "First request, tools included", "tokens"),
        Row("request bytes", "First request, as JSON", "bytes"),
    ]
    for name, title in (("litellm", "Through litellm"), ("embedder", "With the embedder searching files")):
        rows += [
            Row(f"{name} reply", f"{title}: message to reply", "ms", "reply"),
            Row(f"{name} reply cpu", f"{title}: CPU for one turn", "ms", "reply cpu"),
            Row(f"{name} memory", f"{title}: memory", "MB", "memory"),
            Row(f"{name} start", f"{title}: start to first reply", "s", "start"),
        ]
    return [row for row in rows if row.key.split()[0] in plan.rows]


def report(plan: Plan, ours: Contender, theirs: Contender) -> str:
    cells = (row.cells(ours.samples[row.key], theirs.samples[row.beside or row.key]) for row in _rows(plan))
    results = table(["Same work", ours.name, theirs.name, "Ratio"], cells)
    if emulators := [*ours.emulators, *theirs.emulators]:
        return f"{results}\n\nThe emulators took at most {max(emulators):.0f}% of a core."
    return results
