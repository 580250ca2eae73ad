"""By every route, a file gives the model what a person would see in it, and word of the rest."""

from io import BytesIO

import pytest
from pypdf import PdfWriter

from tests.emulators.provider import Call, Say
from tests.support.pdf import pdf
from tests.support.waiting import until
from tests.workers.knowledge.documents.files import sample, scan
from transom.adapter import File

HIDDEN = "pay.xlsx: Hidden cells, columns, rows and sheets were left out."
COLOURED = b"\x1b[31mFAILED\x1b[0m walrus\n" * 9


@pytest.fixture
def indexing(bot, provider):
    async def start(files):
        (folder := bot.folder / "docs").mkdir()
        for name, data in files.items():
            (folder / name).write_bytes(data)
        await bot.start(context={"rag": {"index_paths": [str(folder)], "model": "none"}})

        async def is_complete():
            return "still indexing" not in await bot.ask("/search anything")

        await until(is_complete)

    yield start
    assert not any("SECRET" in each.text or "9870" in each.text for each in provider.requests)


async def test_hidden_parts_reach_no_request_and_the_model_is_told(bot, provider, indexing):
    await indexing({"pay.xlsx": sample("pay.xlsx"), "memo.html": sample("memo.html"), "open.html": b"<p>Open</p>"})
    found = await bot.ask("/search salary badge bonus")
    assert "pay.xlsx" in found and "SECRET" not in found

    assert "Hidden" not in await bot.ask("Which badge has Ana?")
    assert "00731" in provider.requests[-1].text and HIDDEN in provider.requests[-1].text

    await bot.ask("/new")
    raw = [("read", {"path": f"docs/{name}.html", "raw_html": True}) for name in ("memo", "open")]
    provider.script(Call(("read", {"path": "docs/pay.xlsx"}), *raw), Say("Read."))
    await bot.ask("hello")
    assert all(each in provider.requests[-1].text for each in ("00731", HIDDEN, "without raw_html", "<p>Open</p>"))

    await bot.ask("/new")
    assert HIDDEN in await bot.ask("hello", files=[File("pay.xlsx", "application/octet-stream", sample("pay.xlsx"))])
    assert "00731" in provider.requests[-1].text and HIDDEN in provider.requests[-1].text


async def test_a_passage_comes_with_word_of_its_files_scanned_pages(bot, provider, indexing):
    mixed = PdfWriter()
    for part in (pdf("Notice is three weeks"), scan(1)):
        mixed.append(BytesIO(part))
    mixed.write(data := BytesIO())
    await indexing({"terms.pdf": data.getvalue()})
    assert "not read: page 2. Run it through OCR" in await bot.ask("How many weeks is the notice?")
    assert "terms.pdf: Scanned, and so not read: page 2" in provider.requests[-1].text


async def test_the_index_has_a_redlines_accepted_text_and_an_attachment_all_of_it(bot, provider, indexing):
    await indexing({"contract.docx": sample("contract.docx")})
    await bot.ask("How many days is the notice?")
    asked = provider.requests[-1].text
    assert "Notice is ten days." in asked and asked.count("DRAFT") == 1 and "sixty" not in asked

    await bot.ask("hello", files=[File("offer.docx", "application/octet-stream", sample("contract.docx"))])
    assert "[Deleted by Ana: sixty][Inserted by Ana: ten] days. [Comment by Ana" in provider.requests[-1].text


async def test_a_coloured_log_and_a_table_that_starts_like_a_picture_are_text(bot, provider, indexing):
    files = {"run.log": COLOURED, "health.csv": b"BMI,narwhal\n22,31\n"}
    await indexing(files)
    assert "run.log" in await bot.ask("/search failed") and "health.csv" in await bot.ask("/search narwhal")

    provider.script(Call(*(("read", {"path": f"docs/{name}"}) for name in files)), Say("Read."))
    await bot.ask("hello")
    assert "FAILED walrus" in provider.requests[-1].text and "BMI,narwhal" in provider.requests[-1].text

    for name, text in [("run.log", "FAILED walrus"), ("health.csv", "BMI,narwhal")]:
        await bot.ask("/new")
        await bot.ask("hello", files=[File(name, "application/octet-stream", files[name])])
        assert text in provider.requests[-1].text
