import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transom_workers.models.formats.text_calls import Reading, read, visible
from transom_workers.models.records import ToolSpec

TOOLS = (
    ToolSpec("list", "", {}),
    ToolSpec("read", "", {"properties": {"path": {"type": "string"}, "offset": {"type": "integer"}}}),
)
LIST = '{"name": "list", "arguments": {}}'
READ = '{"name": "read", "arguments": {"path": "7"}}'
LISTING, READING = ("list", {}), ("read", {"path": "7"})


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        (f"<tool_call>{LIST}</tool_call>", [LISTING]),
        (f"\n<tool_call>\n{LIST}\n</tool_call>\n<tool_call>\n{READ}", [LISTING, READING]),
        (f"[TOOL_CALLS] [{LIST}, {READ}]", [LISTING, READING]),
        ('[TOOL_CALLS]list[ARGS]{}[TOOL_CALLS]read[ARGS]{"path": "7"}', [LISTING, READING]),
        ('<|python_tag|>{"name": "read", "parameters": {"path": "7"}}', [READING]),
        ('<function=read>{"path": "7"}</function>', [READING]),
        ("<tool_call>\n<function=list>\n</function>\n</tool_call>", [LISTING]),
        (
            "<tool_call>\n<function=read>\n<parameter=path>\n7\n</parameter>\n"
            "<parameter=offset>\n7\n</parameter>\n</function>\n</tool_call>",
            [("read", {"path": "7", "offset": 7})],
        ),
        (READ, [READING]),
        ('{"name": "read", "arguments": "{\\"path\\": \\"7\\"}"}', [READING]),
        ('<tool_call>{"name": "read", "arguments": {"path": "```\n"}}</tool_call>', [("read", {"path": "```\n"})]),
    ],
)
def test_calls_that_are_the_whole_reply_are_run_and_never_previewed(text, calls):
    reading = read(text, TOOLS)
    assert (reading.text, reading.unparsed) == ("", False)
    assert [(name, json.loads(arguments)) for name, arguments in reading.calls] == calls
    assert not any(visible(text[:end]).strip() for end in range(len(text) + 1))


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"Let me look.\n<tool_call>{LIST}</tool_call>", "Let me look."),
        (f"<tool_call>{LIST}</tool_call> There are two.", "There are two."),
        ('<tool_call>{"name": "exec", "arguments": {}}</tool_call>', ""),
        (f'<tool_call>{LIST}</tool_call><tool_call>{{"name": </tool_call>', ""),
        ('{"name": "exec", "parameters": {}}', ""),
        ("<tool_call>read\n<arg_key>path</arg_key><arg_value>7</arg_value></tool_call>", ""),
        ("<|tool_calls_section_begin|><|tool_call_begin|>functions.list:0<|tool_call_argument_begin|>{}", ""),
        ("<tool_call>" + "[" * 100_000, ""),
    ],
    ids=lambda text: text[:40],
)
def test_any_other_call_is_taken_out_and_reported(text, left):
    assert read(text, TOOLS) == Reading(left, unparsed=True)


def test_no_call_is_run_when_no_tool_was_offered():
    assert read(f"<tool_call>{LIST}</tool_call>", ()) == Reading("", unparsed=True)
    assert read(LIST, ()) == Reading(LIST)


@pytest.mark.parametrize(
    "text",
    [
        f"```\n<tool_call>{LIST}</tool_call>\n```",
        f"```json\n{LIST}\n```",
        f"Write `<tool_call>{LIST}</tool_call>`.",
        "Qwen puts its calls between <tool_call> and </tool_call> tags.",
        "Each call opens with <tool_call>",
        '{"name": "Ada", "born": 1815}',
        '{"name": "read", "description": "Reads.", "parameters": {}}',
        "[]",
    ],
)
def test_code_prose_and_other_json_stay_as_they_are(text):
    assert read(text, TOOLS) == Reading(text)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(["<tool_call>", "</tool_call>", LIST, "`", "```", "\n", "x ", "{"]), max_size=8))
def test_a_reply_is_left_whole_or_run_or_reported(pieces):
    text = "".join(pieces)
    reading = read(text, TOOLS)
    assert [reading.text == text, bool(reading.calls), reading.unparsed].count(True) == 1
    assert not (reading.calls and "x" in text)
