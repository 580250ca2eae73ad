"""`/context list` and `json`, and the terminal's `map`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime

from transom.traces.ledger import Entry, Kind, Ledger
from transom_gateway.views.layout import (
    BANDS,
    NAMES,
    RULE,
    apportion,
    aside,
    block,
    heading,
    notes,
    of_kind,
    paragraphs,
    percent,
    prefix,
    row,
    tokens,
)

_ONLY_WHEN_PRESENT: tuple[Kind, ...] = (
    "pins",
    "clock",
    "memory",
    "channel",
    "overheard",
    "message",
    "reasoning",
    "framing",
)
_COUNTED: tuple[Kind, ...] = ("tools", "skills", "pins", "history", "results", "attachments", "retrieved")
_BAR_CELLS = 16
_FREE = "⬜"


def context_list(ledger: Ledger) -> str:
    """Every part with its tokens. The rows above the rule add up to the total below it."""
    table = block([*_parts(ledger), RULE, *_totals(ledger)])
    return paragraphs(heading("Context", ledger), table, _standing(ledger), notes(ledger))


def context_json(ledger: Ledger) -> str:
    """The ledger as a JSON document, with no fence around it."""
    document = {
        "profile": ledger.profile,
        "model": ledger.model,
        "at": datetime.fromtimestamp(ledger.at, UTC).isoformat(timespec="seconds"),
        "sent": ledger.sent,
        "window": ledger.window,
        "compact_at": ledger.compact_at,
        "total": ledger.total,
        "estimate": ledger.estimate,
        "reported": ledger.reported,
        "cached": ledger.cached,
        "cacheable_prefix": tokens(prefix(ledger)),
        "parts": {kind: tokens(of_kind(ledger, kind)) for kind in NAMES},
        "entries": [asdict(entry) for entry in ledger.entries],
        "notes": ledger.notes,
    }
    return json.dumps(document, indent=2, ensure_ascii=False)


def context_bars(ledger: Ledger) -> str:
    """Two bars, the window to scale and the request by itself, and their legend."""
    amounts = [tokens(of_kind(ledger, *band.kinds)) for band in BANDS]
    squares = [band.square for band in BANDS]
    free = max(ledger.window - ledger.size, 0)
    used = apportion([ledger.size, free], _BAR_CELLS * 4)[0]
    window = _squares(squares, amounts, used).ljust(_BAR_CELLS * 4, _FREE)
    lines = [
        "The window",
        *(window[start : start + _BAR_CELLS] for start in range(0, len(window), _BAR_CELLS)),
        "",
        "The request, by our count",
        _squares(squares, amounts, _BAR_CELLS),
        "",
        *(row(f"{band.square} {band.name}", amount) for band, amount in zip(BANDS, amounts, strict=True) if amount),
        row(f"{_FREE} Free", free),
    ]
    return paragraphs(heading("Context map", ledger), block(lines))


def _squares(squares: list[str], amounts: list[int], cells: int) -> str:
    """With fewer cells than colours, the largest parts get them."""
    shown = sorted(range(len(amounts)), key=lambda n: -amounts[n])[:cells]
    shares = apportion([amount if n in shown else 0 for n, amount in enumerate(amounts)], cells)
    return "".join(square * share for square, share in zip(squares, shares, strict=True))


def _parts(ledger: Ledger) -> Iterator[str]:
    for kind, name in NAMES.items():
        entries = of_kind(ledger, kind)
        if kind == "file" and entries:
            yield from map(_file, entries)
        elif entries or kind not in _ONLY_WHEN_PRESENT:
            yield row(f"{name} ({len(entries)})" if entries and kind in _COUNTED else name, tokens(entries))
            states = [entry.state for entry in entries if entry.state != "ok"]
            yield from (aside(f"{states.count(state)} {state}") for state in dict.fromkeys(states))


def _totals(ledger: Ledger) -> Iterator[str]:
    yield row("Total, by our count", ledger.total)
    if ledger.calibration.counted:
        yield row("Calibrated estimate", ledger.estimate)
    yield row("Provider's count", ledger.reported if ledger.reported is not None else "none")
    if ledger.cached:
        yield aside(f"{ledger.cached:,} cached ({percent(ledger.cached, ledger.size)})")


def _file(entry: Entry) -> str:
    lines = [row(entry.label, entry.tokens)]
    if entry.chars or entry.raw_chars:
        size = f"{entry.raw_chars:,}→{entry.chars:,}" if entry.raw_chars > entry.chars else f"all {entry.chars:,}"
        lines.append(aside(f"{entry.state}, {size} chars"))
    else:
        lines.append(aside(entry.state))
    return "\n".join(lines)


def _standing(ledger: Ledger) -> str:
    sentences = []
    if not ledger.sent:
        sentences.append("An estimate of what would be sent next.")
    elif ledger.reported is None:
        sentences.append("An estimate: the provider gave no count.")
    if ledger.compact_at:
        sentences.append(f"History is compacted past {ledger.compact_at:,} tokens.")
    return " ".join(sentences)
