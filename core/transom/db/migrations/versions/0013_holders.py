"""A conversation names the worker that holds its lease."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("conversations", sa.Column("holder", sa.Text(), nullable=False, server_default=""))
