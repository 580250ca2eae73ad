"""A restriction follows the text. PASSAGE is only ever in a file, and SAID is what the model made of it."""

import asyncio
import json

import pytest

from tests.core.db.rows import everything
from tests.emulators.provider import Call, Say
from tests.pipeline.test_compaction import FILLER, summaries, summariser
from tests.support.bot import ADMIN, OTHER, USER, merged, profile, write_config
from tests.support.markers import routes_showing
from tests.support.waiting import until
from transom.config import load_config
from transom.config.reloading import update

PASSAGE, SAID = "ZEBRA", "OKAPI"
BANDS = f"The salary bands are {PASSAGE}."
QUESTION = "what are the salary bands?"
READ = ("read", {"path": "docs/pay/bands.md"})


@pytest.fixture
async def office(console):
    """USER is in finance, whose room is group 1. ADMIN is not."""
    bot = console.bot
    (bot.folder / "docs/pay").mkdir(parents=True)
    (bot.folder / "docs/pay/bands.md").write_text(BANDS)
    (bot.folder / "docs/handbook.md").write_text("Lunch is in the canteen.")
    console.pay = {"name": "pay", "paths": ["docs/pay"], "roles": ["finance"], "groups": [bot.chat.group(1).key]}
    rag = {"index_paths": ["docs"], "model": "none", "collections": [console.pay]}
    await console.start(
        context={"rag": rag, "compression": {"keep_recent": 2}, "recall": {"embeddings": False}},
        roles={"finance": {"members": [f"telegram:{USER}"]}},
        profiles=[profile(bot.provider), profile(bot.provider, "second")],
        limits={"messages_per_minute": 0},
    )
    await bot.indexed("lunch")
    return console


def last_sent(bot):
    return json.dumps(bot.provider.requests[-1].body)


async def answer_from_context(bot, question, *args, **options):
    """Have the model repeat the marker, which it can only have from its request."""
    bot.provider.script(Say(f"As I said, {SAID}."))
    await bot.ask(question, *args, **options)
    assert SAID in last_sent(bot)


async def test_a_shared_answer_is_as_closed_as_what_earlier_answers_were_made_from(office):
    bot = office.bot
    bot.provider.script(Call(READ, ("remember", {"text": "Hello."})), Say(f"They are {SAID} [1]."))
    await bot.ask(QUESTION)
    await answer_from_context(bot, "where is lunch?")
    await bot.chat.react(bot.dm, USER, bot.chat.posts(bot.dm)[-1].id, "👎")
    await until(lambda: "restricted files (pay)" in bot.texts()[-1])
    assert "restricted files (pay)" in await bot.ask("/why share")
    bot.provider.script(Say(f"The gist: {SAID}"))
    await bot.ask("/compact")
    await answer_from_context(bot, "and after the summary, what are they?")
    await bot.ask("/why share")

    admin, owner = await office.visitor(ADMIN), await office.visitor(USER)
    assert await routes_showing(SAID, admin, bot) == await routes_showing(PASSAGE, admin, bot) == []
    assert await routes_showing("where is lunch?", admin, bot)
    assert len(await routes_showing(SAID, owner, bot)) > 8


async def test_a_fresh_session_is_open_unless_the_model_wrote_into_memory(office):
    bot, admin = office.bot, await office.visitor(ADMIN)
    await bot.ask(QUESTION)
    await bot.ask("/new")
    bot.provider.script(Say("In the CANTEEN [1]."))
    await bot.ask("where is lunch?")
    assert "withheld" not in await bot.ask("/why share")
    assert len(await routes_showing("CANTEEN", admin, bot)) == 3

    bot.provider.script(Call(("remember", {"text": SAID})), Say("Noted."))
    await bot.ask(QUESTION)
    await bot.ask("/new")
    await answer_from_context(bot, "hello")
    await bot.ask("/why share")
    assert await routes_showing(SAID, admin, bot) == []


async def test_a_rooms_answers_stay_closed_through_quotations_and_other_profiles(office):
    bot, room = office.bot, office.bot.chat.group(1)
    await office.start(context={"sharing": {"max_context_size": 500}})
    bot.provider.script(Call(("search", {"query": f"salary {SAID}"})), Say(f"They are {SAID} [1]."))
    await bot.ask(QUESTION, OTHER, room)
    answer = bot.chat.posts(room)[-1]
    await answer_from_context(bot, "/model second pardon?", USER, room)
    await bot.ask("/new", ADMIN, room)
    await answer_from_context(bot, "really?", USER, room, reply_to=answer.id)

    admin, asker = await office.visitor(ADMIN), await office.visitor(OTHER)
    assert await routes_showing(SAID, admin, bot) == []
    assert await routes_showing(PASSAGE, admin, bot) == await routes_showing(PASSAGE, asker, bot) == []
    assert "search of mine" in await routes_showing(SAID, asker, bot)


