"""A question can be deleted on its platform after its row has left the inbox."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "old_questions",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("turn", _ID, primary_key=True),
        sa.Column("conversation", _ID, sa.ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False),
        sa.Column("session", sa.Integer(), nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
    )
    op.create_index("old_questions_conversation", "old_questions", ["conversation"])
