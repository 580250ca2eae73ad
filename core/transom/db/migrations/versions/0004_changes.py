"""A question can be edited and answered again in place, and an overheard message keeps its pictures."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("inbox", sa.Column("replaced_by", Id, nullable=False, server_default="0"))
    for table, column in [
        ("inbox", "digest"),
        ("inbox", "answer"),
        ("overheard", "pictures"),
        ("overheard", "shown_to"),
    ]:
        op.add_column(table, sa.Column(column, sa.Text(), nullable=False, server_default=""))
