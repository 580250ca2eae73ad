"""The tables of each answer's requests, and of the feedback on it."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text, UniqueConstraint, text

from transom.db.schema import Id, column, conversation_column, metadata, numbered


def _answer() -> Column[int]:
    return Column("turn", Id, ForeignKey("answers.turn", ondelete="CASCADE"), nullable=False)


ANSWERS = Table(
    "answers",
    metadata,
    Column("turn", Id, primary_key=True, autoincrement=False),
    conversation_column(),
    column("session", Integer),
    column("person", Text),
    column("shared", Boolean, False),
    column("at", Double),
    Index("answers_session", "conversation", "session", "turn"),
    Index("answers_at", "at"),
)

KEPT_REQUESTS = numbered(
    "kept_requests",
    column("conversation", Id),
    _answer(),
    column("parts", Text),  # This and the next are roots in `request_parts`.
    column("wire", Text),
    Column("reported", Integer),
    column("cached", Integer, 0),
    column("outcome", Text, ""),
    column("body", Text),
    Index("kept_requests_turn", "turn"),
)

_QUOTING = text("quotes != ''")
REQUEST_PARTS = Table(
    "request_parts",
    metadata,
    conversation_column(key=True),
    Column("digest", Text, primary_key=True),
    column("branch", Boolean),
    column("quotes", Text),
    column("day", Integer),
    column("body", Text),
    Index("request_parts_day", "day"),
    Index("request_parts_quoting", "conversation", sqlite_where=_QUOTING, postgresql_where=_QUOTING),
)

ANSWER_POSTS = Table(
    "answer_posts",
    metadata,
    Column("message", Text, primary_key=True),
    Column("conversation", Id, primary_key=True),
    _answer(),
    Index("answer_posts_turn", "turn"),
)

FEEDBACK = numbered(
    "feedback",
    _answer(),
    column("person", Text),
    column("verdict", Text),
    column("at", Double),
    column("message", Text, ""),  # The platform's message that carries it as a reaction. Empty if from the console.
    UniqueConstraint("turn", "person", name="feedback_person"),
)
