"""Telling the rows that a filter hides, which are data, from those that someone hid."""

import operator
from fnmatch import fnmatchcase

from transom_workers.knowledge.documents.sheets import formats
from transom_workers.knowledge.documents.sheets.records import Cell, Comparison, Criterion, Formatted, Sheet


def filtered_out(sheet: Sheet) -> set[int]:
    """The hidden rows that fail one of a filter's tests. One that passes them all was hidden by hand."""
    found: set[int] = set()
    for filter in sheet.filters if sheet.hidden_rows else ():
        rows = [row for row in set[int]().union(*sheet.columns.values()) if row in filter.rows]
        for criterion in filter.criteria:
            column = sheet.columns.get(criterion.column, {})
            cells = {row: column.get(row, "") for row in rows}
            # Whatever the test is, the values in the rows that show have passed it.
            passing = {cell for row, cell in cells.items() if row not in sheet.hidden_rows}
            doubtful = formats.shown(set(cells.values()) - passing, from_1904=sheet.from_1904)
            failing = {cell for cell, text in doubtful.items() if not _meets(criterion, cell, text)}
            found.update(row for row, cell in cells.items() if cell in failing)
    return found


def _meets(criterion: Criterion, cell: Cell, text: str) -> bool:
    """A filter's list of values has them as they are shown, and its comparisons have them bare."""
    value = cell.value if isinstance(cell, Formatted) else text
    if (operator.eq, text) in criterion.comparisons:
        return True
    results = [_holds(comparison, value) for comparison in criterion.comparisons]
    return bool(results) and (all if criterion.needs_all else any)(results)


def _holds(comparison: Comparison, value: float | str) -> bool:
    test, bound = comparison
    try:
        return test(float(value), float(bound))
    except ValueError:
        text, pattern = str(value).strip().casefold(), str(bound).strip().casefold()
        if test in (operator.eq, operator.ne):  # "Contains" is stored as equal to *word*.
            return test(fnmatchcase(text, pattern.replace("[", "[[]")), True)
        return test(text, pattern)
