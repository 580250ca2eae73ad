"""Sums and charts of a table, from the message that brings it to the answer."""

from tests.emulators.provider import Call, Say
from tests.pipeline.test_whole_files import result, tools
from tests.support.bot import OTHER
from transom.adapter import File

ROWS = "".join(f"{'East' if n % 2 else 'West'};{n},10 €\n" for n in range(5000))
SALES = File("sales.csv", "text/csv", f"Sales 2026\n\nregion;amount\n{ROWS}Total;12.498.000,00 €\n".encode())
BY_REGION = {"path": "attachments/sales.csv", "sql": "SELECT region, sum(amount) AS sales FROM data GROUP BY 1"}


async def test_an_attached_table_is_summed_exactly_and_cited(bot, provider):
    await bot.start()
    await bot.ask("here", files=[File("notes.txt", "text/plain", b"No table.")])
    assert tools(provider.requests[-1]).isdisjoint({"query_table", "chart"})

    provider.script(Call(("query_table", BY_REGION)), Say("East leads [1]."))
    reply = await bot.ask("total by region", files=[SALES])
    opening = provider.requests[-2]
    assert '"amount" DECIMAL' in opening.text and "5,000 rows" in opening.text and len(opening.last_user) < 1500
    assert tools(opening) >= {"query_table", "chart"}
    assert "East | 6250250.00" in result(provider) and "West | 6247750.00" in result(provider)
    assert "sales.csv, rows 4-5003" in reply and "⚠️" not in reply
    assert "6250250.00" in await bot.ask("/source 1")

    provider.script(Call(("query_table", BY_REGION | {"sql": "FROM data"})), Say("Here they are."))
    assert "Only the first 200 of the result's 5,000 rows" in await bot.ask("list them")


async def test_an_indexed_table_and_even_its_errors_close_with_the_right_to_it(bot, provider):
    (bot.folder / "hr").mkdir()
    (bot.folder / "hr/pay.csv").write_text("name,severance\nAna,4400\nRui,17\n")
    rag = {"model": "none", "collections": [{"name": "hr", "paths": ["hr"], "roles": ["hr"]}]}
    await bot.start(context={"rag": rag}, roles={"hr": {"members": ["telegram:2222"]}})
    await bot.indexed("severance")
    total = Call(("query_table", {"path": "hr/pay.csv", "sql": "SELECT sum(#2) FROM data"}))
    provider.script(Call(("query_table", {"path": "hr/pay.csv", "sql": "SELECT wrong FROM data"})), total)
    await bot.ask("hello")
    assert "4417" in result(provider) and "not found" in provider.requests[-1].text
    provider.script(total)
    await bot.ask("hello", OTHER)
    assert "does not exist" in result(provider)

    await bot.start(roles={"hr": {"members": []}})
    await bot.ask("hello")
    assert "4417" not in provider.requests[-1].text and "severance" not in provider.requests[-1].text


async def test_a_chart_is_posted_with_a_key_to_what_no_font_can_draw(bot, provider):
    await bot.start()
    query = "SELECT replace(region, 'East', chr(1114000)) AS region, sum(amount) FROM data GROUP BY 1"
    provider.script(Call(("chart", BY_REGION | {"sql": query, "kind": "bar"})), Say("Here [1]."))
    await bot.ask("chart it", files=[SALES])
    (picture,) = (post.file for post in bot.chat.posts(bot.dm) if post.file)
    assert (picture.name, picture.media_type, picture.data[:4]) == ("sales-chart.png", "image/png", b"\x89PNG")
    assert "6247750.00" in result(provider) and f"#1 is {chr(1114000)}" in result(provider)
    assert any("No installed font" in text for text in bot.texts())
