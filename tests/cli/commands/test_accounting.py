import csv
import io
import json
import re
import sys
from datetime import UTC, date, datetime, timedelta

import pytest
from sqlalchemy import update
from sqlalchemy.exc import DBAPIError

from tests.core.db.rows import put
from tests.emulators.provider import Call, Say
from tests.release import home
from tests.support.bot import ADMIN, OTHER, STRANGER, USER, profile, write_config
from tests.support.waiting import until
from tests.workers.tools import mcp_server
from transom.billing import spend
from transom.identity import accounts, audit
from transom.identity.people import Account
from transom.identity.tables import AUDIT

PRICES = {"input_usd_per_million": 1000, "output_usd_per_million": 1000}
ROLES = {"finance": {"members": [f"telegram:{USER}"]}, "legal": {"members": [f"telegram:{USER}"]}}


async def rows(transom, *arguments):
    ran = await transom(*arguments, "--json")
    assert ran.code == 0, ran.err
    return json.loads(ran.out)


async def test_every_action_is_logged_and_nobodys_words_are(bot, provider, transom):
    server = {"name": "sums", "command": sys.executable, "args": [mcp_server.__file__], "trusted": True}
    tools = {"exec": {"enabled": True, "allow_unsandboxed": True}, "mcp": [server]}
    roles = {"frugal": {"members": [f"telegram:{OTHER}"], "daily_tokens_per_user": 1}}
    await bot.start(tools=tools, roles=roles, telegram={"deny_from": [5555]})

    async def connected():
        await bot.ask("hello", ADMIN)
        return "sums__add" in provider.requests[-1].tools

    await until(connected)
    provider.script(Call(("sums__add", {"a": 1, "b": 2})), Call(("exec", {"command": "echo marzipan"})), Say("Done."))
    await bot.say("marzipan", ADMIN)
    await until(lambda: any("echo marzipan" in text for text in bot.texts(bot.chat.dm(ADMIN))))
    await bot.ask("/approve", ADMIN)
    await bot.say("marzipan", 5555)
    await bot.say("marzipan again", 5555)
    [code] = re.findall(r"code is (\w+)", await bot.ask("marzipan", STRANGER))
    await bot.ask(f"/pair approve {code}")
    await bot.ask("/context raw")
    await bot.ask(f"/pair approve {code}", ADMIN)
    assert "daily limit" in await bot.ask("marzipan", OTHER)
    await transom("pairing", "revoke", STRANGER)
    await transom("export", f"telegram:{USER}")
    await transom("forget", f"telegram:{STRANGER}", "--yes")

    log = await rows(transom, "audit")

    admin, user, other, stranger = (f"telegram:{id}" for id in (ADMIN, USER, OTHER, STRANGER))
    entries = [(row["actor"], row["action"], row["subject"], row["detail"].partition(", turn")[0]) for row in log]
    assert sorted(entries) == sorted([
        (admin, "mcp", "", "sums__add"),
        (admin, "approval.approved", admin, "exec"),
        (admin, "exec", "", "exec"),
        ("telegram:5555", "refused", "", "deny_from"),
        (stranger, "refused", "", "not let in"),
        (stranger, "pairing.requested", "", ""),
        (user, "refused", "", "use /pair"),
        (user, "refused", "", "see the raw request"),
        (admin, "pairing.approved", stranger, ""),
        (other, "refused", "", "their daily limit of 1 tokens"),
        ("operator", "pairing.revoked", stranger, ""),
        ("operator", "export", user, "markdown"),
        ("operator", "erasure", stranger, ""),
    ])  # fmt: skip
    assert "marzipan" not in json.dumps(log) and code not in json.dumps(log)
    assert (log[0]["name"], log[0]["place"]) == (f"User {ADMIN}", admin)
    theirs = await rows(transom, "audit", "--person", stranger, "--action", "pairing")
    assert len(theirs) == 3 and theirs[0]["name"] == ""


async def test_entries_cannot_be_changed_and_refusals_cannot_flood_the_log(store):
    def flood(tx):
        for number in range(2 * audit.REFUSALS_PER_MINUTE):
            audit.record(tx, "refused", f"stranger-{number}")
        audit.record(tx, "exec", "admin")

    await store.write(flood)
    [last] = await store.read(audit.page, audit.Filter(), newest_first=True, limit=1)
    earlier = await store.read(audit.page, audit.Filter(), newest_first=True, after=last.id)
    assert last.action == "exec" and len(earlier) == audit.REFUSALS_PER_MINUTE
    with pytest.raises(DBAPIError, match="cannot be changed"):
        await store.write(lambda tx: tx.execute(update(AUDIT).values(actor="nobody")))


