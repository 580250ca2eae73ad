"""Run an office for a while, and keep what it stored and printed in `recorded/0013`. Only the release may run this:

git worktree add ../released 1e70d9d && cp -r tests/release ../released/tests/ && cd ../released
scripts/setup dev && .venv/bin/python -m tests.release.record_office
"""

import asyncio
import base64
import io
import json
import os
import re
import sqlite3
import subprocess
import tempfile
import time
import zipfile
from collections import defaultdict
from contextlib import closing
from itertools import count
from pathlib import Path
from unittest import mock

from prometheus_client.parser import text_string_to_metric_families
from typer.testing import CliRunner

from tests.emulators.provider import Call, Fail, Provider, Say
from tests.emulators.telegram import TelegramEmulator
from tests.release import home, record_home, surface
from tests.release.office import DENIED, ERASED, GUEST, RECORDED, WAITING, office_of
from tests.support.bot import ADMIN, OTHER, USER, bot_on
from tests.support.servers import Postgres
from tests.support.waiting import until
from transom.adapter import File
from transom.db import migrate
from transom_cli.main import app

PRIVATE_THREAD = 12
PAGES = """/ /chat /chat/c0ffee /chat/c0ffee/context /conversations /spend /knowledge /knowledge/search?q=depot /people
    /health /health/feedback /health/audit /healthz /readyz /metrics"""


