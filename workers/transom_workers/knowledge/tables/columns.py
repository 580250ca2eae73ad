"""Giving a column a type, and each of its cells a value of that type."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

from transom_workers.knowledge.documents.sheets import formats
from transom_workers.knowledge.documents.sheets.records import Cell, Formatted
from transom_workers.knowledge.tables import dates, numbers
from transom_workers.knowledge.tables.numbers import Readings

Kind = Literal["text", "number", "date"]

_READINGS: dict[Kind, Callable[[str], Readings]] = {"number": numbers.readings, "date": dates.readings}
_NO_VALUE = re.compile(r"(?i)\W*|n[./]?a\.?|nan|null|none|nil|tb[acd]|#[a-z/0]+[!?]?")
_LEADING_ZERO = re.compile("\0-?0[0-9]")
_ALL_NINES = bytes.maketrans(b"012345678", b"9" * 9)
_SAMPLED_CELLS = 200
_BATCH = 10_000
"""So many rows are worked on at once. They fit in the processor's cache, which makes it several times as fast."""


@dataclass(slots=True, eq=False)
class Column:
    name: str
    kind: Kind
    cells: list[Cell]
    """As the file has them. An empty one is ""."""
    values: list[str] = field(default_factory=list)
    """As SQL spells them. NULL is ""."""
    units: set[str] = field(default_factory=set)
    unread: set[Cell] = field(default_factory=set)
    """Those that are not of its kind."""
    ambiguous: dict[Cell, Readings] = field(default_factory=dict)
    """Those that the two conventions read differently, while nothing has shown which is meant."""
    conventions: set[int] = field(default_factory=set)
    """Those, by their place in `Readings`, that some cell needs."""


def kind_of(cell: Cell) -> Kind | None:
    """None for a cell that is empty, or says that it is."""
    if isinstance(cell, Formatted):
        if isinstance(cell.value, str) or re.fullmatch("00+", cell.code) or numbers.is_code(cell.shown or ""):
            return "text"
        letters = dates.letters_of(cell.code)
        return "number" if not letters else "date" if letters & {"y", "d"} or letters == {"m"} else "text"
    if not isinstance(cell, str):
        return "number"
    if _NO_VALUE.fullmatch(cell):
        return None
    return next((kind for kind, readings in _READINGS.items() if any(readings(cell))), "text")


def usual_kind(cells: Sequence[Cell]) -> Kind:
    """That of most of the cells. On a tie the text is taken for a label, such as that of a total."""
    sample = _spread(cells)
    if "" in sample:
        sample = _spread([cell for cell in cells if cell != ""])
    kinds = Counter(filter(None, map(kind_of, sample)))
    return next((kind for kind in _READINGS if kinds[kind] and kinds[kind] * 2 >= kinds.total()), "text")


def _spread(cells: Sequence[Cell]) -> Sequence[Cell]:
    """Some cells from all over. They are not evenly spaced, since a table can have a rhythm, such as subtotals."""
    return cells if len(cells) <= _SAMPLED_CELLS else Random(0).sample(cells, _SAMPLED_CELLS)


def typed(name: str, cells: list[Cell], *, from_1904: bool) -> Column:
    column = _read(Column(name, usual_kind(cells), cells), from_1904)
    if column.kind == "number" and any(map(numbers.is_code, as_text(column.unread).values())):
        return _read(Column(name, "text", cells), from_1904)
    return column


def _read(column: Column, from_1904: bool) -> Column:
    for start in range(0, len(column.cells), _BATCH):
        batch = column.cells[start : start + _BATCH]
        if column.kind == "number" and (values := _read_uniform(column, batch)):
            column.values += values
            continue
        distinct = dict.fromkeys(batch)
        if column.kind == "text":
            meanings = as_text(distinct, from_1904=from_1904)
        else:
            written = [cell for cell in distinct if isinstance(cell, str) and cell]
            stored = [cell for cell in distinct if not isinstance(cell, str)]
            meanings = {"": ""} | _read_written(column, written) | _read_stored(column, stored, from_1904)
        column.values += map(meanings.__getitem__, batch)
    return column


def as_text(cells: Iterable[Cell], *, from_1904: bool = False) -> dict[Cell, str]:
    """What each cell shows, spelled so that texts which look the same are the same."""
    shown = formats.shown(cells, from_1904=from_1904)
    return {
        cell: unicodedata.normalize("NFC", " ".join(text.replace("\0", "").split())) for cell, text in shown.items()
    }


