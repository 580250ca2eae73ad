"""The tables of the document index and of recall. All of it is derived, and is made again if it goes missing."""

from sqlalchemy import Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from transom.store.schema import Id, metadata

# A key is a digest of a file's name and content, so workers that read the same file arrive at the same rows.
documents = Table(
    "documents",
    metadata,
    Column("key", Text, primary_key=True),
    Column("path", Text, nullable=False),
    Column("title", Text, nullable=False, server_default=""),
    Column("problem", Text, nullable=False, server_default=""),
    Column("stamp", Text, nullable=False, server_default=""),
    Column("left_out", Text, nullable=False, server_default="[]"),
)

chunks = Table(
    "chunks",
    metadata,
    Column("document", Text, ForeignKey("documents.key", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("first_line", Integer, nullable=False),
    Column("last_line", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
    Column("digest", Text, nullable=False),
    Column("terms", LargeBinary, nullable=False),
    Column("title", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("part", Text, nullable=False, server_default=""),
    Index("chunks_digest", "digest"),
)

# Keyed by what was embedded, not by the chunk, so an edit costs only the chunks that it changed.
embeddings = Table(
    "embeddings",
    metadata,
    Column("model", Text, primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("claimed_until", Double, nullable=False),
    Column("vector", LargeBinary),
)

passages = Table(
    "passages",
    metadata,
    Column("message", Id, ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("recipe", Text, primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("stop", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
    Column("traits", Integer, nullable=False),
    Column("speaker", Text, nullable=False),
    Column("terms", LargeBinary, nullable=False),
    Column("vector", LargeBinary),
)
