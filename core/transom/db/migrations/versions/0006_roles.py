"""What a worker needs to work out a person's roles: each platform's lists, and what it says of its people."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "memberships",
        sa.Column("person", sa.Text(), primary_key=True),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=False),
    )
    op.create_index("memberships_due", "memberships", ["platform", "expires_at"])
    op.create_table(
        "platform_rules",
        sa.Column("platform", sa.Text(), primary_key=True),
        sa.Column("body", sa.Text(), nullable=False),
    )
