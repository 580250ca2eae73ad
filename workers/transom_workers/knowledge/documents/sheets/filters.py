"""Telling the rows that a filter hides, which are data, from those that someone hid."""

import operator
from collections.abc import Mapping
from fnmatch import fnmatchcase

from transom_workers.knowledge.documents.sheets.records import Cell, Comparison, Criterion, Formatted, Sheet


def filtered_out(sheet: Sheet, shown: Mapping[Formatted, str]) -> set[int]:
    """The hidden rows that fail one of a filter's tests. One that passes them all was hidden by hand."""
    found: set[int] = set()
    for filter in sheet.filters:
        rows = {number: row for number, row in sheet.rows.items() if number in filter.rows}
        for criterion in filter.criteria:
            cells = {number: row.get(criterion.column, "") for number, row in rows.items()}
            # Whatever the test is, the values in the rows that show have passed it.
            passing = {cell for number, cell in cells.items() if number not in sheet.hidden_rows}
            failing = {cell for cell in set(cells.values()) - passing if not _meets(criterion, cell, shown)}
            found.update(number for number, cell in cells.items() if cell in failing)
    return found


def _meets(criterion: Criterion, cell: Cell, shown: Mapping[Formatted, str]) -> bool:
    """A filter's list of values has them as they are shown, and its comparisons have them bare."""
    value, text = (cell.value, shown[cell]) if isinstance(cell, Formatted) else (cell, cell)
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
