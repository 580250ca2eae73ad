"""The console: its sessions, the messages of its chats, and the indexes behind its lists."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "console_sessions",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=False),
    )
    op.create_table(
        "posts",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("conversation", _ID, sa.ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.UniqueConstraint("conversation", "key", name="posts_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("posts_conversation", "posts", ["conversation", "id"])
    op.create_index("conversations_active", "conversations", ["active_at"])
    op.create_index("conversations_scope", "conversations", ["scope"])
    op.create_index("messages_person", "messages", ["person", "conversation"])
