import pytest

from tests.support.embedders import WordEmbedder
from tests.workers.knowledge.index.conftest import paths

SITES = {
    f"{city}.md": f"# {city.title()} warehouse\nManager: {manager}. Opening hours are {n} to 17."
    for n, (city, manager) in enumerate([("gdansk", "Ola"), ("lisbon", "Marta"), ("porto", "Rui")], 7)
}
ABOUT_LISBON = "Where is the Lisbon warehouse?"


@pytest.fixture
def indexed(project, sqlite_store):
    async def build(files):
        project.write(files)
        index = project.index(sqlite_store, WordEmbedder())
        await index.build()
        return index

    return build


async def test_a_follow_up_stays_on_the_subject_and_a_new_subject_leaves_it(indexed):
    index = await indexed(SITES | {"parking.md": "Parking is free for staff."})
    assert await paths(index, "who runs it?") == []
    for message in ("who runs it?", "why?", "what are the opening hours?"):
        assert (await paths(index, message, earlier=ABOUT_LISBON))[0] == "lisbon.md"
    assert "porto.md" in await paths(index, "and in Porto?", earlier=ABOUT_LISBON, top_k=1)
    assert await paths(index, "what does parking cost?", earlier=ABOUT_LISBON) == ["parking.md"]
    for message in ("thanks", "got it", "what is the capital of Peru?"):
        assert await paths(index, message, earlier=ABOUT_LISBON) == []


async def test_a_remark_gets_nothing_for_a_word_in_common(indexed):
    index = await indexed({"history.md": "Our founder once carved rock, long before this firm began trading in timber"})
    assert await paths(index, "you rock") == []
    assert await paths(index, "rock") == await paths(index, "I carved rock") == ["history.md"]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("Faturalar nerede saklanıyor?", "Şirketin faturalarını üçüncü kattaki dolapta saklarız."),
        ("Missä varasto on?", "Säilytämme kaikki työkalut varastossamme."),
    ],
)
async def test_a_word_is_found_under_the_suffixes_of_any_language(indexed, query, text):
    index = await indexed(SITES | {"answer.md": text})
    assert await paths(index, query) == ["answer.md"]


async def test_words_that_stand_together_beat_the_same_words_apart(indexed):
    index = await indexed({"a.md": "leave early, annual party", "b.md": "early party, annual leave"})
    assert await paths(index, "annual leave") == ["b.md", "a.md"]


async def test_one_document_may_take_every_place(project, sqlite_store):
    manual = "".join(f"# Step {n}\nBleed the boiler valve. {'Wait a while. ' * 12}\n\n" for n in range(3))
    project.write({"manual.md": manual, "memo.md": f"Bleed the boiler. {'Wait a while. ' * 12}", **SITES})
    index = project.index(sqlite_store, rag={"chunk_size": 64})
    assert await paths(index, "bleed boiler valve", top_k=3) == ["manual.md"] * 3
