import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transom_workers.models.formats.reasoning import split, visible

quick = settings(derandomize=True, deadline=None, max_examples=200)
PIECES = ["<think>", "</think>", "<thinking>", "</thinking>", "\n</think>\n", "\n", " ", "```", "<", "x", "y"]
tangles = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
prose = st.text("xy `\n", max_size=20)


@pytest.mark.parametrize(
    ("text", "reasoning", "answer"),
    [
        ("<think>a</think>b", "a", "b"),
        ("\n<THINKING>\na\n</THINKING>\n\n    code", "a", "    code"),
        ("<think>a</think> <think>b</think> c", "a\n\nb", "c"),
        ("<think></think>b", "", "b"),
        ("<think>a</think>Write `<think>` then </think>.", "a", "Write `<think>` then </think>."),
        ("<think>never closed", "", "never closed"),
        ("<think>all inside</think>\n", "", "all inside"),
        ("<reasoning>plan</reasoning>Hi", "plan", "Hi"),
        ("<thought>plan</thought>\nHi", "plan", "Hi"),
        ("[THINK]plan[/THINK]Hi", "plan", "Hi"),
        ("◁think▷plan◁/think▷Hi", "plan", "Hi"),
        ("<seed:think>plan</seed:think>Hi", "plan", "Hi"),
        ("<|channel>thought\nplan\n<channel|>Hi", "plan", "Hi"),
        ("<|channel|>analysis<|message|>plan<|end|><|start|>assistant<|channel|>final<|message|>Hi", "plan", "Hi"),
        ("<|START_THINKING|>plan<|END_THINKING|><|START_RESPONSE|>Hi<|END_RESPONSE|>", "plan", "Hi"),
        ("<think>plan</think>\n<answer>\nHi\n</answer>", "plan", "Hi"),
        ("opened by the template\n</think>\n\nb", "opened by the template", "b"),
    ],
)
def test_leading_tags_are_reasoning(text, reasoning, answer):
    assert split(text) == (reasoning, answer)


@pytest.mark.parametrize(
    "text",
    [
        "Models write <think>like this</think> first.",
        "```\n<think>\na\n</think>\nb\n```",
        "```\n</think>\n```",
        "`<think>` opens it",
        "Close it with </think> and go on.",
        "It is 4.\n</think>\n",
        "<thinker> is no tag",
        "```xml\n<reasoning>a</reasoning>\n```",
        "<answer>42</answer>",
        "<th\u0131nk>only looks like one</th\u0131nk>",
        "<thi",
    ],
)
def test_any_other_tag_is_part_of_the_answer(text):
    assert split(text) == ("", text)


@quick
@given(tangles)
def test_no_word_is_lost_and_words_always_leave_an_answer(text):
    reasoning, answer = split(text)
    assert re.findall("[xy]", reasoning + answer) == re.findall("[xy]", text)
    assert answer.strip() or not re.search("[xy]", text)


@quick
@given(
    st.sampled_from(["<think>{}</think>", "<reasoning>{}</reasoning>", "[THINK]{}[/THINK]"]),
    prose,
    prose.filter(str.strip),
)
def test_the_preview_is_always_a_start_of_the_answer(tags, thought, answer):
    text = tags.format(f"{thought}SECRET") + answer
    final = split(text)[1]
    assert all(final.startswith(visible(text[:end])) for end in range(len(text)))
    assert visible(text) == final
    assert final.strip() == answer.strip()