async def test_the_bill_adds_up_every_way_and_after_an_erasure(bot, provider, transom, database_url):
    profiles = [profile(provider, **PRICES), profile(provider, "deep", **PRICES)]
    await bot.start(database_url=database_url, profiles=profiles, roles=ROLES)
    group = bot.chat.group(1)
    await bot.ask("/model deep hello")
    await bot.ask("hello", USER, group)
    await bot.ask("hello", OTHER, group)
    total = (await bot.store.read(spend.total)).usd

    async def calls_by(dimension, *more):
        found = await rows(transom, "spend", "--by", dimension, *more)
        assert more or sum(row["usd"] for row in found) == pytest.approx(total)
        return {row[dimension]: row["calls"] for row in found}

    expected = {
        "role": {"finance+legal": 2, "member": 1},
        "group": {"(direct)": 1, f"telegram:{group.chat}": 2},
        "profile": {"deep": 1, "main": 2},
        "day": {str(datetime.now(UTC).date()): 3},
    }
    assert {dimension: await calls_by(dimension) for dimension in expected} == expected
    assert await calls_by("person", "--person", f"telegram:{USER}") == {f"telegram:{USER}": 2}

    assert (await transom("forget", f"telegram:{USER}", "--yes")).code == 0

    assert {dimension: await calls_by(dimension) for dimension in expected} == expected
    assert await calls_by("person") == {"(erased)": 2, f"telegram:{OTHER}": 1}
    assert re.search(r"Spend today +3 calls", (await transom("status")).out)


async def test_what_the_first_release_spent_is_billed_to_no_role_or_profile(transom, tmp_path, database_url):
    home.restore(database_url, tmp_path / "workspace")
    write_config(tmp_path / "transom.toml", {"database_url": database_url, "roles": ROLES})
    with home.connected(database_url) as database:
        calls, usd = database.execute("SELECT sum(calls), sum(usd) FROM usage").fetchone()
    [line] = await rows(transom, "spend", "--by", "role,profile")
    assert (line["calls"], line["usd"]) == (calls, pytest.approx(usd))
    assert line["role"] == line["profile"] == "(unknown)"


@pytest.fixture
def configured(sqlite_store, tmp_path):
    write_config(tmp_path / "transom.toml", {"database_url": f"sqlite:///{sqlite_store}"})
    return sqlite_store


async def test_a_period_includes_both_its_ends(transom, configured):
    this_month = datetime.now(UTC).date().replace(day=1)
    last = this_month - timedelta(days=1)
    first = last.replace(day=1)

    def fill(tx):
        for day in (first - timedelta(days=1), first, last, this_month):
            number = (day - date(1970, 1, 1)).days
            put(tx, "model_calls", day=number)
            put(tx, "audit", at=number * 86_400 + 86_399.5)

    await configured.write(fill)
    for period in (("--month", "last"), ("--month", f"{last:%Y-%m}"), ("--since", first, "--until", last)):
        assert [row["day"] for row in await rows(transom, "spend", "--by", "day", *period)] == [str(first), str(last)]
        assert [row["time"][:10] for row in await rows(transom, "audit", *period)] == [str(first), str(last)]
    assert await rows(transom, "audit", "--until", "1999-01-01") == []


async def test_no_csv_cell_can_become_a_formula(transom, configured):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\uff1d1", '=a",=b\n=c']

    def fill(tx):
        for number, name in enumerate([*names, "Zoë;=1"]):
            known = accounts.register(tx, Account("slack", f"U{number}"), name)
            audit.record(tx, "exec", known.account.key)
            put(tx, "model_calls", person=known.person)

    await configured.write(fill)
    for command in ("audit", "spend"):
        out = (await transom(command, "--csv")).out
        assert {row["name"] for row in csv.DictReader(io.StringIO(out))} == {"Zoë;=1", *(f"'{n}" for n in names)}
        assert '"Zoë;=1"' in out


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("spend --by team", "Choose from person, group"),
        ("spend --since yesterday", "2026-03-31"),
        ("spend --month 2026-13", "`last`"),
        ("spend --month last --since 2026-01-01", "not both"),
        ("audit --since 2026-02-01 --until 2026-01-01", "Swap"),
        ("audit --person Ann", "PLATFORM:USER_ID"),
        ("audit --action shell", "exec"),
        ("audit --json --csv", "not both"),
    ],
)
async def test_bad_arguments_are_explained(transom, arguments, advice):
    ran = await transom(*arguments.split())
    assert ran.code == 1 and advice in ran.err


async def test_admins_are_told_once_at_four_fifths_of_the_daily_total(bot, provider):
    await bot.start(profiles=[profile(provider, **PRICES)], limits={"daily_usd": 100})
    await bot.ask("/whoami", ADMIN)

    def warnings():
        return [text for text in bot.texts(bot.chat.dm(ADMIN)) if "of the daily limit of $100" in text]

    await bot.store.write(put, "model_calls", day=spend.today(), usd=79.9)
    await bot.ask("hello")
    [warning] = await until(warnings)
    assert "79.90" not in warning
    await bot.start()
    await bot.ask("hello")
    await bot.ask("/whoami", ADMIN)
    assert warnings() == [warning]
