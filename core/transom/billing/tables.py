"""The tables of spend and budgets."""

from typing import Any

from sqlalchemy import (
    Column,
    Double,
    Index,
    Integer,
    Table,
    Text,
)

from transom.db.schema import Id, column, conversation_column, metadata, person_column


def _spend() -> list[Column[Any]]:
    """A column for each field of `Spend`."""
    return [
        column("calls", Integer),
        column("prompt", Id),
        column("output", Id),
        column("cached", Id),
        column("usd", Double),
        column("estimated", Integer),
        column("unpriced", Integer),
    ]


USAGE = Table(
    "usage",
    metadata,
    conversation_column(key=True),
    Column("session", Integer, primary_key=True),
    Column("day", Integer, primary_key=True),
    person_column(key=True),
    *_spend(),
    Index("usage_day", "day"),
)

BUDGETS = Table(
    "budgets",
    metadata,
    Column("day", Integer, primary_key=True),
    Column("person", Text, primary_key=True),
    column("tokens", Id, 0),
    column("usd", Double, 0),
)

MODEL_LIMITS = Table(
    "model_limits",
    metadata,
    Column("subject", Text, primary_key=True),
    column("tokens", Integer),
    Column("max_bytes", Integer),
    column("source", Text),
    column("until", Double),
)

CHARGES = Table(
    "charges",
    metadata,
    Column("day", Integer, primary_key=True),
    person_column(key=True),
    Column("group", Text, primary_key=True),
    Column("profile", Text, primary_key=True),
    Column("role", Text, primary_key=True),
    *_spend(),
)
