"""The audit log, the bill with what has been spent so far, and requests to reload the config."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_APPEND_ONLY = "The audit log cannot be changed."


def _texts(*names: str, primary_key: bool = False) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text(), nullable=False, primary_key=primary_key) for name in names]


def upgrade() -> None:
    _add_audit()
    _add_charges()
    op.create_table("names", *_texts("person", primary_key=True), *_texts("name"))
    op.create_table(
        "processes",
        *_texts("name", primary_key=True),
        *_texts("kind", "report"),
        sa.Column("asked", sa.Integer(), nullable=False),
        sa.Column("answered", sa.Integer(), nullable=False),
        sa.Column("until", sa.Double(), nullable=False),
    )


def _add_audit() -> None:
    op.create_table(
        "audit",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("at", sa.Double(), nullable=False),
        *_texts("actor", "action", "subject", "place", "detail"),
        sqlite_autoincrement=True,
    )
    op.create_index("audit_at", "audit", ["at"])
    op.create_index("audit_actor", "audit", ["actor", "at"])
    if op.get_bind().dialect.name == "sqlite":
        refuse = f"BEGIN SELECT RAISE(ABORT, '{_APPEND_ONLY}'); END"
    else:
        op.execute(
            "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN RAISE '{_APPEND_ONLY}'; END $$"
        )
        refuse = "FOR EACH ROW EXECUTE FUNCTION audit_refuse()"
    op.execute(f"CREATE TRIGGER audit_append_only BEFORE UPDATE ON audit {refuse}")


def _add_charges() -> None:
    op.create_table(
        "charges",
        sa.Column("day", sa.Integer(), primary_key=True),
        *_texts("person", "group", "profile", "role", primary_key=True),
        sa.Column("calls", sa.Integer(), nullable=False),
        sa.Column("prompt", _ID, nullable=False),
        sa.Column("output", _ID, nullable=False),
        sa.Column("cached", _ID, nullable=False),
        sa.Column("usd", sa.Double(), nullable=False),
        sa.Column("estimated", sa.Integer(), nullable=False),
        sa.Column("unpriced", sa.Integer(), nullable=False),
    )
    op.execute(
        """
        INSERT INTO charges
        SELECT day, person, CASE WHEN direct THEN '' ELSE platform || ':' || chat END, '', '',
            sum(calls), sum(prompt), sum(output), sum(cached), sum(usd), sum(estimated), sum(unpriced)
        FROM usage JOIN conversations ON conversations.id = usage.conversation
        GROUP BY 1, 2, 3
        """
    )
