"""Rows name their owners, and what is no lock leaves `leases`."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_QUOTATION = "quoted message from "


def upgrade() -> None:
    for table, column in [("conversations", "private"), ("messages", "quotes"), ("blobs", "report")]:
        op.add_column(table, sa.Column(column, sa.Boolean(), nullable=False, server_default=sa.false()))
    for table, column in [("conversations", "groups"), ("outbox", "person")]:
        op.add_column(table, sa.Column(column, sa.Text(), nullable=False, server_default=""))
    cooldowns = op.create_table(
        "cooldowns",
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("subject", sa.Text(), primary_key=True),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("until", sa.Double(), nullable=False),
    )
    marks = op.create_table(
        "marks",
        sa.Column("conversation", Id, sa.ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("subject", sa.Text(), primary_key=True),
        sa.Column("until", sa.Double(), nullable=False),
    )
    tx = op.get_bind()
    _move_leases(tx, cooldowns, marks)
    _address_replies(tx)
    _mark_quotations(tx)
    op.execute("UPDATE blobs SET report = TRUE WHERE name IN ('context.json', 'context.png', 'request.json')")


def _move_leases(tx: sa.Connection, cooldowns: sa.Table, marks: sa.Table) -> None:
    def cool_down(kind: str, subject: str, until: float, failures: int = 0) -> None:
        tx.execute(cooldowns.insert().values(kind=kind, subject=subject, failures=failures, until=until))

    no_locks = "FROM leases WHERE name LIKE 'cooldown:%' OR name LIKE 'pause:%'"
    leases = {lease.name: lease for lease in tx.execute(sa.text(f"SELECT * {no_locks}"))}
    tx.execute(sa.text(f"DELETE {no_locks}"))

    # Failures are counted only once the last pause is over. The count was kept for 30 days.
    pause, count = leases.pop("pause:heartbeat", None), leases.pop("pause:heartbeat-failures", None)
    if count:
        cool_down("heartbeat", "", count.until - 30 * 86_400, int(count.note))
    elif pause:
        cool_down("heartbeat", "", pause.until)

    conversations = set(tx.scalars(sa.text("SELECT id FROM conversations")))
    for name, lease in leases.items():
        match name.split(":", 3):
            case ["cooldown", *_]:
                cool_down("profile", name.removeprefix("cooldown:"), lease.until)
            case ["pause", "notice" | "forget" as kind, id, subject]:
                mark = {"conversation": int(id), "kind": kind, "subject": subject, "until": lease.until}
                if int(id) in conversations:
                    tx.execute(marks.insert().values(mark))
            case _:
                cool_down("summary", name.removeprefix("pause:"), lease.until)


def _address_replies(tx: sa.Connection) -> None:
    """A reply is for whoever wrote its turn's first message, or else the message that it points at."""
    sender = sa.text("SELECT person FROM inbox WHERE id = :turn OR key = :key ORDER BY id LIMIT 1")
    replies = "SELECT o.id, turn, body, platform, chat FROM outbox o JOIN conversations c ON c.id = o.conversation"
    for id, turn, body, platform, chat in tx.execute(sa.text(replies)).all():
        key = f"{platform}:{chat}:{json.loads(body).get('reply_to', '')}"
        if person := tx.scalar(sender, {"turn": turn, "key": key}):
            tx.execute(sa.text("UPDATE outbox SET person = :person WHERE id = :id"), {"person": person, "id": id})


def _mark_quotations(tx: sa.Connection) -> None:
    """Only its title told a quotation from a file. Its writer's id was not kept, so it gets their name alone."""
    titled = sa.text("SELECT id, body FROM messages WHERE body LIKE :title")
    rewrite = sa.text("UPDATE messages SET quotes = TRUE, body = :body WHERE id = :id")
    for id, body in tx.execute(titled, {"title": f'%"{_QUOTATION}%'}).all():
        message = json.loads(body)
        quotations = [each for each in message.get("attached", ()) if each["name"].startswith(_QUOTATION)]
        for quotation in quotations:
            quotation["speaker"] = quotation["name"].removeprefix(_QUOTATION)
        if quotations:
            tx.execute(rewrite, {"id": id, "body": json.dumps(message, ensure_ascii=False, separators=(",", ":"))})