def shapes(texts: Iterable[str]) -> set[str]:
    """The texts with all digits alike. Even a long column has few shapes, and they tell its units and its size."""
    return set("\0".join(texts).encode().translate(_ALL_NINES).decode().split("\0")) - {""}


def unit_of(cell: Cell) -> str | None:
    """None if it is no number."""
    if isinstance(cell, Formatted):
        return numbers.unit(cell.shown) or "" if cell.shown else numbers.unit_of_format(cell.code)
    return numbers.unit(cell) if isinstance(cell, str) else ""


def _read_uniform(column: Column, cells: list[Any]) -> list[str] | None:
    """Most numbers need no reading one by one: they are all written alike, or all stored in one format."""
    types = set(map(type, cells))
    if types == {str}:
        return _read_by_shape(column, cells)
    values = cells
    if types == {Formatted} and len({cell.code for cell in cells}) == 1 and cells[0].code:
        values = [cell.value for cell in cells]
        types = set(map(type, values))
    if types != {float} or kind_of(cells[0]) != "number":
        return None
    column.units.add(unit_of(cells[0]) or "")
    return list(map("%.15g".__mod__, values))


def _read_by_shape(column: Column, texts: list[str]) -> list[str] | None:
    """If stripping reads each of their shapes rightly, and none is ambiguous, then it does so for all the texts."""
    if _LEADING_ZERO.search("\0" + "\0".join(texts)):
        return None
    found = {shape: numbers.readings(shape) for shape in shapes(texts)}
    for convention in (0, 1):
        pairs = list(zip(found.values(), numbers.stripped(found, convention), strict=False))
        if all(both[convention] == bare and both[1 - convention] in (None, bare) for both, bare in pairs):
            column.conventions.update(convention for both in found.values() if None in both)
            column.units.update(numbers.unit(shape) or "" for shape in found)
            return numbers.stripped(texts, convention)
    return None


def _read_written(column: Column, texts: list[str]) -> dict[Cell, str]:
    if column.kind == "number":
        column.units.update(unit for unit in map(numbers.unit, shapes(texts)) if unit is not None)
    meanings: dict[Cell, str] = {}
    for text, (first, second) in zip(texts, map(_READINGS[column.kind], texts), strict=True):
        meanings[text] = first or second or ""
        if first and second:
            if first != second:
                column.ambiguous[text] = first, second
        elif first or second:
            column.conventions.add(0 if first else 1)
        else:
            column.unread.add(text)
    return meanings


def _read_stored(column: Column, cells: Sequence[float | Formatted], from_1904: bool) -> dict[Cell, str]:
    """Read the cells that a spreadsheet holds as numbers."""
    alike: defaultdict[str | None, list[Any]] = defaultdict(list)
    for cell in cells:
        if not isinstance(cell, Formatted):
            alike[None].append(cell)
        elif isinstance(cell.value, str):
            column.unread.add(cell)
        else:
            alike[cell.code or min(shapes([cell.shown or "9"]))].append(cell)
    meanings: dict[Cell, str] = dict.fromkeys(column.unread.intersection(cells), "")
    for code, group in alike.items():
        values = group if code is None else [cell.value for cell in group]
        if kind_of(group[0]) != column.kind:
            column.unread.update(group)
            spelled = [""] * len(group)
        elif column.kind == "number":
            column.units.add(unit_of(group[0]) or "")
            spelled = [f"{value:.15g}" for value in values]
        else:
            spelled = [dates.from_serial(value, from_1904=from_1904) or "" for value in values]
        meanings.update(zip(group, spelled, strict=True))
    return meanings


def settle(columns: Sequence[Column], likelier: dict[Kind, int]) -> None:
    """Read the ambiguous cells as the rest of their column is written, or else as the other columns are.

    Where neither shows it, they are read by the `likelier` convention and stay `ambiguous`.
    """
    for column in columns:
        alike = (each for each in columns if each.kind == column.kind)
        shown = column.conventions or {convention for each in alike for convention in each.conventions}
        chosen = next(iter(shown)) if len(shown) == 1 else likelier[column.kind] if column.ambiguous else 0
        if chosen and column.ambiguous:
            second = {cell: readings[chosen] or "" for cell, readings in column.ambiguous.items()}
            column.values = list(map(second.get, column.cells, column.values))
        if len(shown) == 1:
            column.ambiguous = {}
