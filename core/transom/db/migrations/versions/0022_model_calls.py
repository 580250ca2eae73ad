"""Spend is written once, as model calls, in place of `usage`, `charges` and `budgets`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_FIGURES: dict[str, sa.types.TypeEngine[Any]] = {
    "calls": sa.Integer(),
    "prompt": _ID,
    "output": _ID,
    "cached": _ID,
    "usd": sa.Double(),
    "estimated": sa.Integer(),
    "unpriced": sa.Integer(),
}
_ERASED = -2
_ROUNDING = 1e-12
_USAGE = """
    SELECT usage.*, CASE WHEN direct THEN '' ELSE platform || ':' || chat END AS "group"
    FROM usage JOIN conversations ON conversations.id = usage.conversation WHERE day = :day
"""

Row = dict[str, Any]


def upgrade() -> None:
    calls, tx = _create_tables(), op.get_bind()
    # The first release recorded no roles, and the config is not known here. The nearest fact is a later call's.
    recorded = tx.execute(sa.text("SELECT person, role FROM charges WHERE role != '' ORDER BY day, role"))
    roles = {row.person: row.role for row in recorded}
    roles.pop(_ERASED, None)
    for day in tx.scalars(sa.text("SELECT day FROM charges UNION SELECT day FROM usage ORDER BY 1")).all():
        usage, charges = _by_person(_USAGE, day), _by_person("SELECT * FROM charges WHERE day = :day", day)
        rows = [row for person in charges | usage for row in _joined(usage[person], charges[person])]
        if rows:
            tx.execute(calls.insert(), [row | {"role": row["role"] or roles.get(row["person"], "")} for row in rows])
    for table in ("usage", "charges", "budgets"):
        op.drop_table(table)


def _by_person(query: str, day: int) -> defaultdict[int, list[Row]]:
    rows = defaultdict(list)
    for row in op.get_bind().execute(sa.text(query), {"day": day}).mappings():
        rows[row["person"]].append(dict(row))
    return rows


def _joined(usage: list[Row], charges: list[Row]) -> Iterator[Row]:
    """One person's day, which `usage` split by conversation and `charges` by profile and role.

    Nothing says which profile served which conversation. Each charge is shared out among the conversations, those of
    its own group first, which keeps the sums of both splits.
    """
    pairs = [(used, charge) for used in usage for charge in charges]
    for used, charge in sorted(pairs, key=lambda pair: pair[0]["group"] != pair[1]["group"]):
        share = {figure: min(used[figure], charge[figure]) for figure in _FIGURES}
        yield from _call(used | charge | share)
        for figure, amount in share.items():
            used[figure] -= amount
            charge[figure] -= amount
    for rest in (*charges, *usage):  # Such as an erased person's charges, whose usage went with them.
        yield from _call({"conversation": None, "session": None, "profile": "", "role": ""} | rest)


def _call(row: Row) -> Iterator[Row]:
    if any(row[figure] > _ROUNDING for figure in _FIGURES):
        yield row | {"rolled_up": False}  # Budgets leave out what is rolled up, and this may be today's.


def _create_tables() -> sa.Table:
    calls = op.create_table(
        "model_calls",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("person", _ID, nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("group", "profile", "role")),
        sa.Column("conversation", _ID),
        sa.Column("session", sa.Integer()),
        sa.Column("rolled_up", sa.Boolean(), nullable=False),
        *(sa.Column(name, kind, nullable=False) for name, kind in _FIGURES.items()),
        sqlite_autoincrement=True,
    )
    op.create_index("model_calls_day", "model_calls", ["day", "person"])
    op.create_index("model_calls_conversation", "model_calls", ["conversation", "session"])
    recent, columns = sa.text("NOT rolled_up"), ["day", "group", "person", "usd", "rolled_up"]
    op.create_index("model_calls_recent", "model_calls", columns, sqlite_where=recent, postgresql_where=recent)
    op.create_table(
        "reservations",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("group", sa.Text(), nullable=False),
        *(sa.Column(name, _ID, nullable=False) for name in ("person", "conversation", "tokens")),
        *(sa.Column(name, sa.Double(), nullable=False) for name in ("usd", "until")),
        sqlite_autoincrement=True,
    )
    return calls
