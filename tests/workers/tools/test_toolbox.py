import asyncio
import json
from dataclasses import asdict

import pytest

from tests.workers.tools.rig import ADMIN_IN_GROUP, ANN, OWNER, SECRET, Rig
from transom.conversations.messages import ToolCall
from transom.errors import Refused
from transom_workers.models.records import ToolSpec
from transom_workers.tools import Tool
from transom_workers.tools.base import parse, spec


def test_the_default_tools_are_few_and_small(rig):
    assert rig.names(ANN) == rig.names(OWNER) == ["read", "write", "edit", "list", "send_file", "remember", "web_fetch"]
    tools = rig.toolbox.tools(ANN)
    assert len(json.dumps([{"type": "function", "function": asdict(tool.spec)} for tool in tools])) < 2600
    assert [tool.spec.name for tool in tools if not tool.side_effects] == ["read", "list", "web_fetch"]


async def test_tools_can_be_turned_off(tmp_path):
    assert "web_fetch" not in Rig(tmp_path, web_fetch={"enabled": False}).names(ANN)
    async with Rig(tmp_path, enabled=False, exec={"enabled": True}).running() as rig:
        assert rig.toolbox.tools(OWNER) == ()
        assert "Answer without tools" in await rig(OWNER, "read", path="SOUL.md")


async def test_exec_is_for_admins_even_when_a_call_skips_the_check(tmp_path):
    rig = Rig(tmp_path, exec={"enabled": True})
    assert rig.names(ADMIN_IN_GROUP) == [*rig.names(ANN), "exec"]
    assert (await rig(ANN, "exec", command="true")).startswith("Refused: There is no tool called exec")
    output = await rig.toolbox.call(rig.toolbox.tools(OWNER)[-1], ANN, {"command": "true"})
    assert output.text == "Error: exec is not available here."


@pytest.mark.parametrize(
    ("name", "written", "said"),
    [
        ("no_such_tool", "{}", "The tools are read, write"),
        ("read", '{"path": ', "not valid JSON"),
        ("read", "[" * 100_000, "not valid JSON"),
        ("read", '{"path": "a", "offset": NaN}', "not valid JSON"),
        ("read", '["a"]', "one JSON object"),
        ("read", "", "'path' is a required property. It takes path, offset (optional)"),
        ("read", '{"path": "a", "offset": -1}', "offset: -1 is less than"),
        ("read", json.dumps({"path": ["a" * 9000]}), "is not of type 'string'"),
        ("write", '{"path": "a", "content": "b", "append": true}', "'append' was unexpected"),
    ],
    ids=range(9),
)
def test_a_bad_call_is_explained_briefly(rig, name, written, said):
    with pytest.raises(Refused) as refusal:
        rig.toolbox.check(ANN, ToolCall("1", name, written))
    assert said in str(refusal.value)
    assert len(str(refusal.value)) < 300


def test_the_habits_of_small_models_are_accepted(rig):
    assert rig.toolbox.check(ANN, ToolCall("1", "list", ""))[1] == {}
    assert rig.toolbox.check(ANN, ToolCall("1", "read", '{"path": "a", "offset": null}'))[1] == {"path": "a"}
    assert rig.toolbox.check(ANN, ToolCall("1", "remember", '{"text": "a\nb"}'))[1] == {"text": "a\nb"}


def test_a_schema_cannot_make_us_load_what_it_refers_to(tmp_path):
    (tmp_path / "never.json").write_text("false")
    schema = {"properties": {"a": {"$ref": (tmp_path / "never.json").as_uri()}}}
    assert parse(ToolSpec("t", "", schema), '{"a": 1}', strict=False) == {"a": 1}


async def test_a_crash_becomes_a_result_that_quotes_nothing_and_cancellation_passes(tmp_path, caplog):
    async def run(caller, arguments):
        raise asyncio.CancelledError if arguments["how"] == "cancel" else KeyError(arguments["how"])

    rig = Rig(tmp_path, extra=[Tool(spec("fail", "Fail.", "how"), run)])
    assert await rig(ANN, "fail", how=SECRET) == "Error: fail failed unexpectedly (KeyError)."
    assert "KeyError" in caplog.text
    assert SECRET not in caplog.text
    with pytest.raises(asyncio.CancelledError):
        await rig(ANN, "fail", how="cancel")
