"""A request's ledger, laid out for the `context_map` macro."""

from dataclasses import dataclass

from transom.traces.ledger import Entry, Ledger
from transom.traces.views.layout import BANDS, apportion, is_estimate, of_kind, tokens

_CELLS = 240


@dataclass(frozen=True, slots=True)
class Region:
    number: int
    """Of its band, which gives its colour."""
    name: str
    tokens: int
    cells: int
    entries: list[Entry]


@dataclass(frozen=True, slots=True)
class ContextMap:
    ledger: Ledger
    is_estimate: bool
    regions: list[Region]


def context_map(ledger: Ledger) -> ContextMap:
    """The cells share out the request and not the window, of which a request is often too small a part to see."""
    entries = [of_kind(ledger, *band.kinds) for band in BANDS]
    cells = apportion([tokens(each) for each in entries], _CELLS)
    regions = [
        Region(number, band.name, tokens(entries[number]), cells[number], entries[number])
        for number, band in enumerate(BANDS)
        if cells[number]
    ]
    return ContextMap(ledger, is_estimate(ledger), regions)
