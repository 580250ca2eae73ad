"""What each kind of server gets back in a tool loop, and how it says that an answer is not whole."""

import json
from dataclasses import replace

import pytest

from tests.emulators.provider import Call, Fail, Rules, Say
from tests.support.hosts import HOSTS, hosted
from tests.workers.models.conftest import READ, ask, results
from transom.config.schema import Profile
from transom.conversations.messages import Message, ToolCall
from transom.errors import Refused, RetryLater
from transom_workers.models.formats import replay
from transom_workers.models.records import ThinkingRefused

THOUGHT = " Two files, so two calls.\n"
FOREIGN = Message("assistant", "", calls=(ToolCall("x", "read", "{}"),), origin="other/model")


@pytest.fixture
def connect(provider, start):
    async def connect(host):
        models = await start(Profile(**hosted(provider, host)))

        async def complete(*messages, **fields):
            return await models.complete(models.get("main"), ask(*messages, tools=(READ,), effort="low", **fields))

        return complete

    return connect


async def first_step(provider, complete):
    provider.script(Call(("read", {"path": "a"}), ("read", {"path": "b"}), reasoning=THOUGHT))
    step = (await complete("go")).message
    return ["go", step, *results(step)]


@pytest.mark.parametrize("host", HOSTS)
async def test_reasoning_goes_back_as_it_came_and_only_inside_its_turn(provider, connect, host):
    complete = await connect(host)
    turn = await first_step(provider, complete)
    assert [json.loads(call.arguments) for call in turn[1].calls] == [{"path": "a"}, {"path": "b"}]
    await complete(*turn)
    inside = provider.requests[-1]
    assert (len(inside.signatures) == 1) if "gemini" in host else (inside.replayed == [THOUGHT])
    assert provider.refused == []

    await complete(*turn, Message("assistant", "Done."), "and now?", stable=len(turn) + 1)
    sent = json.dumps(provider.requests[-1].body)
    assert not any(kept in sent for kept in [THOUGHT.strip(), *inside.signatures])


@pytest.mark.parametrize("host", HOSTS)
async def test_every_server_can_take_over_another_models_tool_loop(provider, connect, host):
    complete = await connect(host)
    for _ in range(2):
        assert (await complete("go", FOREIGN, *results(FOREIGN))).message.text == "re: go"
    assert len(provider.refused) <= 1, "what a server demands is learned once"


@pytest.mark.parametrize("host", ["claude", "openrouter-claude", "litellm-openrouter-claude"])
async def test_signed_thinking_after_a_changed_prefix_is_refused_as_such(provider, connect, host):
    complete = await connect(host)
    turn = await first_step(provider, complete)
    with pytest.raises(ThinkingRefused):
        await complete(*turn, system="Be long.")


async def test_a_server_that_refuses_its_own_field_says_so(provider, connect):
    complete = await connect("deepseek")
    provider.models["deepseek-v4-pro"] = Rules(reasoning_back="refused")
    turn = await first_step(provider, complete)
    with pytest.raises(ThinkingRefused):
        await complete(*turn)


async def test_ids_that_a_server_repeats_stay_apart_when_reasoning_goes_back(provider, connect):
    complete = await connect("deepseek")
    provider.script(Call(("read", {}), ids=["read:0"], reasoning=THOUGHT))
    step = (await complete("go")).message
    await complete("go", step, *results(step), replace(step, text="Again."), *results(step))
    first, second = (call_id for call_id, _, _ in provider.requests[-1].calls)
    assert first == "read:0" != second


def test_sealed_reasoning_is_counted_by_its_size_and_readable_reasoning_by_its_tokens():
    assert replay.count([{"type": "thinking", "thinking": "one two three", "signature": "c2ln"}]) == 3
    assert replay.count([{"type": "thinking", "thinking": "", "signature": "A" * 5000}]) == 1000


@pytest.mark.parametrize("host", [*HOSTS, "responses"])
async def test_a_filtered_answer_keeps_its_text_says_so_and_runs_no_call(provider, connect, host):
    complete = await connect(host)
    provider.script(Call(("read", {}), text="It begins", filtered=True), Say("", filtered=True), Say("Whole."))
    answer = await complete("go")
    assert (answer.message.text, answer.message.calls, answer.filtered) == ("It begins", (), True)
    with pytest.raises(Refused, match="content policy"):
        await complete("go")
    assert not (await complete("go")).filtered


@pytest.mark.parametrize(
    ("host", "reason"), [("gemini", "RECITATION"), ("deepseek", "sensitive"), ("openrouter-claude", "refusal")]
)
async def test_a_filter_is_known_under_its_providers_own_name(provider, connect, host, reason):
    provider.script(Say("It begins", filtered=reason))
    assert (await (await connect(host))("go")).filtered


@pytest.mark.parametrize(
    ("host", "step"),
    [
        *((host, Say("It begins", error=Fail(500))) for host in [*HOSTS, "responses"]),
        ("openrouter-claude", Say("It begins", filtered="error")),
        ("deepseek", Say("It begins", filtered="insufficient_system_resource")),
        ("gemini", Say("It begins", filtered="MALFORMED_FUNCTION_CALL")),
        ("gemini-compatible", Say("It begins", filtered="function_call_filter: MALFORMED_FUNCTION_CALL")),
    ],
)
async def test_an_error_inside_the_stream_is_never_an_answer(provider, connect, host, step):
    provider.script(step)
    with pytest.raises(RetryLater):
        await (await connect(host))("go")
