"""`transom status`, `pairing` and `export`, beside a running bot."""

import asyncio
import json
import re

from markdown_it import MarkdownIt

from tests.core.db.rows import put
from tests.emulators.provider import Call, Fail, Say
from tests.support.bot import STRANGER, USER, profile
from tests.support.waiting import until
from transom.conversations import export

HOSTILE = "# Not a heading\n````\n<script>x</script> [a](http://example.org)\n\tindented\u2028 é 东"


async def test_status_shows_processes_queue_failures_and_spend(bot, transom, database_url):
    priced = profile(bot.provider, retries=0, input_usd_per_million=1000, output_usd_per_million=1000)
    await bot.start(database_url=database_url, profiles=[priced])
    await bot.ask("one")
    bot.provider.script(Fail(500), Say("late", gate=asyncio.Event()))
    await bot.ask("two")
    await bot.say("three")
    await until(lambda: len(bot.provider.requests) == 3)
    await bot.say("four")
    await bot.waiting(2)
    await bot.store.write(lambda tx: put(tx, "outbox", conversation=put(tx, "conversations"), at=0))

    out = (await transom("status")).out
    for line in (
        r"Gateways +telegram on \S+",
        r"Workers +\S+ \(\d/256 turns\)",
        r"Queue +1 waiting, 1 running; the oldest has waited \d+ s",
        r"Outbox +1 to post, the oldest for \d+ h",
        r"Spend today +1 call, [\d,]+ tokens \(0 cached\), \$\d+\.\d+",
        r"Failed turns +1 in the last 3 days",
        rf"2 .* UTC +telegram:{USER} +\S.+",
    ):
        assert re.search(f"^{line}$", out, re.M), out
    await bot.stop()
    assert (await transom("status")).out.count("none is running") == 2


async def test_pairing_lets_a_stranger_in_and_out(bot, transom):
    await bot.start()
    assert "Nobody" in (await transom("pairing")).out
    name = {"from": {"id": STRANGER, "is_bot": False, "first_name": "Eve\x1b[2J\nslack:1 approved"}}
    await bot.ask("hello", STRANGER, extra=name)
    _, row = (await transom("pairing", "list")).out.splitlines()
    person, state, code = row.split()[:3]
    assert (person, state) == (f"telegram:{STRANGER}", "waiting") and "\x1b" not in row
    assert (await transom("pairing", "approve", "NOTACODE")).code == 1
    assert (await transom("pairing", "approve", code.lower())).code == 0
    await bot.chat.wait_posts(bot.chat.dm(STRANGER), 2)
    assert await bot.ask("again", STRANGER) == "re: again"
    await bot.store.write(put, "pairings", platform="discord", user=str(STRANGER), approved=True)
    assert "Say which" in (await transom("pairing", "revoke", STRANGER)).err
    assert (await transom("pairing", "revoke", person)).code == 0
    assert "pairing code" in await bot.ask("and again", STRANGER)
    assert "allow_from" in (await transom("pairing", "revoke", USER)).err


async def test_an_export_holds_everything_and_text_stays_text(bot, transom, database_url, monkeypatch):
    monkeypatch.setattr(export, "PAGE", 3)
    await bot.start(database_url=database_url, context={"compression": {"keep_recent": 2}})
    bot.provider.script(Call(("remember", {"text": "a fact"})), Say("first"), Say("poor"), Say("better"), Say("gist"))
    for text in (HOSTILE, "second", "/retry", "/compact", "/compact undo", "/new", "/pin keep this", "third"):
        await bot.ask(text)

    _, row = (await transom("export")).out.splitlines()
    number, address, _, count = row.split()[:4]
    assert (address, count) == (f"telegram:{USER}", "10")

    records = [json.loads(line) for line in (await transom("export", address, "-f", "jsonl")).out.splitlines()]
    assert records[1]["calls"][0]["name"] == "remember"
    assert [(each["session"], each["type"], each["text"]) for each in records[:1] + records[3:]] == [
        (1, "message", HOSTILE),
        (1, "message", "first"),
        (1, "summary", "gist"),
        *((1, "message", text) for text in ("second", "poor", "second", "better")),
        (2, "pin", "keep this"),
        *((2, "message", text) for text in ("third", "re: third")),
    ]
    assert [each["text"] for each in records if each.get("retracted") or each.get("undone")] == [
        "gist",
        "second",
        "poor",
    ]

    markdown = (await transom("export", number)).out
    assert f"{HOSTILE}\n" in [token.content for token in MarkdownIt().parse(markdown) if token.type == "fence"]
    html = MarkdownIt().render(markdown)
    assert (html.count("<h1>"), html.count("<h2>"), html.count("retracted"), html.count("undone")) == (1, 2, 2, 1)
    assert "<script" not in html and "<a " not in html
    assert "lists them" in (await transom("export", "telegram:9")).err


async def test_a_name_that_the_locale_cannot_spell_is_escaped(processes, sqlite_store):
    await sqlite_store.write(lambda tx: put(tx, "pairings", name="东", approved=True))
    env = {"PYTHONIOENCODING": "ascii", "TRANSOM_DATABASE_URL": str(sqlite_store.url)}
    code, out, _ = await processes.run("pairing", "list", env=env)
    assert code == 0 and out.endswith("\\u4e1c\n")
