"""A verdict that was given as a reaction names the platform's message that carries it."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("feedback", sa.Column("message", sa.Text(), nullable=False, server_default=""))
