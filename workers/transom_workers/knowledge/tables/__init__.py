"""Tables to query: finding them in a sheet or a CSV, typing their columns, running SQL on them and drawing the result.

All of it runs through `isolation.pool.isolated`, and imports its libraries only there.
"""

SUFFIXES = frozenset({".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
