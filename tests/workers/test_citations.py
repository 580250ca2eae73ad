import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from transom.conversations.messages import Message
from transom.knowledge.sources import Location, Source
from transom_workers import citations

OFFERED = [Source(f"File {number}", "text", number) for number in (1, 2, 3)]


def cite(text):
    return citations.citing(Message("assistant", text), OFFERED)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Thirty days [2].", [2]),
        ("Thirty days[3][1], and again [3].", [1, 3]),
        ("Both say so [1, 3].", [1, 3]),
        ("All do [1-3].", [1, 2, 3]),
        ("三十天【2】。", [2]),
        ("It is the team's[^2].", [2]),
        ("Nothing has that number [9], nor [0] or [2024].", []),
        ("Use `items[1]` or ``x = `[2]` ``.", []),
        ("Then a[1] and m[2][3] are swapped.", []),
        ("```py\nitems[1]\n```\nSo [2].", [2]),
        ("- Run:\n  ~~~\n  items[1]\n  ~~~\n- Done [3].", [3]),
        ("1. Run:\n   ```\n   > items[1]\n   ```\n\n    Done [3].", [3]),
        ("> ```\n> items[1]\nSo [2].", [2]),
        ("Like this:\n\n    items[1]\n", []),
        ("Cut short [2]:\n```\nitems[1]", [2]),
        ("A lone ` tick.\n\nThen [1].\n\nAnd another `.", [1]),
    ],
)
def test_what_counts_as_a_citation(text, numbers):
    assert [source.number for source in cite(text).sources] == numbers


def test_a_later_turn_reads_an_answer_without_its_numbers():
    assert citations.without_numbers(cite("Thirty days [1][2]. See `x[1]`.")) == "Thirty days. See `x[1]`."
    assert citations.without_numbers(cite("[1]")).strip()


def test_an_address_that_the_model_gave_a_number_is_dropped():
    text = "See [9](https://made.up/x) and [the wiki](https://wiki.example.org)."
    assert citations.unlinked(text) == "See [9] and [the wiki](https://wiki.example.org)."


@pytest.mark.parametrize(
    "text",
    [
        "[1](HTTP://made.up)",
        "[1](<https://made.up>)",
        '[1](https://made.up "Handbook")',
        "[1](https://made.up/a_(b))",
        "[1](https://made.up)(https://made.up)",
        "[1](\nhttps://made.up)",
        "plan b[1](<https://made.up>)",
    ],
)
def test_no_way_of_writing_a_link_makes_one_of_a_citation(text):
    shown = MarkdownIt().render(citations.unlinked(text))
    assert "[1]" in shown and "<a" not in shown


def inside(first, later, lines):
    return [first + lines[0], *(later + line for line in lines[1:]), ""]


CITED = "cited [1]"
BLOCKS = [[CITED], [f"# {CITED}"], ["", f"    {CITED}"], ["```", f"> {CITED}", "", "``", "```"], ["~~~py", CITED]]
documents = st.recursive(
    st.sampled_from(BLOCKS),
    lambda blocks: (
        st.builds(list.__add__, blocks, blocks)
        | blocks.map(lambda lines: inside("> ", "> ", lines))
        | blocks.map(lambda lines: inside("- ", "  ", ["item", *lines]))
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(documents)
def test_code_blocks_are_where_a_full_parser_finds_them(lines):
    text = "\n".join(lines)
    prose = "".join(token.content for token in MarkdownIt().parse(text) if token.type == "inline")
    linked = text.replace(CITED, f"{CITED}(https://made.up)")
    assert citations.unlinked(linked).count("made.up") == text.count(CITED) - prose.count(CITED)


def test_a_passage_keeps_its_number_and_a_resumed_turn_counts_on():
    numbering = citations.Numbering()
    numbering.resume([Source("A", "first", 4, "a.md", score=2.0)])
    assert numbering.add(Source("B", "second", path="b.md")).number == 5
    assert numbering.add(Source("A", "first", path="a.md", score=0.5)).number == 4


def test_a_title_and_an_address_cannot_break_out_of_their_link():
    source = Source(
        "x](https://evil.test)\n# *y*", "", 1, where=Location("page", 3, 3), url="https://a.test/b (1)>.pdf"
    )
    assert MarkdownIt().renderInline(source.markdown) == (
        '[1] <a href="https://a.test/b%20%281%29%3E.pdf">x](https://evil.test) # *y*</a>, page 3'
    )


@pytest.mark.parametrize("filler", ["- a\n" * citations.MOST_LINES, "a " * citations.MOST_CHARACTERS], ids=len)
def test_the_far_end_of_an_enormous_answer_is_left_as_it_is(filler):
    answer = cite(f"So [1]. {filler}\n\nAnd [2].")
    assert [source.number for source in answer.sources] == [1]
    assert citations.without_numbers(answer) == f"So. {filler}\n\nAnd [2]."