def workbook():
    """A staff list whose salary column and last row are hidden."""
    rows = [("Name", "Desk", "Salary"), ("Ines", "North wing", "HERON-88000"), ("Otto", "Leaving in May", "EGRET-7")]
    cells = "".join(
        f'<row r="{number}" hidden="{int(number == 3)}">'
        + "".join(f'<c r="{"ABC"[at]}{number}" t="inlineStr"><is><t>{text}</t></is></c>' for at, text in enumerate(row))
        + "</row>"
        for number, row in enumerate(rows, 1)
    )
    schemas = "http://schemas.openxmlformats.org"
    main, related = f"{schemas}/spreadsheetml/2006/main", f"{schemas}/officeDocument/2006/relationships"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml"

    def link(role, target):
        link = f'<Relationship Id="rId1" Type="{related}/{role}" Target="{target}"/>'
        return f'<Relationships xmlns="{schemas}/package/2006/relationships">{link}</Relationships>'

    parts = {
        "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{kind}.sheet.main+xml"/>'
        f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{kind}.worksheet+xml"/></Types>',
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{related}">'
        '<sheets><sheet name="Staff" sheetId="1" r:id="rId1"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{main}">'
        f'<cols><col min="3" max="3" width="9" hidden="1"/></cols><sheetData>{cells}</sheetData></worksheet>',
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def write_documents(folder):
    (folder / "docs/pay").mkdir(parents=True)
    (folder / "docs/depot.md").write_text("# Depot\n\nThe depot code is QX-7731.\n")
    (folder / "docs/bonus.md").write_text("# Bonus\n\nThe bonus pool is OKAPI-5150.\n")
    (folder / "docs/pay/bands.md").write_text("# Salary bands\n\nBand C starts at ZEBRA-61000.\n")
    (folder / "docs/staff.xlsx").write_bytes(workbook())


async def command(office, *arguments):
    return await asyncio.to_thread(record_home.transom, office.telegram.folder, *arguments)


async def ask_in_channel(bot, text, user, channel):
    """Mention the bot at the top of a Slack channel, and return the thread in which it answered."""
    thread = bot.chat.thread_under(channel, await bot.say(text, user, channel))
    await bot.chat.wait_posts(thread, 1)
    await bot.settled(thread)
    return thread


async def erase_someone(office):
    """This comes first, because the release's erasure takes every group's kept requests with it."""
    bot = office.telegram
    code = re.search(r"code is (\w{8})", await bot.ask("Let me in.", ERASED))[1]
    await bot.ask(f"/pair approve {code}", ADMIN)
    await bot.chat.wait_posts(bot.chat.dm(ERASED), 2)
    await bot.ask("I shall be forgotten.", ERASED)
    await command(office, "forget", f"telegram:{ERASED}", "--yes")


async def talk_on_telegram(office):
    await record_home.talk(office.telegram)
    await office.telegram.ask("Let me in too.", WAITING)


async def talk_in_slacks_dms(office):
    """Finance asks about pay and then shares an unrelated answer. The bonus file is open to all, perhaps by mistake."""
    bot, script = office.slack, office.provider.script
    script(Call(("read", {"path": "docs/pay/bands.md"})), Say("Band C starts at ZEBRA-61000 [1]."))
    await bot.ask("What are the salary bands?")
    script(Say("Try the canteen."))
    await bot.ask("/model deep Where can I eat?")
    await bot.chat.react(bot.dm, USER, bot.chat.posts(bot.dm)[-1].id, "👎")
    await until(lambda: "Share" in repr(bot.chat.posts(bot.dm)[-1]))
    await bot.ask("/why share")
    script(Say("They asked about pay, which starts at ZEBRA-61000, and about lunch."))
    await bot.ask("/compact")

    script(Say("The pool is OKAPI-5150 [1]."))
    await bot.ask("How large is the bonus pool?", ADMIN)
    await bot.chat.react(bot.chat.dm(ADMIN), ADMIN, bot.chat.posts(bot.chat.dm(ADMIN))[-1].id, "👍")
    await bot.say("Am I denied?", DENIED)


async def talk_in_slacks_channels(office):
    bot, script = office.slack, office.provider.script
    general, finance = bot.chat.group(1), bot.chat.group(2)
    await bot.say("We chose Lisbon for the offsite.", OTHER, general, mention=False)
    edited = await bot.say("The demo is on Monday.", USER, general, mention=False)
    deleted = await bot.say("My password is WALRUS.", OTHER, general, mention=False)
    await bot.chat.edit(general, edited, "The demo is on Tuesday.")
    await bot.chat.delete(general, deleted)

    parking = ("write", {"path": "parking.md", "content": "Bay 12 is taken."})
    script(Call(("remember", {"text": "User 3333 is allergic to nuts."}), parking), Say("Both are noted."))
    thread = await ask_in_channel(bot, "Remember my allergy, and note my parking bay.", OTHER, general)
    script(Call(("remember", {"text": "Stand-up is at ten."})), Say("So is that."))
    await bot.ask("And remember when stand-up is.", USER, thread)
    await bot.ask("!pin Bring a badge.", OTHER, thread)
    script(Say("Ines sits in the north wing [1]."))
    await ask_in_channel(bot, "Which desk has Ines on the staff list?", GUEST, general)

    script(Say("It is ZEBRA-61000 [1]."))
    thread = await ask_in_channel(bot, "Where does salary band C start?", USER, finance)
    await bot.ask("Thank you.", OTHER, thread)
    await bot.chat.react(thread, OTHER, bot.chat.posts(thread)[0].id, "👎")

    script(Say("The disk of db1 is full."))
    assert (await office.alert("first", "DiskFull on db1")).status == 202
    await until(lambda: "The disk of db1 is full." in bot.texts(general))
    await bot.settled(general)


async def talk_on_discord(office):
    bot, script = office.discord, office.provider.script
    deleted = await bot.say("My PIN is NARWHAL.")
    await bot.chat.wait_posts(bot.dm, 1)
    await bot.ask("Is the shop open?")
    await bot.chat.delete(bot.dm, deleted)
    edited = await bot.say("When is the bus?")
    await bot.chat.wait_posts(bot.dm, 3)
    await bot.settled()
    await bot.chat.edit(bot.dm, edited, "When is the tram?")
    await until(lambda: "re: When is the tram?" in bot.texts())
    await bot.settled()
    script(Fail(400, "The request was rejected."))
    await bot.ask("This one fails.", OTHER)

    channel = bot.chat.group(1)
    await bot.say("The build is green again.", OTHER, channel, mention=False)
    await bot.ask("Hello, channel.", USER, channel)
    script(Call(("schedule", {"text": "water the plants", "in_minutes": 90})), Say("I will."))
    await bot.ask("Remind us about the plants.", OTHER, bot.chat.thread(channel, 1))
    private = bot.chat.thread_under(channel, "400000000000000777", archived=True)
    bot.chat.channels[private.thread]["type"] = PRIVATE_THREAD
    script(Call(("remember", {"text": "The merger is in June."})), Say("Kept in here."))
    await bot.ask("Keep this between us.", ADMIN, private)


async def sign_in(office):
    visitors = {"owner": await office.console.owner()}
    for bot, name, user in [
        (office.slack, "admin", ADMIN),
        (office.slack, "user", USER),
        (office.telegram, "user", USER),
        (office.discord, "user", USER),
    ]:
        with mock.patch.object(office.console, "bot", bot):
            link = await office.console.ask_for_link(user)
        visitor = visitors[f"{bot.chat.name} {name}"] = await office.console.stranger()
        assert (await visitor.post(link, allow_redirects=False)).status == 303
    await visitors["slack user"].ask("Read my agenda.", files={"agenda.txt": b"The review is at three."})
    await visitors["owner"].ask("Hello from the owner.")
    return visitors


async def use_keys(office):
    holders = {"laptop": f"slack:{office.slack.chat.user_id(USER)}", "revoked": f"telegram:{OTHER}"}
    keys = {}
    for label, person in holders.items():
        keys[label] = (await command(office, "keys", "create", person, "--label", label)).strip()
    await command(office, "keys", "revoke", "2")
    assert (await office.call(keys["laptop"], "A call with no history.")).status == 200
    assert (await office.call(keys["laptop"], "The release is called Wren.", "notes")).status == 200
    return keys


async def leave_a_tap_waiting(office):
    bot = office.slack
    office.provider.script(Call(("remember", {"text": "The gate code is 9021."})))
    await bot.say("Keep what this says.", OTHER, files=[File("gate.txt", "text/plain", b"The gate code is 9021.")])
    (question,) = await bot.chat.wait_posts(bot.chat.dm(OTHER), 1)
    assert question.buttons == ["Approve", "Deny"]


async def read_answers(office, visitors):
    """For each address: who could open it, what it showed, and a digest of the request that an admin could download."""
    answers = defaultdict(lambda: {"readers": [], "downloads": {}})
    for path in (f"/answers/{number}" for number in range(1, 100)):
        for who, visitor in visitors.items():
            if (page := await visitor.get(path)).status != 200:
                continue
            answers[path]["readers"].append(who)
            answers[path]["shows"] = page.texts("//section[@aria-label='The question and its answer']/div")
            if (body := await visitor.get(f"{path}/request.json")).status == 200:
                answers[path]["downloads"][who] = office.digest(body.html)
    return answers


async def read_routes(office, visitors):
    exposition = (await visitors["owner"].get("/metrics")).html
    transcripts = [f"/conversations/{number}" for number in range(1, 30)]
    paths = [*PAGES.split(), *transcripts, *(f"{path}/export.jsonl" for path in transcripts)]
    return {
        "answers": await read_answers(office, visitors),
        "pages": {
            who: [path for path in paths if (await visitor.get(path)).status == 200]
            for who, visitor in visitors.items()
        },
        "metrics": {
            family.name: {"type": family.type, "labels": sorted(family.samples[0].labels) if family.samples else None}
            for family in text_string_to_metric_families(exposition)
            if family.name.startswith("transom_")
        },
    }


def held_by(chat):
    posts = [
        [(address.chat, address.thread), {name: getattr(post, name) for name in ("id", "text", "raw", "buttons")}]
        for address in list(chat._posts)
        for post in chat.posts(address)
    ]
    return {"messages": chat.messages, "channels": getattr(chat, "channels", None), "posts": posts}


async def run_office(folder, database_url):
    """Return the files to keep, by name, and a function that takes this machine's paths and ports out of a text."""
    write_documents(folder)
    async with (
        Provider() as provider,
        bot_on(folder, TelegramEmulator, provider) as bot,
        office_of(bot, database_url) as office,
    ):
        # Lower than the ids that the emulator gives in a test, which would otherwise pass for redeliveries.
        bot.chat._message_ids = defaultdict(lambda: count(1))
        await office.start()
        for scene in (erase_someone, talk_on_telegram, talk_in_slacks_dms, talk_in_slacks_channels, talk_on_discord):
            await scene(office)
        visitors, keys = await sign_in(office), await use_keys(office)
        routes = await read_routes(office, visitors)
        await leave_a_tap_waiting(office)
        await record_home.leave_work_undone(bot)
        cookies = {who: {each.key: each.value for each in one.session.cookie_jar} for who, one in visitors.items()}
        return {
            "routes.json": routes,
            "secrets.json": {"recorded_at": int(time.time()), "keys": keys, "cookies": cookies},
            "platforms.json": {name: held_by(chat) for name, chat in office.chats.items()},
        }, office.anonymous


def files_in(folder):
    return {
        str(path.relative_to(folder)): (
            {"base64": base64.b64encode(path.read_bytes()).decode()} if path.suffix == ".xlsx" else path.read_text()
        )
        for path in sorted([*folder.glob("docs/**/*"), *folder.glob("workspace/**/*")])
        if path.is_file()
    }


def printed():
    """What each command prints. The audit log comes first, since exporting adds to it."""
    found = {}

    def run(line):
        ran = CliRunner().invoke(app, line.split(), catch_exceptions=False)
        assert ran.exit_code == 0, (line, ran.output)
        found[line] = ran.stdout

    run("audit --since 2026-01-01 --json")
    run("audit --since 2026-01-01 --csv")
    for breakdown in ("person", "group", "profile", "role", "day", "person,group,profile,role,day"):
        run(f"spend --since 2026-01-01 --by {breakdown} --json")
    run("spend --since 2026-01-01 --csv")
    run("spend --since 2026-01-01 --person hook:alerts --json")
    for line in ("keys list", "pairing list", "export", "export telegram:2222"):
        run(line)
    for number in re.findall(r"(?m)^\W*(\d+)\s", found["export"]):
        run(f"export {number} --format jsonl")
    return found


def record(database_url, dump):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["TRANSOM_HOME"] = scratch
        database_url = database_url.format(folder=folder)
        files, anonymous = asyncio.run(run_office(folder, database_url))
        files |= {"database.sql": dump(database_url), "files.json": files_in(folder), "printed.json": printed()}
    kept = RECORDED / home.kind_of(database_url)
    kept.mkdir(exist_ok=True)
    for name, content in files.items():
        text = content if isinstance(content, str) else json.dumps(content, indent=1, ensure_ascii=False) + "\n"
        (kept / name).write_text(anonymous(text))


def dump_sqlite(url):
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database:
        return "\n".join(database.iterdump()) + "\n"


def record_postgresql():
    def dump(url):
        command = [server.bin / "pg_dump", "--inserts", "--no-owner", url]
        text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        # Its comments, and commands that only psql knows. A blank line may be part of a stored text.
        return re.sub(r"(?m)^(--( (Name|Data for Name|PostgreSQL|Dumped)\b.*)?|\\(un)?restrict .*)\n", "", text)

    with Postgres() as server:
        record(server.new_database(), dump)


if __name__ == "__main__":
    assert migrate.HEAD == "0013", "This is not the release."
    with mock.patch("socket.gethostname", return_value="host"):
        record("sqlite:///{folder}/transom.db", dump_sqlite)
        record_postgresql()
    (RECORDED / "command_line.json").write_text(json.dumps(surface.command_line(), indent=1) + "\n")
