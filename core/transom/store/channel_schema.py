"""The tables of channel memory. A message's passages and terms are derived, and go with it."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from transom.store.schema import Id, metadata

channels = Table(
    "channels",
    metadata,
    Column("id", Id, primary_key=True),
    Column("scope", Text, unique=True),  # Null once it is switched off, while its messages are being deleted.
    Column("platform", Text, nullable=False),
    Column("chat", Text, nullable=False),
    Column("groups", Text, nullable=False),
    Column("days", Integer, nullable=False),
    Column("backfill", Text, nullable=False),  # The bookmarks in the platform's history that are yet to be read.
    sqlite_autoincrement=True,
)

# A row never changes its text: an edit is a new row. So nothing that was derived from an id can be out of date.
messages = Table(
    "channel_messages",
    metadata,
    Column("id", Id, primary_key=True),
    Column("channel", Id, ForeignKey("channels.id", ondelete="CASCADE"), nullable=False),
    Column("chat", Text, nullable=False),
    Column("thread", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("person", Text, nullable=False),
    Column("speaker", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("outside", Boolean, nullable=False),
    Column("conversation", Id, nullable=False),
    Column("session", Integer, nullable=False),
    Column("profile", Text, nullable=False),
    Column("recipe", Text, nullable=False, default=""),  # By which its passages were made. Empty until they are.
    UniqueConstraint("message", "chat", "channel", name="channel_messages_message"),
    Index("channel_messages_at", "channel", "at"),
    Index("channel_messages_thread", "channel", "thread", "at"),
    Index("channel_messages_person", "person", "channel", "at"),
    Index("channel_messages_recipe", "recipe"),
    sqlite_autoincrement=True,
)

passages = Table(
    "channel_passages",
    metadata,
    Column("message", Id, ForeignKey("channel_messages.id", ondelete="CASCADE"), primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("stop", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
    Column("traits", Integer, nullable=False),
    Column("terms", LargeBinary, nullable=False),
    Column("vector", LargeBinary),
)

terms = Table(
    "channel_terms",
    metadata,
    Column("message", Id, ForeignKey("channel_messages.id", ondelete="CASCADE"), primary_key=True),
    Column("term", BigInteger, primary_key=True),
    Column("channel", Id, nullable=False),
    Column("at", BigInteger, nullable=False),
    Index("channel_terms_term", "channel", "term", "at", "message"),
    sqlite_with_rowid=False,
)
