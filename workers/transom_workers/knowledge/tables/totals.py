"""Telling the rows that sum up other rows, or remark on them, from the data."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress

from transom_workers.knowledge.documents.sheets.records import Cell
from transom_workers.knowledge.tables.columns import Column, kind_of
from transom_workers.knowledge.tables.layout import Grid, filled

_TOTAL = (
    r"(?:grand|sub|overall)?[- ]?(?:totals?|totale|totaal|totalt|totaux|sum|suma|summa|somme|soma)"
    r"(?: g[eé]n[eé]ral| geral)?"
    r"|(?:gesamt|zwischen|end)?(?:summe|ergebnis)|(?:ins)?gesamt|sous-total|razem|celkem|toplam|yhteensä|i alt"
    r"|итого?|всего|разом|σύνολο|المجموع|الإجمالي|סה.כ|कुल|รวม"
)
_IN_CJK = "[合総小总總][計计]|[합총소]계"
_HAS_LABEL = re.compile(rf"(?i)\b(?:{_TOTAL})\b|{_IN_CJK}")
_IS_LABEL = re.compile(rf"(?i)\W*(?:{_TOTAL}|{_IN_CJK})\W*(?:\(.*\)\W*)?")
_STATISTIC = re.compile(r"(?i)\W*(?:average|avg|mean|median|count|min(?:imum)?|max(?:imum)?|durchschnitt|moyenne)\W*")
_REMARK = re.compile(r"(?i)[*#©(]|(?:source|notes?|generated|exported|printed|end of)\b")
_MOST_REMARKS = 20
_MOST_GROUPS = 200
_GLANCE = 50
"""So many rows nearly always add up to more than an ordinary row has, which spares adding up the rest."""


class _Sums:
    """Checks rows against the sums of others, from the top down. It adds up nothing until it is asked."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = [column for column in columns if column.kind == "number"]
        self._running: dict[Column, Sequence[float]] = {}
        self._totals: list[int] = []
        self._running_totals = {column: [0.0] for column in self._columns}
        self.starts = [0]
        """Where the groups of rows begin that a later total may still cover."""

    def add_total(self, index: int, start: int) -> None:
        """The row is in no later sum, and closes the groups that began after `start`."""
        self._totals.append(index)
        self.starts[bisect_right(self.starts, start) :] = [index + 1]
        for column, running in self._running_totals.items():
            running.append(running[-1] + float(column.values[index] or 0))

    def group_above(self, index: int) -> tuple[range, int]:
        """The nearest group that the row sums up, and in how many columns. Failing that, the nearest and 0."""
        for start in dict.fromkeys([*reversed(self.starts[-_MOST_GROUPS:]), 0]):
            if matching := self.matches(index, range(start, index)):
                return range(start, index), matching
        return range(self.starts[-1], index), 0

    def matches(self, index: int, rows: range) -> int:
        """How many of the row's numbers, other than 0, are the sums of their columns over these rows."""
        return sum(self._is_sum(column, column.values[index], rows) for column in self._columns) if rows else 0

    def _is_sum(self, column: Column, written: str, rows: range) -> bool:
        if not (stated := float(written or 0)):
            return False
        places = len(written.partition(".")[2])  # A total of unrounded figures can be off in the last of them.
        slack = max(1.5 * 10**-places if places else 0, abs(stated) * 1e-11)
        if column not in self._running:
            if len(rows) > _GLANCE and not self._totals:
                some = sum(float(column.values[each] or 0) for each in rows[-_GLANCE:])
                if some > stated + slack and "-" not in "".join(column.values):
                    return False
            self._running[column] = array("d", accumulate(map(float, [each or 0 for each in column.values]), initial=0))
        above, through = (
            self._running[column][end] - self._running_totals[column][bisect_left(self._totals, end)]
            for end in (rows.start, rows.stop)
        )
        return abs(through - above - stated) <= slack


