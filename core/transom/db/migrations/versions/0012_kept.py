"""Every request is kept. The last two ledgers and the last body of each conversation become kept requests."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_MOVES = (
    """INSERT INTO answers (turn, conversation, session, person, shared, at)
    SELECT l.turn, l.conversation, l.session, COALESCE((
        SELECT MIN(m.person) FROM messages m
        WHERE m.conversation = l.conversation AND m.session = l.session AND m.turn = l.turn
    ), ''), FALSE, l.at FROM ledgers l""",
    """INSERT INTO request_parts (conversation, digest, branch, quotes, day, body)
    SELECT conversation, 'whole', FALSE, '', CAST(at / 86400 AS INTEGER), body FROM requests""",
    """INSERT INTO kept_requests (conversation, turn, parts, wire, reported, cached, outcome, body)
    SELECT l.conversation, l.turn, '',
        CASE WHEN l.turn = (SELECT MAX(turn) FROM ledgers WHERE conversation = l.conversation) THEN 'whole' ELSE '' END,
        l.reported, l.cached, '', '{"ledger":' || l.body || '}'
    FROM ledgers l ORDER BY l.turn""",
)


def _required(name: str, kind: Any, references: str = "") -> sa.Column[Any]:
    parent = [sa.ForeignKey(references, ondelete="CASCADE")] if references else []
    return sa.Column(name, kind, *parent, nullable=False, autoincrement=False)


def upgrade() -> None:
    op.create_table(
        "answers",
        _required("turn", _ID),
        _required("conversation", _ID, "conversations.id"),
        _required("session", sa.Integer),
        _required("person", sa.Text),
        _required("shared", sa.Boolean),
        _required("at", sa.Double),
        sa.PrimaryKeyConstraint("turn"),
    )
    op.create_table(
        "kept_requests",
        sa.Column("id", _ID, primary_key=True),
        _required("conversation", _ID),
        _required("turn", _ID, "answers.turn"),
        _required("parts", sa.Text),
        _required("wire", sa.Text),
        sa.Column("reported", sa.Integer()),
        _required("cached", sa.Integer),
        _required("outcome", sa.Text),
        _required("body", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "request_parts",
        _required("conversation", _ID, "conversations.id"),
        _required("digest", sa.Text),
        _required("branch", sa.Boolean),
        _required("quotes", sa.Text),
        _required("day", sa.Integer),
        _required("body", sa.Text),
        sa.PrimaryKeyConstraint("conversation", "digest"),
    )
    op.create_table(
        "answer_posts",
        _required("message", sa.Text),
        _required("conversation", _ID),
        _required("turn", _ID, "answers.turn"),
        sa.PrimaryKeyConstraint("message", "conversation"),
    )
    op.create_table(
        "feedback",
        sa.Column("id", _ID, primary_key=True),
        _required("turn", _ID, "answers.turn"),
        _required("person", sa.Text),
        _required("verdict", sa.Text),
        _required("at", sa.Double),
        sa.UniqueConstraint("turn", "person", name="feedback_person"),
        sqlite_autoincrement=True,
    )
    op.create_index("answers_session", "answers", ["conversation", "session", "turn"])
    op.create_index("answers_at", "answers", ["at"])
    op.create_index("kept_requests_turn", "kept_requests", ["turn"])
    op.create_index("request_parts_day", "request_parts", ["day"])
    op.create_index("answer_posts_turn", "answer_posts", ["turn"])
    quoting = sa.text("quotes != ''")
    op.create_index(
        "request_parts_quoting", "request_parts", ["conversation"], sqlite_where=quoting, postgresql_where=quoting
    )
    for statement in _MOVES:
        op.execute(statement)
    op.drop_table("ledgers")
    op.drop_table("requests")
