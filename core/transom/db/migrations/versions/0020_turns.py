"""A turn gets a row of its own, and one for each message that it posted. Inbox keys no longer name the bot."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_TURNS_IN_THE_INBOX = """
    INSERT INTO turns (id, conversation, session, person, state, attempts, stop, replaced_by, error, shared, at)
    SELECT i.id, i.conversation, i.session, i.person,
        CASE WHEN i.state IN ('preparing', 'waiting') THEN 'running' ELSE i.state END,
        i.attempts, i.stop, i.replaced_by, i.error, COALESCE(a.shared, FALSE), i.at
    FROM inbox i LEFT JOIN answers a ON a.turn = i.id WHERE i.turn = i.id"""
_OLDER_TURNS = """
    INSERT INTO turns (id, conversation, session, person, state, attempts, stop, replaced_by, error, shared, at)
    SELECT turn, conversation, session, person, 'archived', 0, FALSE, 0, '', shared, at
    FROM answers a WHERE NOT EXISTS (SELECT 1 FROM turns WHERE id = a.turn)"""
_POSTS_OF_ANSWERS = """
    INSERT INTO turn_posts (message, conversation, turn, kind, reply, part, buttons)
    SELECT message, conversation, turn, 'text', 0, 0, '' FROM answer_posts"""
_POSTS_IN_THE_INBOX = """
    SELECT id, conversation, answer, drafts FROM inbox WHERE answer != '' OR drafts != '' ORDER BY id"""
_HALF_SENT = "SELECT turn, id, sent FROM outbox WHERE sent > 0"
_PUT_POST = """
    INSERT INTO turn_posts (message, conversation, turn, kind, reply, part, buttons)
    VALUES (:message, :conversation, :turn, :kind, :reply, :part, '')
    ON CONFLICT (message, conversation)
    DO UPDATE SET turn = excluded.turn, kind = excluded.kind, reply = excluded.reply, part = excluded.part"""
_POSTS_WITH_BUTTONS = """
    INSERT INTO turn_posts (message, conversation, turn, kind, reply, part, buttons)
    SELECT message, conversation, turn, CASE WHEN kind = 'progress' THEN kind ELSE 'text' END, 0, 0,
        CASE WHEN spent THEN 'spent' ELSE 'live' END
    FROM controls WHERE TRUE
    ON CONFLICT (message, conversation) DO UPDATE SET buttons = excluded.buttons"""
# Only Telegram's keys named a bot, as `telegram@BOT:CHAT:MESSAGE`.
_INBOX = """
    SELECT id, conversation,
        CASE WHEN key LIKE 'telegram@%' THEN 'telegram' || substr(key, {colon}) ELSE key END AS key,
        CASE WHEN key LIKE 'telegram@%' THEN substr(key, 10, {colon} - 10) ELSE '' END AS bot,
        session, person,
        CASE WHEN state IN ('running', 'parked') THEN 'taken' WHEN state IN ('failed', 'stopped') THEN 'done'
            ELSE state END AS state,
        body, batch, behind, turn, stop,
        CASE WHEN replaced_by < 0 OR key LIKE 'replaced:%' OR person LIKE 'hook-user-%' THEN ''
            ELSE digest END AS digest,
        at
    FROM inbox"""
_TRACES = """
    SELECT r.id, a.conversation, a.session, r.turn, parts, wire, reported, cached, outcome, body, a.at
    FROM kept_requests r JOIN answers a ON a.turn = r.turn"""


def _required(name: str, kind: Any, references: str = "") -> sa.Column[Any]:
    parent = [sa.ForeignKey(references, ondelete="CASCADE")] if references else []
    return sa.Column(name, kind, *parent, nullable=False, autoincrement=False)


def upgrade() -> None:
    _create_turns()
    _create_posts()
    _rebuild_inbox()
    _rebuild_traces()
    for name in ("controls", "answer_posts", "answers"):
        op.drop_table(name)


def _create_turns() -> None:
    op.create_table(
        "turns",
        _required("id", _ID),
        _required("conversation", _ID, "conversations.id"),
        _required("session", sa.Integer),
        _required("person", sa.Text),
        _required("state", sa.Text),
        _required("attempts", sa.Integer),
        _required("stop", sa.Boolean),
        _required("replaced_by", _ID),
        _required("error", sa.Text),
        _required("shared", sa.Boolean),
        _required("at", sa.Double),
        sa.PrimaryKeyConstraint("id"),
    )
    op.execute(_TURNS_IN_THE_INBOX)
    op.execute(_OLDER_TURNS)
    op.create_index("turns_state", "turns", ["state", "id"])
    op.create_index("turns_conversation", "turns", ["conversation", "id"])


def _create_posts() -> None:
    op.create_table(
        "turn_posts",
        _required("message", sa.Text),
        _required("conversation", _ID, "conversations.id"),
        _required("turn", _ID),
        _required("kind", sa.Text),
        _required("reply", _ID),
        _required("part", sa.Integer),
        _required("buttons", sa.Text),
        sa.PrimaryKeyConstraint("message", "conversation"),
    )
    op.execute(_POSTS_OF_ANSWERS)
    tx = op.get_bind()
    half_sent = {turn: (id, sent) for turn, id, sent in tx.execute(sa.text(_HALF_SENT))}
    for rows in tx.execute(sa.text(_POSTS_IN_THE_INBOX)).partitions(5000):
        posts = []
        for turn, conversation, answer, drafts in rows:
            # A half-sent reply has been written over its first drafts. Only the second release lists those as its text.
            latest, sent = half_sent.get(turn, (1, 0))
            text = answer.split() or drafts.split()[:sent]
            for kind, ids, reply in (("draft", drafts.split()[sent:], 0), ("text", text, latest)):
                common = {"conversation": conversation, "turn": turn, "kind": kind, "reply": reply}
                posts += [common | {"message": id, "part": part} for part, id in enumerate(ids)]
        if posts:
            tx.execute(sa.text(_PUT_POST), posts)
    op.execute(_POSTS_WITH_BUTTONS)
    op.create_index("turn_posts_turn", "turn_posts", ["turn"])
    op.create_index("turn_posts_conversation", "turn_posts", ["conversation"])
    buttons = sa.text("buttons != ''")
    op.create_index(
        "turn_posts_buttons", "turn_posts", ["conversation", "buttons"], sqlite_where=buttons, postgresql_where=buttons
    )


def _rebuild_inbox() -> None:
    colon = "instr(key, ':')" if op.get_bind().dialect.name == "sqlite" else "strpos(key, ':')"
    _rebuild(
        "inbox",
        "inbox",
        _INBOX.format(colon=colon),
        _required("conversation", _ID, "conversations.id"),
        _required("key", sa.Text),
        _required("bot", sa.Text),
        _required("session", sa.Integer),
        _required("person", sa.Text),
        _required("state", sa.Text),
        _required("body", sa.Text),
        _required("batch", sa.Text),
        _required("behind", sa.Boolean),
        _required("turn", _ID),
        _required("stop", sa.Boolean),
        _required("digest", sa.Text),
        _required("at", sa.Double),
        sa.UniqueConstraint("key", "bot", name="inbox_key"),
    )
    op.create_index("inbox_state", "inbox", ["state", "id"])
    op.create_index("inbox_conversation", "inbox", ["conversation", "state"])


def _rebuild_traces() -> None:
    _rebuild(
        "kept_requests",
        "traces",
        _TRACES,
        _required("conversation", _ID),
        _required("session", sa.Integer),
        _required("turn", _ID, "turns.id"),
        _required("parts", sa.Text),
        _required("wire", sa.Text),
        sa.Column("reported", sa.Integer()),
        _required("cached", sa.Integer),
        _required("outcome", sa.Text),
        _required("body", sa.Text),
        _required("at", sa.Double),
    )
    op.create_index("traces_turn", "traces", ["turn"])
    op.create_index("traces_session", "traces", ["conversation", "session", "turn"])
    op.create_index("traces_at", "traces", ["at"])
    _rebuild(
        "feedback",
        "feedback",
        "SELECT * FROM feedback",
        _required("turn", _ID, "turns.id"),
        _required("person", sa.Text),
        _required("verdict", sa.Text),
        _required("at", sa.Double),
        _required("message", sa.Text),
        sa.UniqueConstraint("turn", "person", name="feedback_person"),
    )


def _rebuild(old: str, new: str, rows: str, *parts: sa.Column[Any] | sa.UniqueConstraint) -> None:
    """Replace a numbered table, since SQLite cannot change a constraint. Its ids go on from where they were."""
    tx = op.get_bind()
    if is_sqlite := tx.dialect.name == "sqlite":
        last_id = tx.scalar(sa.text(f"SELECT seq FROM sqlite_sequence WHERE name = '{old}'"))
    else:
        last_id = tx.scalar(sa.text(f"SELECT nextval(pg_get_serial_sequence('{old}', 'id')) - 1"))
    op.execute(f"CREATE TABLE moving AS {rows}")
    op.drop_table(old)
    table = op.create_table(new, sa.Column("id", _ID, primary_key=True), *parts, sqlite_autoincrement=True)
    names = ", ".join(table.columns.keys())
    op.execute(f"INSERT INTO {new} ({names}) SELECT {names} FROM moving")
    op.drop_table("moving")
    if last_id and is_sqlite:
        op.execute(f"DELETE FROM sqlite_sequence WHERE name = '{new}'")
        op.execute(f"INSERT INTO sqlite_sequence (name, seq) VALUES ('{new}', {last_id})")
    elif last_id:
        op.execute(f"SELECT setval(pg_get_serial_sequence('{new}', 'id'), {last_id})")
