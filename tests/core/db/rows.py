"""Rows written and read without the product's own queries."""

from itertools import count

from sqlalchemy import MetaData, insert, select

from transom.db import schema

_serial = count(1)


def put(tx, name, /, **values):
    """Add a row, with anything valid in the columns that are not named. Return its first key."""
    table, number = schema.metadata.tables[name], next(_serial)
    filler = {int: number, float: 0.0, str: f"x{number}", bytes: b"\x00\xff", bool: False}
    filler[int] += 1000  # Clear of the ids that tables give out.
    needed = (column for column in table.c if column.default is None and column is not table.autoincrement_column)
    row = {column.name: filler[column.type.python_type] for column in needed} | values
    return tx.execute(insert(table), row).inserted_primary_key[0]


def everything(tx):
    """Every row of every table."""
    tables = schema.metadata.tables.values()
    return {t.name: [row._asdict() for row in tx.execute(select(t).order_by(*t.primary_key))] for t in tables}


def tables_holding(tx, text):
    """Of all the tables that the database itself lists, whether or not the schema knows them."""
    found = MetaData()
    found.reflect(tx)
    rows = {name: [tuple(row) for row in tx.execute(select(table))] for name, table in found.tables.items()}
    return {name for name in rows if text.lower() in repr(rows[name]).lower()}


def tables_referring_to(tx, person):
    found = everything(tx).items()
    return {name for name, rows in found if any(person in (row.get("person"), row.get("owner")) for row in rows)}