@pytest.mark.parametrize("how", ["the file", "the file, edited", "the path"])
async def test_moving_a_file_or_its_path_closes_it_as_removing_a_role_does(office, how):
    bot, docs, room = office.bot, office.bot.folder / "docs", office.bot.chat.group(2)
    (docs / "pay/bands.md").rename(docs / "bands.md")
    await bot.indexed("salary", OTHER)
    calls = Call(("read", {"path": "docs/bands.md"}), ("search", {"query": "salary"}))
    bot.provider.script(calls, Say(f"They are {SAID} [1]."), Say("Hi."), Say(f"The gist: {PASSAGE}"))
    for text in (QUESTION, "hello", "/compact", QUESTION):
        await bot.ask(text, OTHER, room)
    admin, asker = await office.visitor(ADMIN), await office.visitor(OTHER)
    transcript = f"/conversations/{(await bot.conversation(room)).id}"
    assert PASSAGE in (await admin.get(transcript)).html

    if how == "the file":
        (docs / "bands.md").rename(docs / "pay/moved.md")
    elif how == "the file, edited":
        (docs / "pay/new.md").write_text(f"Revised. {BANDS}")
        (docs / "bands.md").unlink()
    else:
        await office.start(context={"rag": {"collections": [office.pay | {"paths": ["docs/pay", "docs/bands.md"]}]}})

    async def is_placed():
        return any(row["lost"] or "pay" in row["collections"] for row in (await bot.store.read(everything))["origins"])

    await until(is_placed)
    for command in ("why", "context detail", "context raw", "compact show", "source 1"):
        assert PASSAGE not in await bot.ask(f"/{command}", ADMIN, room) and not bot.chat.posts(room)[-1].file
    bot.provider.script(Call(("recall", {"query": "salary bands"})), Say("No."))
    await bot.ask(QUESTION, OTHER, room)
    assert PASSAGE not in last_sent(bot) and SAID in last_sent(bot)
    assert await routes_showing(PASSAGE, admin, bot) == await routes_showing(PASSAGE, asker, bot) == []
    assert await routes_showing(SAID, admin, bot) == []
    assert SAID in (await asker.get(transcript)).html


async def test_with_no_restricted_collection_a_deleted_file_closes_nothing(office):
    bot = office.bot
    bot.tables["context"]["rag"]["collections"] = []
    await office.start()
    await bot.indexed("salary")
    await bot.ask(QUESTION, USER, bot.chat.group(2))
    (bot.folder / "docs/pay/bands.md").unlink()

    async def is_lost():
        return all(row["lost"] for row in (await bot.store.read(everything))["origins"] if "bands" in row["path"])

    await until(is_lost)
    assert len(await routes_showing(PASSAGE, await office.visitor(ADMIN), bot)) == 5


async def in_mid_turn(bot, change):
    """Ask, and make the change while the model is deciding to read the restricted file and to write another."""
    gate, sent = asyncio.Event(), len(bot.provider.requests)
    calls = Call(READ, ("write", {"path": "made.txt", "content": "x"}), gate=gate)
    bot.provider.script(calls, Say("Done."))
    asking = asyncio.create_task(bot.ask(QUESTION))
    await until(lambda: len(bot.provider.requests) > sent)
    assert PASSAGE in last_sent(bot)
    update(bot.config, load_config(write_config(bot.config.source, merged(bot.tables, change))))
    gate.set()
    return await asking, bot.provider.requests[sent + 1 :]


async def test_a_role_that_is_revoked_in_mid_turn_is_gone_from_the_next_step(office):
    reply, (request,) = await in_mid_turn(office.bot, {"roles": {"finance": {"members": []}}})
    assert reply == "Done." and PASSAGE not in json.dumps(request.body)


async def test_someone_who_is_denied_in_mid_turn_gets_no_further_step(office):
    reply, requests = await in_mid_turn(office.bot, {"telegram": {"deny_from": [str(USER)]}})
    assert "no longer have access" in reply and not requests and not list(office.bot.workspace.rglob("made.txt"))


async def test_a_summary_stops_between_its_pieces_when_a_right_is_lost(office):
    bot, gate = office.bot, asyncio.Event()
    bot.tables["profiles"][1]["context_window"] = 4000
    bot.tables["context"]["compression"]["profile"] = "second"
    await office.start()
    await bot.indexed("salary")
    await bot.ask(FILLER * 15)
    bot.provider.script(Call(READ), Say("Read."))
    for question in ("Read it.", "Thank you.", "Goodbye."):
        await bot.ask(question)
    summariser(bot.provider, Say("SUMMARY", gate=gate))
    compacting = asyncio.create_task(bot.ask("/compact"))
    await until(lambda: summaries(bot.provider))
    without_role = merged(bot.tables, {"roles": {"finance": {"members": []}}})
    update(bot.config, load_config(write_config(bot.config.source, without_role)))
    gate.set()
    reply = await compacting
    assert not any(PASSAGE in request.text for request in summaries(bot.provider))
    assert "rights changed" in reply
