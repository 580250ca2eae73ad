"""The limits that model servers have shown are kept."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.create_table(
        "model_limits",
        sa.Column("subject", sa.Text(), primary_key=True),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("max_bytes", sa.Integer()),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("until", sa.Double(), nullable=False),
    )
