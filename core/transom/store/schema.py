"""The tables. Times are Unix seconds, and a `body` is the JSON of a frozen record."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.types import TypeEngine

metadata = MetaData()

Id = BigInteger().with_variant(Integer, "sqlite")


def _column(name: str, kind: type[TypeEngine[Any]] | TypeEngine[Any], default: object = None) -> Column[Any]:
    return Column(name, kind, nullable=False, default=default)


def _conversation(*, key: bool = False) -> Column[int]:
    parent = ForeignKey("conversations.id", ondelete="CASCADE")
    return Column("conversation", Id, parent, nullable=False, primary_key=key)


def _answer() -> Column[int]:
    return Column("turn", Id, ForeignKey("answers.turn", ondelete="CASCADE"), nullable=False)


def _spend() -> list[Column[Any]]:
    """A column for each field of `Spend`."""
    return [
        _column("calls", Integer),
        _column("prompt", Id),
        _column("output", Id),
        _column("cached", Id),
        _column("usd", Double),
        _column("estimated", Integer),
        _column("unpriced", Integer),
    ]


def _numbered(name: str, *parts: Column[Any] | Index | UniqueConstraint) -> Table:
    """A table whose ids rise and are never used again, even after its last rows are deleted."""
    return Table(name, metadata, Column("id", Id, primary_key=True), *parts, sqlite_autoincrement=True)


conversations = _numbered(
    "conversations",
    _column("platform", Text),
    _column("chat", Text),
    _column("thread", Text),
    _column("scope", Text),
    _column("direct", Boolean),
    _column("private", Boolean, False),
    _column("groups", Text, ""),
    _column("session", Integer, 1),
    _column("settings", Text, "{}"),
    _column("calibrations", Text, "{}"),
    _column("joined", Boolean, False),
    _column("stale", Boolean, False),
    _column("last_message", Text, ""),
    _column("active_at", Double),
    _column("fence", Id, 0),
    _column("lease_until", Double, 0),
    _column("holder", Text, ""),  # The worker that last took the lease.
    UniqueConstraint("platform", "chat", "thread", name="conversations_address"),
    Index("conversations_active", "active_at"),
    Index("conversations_scope", "scope"),
)

inbox = _numbered(
    "inbox",
    _conversation(),
    _column("key", Text),
    _column("session", Integer),
    _column("person", Text),
    _column("state", Text),
    _column("body", Text),
    _column("batch", Text, ""),
    _column("behind", Boolean, False),
    _column("turn", Id, 0),
    _column("attempts", Integer, 0),
    _column("stop", Boolean, False),
    _column("drafts", Text, ""),
    _column("digest", Text, ""),  # Of a question's text, to tell an edit from a change that leaves the words alone.
    _column("answer", Text, ""),  # The ids of the platform's messages that hold the turn's last reply.
    _column("replaced_by", Id, 0),
    _column("error", Text, ""),
    _column("at", Double),
    UniqueConstraint("key", name="inbox_key"),
    Index("inbox_state", "state", "conversation"),
    Index("inbox_conversation", "conversation", "state"),
)

# The turns that asked a question whose row has left the inbox, so that its deletion can still find them.
old_questions = Table(
    "old_questions",
    metadata,
    Column("key", Text, primary_key=True),
    Column("turn", Id, primary_key=True),
    _conversation(),
    _column("session", Integer),
    _column("person", Text),
    Index("old_questions_conversation", "conversation"),
)

outbox = _numbered(
    "outbox",
    _conversation(),
    _column("turn", Id),
    _column("person", Text, ""),
    _column("body", Text),
    _column("sent", Integer, 0),
    _column("in_doubt", Integer, 0),
    _column("at", Double),
    Index("outbox_conversation", "conversation"),
)

messages = _numbered(
    "messages",
    _conversation(),
    _column("session", Integer),
    _column("turn", Id),
    _column("person", Text),
    _column("profile", Text),
    _column("body", Text),
    _column("quotes", Boolean, False),
    _column("tokens", Integer),
    _column("at", Double),
    Index("messages_session", "conversation", "session", "id"),
    Index("messages_person", "person", "conversation"),
)

retractions = Table("retractions", metadata, _conversation(key=True), Column("turn", Id, primary_key=True))

summaries = _numbered(
    "summaries",
    _conversation(),
    _column("session", Integer),
    _column("profile", Text),
    _column("through", Id),
    _column("text", Text),
    _column("tokens", Integer),
    _column("files", Text, "[]"),
    _column("provenance", Text, "{}"),
    _column("undone", Boolean, False),
    _column("at", Double),
    Index("summaries_session", "conversation", "session"),
)

origins = Table(
    "origins",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    _column("path", Text),
    _column("content", Text),
    _column("collections", Text),  # This and the next two are the fields of `Whereabouts`.
    _column("layout", Text),
    _column("lost", Boolean),
    _column("written", Boolean, False),  # A model that had read it wrote to the scope's memory, files or reminders.
    _column("at", Double),
    UniqueConstraint("path", "content", "scope", name="origins_document"),
)

pins = _numbered(
    "pins",
    _conversation(),
    _column("session", Integer),
    _column("person", Text),
    _column("profile", Text),
    _column("text", Text),
    Index("pins_session", "conversation", "session"),
)

overheard = _numbered(
    "overheard",
    _conversation(),
    _column("message", Text),
    _column("person", Text),
    _column("speaker", Text),
    _column("text", Text),
    _column("pictures", Text, ""),  # Attachments that are still on the platform.
    _column("shown_to", Text, ""),  # The message with which they were given to a model.
    _column("at", Double),
    UniqueConstraint("conversation", "message", name="overheard_message"),
)

answers = Table(
    "answers",
    metadata,
    Column("turn", Id, primary_key=True, autoincrement=False),
    _conversation(),
    _column("session", Integer),
    _column("person", Text),
    _column("shared", Boolean, False),
    _column("at", Double),
    Index("answers_session", "conversation", "session", "turn"),
    Index("answers_at", "at"),
)

kept_requests = _numbered(
    "kept_requests",
    _column("conversation", Id),
    _answer(),
    _column("parts", Text),  # This and the next are roots in `request_parts`.
    _column("wire", Text),
    Column("reported", Integer),
    _column("cached", Integer, 0),
    _column("outcome", Text, ""),
    _column("body", Text),
    Index("kept_requests_turn", "turn"),
)

_QUOTING = text("quotes != ''")
request_parts = Table(
    "request_parts",
    metadata,
    _conversation(key=True),
    Column("digest", Text, primary_key=True),
    _column("branch", Boolean),
    _column("quotes", Text),
    _column("day", Integer),
    _column("body", Text),
    Index("request_parts_day", "day"),
    Index("request_parts_quoting", "conversation", sqlite_where=_QUOTING, postgresql_where=_QUOTING),
)

answer_posts = Table(
    "answer_posts",
    metadata,
    Column("message", Text, primary_key=True),
    Column("conversation", Id, primary_key=True),
    _answer(),
    Index("answer_posts_turn", "turn"),
)

feedback = _numbered(
    "feedback",
    _answer(),
    _column("person", Text),
    _column("verdict", Text),
    _column("at", Double),
    _column("message", Text, ""),  # The platform's message that carries it as a reaction. Empty if from the console.
    UniqueConstraint("turn", "person", name="feedback_person"),
)

blobs = Table(
    "blobs",
    metadata,
    Column("id", Text, primary_key=True),
    _conversation(),
    _column("person", Text),
    _column("name", Text),
    _column("media_type", Text),
    _column("report", Boolean, False),
    _column("at", Double),
    _column("data", LargeBinary),
    Index("blobs_at", "at"),
    Index("blobs_conversation", "conversation"),
)

usage = Table(
    "usage",
    metadata,
    _conversation(key=True),
    Column("session", Integer, primary_key=True),
    Column("day", Integer, primary_key=True),
    Column("person", Text, primary_key=True),
    *_spend(),
    Index("usage_day", "day"),
)

budgets = Table(
    "budgets",
    metadata,
    Column("day", Integer, primary_key=True),
    Column("person", Text, primary_key=True),
    _column("tokens", Id, 0),
    _column("usd", Double, 0),
)

approvals = _numbered(
    "approvals",
    _conversation(),
    _column("turn", Id),
    _column("call", Text),
    _column("state", Text),
    _column("expires_at", Double),
    UniqueConstraint("turn", "call", name="approvals_call"),
)

reminders = _numbered(
    "reminders",
    _conversation(),
    _column("person", Text),
    _column("body", Text),
    _column("cron", Text),
    _column("due_at", Double),
    Index("reminders_due", "due_at"),
    Index("reminders_conversation", "conversation"),
)

pairings = Table(
    "pairings",
    metadata,
    Column("platform", Text, primary_key=True),
    Column("user", Text, primary_key=True),
    _column("name", Text),
    _column("chat", Text),
    _column("code", Text),
    _column("approved", Boolean, False),
    _column("expires_at", Double),
)

leases = Table(
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    _column("holder", Text),
    _column("note", Text),
    _column("until", Double),
)

cooldowns = Table(
    "cooldowns",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    _column("failures", Integer),
    _column("until", Double),
)

model_limits = Table(
    "model_limits",
    metadata,
    Column("subject", Text, primary_key=True),
    _column("tokens", Integer),
    Column("max_bytes", Integer),
    _column("source", Text),
    _column("until", Double),
)

controls = Table(
    "controls",
    metadata,
    _conversation(key=True),
    Column("message", Text, primary_key=True),
    _column("turn", Id),
    _column("kind", Text),
    _column("spent", Boolean),
)

marks = Table(
    "marks",
    metadata,
    _conversation(key=True),
    Column("kind", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    _column("until", Double),
)

memberships = Table(
    "memberships",
    metadata,
    Column("person", Text, primary_key=True),
    _column("platform", Text),
    _column("body", Text),  # Empty if the platform has not answered.
    _column("expires_at", Double),
    Index("memberships_due", "platform", "expires_at"),
)

platform_rules = Table("platform_rules", metadata, Column("platform", Text, primary_key=True), _column("body", Text))

audit = _numbered(
    "audit",
    _column("at", Double),
    _column("actor", Text),
    _column("action", Text),
    _column("subject", Text),
    _column("place", Text),
    _column("detail", Text),
    Index("audit_at", "at"),
    Index("audit_actor", "actor", "at"),
)

charges = Table(
    "charges",
    metadata,
    Column("day", Integer, primary_key=True),
    Column("person", Text, primary_key=True),
    Column("group", Text, primary_key=True),
    Column("profile", Text, primary_key=True),
    Column("role", Text, primary_key=True),
    *_spend(),
)

names = Table("names", metadata, Column("person", Text, primary_key=True), _column("name", Text))

processes = Table(
    "processes",
    metadata,
    Column("name", Text, primary_key=True),
    _column("kind", Text),
    _column("report", Text, ""),  # Of its last reload.
    _column("asked", Integer, 0),  # How often it has been asked to reload.
    _column("answered", Integer, 0),
    _column("until", Double),
)

console_sessions = Table(
    "console_sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    _column("kind", Text),
    _column("person", Text),
    _column("name", Text),
    _column("expires_at", Double),
)

posts = _numbered(
    "posts",
    _conversation(),
    _column("key", Text),
    _column("body", Text),
    _column("at", Double),
    UniqueConstraint("conversation", "key", name="posts_key"),
    Index("posts_conversation", "conversation", "id"),
)

api_keys = _numbered(
    "api_keys",
    _column("digest", Text),
    _column("person", Text),
    _column("label", Text),
    _column("ending", Text),
    _column("at", Double),
    UniqueConstraint("digest", name="api_keys_digest"),
)
