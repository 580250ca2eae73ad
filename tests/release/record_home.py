"""Use a bot for a while, and keep what it stored in `recorded/0002`. Run it only in a checkout of the release:

git worktree add ../released 17e0125 && cp -r tests/release ../released/tests/ && cd ../released
scripts/setup dev && .venv/bin/python -m tests.release.record_home
"""

import asyncio
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from itertools import count
from pathlib import Path
from unittest import mock

from tests.emulators.provider import Call, Provider, Say
from tests.emulators.telegram import TelegramEmulator
from tests.release import home
from tests.support.bot import ADMIN, OTHER, STRANGER, bot_on, claude
from tests.support.files import picture
from tests.support.servers import Postgres
from tests.support.waiting import until
from transom.adapter import File
from transom.turns import outbox
from transom_cli import processes


async def talk(bot):
    script, group = bot.provider.script, bot.chat.group(1)
    await bot.indexed("depot code")
    await bot.ask("This is from before a fresh start.")
    await bot.ask("/new")
    for setting in ("/timezone Asia/Tokyo", "/queue followup", "/pin The launch is on Friday."):
        await bot.ask(setting)
    for text in ("My locker code is 4417.", "仓库在东门旁边"):
        await bot.ask(f"{text} {'There is more to say. ' * 30}")
    script(Call(("remember", {"text": "Prefers green tea."}), ("write", {"path": "list.txt", "content": "milk"})))
    script(Say("Noted."))
    await bot.ask("Remember my tea.")
    script(Call(("schedule", {"text": "call the bank", "in_minutes": 60})), Say("Will do."))
    await bot.ask("Remind me in an hour.")
    script(Say("They spoke of a locker and a warehouse."))
    await bot.ask("/compact")
    await bot.ask("Here are my notes.", files=[File("notes.txt", "text/plain", b"The ferry leaves at nine.")])
    await bot.ask("And a picture.", files=[picture(size=(8, 8))])

    await bot.ask("/model second", ADMIN, group)
    script(Say("A first try.", reasoning="Thinking it over."), Say("A second try.", reasoning="Thinking again."))
    await bot.ask("/think low Hello from the group.", at=group)
    await bot.ask("/retry", at=group)
    await bot.say("Lunch is at noon.", OTHER, group, mention=False)

    code = re.search(r"code is (\w{8})", await bot.ask("Let me in.", STRANGER))[1]
    await bot.ask(f"/pair approve {code}", ADMIN)
    await bot.chat.wait_posts(bot.chat.dm(STRANGER), 2)
    await bot.settled(bot.chat.dm(STRANGER))


async def leave_work_undone(bot):
    """A reply that the platform would not take, and a message that came while no worker ran."""
    bot.chat.throttle(bot.chat.dm(OTHER), 3600)
    await bot.say("Post this later.", OTHER)
    throttled = await bot.conversation(bot.chat.dm(OTHER))
    await until(lambda: bot.store.read(outbox.next_for, throttled.id))
    await bot.stop()
    stopping = asyncio.Event()
    gateway = asyncio.create_task(processes.run(bot.config, stopping, gateway=True, worker=False))
    await bot.say("Answer this later.", ADMIN)
    await until(lambda: not bot.chat.unacknowledged)
    stopping.set()
    await gateway


async def use(folder, database_url):
    os.environ["TRANSOM_HOME"] = str(folder)
    async with Provider() as provider, bot_on(folder, TelegramEmulator, provider) as bot:
        # Lower than the ids that the emulator gives in a test, which would otherwise pass for redeliveries.
        bot.chat._message_ids = defaultdict(lambda: count(1))
        tables = home.configure(bot, database_url)
        tables["profiles"][1] = claude(provider, "second")
        await bot.start(**tables)
        await talk(bot)
        await leave_work_undone(bot)


def transom(folder, *arguments):
    command = [sys.executable, "-m", "transom_cli", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def keep(folder, kind, dump):
    header = f"-- Recorded at {time.time():.0f}\n"
    (home.RECORDED / f"{kind}.sql").write_text(header + dump.replace(str(folder), "/srv/transom"))
    exported = "".join(transom(folder, "export", str(number), "-f", "jsonl") for number in home.CONVERSATIONS)
    (home.RECORDED / f"{kind}.jsonl").write_text(exported)


def record_sqlite(folder):
    asyncio.run(use(folder, f"sqlite:///{folder}/transom.db"))
    with closing(sqlite3.connect(folder / "transom.db")) as database:
        keep(folder, "sqlite", "\n".join(database.iterdump()) + "\n")
    workspace = folder / "workspace"
    files = {str(path.relative_to(workspace)): path.read_text() for path in workspace.rglob("*") if path.is_file()}
    (home.RECORDED / "workspace.json").write_text(json.dumps(files, indent=1, sort_keys=True) + "\n")


def record_postgresql(folder):
    with Postgres() as server:
        url = server.new_database()
        asyncio.run(use(folder, url))
        command = [server.bin / "pg_dump", "--inserts", "--no-owner", url]
        dump = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        # Comments, and commands that only psql knows.
        keep(folder, "postgresql", re.sub(r"(?m)^(--.*|\\(un)?restrict .*|)\n", "", dump))


if __name__ == "__main__":
    for record in (record_sqlite, record_postgresql):
        scratch = Path(tempfile.mkdtemp())
        with mock.patch("socket.gethostname", return_value="host"):
            record(scratch)
        shutil.rmtree(scratch)
