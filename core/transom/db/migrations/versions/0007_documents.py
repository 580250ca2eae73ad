"""A document has a title and a chunk its page, slide or rows; and a restart knows which files it need not open."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for table, column in [("documents", "title"), ("documents", "problem"), ("documents", "stamp"), ("chunks", "part")]:
        op.add_column(table, sa.Column(column, sa.Text(), nullable=False, server_default=""))
