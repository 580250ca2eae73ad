from scripts.reference import BEGIN, END, configuration, main
from transom.config.keys import every_key, is_table


def test_every_key_is_in_the_reference():
    text = configuration()
    of_tables = {"profiles", "mcp", "groups", "collections", "hooks"}
    names = {key[-1] for key, shape in every_key() if not is_table(shape)} - of_tables
    assert [name for name in names if f"| `{name}` |" not in text] == []


def test_drift_fails_the_check_until_the_page_is_rewritten(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"Intro\n{BEGIN}\nold\n{END}\nOutro\n")
    pages = [(page, lambda: "new")]
    assert [main(arguments, pages) for arguments in (["--check"], ["--check"], [], ["--check"])] == [1, 1, 0, 0]
    assert page.read_text() == f"Intro\n{BEGIN}\n\nnew\n\n{END}\nOutro\n"


def test_a_page_without_markers_is_left_alone(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Intro\n")
    assert (main([], [(page, lambda: "new")]), page.read_text()) == (1, "Intro\n")
