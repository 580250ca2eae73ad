"""The tables of each turn's requests, and of the feedback on its answer."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text, UniqueConstraint, text

from transom.db.schema import Id, column, conversation_column, metadata, numbered, person_column


def _turn_column() -> Column[int]:
    return Column("turn", Id, ForeignKey("turns.id", ondelete="CASCADE"), nullable=False)


# One row for each request that a turn sent to a model.
TRACES = numbered(
    "traces",
    column("conversation", Id),
    column("session", Integer),  # A heartbeat's differs from its turn's.
    _turn_column(),
    column("parts", Text),  # This and the next are roots in `request_parts`.
    column("wire", Text),
    Column("reported", Integer),
    column("cached", Integer, 0),
    column("outcome", Text, ""),
    column("body", Text),
    column("at", Double),
    Index("traces_turn", "turn"),
    Index("traces_session", "conversation", "session", "turn"),
    Index("traces_at", "at"),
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

FEEDBACK = numbered(
    "feedback",
    _turn_column(),
    person_column(),
    column("verdict", Text),
    column("at", Double),
    column("message", Text, ""),  # The platform's message that carries it as a reaction. Empty if from the console.
    UniqueConstraint("turn", "person", name="feedback_person"),
)
