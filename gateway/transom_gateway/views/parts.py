"""What each kind of ledger entry is called, and the ways of grouping them that several views share."""

from dataclasses import dataclass
from itertools import takewhile

from transom.ledger import VOLATILE, Entry, Kind, Ledger, omissions_of
from transom.markdown import escape
from transom_gateway.views.layout import meter, one_line

NAMES: dict[Kind, str] = {
    "tools": "Tool schemas",
    "prompt": "Base prompt",
    "file": "Workspace files",
    "skills": "Skills",
    "pins": "Pins",
    "summary": "Summary",
    "history": "History",
    "results": "Tool results",
    "attachments": "Attachments",
    "clock": "Clock",
    "memory": "Older facts",
    "recalled": "Recalled",
    "channel": "Channel memory",
    "shared": "Shared",
    "retrieved": "Retrieved",
    "overheard": "Overheard",
    "message": "Newest message",
    "reasoning": "Reasoning",
    "framing": "Message framing",
}


@dataclass(frozen=True, slots=True)
class Band:
    """Kinds that share a colour. There are eight, because a terminal has nine coloured squares and one means free."""

    name: str
    kinds: tuple[Kind, ...]
    square: str
    colour: str


BANDS = (
    Band("Tool schemas", ("tools",), "🟪", "#a78bfa"),
    Band("Prompt and skills", ("prompt", "skills"), "🟦", "#60a5fa"),
    Band("Workspace files", ("file",), "🟩", "#4ade9b"),
    Band("Summary and pins", ("summary", "pins"), "🟫", "#c9a27e"),
    Band("Conversation", ("history", "message", "reasoning"), "🟨", "#fcd34d"),
    Band("Results and attachments", ("results", "attachments"), "🟧", "#fb923c"),
    Band(
        "Retrieved and recalled", ("retrieved", "recalled", "memory", "channel", "shared", "overheard"), "🟥", "#fb7185"
    ),
    Band("Clock and framing", ("clock", "framing"), "⬛", "#94a3b8"),
)


def of_kind(ledger: Ledger, *kinds: Kind) -> list[Entry]:
    return [entry for entry in ledger.entries if entry.kind in kinds]


def tokens(entries: list[Entry]) -> int:
    return sum(entry.tokens for entry in entries)


def prefix(ledger: Ledger) -> list[Entry]:
    """What a provider can cache: everything before the first volatile entry."""
    return list(takewhile(lambda entry: entry.kind not in VOLATILE, ledger.entries))


def is_estimate(ledger: Ledger) -> bool:
    return not ledger.sent or ledger.reported is None


def quoted(text: str) -> str:
    """Somebody's words, safe inside one of our sentences."""
    return escape(one_line(text))


def heading(title: str, ledger: Ledger) -> str:
    mark = " (estimate)" if is_estimate(ledger) else ""
    return (
        f"**{title}** · {quoted(ledger.profile)} · {quoted(ledger.model)}\n\n"
        f"{meter(ledger.size, ledger.window)} · {ledger.size:,} of {ledger.window:,} tokens{mark}"
    )


def notes(ledger: Ledger) -> str:
    return "\n".join(
        f"- {quoted(note)}" for note in (*ledger.notes, *(each.text for each in omissions_of(ledger.entries)))
    )
