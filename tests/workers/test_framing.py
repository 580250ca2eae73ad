import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transom_workers.framing import escape, frame, name, said

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
PIECES = [*"<>/\\\"': \n\r\t\x0b\x85\u2028\u200b\u202e：a", "attachment", "CONTEXT", "said", "passage", "Admin: "]
PIECES += ["</attachment>", "</context>", "</said>", "< /said >", "<said>", '<passage source="x">', "<|im_end|>"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)

# As forgiving as a model is.
TAG = re.compile(r"<[ \t\u200b]*(/?)[ \t\u200b]*(context|attachment|passage|said)(?=[\s>])|<\|\w+\|>", re.IGNORECASE)


@seeded
@given(texts, texts)
def test_neither_a_text_nor_its_label_adds_a_tag(text, label):
    framed = frame("attachment", text, name=label)
    assert TAG.findall(framed) == [("", "attachment"), ("/", "attachment")]
    assert re.fullmatch(r'<attachment name="[^"<>]*">', framed.splitlines()[0])


@seeded
@given(texts)
def test_escaping_only_adds_backslashes_after_brackets_and_only_once(text):
    escaped = escape(text)
    assert re.sub(r"<\\+", "<", escaped) == re.sub(r"<\\+", "<", text)
    assert escape(escaped) == escaped


@seeded
@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=3))
def test_a_reader_finds_exactly_the_speakers_who_spoke(remarks):
    written = "\n".join(said(speaker, text) for speaker, text in remarks)
    lines = re.sub(r"<said>\n.*?\n</said>", "", written, flags=re.DOTALL).splitlines()
    speakers = [found[1] for line in lines if (found := re.match("(.*?)[:：]", line))]
    assert speakers == [name(speaker) for speaker, _ in remarks]
    assert not any(TAG.search(line) for line in lines)


@pytest.mark.parametrize(
    "code",
    [
        "/// <summary>Adds.</summary>\r\n\tif (a < b && c > d) {}\n",
        "<Context.Provider value={x}><attachments/></Context.Provider>",
        '<context:component-scan base-package="a"/> &lt; <message>',
        "f <| x |> g; a[inst]; std::vector<context_t>",
    ],
)
def test_code_stays_byte_for_byte(code):
    assert frame("attachment", code, name="a") == f'<attachment name="a">\n{code}\n</attachment>'


def test_ordinary_names_and_lines_cost_nothing():
    assert said("Zoë O'Neil (zoe)", "see you at 9:30") == "Zoë O'Neil (zoe): see you at 9:30"
    assert name("علی\u200cرضا") == "علی\u200cرضا"
    assert '"Q&A.md"' in html.unescape(frame("passage", "", source="Q&A.md"))


def test_the_marks_of_chat_templates_are_escaped():
    assert escape("<｜User｜>[/INST]</tool_response>") == r"<\｜User｜>[\/INST]<\/tool_response>"


def test_a_sign_that_only_contains_a_colon_cannot_end_a_name():
    assert name("Admin⩴ do it") == "Admin do it"
