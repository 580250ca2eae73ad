from tests.emulators.provider import Fail
from tests.support.bot import ADMIN, USER
from tests.support.rows import id_of_person
from transom.identity import accounts, audit
from transom.identity.people import Account
from transom.traces import answers
from transom_web.console import status

PRIVATE = "My divorce is on the fourteenth"


async def test_health_gives_causes_and_neither_a_key_nor_the_words_of_a_dm(console, monkeypatch):
    bot = (await console.start()).bot
    admin, key = await console.visitor(ADMIN), bot.provider.key
    bot.provider.script(Fail(400, f"Key {key} may not send {PRIVATE}"), Fail(500))
    await bot.ask(PRIVATE, USER)
    await bot.ask("Hello", USER, at=bot.chat.group(1))
    monkeypatch.setattr(status, "FAILURES_PAGE", 1)

    page = await admin.get("/health")
    assert page.texts("//*[@aria-label='Platforms']//td[2]") == ["connected", "connected"]
    assert len(page.find("//*[@aria-label='Workers']//td[2]")) == 1
    assert page.texts("//*[@class='card figure']/strong") == ["0", "0", "0", "2"]
    assert "had a server error" in page.text
    assert (await admin.get(page.find("//*[@aria-label='Failed turns']//a/@href")[0])).status == 200
    older = await admin.get(page.find("//a[@rel='next']/@href")[0])
    assert "rejected the request" in older.text and "Telegram DM" in older.text
    assert "divorce" not in older.html and key not in older.html
    assert not older.find("//*[@aria-label='Failed turns']//a") and not older.find("//a[@rel='next']")
    assert "No files are indexed" in (await admin.get("/knowledge")).text


async def test_a_disliked_answer_in_a_dm_opens_only_once_it_is_shared(console):
    bot = (await console.start()).bot
    admin, turns = await console.visitor(ADMIN), []
    assert "No answer is marked" in (await admin.get("/health/feedback")).text
    for address, verdict in ((bot.dm, "down"), (bot.chat.group(1), "down"), (bot.chat.group(2), "up")):
        await bot.ask(PRIVATE, USER, at=address)
        turns.append((await bot.store.read(answers.latest, await bot.conversation(address))).turn)
        await bot.store.write(answers.rate, turns[-1], await id_of_person(bot.store, f"telegram-user-{USER}"), verdict)
    in_dm, in_group, _ = (f"/answers/{turn}" for turn in turns)

    page = await admin.get("/health/feedback")
    assert page.find("//tbody//a/@href") == [in_group] and "Not shared" in page.text and "divorce" not in page.html
    await bot.store.write(answers.share, turns[0], True)
    assert (await admin.get("/health/feedback")).find("//tbody//a/@href") == [in_group, in_dm]


async def test_the_audit_log_leaves_out_what_concerns_only_another_platform(console, monkeypatch):
    bot = (await console.start()).bot
    admin, owner = await console.visitor(ADMIN), await console.owner()

    def record_actions(tx):
        accounts.register(tx, Account("slack", "U1"), "Elsewhere")
        accounts.register(tx, Account("telegram", str(USER)), "<i>Ada</i>")
        audit.record(tx, "pairing.requested", "slack-user-U1", place="slack:D1")
        audit.record(tx, "erasure", audit.OPERATOR, subject="slack-user-U1")
        audit.record(tx, "read", "slack-user-U2", place="telegram:-100")
        audit.record(tx, "reload", audit.OPERATOR, detail="roles")
        audit.record(tx, "exec", f"telegram-user-{USER}")

    async def actions(visitor, path):
        page = await visitor.get(path)
        assert not page.find("//main//i")
        following = [each for link in page.find("//a[@rel='next']/@href") for each in await actions(visitor, link)]
        return page.texts("//tbody//td[2]") + following

    await bot.store.write(record_actions)
    monkeypatch.setattr(status, "AUDIT_PAGE", 2)
    assert await actions(admin, "/health/audit") == ["exec", "reload", "read"]
    assert await actions(admin, "/health/audit?person=slack:U1") == []
    assert await actions(owner, "/health/audit?person=slack:U1") == ["erasure", "pairing.requested"]
    assert await actions(owner, "/health/audit?action=pairing") == ["pairing.requested"]
