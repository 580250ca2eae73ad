"""Channel memory."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "channels",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("scope", sa.Text(), unique=True),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("chat", sa.Text(), nullable=False),
        sa.Column("groups", sa.Text(), nullable=False),
        sa.Column("days", sa.Integer(), nullable=False),
        sa.Column("backfill", sa.Text(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "channel_messages",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("channel", _ID, sa.ForeignKey("channels.id", ondelete="CASCADE"), nullable=False),
        sa.Column("chat", sa.Text(), nullable=False),
        sa.Column("thread", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("outside", sa.Boolean(), nullable=False),
        sa.Column("conversation", _ID, nullable=False),
        sa.Column("session", sa.Integer(), nullable=False),
        sa.Column("profile", sa.Text(), nullable=False),
        sa.Column("recipe", sa.Text(), nullable=False),
        sa.UniqueConstraint("message", "chat", "channel", name="channel_messages_message"),
        sqlite_autoincrement=True,
    )
    op.create_index("channel_messages_at", "channel_messages", ["channel", "at"])
    op.create_index("channel_messages_thread", "channel_messages", ["channel", "thread", "at"])
    op.create_index("channel_messages_person", "channel_messages", ["person", "channel", "at"])
    op.create_index("channel_messages_recipe", "channel_messages", ["recipe"])
    op.create_table(
        "channel_passages",
        sa.Column("message", _ID, sa.ForeignKey("channel_messages.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("start", sa.Integer(), primary_key=True),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("traits", sa.Integer(), nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.Column("vector", sa.LargeBinary()),
    )
    op.create_table(
        "channel_terms",
        sa.Column("message", _ID, sa.ForeignKey("channel_messages.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("term", sa.BigInteger(), primary_key=True),
        sa.Column("channel", _ID, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("channel_terms_term", "channel_terms", ["channel", "term", "at", "message"])
