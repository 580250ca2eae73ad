"""How long a large database of the last release takes to reach today's format, revision by revision."""

import argparse
import asyncio
import json
import os
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, insert, text

from tests.support.servers import Postgres
from transom.db.migrate import HEAD
from transom.db.sql import lift_deadlines
from transom.db.store import Store, Tx

RELEASE = "0013"
PEOPLE, MESSAGES_EACH, MESSAGES_A_DAY = 2000, 100, 10_000
_BATCH = 20_000
_BODIES = [
    json.dumps({"role": role, "text": "Some words of a message. " * length}, separators=(",", ":"))
    for role, length in (("user", 4), ("assistant", 16))
]
_TOOL_CALL = '{"role":"assistant","text":"","calls":[{"id":"1","name":"list","arguments":"{}"}]}'


def scripts(tx: Tx) -> Config:
    config = Config(attributes={"connection": tx})
    config.set_main_option("script_location", "transom.db:migrations")
    return config


def seed(tx: Tx, size: int, indexed: bool) -> None:
    """Half of the conversations are DMs, and the rest are threads of 20 channels. The queue holds three days.

    One conversation in ten has called a tool. In an indexed home, those are traced message by message.
    """
    lift_deadlines(tx)
    command.upgrade(scripts(tx), RELEASE)
    old, now = MetaData(), time.time()
    old.reflect(tx)

    def put(name: str, rows: list[dict[str, object]]) -> None:
        filler = {column.name: column.type.python_type() for column in old.tables[name].c if column.name != "id"}
        for start in range(0, len(rows), _BATCH):
            tx.execute(insert(old.tables[name]), [filler | row for row in rows[start : start + _BATCH]])

    def body(number: int) -> str:
        return _TOOL_CALL if number % (10 * MESSAGES_EACH) == 1 else _BODIES[number % 2]

    def person(conversation: int) -> str:
        return f"slack-user-U{conversation % PEOPLE}"

    def place(id: int) -> dict[str, object]:
        chat, scope = (f"D{id % PEOPLE}", person(id)) if id % 2 else (f"C{id % 40}", f"slack-group-C{id % 40}")
        return {"id": id, "platform": "slack", "chat": chat, "thread": str(id), "scope": scope, "direct": bool(id % 2)}

    def turn(number: int) -> dict[str, object]:
        """What the rows of the turn that has this message share."""
        conversation, at = number // MESSAGES_EACH + 1, now - (size - number) * 86_400 / MESSAGES_A_DAY
        whose = {"conversation": conversation, "session": 1, "person": person(conversation)}
        return {**whose, "turn": number // 2 + 1, "at": at}

    conversations = range(1, -(-size // MESSAGES_EACH) + 1)
    put("conversations", [place(id) for id in conversations])
    for start in range(0, size, _BATCH):
        put("messages", [turn(n) | {"body": body(n)} for n in range(start, min(start + _BATCH, size))])
    recent = range(max(size - 3 * MESSAGES_A_DAY, 0), size, 2)
    put("inbox", [turn(n) | {"id": n // 2 + 1, "key": f"slack:C:{n}", "state": "done"} for n in recent])
    put("answers", [turn(n) for n in recent])
    spent = [{"day": int(now // 86_400) - id % 97, "person": person(id), "calls": 50} for id in conversations]
    put("usage", [row | {"conversation": id} for id, row in zip(conversations, spent, strict=True)])
    put("charges", [row | {"group": str(id), "role": "member"} for id, row in zip(conversations, spent, strict=True)])
    put("documents", [{"key": "handbook", "path": "handbook.md"}] if indexed else [])


def cpu_seconds(tx: Tx) -> float:
    """Of this process and, on PostgreSQL, of the server's process for this connection."""
    if tx.dialect.name == "sqlite":
        return time.process_time()
    stat = Path(f"/proc/{tx.scalar(text('SELECT pg_backend_pid()'))}/stat").read_text().rpartition(")")[2].split()
    return time.process_time() + (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")


def migrate_in_steps(tx: Tx) -> float:
    """In one transaction, as a start does. Return the CPU time."""
    lift_deadlines(tx)
    first = cpu_seconds(tx)
    newest_first = ScriptDirectory.from_config(scripts(tx)).iterate_revisions(HEAD, RELEASE)
    for revision in reversed([each.revision for each in newest_first]):
        began, cpu = time.perf_counter(), cpu_seconds(tx)
        command.upgrade(scripts(tx), revision)
        print(f"| {revision} | {time.perf_counter() - began:.1f} s | {cpu_seconds(tx) - cpu:.1f} s |", flush=True)
    return cpu_seconds(tx) - first


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000_000)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--indexed", action="store_true", help="a home that has indexed files, so answers are traced")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        url = stack.enter_context(Postgres()).new_database() if options.postgres else f"sqlite:///{folder}/transom.db"
        store = Store(url)
        await store.write(seed, options.messages, options.indexed)
        await store.write(lambda tx: tx.execute(text("ANALYZE" if options.postgres else "SELECT 1")).close())
        print("| Revision | Time | CPU |\n|---|--:|--:|")
        began = time.perf_counter()
        cpu = await store.write(migrate_in_steps)
        print(f"| All, with the commit | {time.perf_counter() - began:.1f} s | {cpu:.1f} s |")
        await store.aclose()


if __name__ == "__main__":
    asyncio.run(main())
