from tests.support.bot import ADMIN, OTHER, USER
from tests.support.waiting import until
from transom.errors import RetryLater
from transom.identity import audit

FILES = {
    "handbook.md": "Salary is paid monthly. <script>alert(1)</script>",
    "pay/zebra.md": "Salary bands start at 91,000.",
    "pay/okapi.pem": "A key.",
    "ops/rota.md": "Salary for nights on call is doubled.",
    **{f"keys/{number:02}.pem": "A key." for number in range(26)},
}


async def test_an_admin_sees_the_index_and_no_more_of_it_than_they_may_read(console, monkeypatch):
    bot = console.bot
    for path, text in FILES.items():
        (file := bot.folder / "docs" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    collections = [
        {"name": "pay", "paths": ["docs/pay"], "roles": ["finance"]},
        {"name": "ops", "paths": ["docs/ops"], "roles": ["admin"]},
    ]
    await console.start(
        context={"rag": {"index_paths": ["docs"], "model": "none", "collections": collections}},
        roles={"finance": {"members": [f"telegram:{USER}"]}},
    )
    admin = await console.visitor(ADMIN)

    async def indexed():
        page = await admin.get("/knowledge")
        return page.texts("//*[@class='card figure'][1]") == ["Files 3"] and page

    first = await until(indexed)
    second = await admin.get(first.find("//a[@rel='next']/@href")[0])
    assert first.texts("//*[@class='card figure']/strong") == ["3", "3", "None", "27"]
    assert first.texts("//*[@aria-label='Collections']//tbody/tr/td[3]") == ["1", "1"]
    assert first.texts("//*[@aria-label='Collections']//td[1]") == ["payClosed to you", "ops"]
    assert [*first.texts("//td/bdi"), *second.texts("//td/bdi")] == [f"docs/keys/{n:02}.pem" for n in range(26)]
    assert "closed to you hold 1 more" in first.text and not second.find("//a[@rel='next']")

    async def search(person):
        page = await admin.get("/knowledge/search", params={"q": "salary bands", "person": person})
        assert "zebra" not in page.html and "91,000" not in page.html and not page.find("//main//script")
        return page, set(page.texts("//article//span/bdi"))

    assert (await search(""))[1] == {"docs/handbook.md", "docs/ops/rota.md"}
    assert (await search(f"telegram:{OTHER}"))[1] == {"docs/handbook.md"}
    as_finance, paths = await search(f"Telegram:{USER}")
    assert paths == {"docs/handbook.md"} and "They may also use pay" in as_finance.text
    assert [(await search(each))[0].status for each in ("slack:U0123", "terminal:me", "Ada")] == [403, 403, 400]
    entries = await bot.store.read(audit.page, audit.Filter(action="search"))
    assert [(each.actor, each.subject, each.detail) for each in entries] == [
        (f"telegram-user-{ADMIN}", f"telegram-user-{person}", "") for person in (OTHER, USER)
    ]

    async def nobody_answers(*_):
        raise RetryLater("Redis at 10.0.0.7 is away.")

    monkeypatch.setattr("transom.broker.local.LocalBroker.ask", nobody_answers)
    away = await admin.get("/knowledge")
    assert away.status == 503 and "No worker answered" in away.text and "10.0.0.7" not in away.html