def find(body: Grid, header: list[Cell], columns: Sequence[Column]) -> tuple[dict[int, str], list[int]]:
    """The rows that are not data, by index and with the reason; and those that stay, though they may be totals."""
    left_out = dict.fromkeys(_repeats(body, header), "repeats the header")
    if len(body.rows) > 1 and _has_units(columns):
        left_out[0] = "gives the columns' units"
    labelled = _labelled(columns)
    end = len(body.rows)
    while end > max(1, len(body.rows) - _MOST_REMARKS) and _is_remark(body, columns, end - 1, labelled):
        end -= 1
        left_out[end] = "is a remark under the table"

    sums, doubtful = _Sums(columns), []
    suspects = sorted(each for each in {*labelled, *_unnamed(columns), end - 1} - left_out.keys() if 0 <= each < end)
    labels = [*(each for each in suspects if each in labelled), end]
    last_unlabelled = next((each for each in reversed(range(end)) if each not in labelled), end)
    for index in suspects:
        group, matching = sums.group_above(index)
        is_bare = _lacks_details(body, columns, index, labelled.get(index))
        if index in labelled:
            says_total = any(isinstance(cell, str) and _IS_LABEL.fullmatch(cell) for cell in body.row(index))
            is_sure, is_last = says_total or is_bare, index > last_unlabelled
            below = range(index + 1, labels[bisect_right(labels, index)])
            heads = not matching and len(below) > 1 and bool(sums.matches(index, below))
            is_total = (
                (matching and (is_sure or len(group) > 1))
                or (heads and (is_sure or len(labels) > 2))
                or (says_total and (is_bare or is_last or index == 0) and end > 1)
                or (is_bare and is_last)
                or _names_group(body, index)
            )
            adds_up = bool(matching) or heads
            reason = "is a total" if adds_up else "is labelled as a total, but is not the sum of the visible rows"
            may_be = adds_up or is_sure or is_last
        else:
            may_be, reason = bool(matching) and len(group) > 1, "is the sum of the rows above"
            is_total = may_be and (is_bare or (matching > 1 and len(group) > 2))
        if is_total:
            sums.add_total(index, group.start)
            left_out[index] = reason
        elif may_be:
            doubtful.append(index)
    return left_out, doubtful


def _where(column: Column, cells: set[Cell]) -> Iterator[int]:
    return compress(range(len(column.cells)), map(cells.__contains__, column.cells)) if cells else iter(())


def _repeats(body: Grid, header: list[Cell]) -> list[int]:
    """Exports that were joined, or printed in pages, have their header again further down."""
    if filled(header) < 2 or header[-1] not in body.columns[-1]:
        return []
    return [index for index, cell in enumerate(body.columns[-1]) if cell == header[-1] and body.row(index) == header]


def _has_units(columns: Sequence[Column]) -> bool:
    """Whether the first row has words over the numbers, and neither a value nor a name of its own."""
    words = [(column, str(column.cells[0])) for column in columns if column.cells[0] != ""]
    over_numbers = [text for column, text in words if column.kind == "number" and text in column.unread]
    others = [text for column, text in words if column.kind == "text" and not re.fullmatch(r"[-(\[].*", text)]
    has_values = any(column.values[0] for column in columns if column.kind != "text")
    return bool(over_numbers) and not (others or has_values)


def _labelled(columns: Sequence[Column]) -> dict[int, Column]:
    """The rows that have a word for "total" in them, each with the first column that does."""
    found: dict[int, Column] = {}
    for column in reversed(columns):
        texts = dict.fromkeys(column.cells) if column.kind == "text" else column.unread
        labels: set[Cell] = {
            text for text in texts if isinstance(text, str) and len(text) < 60 and _HAS_LABEL.search(text)
        }
        found |= dict.fromkeys(_where(column, labels), column)
    return found


def _unnamed(columns: Sequence[Column]) -> set[int]:
    """The rows that have nothing but numbers, in a table whose rows have names or dates."""
    naming = [column for column in columns if column.kind != "number"]
    if not naming or "" not in naming[0].cells:
        return set()
    return {index for index in _where(naming[0], {""}) if all(column.cells[index] == "" for column in naming)}


def _lacks_details(body: Grid, columns: Sequence[Column], index: int, label: Column | None) -> bool:
    """Whether a row lacks the names and dates that its neighbour has, or has its label in place of a value."""
    if label and label.kind != "text":
        return True
    neighbour = index - 1 if index else min(1, len(body.rows) - 1)
    details = [each for each in columns if each.kind != "number" and each is not label and each.cells[neighbour] != ""]
    after = [each for each in details if label and columns.index(each) > columns.index(label)] or details
    return bool(after) and (all if label else any)(each.cells[index] == "" for each in after)


def _names_group(body: Grid, index: int) -> bool:
    """Whether it has the word for "total" and a name from the row above, and no more, as "East Total" does."""
    pairs = zip(body.row(index - 1), body.row(index), strict=True) if index else ()
    texts = ((name, label) for name, label in pairs if isinstance(name, str) and isinstance(label, str))
    return any(name and name in label and _IS_LABEL.fullmatch(label.replace(name, "", 1)) for name, label in texts)


def _is_remark(body: Grid, columns: Sequence[Column], index: int, labelled: dict[int, Column]) -> bool:
    row = body.row(index)
    column, first = next((column, cell) for column, cell in zip(columns, row, strict=True) if cell != "")
    if kind_of(first) != "text" or not isinstance(first, str) or len(columns) == 1:
        return False
    recent = range(max(1, index - _MOST_REMARKS), index + 1)
    stands_apart = any(
        (body.follows_gap(each) or each - 1 in labelled) and all(filled(body.row(i)) <= 2 for i in range(each, index))
        for each in recent
    )
    if _STATISTIC.fullmatch(first):
        return stands_apart or any(each in labelled for each in range(index - 5, index)) or column.kind != "text"
    return filled(row) == 1 and (stands_apart or column.kind != "text" or bool(_REMARK.match(first)))
