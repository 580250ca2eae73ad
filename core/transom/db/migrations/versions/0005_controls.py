"""The messages that carry a turn's buttons are known, so that they can be removed once spent."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "controls",
        sa.Column("conversation", Id, sa.ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("message", sa.Text(), primary_key=True),
        sa.Column("turn", Id, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("spent", sa.Boolean(), nullable=False),
    )
