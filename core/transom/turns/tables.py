"""The tables of the queue: what came in, what goes out, and what a turn waits for."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, Text, UniqueConstraint

from transom.db.schema import Id, column, conversation_column, metadata, numbered

INBOX = numbered(
    "inbox",
    conversation_column(),
    column("key", Text),
    column("session", Integer),
    column("person", Text),
    column("state", Text),
    column("body", Text),
    column("batch", Text, ""),
    column("behind", Boolean, False),
    column("turn", Id, 0),
    column("attempts", Integer, 0),
    column("stop", Boolean, False),
    column("drafts", Text, ""),
    column("digest", Text, ""),  # Of a question's text, to tell an edit from a change that leaves the words alone.
    column("answer", Text, ""),  # The ids of the platform's messages that hold the turn's last reply.
    column("replaced_by", Id, 0),
    column("error", Text, ""),
    column("at", Double),
    UniqueConstraint("key", name="inbox_key"),
    Index("inbox_state", "state", "conversation"),
    Index("inbox_conversation", "conversation", "state"),
)

# The turns that asked a question whose row has left the inbox, so that its deletion can still find them.
OLD_QUESTIONS = Table(
    "old_questions",
    metadata,
    Column("key", Text, primary_key=True),
    Column("turn", Id, primary_key=True),
    conversation_column(),
    column("session", Integer),
    column("person", Text),
    Index("old_questions_conversation", "conversation"),
)

OUTBOX = numbered(
    "outbox",
    conversation_column(),
    column("turn", Id),
    column("person", Text, ""),
    column("body", Text),
    column("sent", Integer, 0),
    column("in_doubt", Integer, 0),
    column("at", Double),
    Index("outbox_conversation", "conversation"),
)

APPROVALS = numbered(
    "approvals",
    conversation_column(),
    column("turn", Id),
    column("call", Text),
    column("state", Text),
    column("expires_at", Double),
    UniqueConstraint("turn", "call", name="approvals_call"),
)

REMINDERS = numbered(
    "reminders",
    conversation_column(),
    column("person", Text),
    column("body", Text),
    column("cron", Text),
    column("due_at", Double),
    Index("reminders_due", "due_at"),
    Index("reminders_conversation", "conversation"),
)

CONTROLS = Table(
    "controls",
    metadata,
    conversation_column(key=True),
    Column("message", Text, primary_key=True),
    column("turn", Id),
    column("kind", Text),
    column("spent", Boolean),
)
