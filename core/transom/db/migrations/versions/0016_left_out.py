"""An indexed document says what its chunks lack, such as hidden columns or scanned pages."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("documents", sa.Column("left_out", sa.Text(), nullable=False, server_default="[]"))
