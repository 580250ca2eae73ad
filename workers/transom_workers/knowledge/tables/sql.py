"""Running a model's SQL on a file's tables, in a database that can reach nothing else."""

import json
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from transom.errors import Refused
from transom.knowledge.sources import Location
from transom.text import excerpt, storable
from transom.traces.omissions import Omission
from transom_workers.knowledge.tables.reading import others, outline, read_tables
from transom_workers.knowledge.tables.table import Table, quoted

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

SECONDS = 20.0
MEMORY_MB = 500
MOST_ROWS = 200
MOST_BYTES = 6000

_SETTINGS: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "threads": 1,
}
_TABLE_FUNCTIONS = ("unnest", "range", "generate_series")
"""The others read files, or tell of the database and the machine."""
_ONE_SELECT = "The SQL must be one SELECT statement. For a pivot, use sum(...) FILTER (WHERE ...)."
_STAGE = "*"
"""No sheet can have this name."""
_LONGEST_VALUE = 500
_OUTLINED_TABLES = 3


@dataclass(frozen=True, slots=True)
class Result:
    names: list[str]
    types: list[str]
    rows: list[tuple[Any, ...]]
    count: int
    """Of all its rows, of which `rows` are the first."""
    basis: str
    """The tables that it was made from, with their types and notes."""
    where: Location | None
    """The rows of the first of those."""
    left_out: tuple[Omission, ...]


@dataclass(frozen=True, slots=True)
class ResultText:
    """A result as a model reads it."""

    text: str
    where: Location | None
    left_out: tuple[Omission, ...]
    cut: str = ""
    """What of the result the text lacks."""


def query(name: str, data: bytes, sql: str, timezone: str = "UTC") -> ResultText:
    return written(run(name, data, sql, timezone, MOST_ROWS), sql)


def run(name: str, data: bytes, sql: str, timezone: str, most_rows: int) -> Result:
    import duckdb

    with duckdb.connect(config=_SETTINGS | {"memory_limit": f"{MEMORY_MB}MB"}) as database:
        database.execute("SET TimeZone = ?", [timezone]).execute("SET lock_configuration = true")
        table_names, column_names = _names_in(database, sql)
        found = read_tables(name, data)
        used = [each for each in found.tables if table_names & _names_of(each, found.tables)]
        shown = used[:_OUTLINED_TABLES] or found.tables[:1]
        basis = "\n".join([*(outline(each, column_names) for each in shown), *others(found.tables, shown)])
        clock = threading.Timer(SECONDS, database.interrupt)
        try:
            for table in used or found.tables:
                _load(database, table, _names_of(table, found.tables))
            clock.start()
            relation = database.sql(sql)
            rows = relation.limit(most_rows + 1).fetchall()
            count = len(rows) if len(rows) <= most_rows else len(relation)
        except duckdb.InterruptException:
            raise Refused(f"The query was stopped after {SECONDS:g} s. Check its joins, or simplify it.") from None
        except duckdb.OutOfMemoryException:
            raise Refused(f"The query needs over {MEMORY_MB} MB of memory. Check its joins, or simplify it.") from None
        except duckdb.Error as error:
            raise Refused(f"{_cause(error)}\n{basis}") from None
        finally:
            clock.cancel()
        where = used[0].where if used and used[0].rows else None
        types = list(map(str, relation.types))
        return Result(relation.columns, types, rows[:most_rows], count, basis, where, found.left_out)


def _names_in(database: "Connection", sql: str) -> tuple[set[str], set[str] | None]:
    """The tables and the columns that a query names, in lower case; None for all columns. Any other SQL is refused."""
    ((tree,),) = database.execute("SELECT json_serialize_sql(?::VARCHAR)", [storable(sql)]).fetchall()
    parsed = json.loads(tree)
    if parsed.get("error_type") == "parser":
        raise Refused(f'{_cause(parsed["error_message"])} The SQL is DuckDB\'s, which quotes names like "this".')
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise Refused(_ONE_SELECT)
    nodes = list(_nodes(parsed))
    for node in nodes:
        if node.get("type") == "TABLE_FUNCTION" and node["function"].get("function_name") not in _TABLE_FUNCTIONS:
            raise Refused("The SQL can read only this file's tables. The first is called data.")
    tables = {node["table_name"].lower() for node in nodes if node.get("type") == "BASE_TABLE"}
    columns = {name.lower() for node in nodes for name in node.get("column_names", ())}
    return tables, None if any(node.get("class") == "STAR" for node in nodes) else columns


def _nodes(tree: object) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from _nodes(branch)


def _names_of(table: Table, among: Sequence[Table]) -> set[str]:
    """The first table answers to its sheet's name too."""
    return {table.name.lower(), table.where.sheet.lower() if table is among[0] else ""} - {""}


def _load(database: "Connection", table: Table, names: set[str]) -> None:
    import numpy

    texts, columns = {}, []
    for number, field in enumerate(table.fields):
        texts[f"c{number}"] = numpy.array(field.values, dtype=object)
        value = f"nullif(c{number}::VARCHAR, '')::{field.type}"
        if field.type.startswith("DECIMAL"):  # The narrow type is read faster, and the wide one has room for products.
            value += f"::DECIMAL(38,{field.type.partition(',')[2]}"
        columns.append(f"{value} AS {quoted(field.name)}")
    database.register(_STAGE, texts)
    database.execute(f"CREATE TABLE {quoted(table.name)} AS SELECT {', '.join(columns)} FROM {quoted(_STAGE)}")
    database.unregister(_STAGE)
    for alias in names - {table.name.lower()}:
        database.execute(f"CREATE VIEW {quoted(alias)} AS FROM {quoted(table.name)}")


def _cause(error: object) -> str:
    return excerpt(str(error).partition("\nLINE ")[0], 600)


def spelled(value: object) -> str:
    match value:
        case None:
            return "NULL"
        case float():
            return f"{value:.15g}"
        case Decimal():
            return f"{value:f}"
        case datetime():
            return str(value).removesuffix(" 00:00:00")
        case list():
            return f"[{', '.join(map(spelled, value))}]"
    return " ".join(str(value).split())


def written(result: Result, sql: str, room: int = MOST_BYTES) -> ResultText:
    lines = [excerpt(" | ".join(map("{} ({})".format, result.names, result.types)), room // 2)]
    room -= len(lines[0].encode())
    has_long_values = lines[0].endswith("…")
    for row in result.rows:
        cells = [spelled(value).replace("|", "\\|") for value in row]
        line = excerpt(" | ".join(excerpt(cell, _LONGEST_VALUE) for cell in cells), MOST_BYTES // 3)
        if (room := room - len(line.encode()) - 1) < 0 and lines[1:]:
            break
        has_long_values |= line != " | ".join(" ".join(cell.split()) for cell in cells)
        lines.append(line)
    cuts = []
    if len(lines) - 1 < result.count:
        cuts.append(f"Only the first {len(lines) - 1:,} of the result's {result.count:,} rows are shown.")
    if has_long_values:
        cuts.append("Long values are cut where they end in “…”.")
    heading = f"Result, {result.count:,} {'row' if result.count == 1 else 'rows'}:"
    text = "\n".join([f"SQL: {excerpt(sql, 600)}", result.basis, heading, *lines])
    return ResultText(storable(text), result.where, result.left_out, " ".join(cuts))
