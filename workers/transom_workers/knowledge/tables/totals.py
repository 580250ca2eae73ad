"""Telling the rows that sum up other rows, or remark on them, from the data."""

import re
from array import array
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
_GLANCE = 50
"""So many rows nearly always add up to more than an ordinary row has, which spares adding up the rest."""


class _Sums:
    """Checks a row against the others. It adds up nothing until it is asked."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = [column for column in columns if column.kind == "number"]
        self._running: dict[Column, Sequence[float]] = {}

    def matches(self, index: int, span: range, without: Sequence[int]) -> Iterator[bool]:
        """For each of the row's numbers but 0, whether it is the sum of its column over `span`, `without` some rows."""
        for column in reversed(self._columns):  # The amounts are usually last.
            if not (stated := float(written := column.values[index] or 0)):
                continue
            # A total of unrounded figures can be off in its last decimal place.
            places = len(str(written).partition(".")[2])
            slack = max(1.5 * 10**-places if places else 0, abs(stated) * 1e-11)
            if column not in self._running:
                some = (float(column.values[each] or 0) for each in span[-_GLANCE:] if each not in without)
                if len(span) > _GLANCE and sum(some) > stated + slack and "-" not in "".join(column.values):
                    continue
                amounts = map(float, [each or 0 for each in column.values])
                self._running[column] = array("d", accumulate(amounts, initial=0))
            running = self._running[column]
            total = running[span.stop] - running[span.start] - sum(running[i + 1] - running[i] for i in without)
            yield abs(total - stated) <= slack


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
    totals: list[int] = []
    for index in sorted(each for each in {*labelled, *_unnamed(columns), end - 1} - left_out.keys() if 0 <= each < end):
        row = body.row(index)
        is_bare = _lacks_details(body, columns, index, labelled.get(index))
        says_total = any(isinstance(cell, str) and _IS_LABEL.fullmatch(cell) for cell in row)
        is_last = all(later in labelled for later in range(index + 1, end))
        spans = [(range(totals[-1] + 1 if totals else 0, index), [])]
        if is_last or says_total:
            spans.append((range(index), totals))
        if index == 0:
            spans = [(range(1, end), [each for each in labelled if 0 < each < end])]
        if index in labelled:
            adds_up = any(any(sums.matches(index, *span)) for span in spans)
            is_total = (adds_up and (says_total or is_bare or len(spans[0][0]) != 1 or _names_group(body, index))) or (
                end > 1 and ((says_total and (is_bare or is_last)) or (is_bare and is_last))
            )
            reason = "is a total" if adds_up else "is labelled as a total, but is not the sum of the visible rows"
            may_be = says_total or is_last or adds_up
        else:
            matching = max((sum(sums.matches(index, *span)) for span in spans if len(span[0]) > 1), default=0)
            is_total, reason, may_be = matching >= (1 if is_bare else 2), "is the sum of the rows above", bool(matching)
        if is_total:
            totals.append(index)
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
    return bool(after) and all(each.cells[index] == "" for each in after)


def _names_group(body: Grid, index: int) -> bool:
    """Whether its label holds a name from the row above, as "East Total" does."""
    pairs = zip(body.row(index - 1), body.row(index), strict=True)
    return any(isinstance(a, str) and isinstance(b, str) and a and a != b and a in b for a, b in pairs)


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
