"""The document index, and what recall derives from messages."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("path", sa.Text(), nullable=False),
    )
    op.create_table(
        "chunks",
        sa.Column("document", sa.Text(), sa.ForeignKey("documents.key", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("first_line", sa.Integer(), nullable=False),
        sa.Column("last_line", sa.Integer(), nullable=False),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
    )
    op.create_index("chunks_digest", "chunks", ["digest"])
    op.create_table(
        "embeddings",
        sa.Column("model", sa.Text(), primary_key=True),
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("claimed_until", sa.Double(), nullable=False),
        sa.Column("vector", sa.LargeBinary()),
    )
    op.create_table(
        "passages",
        sa.Column("message", Id, sa.ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("recipe", sa.Text(), primary_key=True),
        sa.Column("start", sa.Integer(), primary_key=True),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("traits", sa.Integer(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.Column("vector", sa.LargeBinary()),
    )
