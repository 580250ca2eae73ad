"""Counters by which a worker knows that the history it holds is still the stored one."""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    for table, name in (("conversations", "history_version"), ("conversations", "deletions"), ("origins", "moves")):
        op.add_column(table, sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
