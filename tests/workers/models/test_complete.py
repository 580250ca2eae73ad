import asyncio
import json

import pytest

from tests.emulators.provider import Call, Hang, Rules, Say
from tests.support.waiting import until
from tests.workers.models.conftest import READ, ask, results
from transom.conversations.messages import Attached, Message, ToolCall
from transom_workers.models.records import NoToolSupport


async def test_text_is_streamed_whole_and_reasoning_is_kept_apart(provider, call, kind):
    provider.script(Say("one two ", reasoning="counting", chunks=2))
    seen = []
    answer = await call(kind, ask(effort="low"), seen.append, reasoning=True)
    assert seen in (["one ", "one two "], ["one two "])
    assert (answer.message.text, answer.message.reasoning, answer.cut_short) == ("one two ", "counting", False)


async def test_reasoning_before_a_tool_call_is_not_passed_off_as_text(provider, call):
    provider.script(Call(("read", {}), text="<think>look it up</think>"))
    message = (await call(prompt=ask(tools=(READ,)))).message
    assert (message.reasoning, message.text) == ("look it up", "")


async def test_usage_is_the_providers_own_and_includes_cached_tokens(provider, call, kind, profile):
    provider.models[profile(kind).model] = Rules(count=lambda _: 3400, cached_share=0.9)
    usage = (await call(kind)).usage
    assert (usage.prompt, usage.cache_read, usage.output) == (3400, 3060, 3)


async def test_missing_usage_is_not_replaced_by_an_estimate(provider, call, kind, profile):
    provider.models[profile(kind).model] = Rules(usage=False)
    assert (await call(kind)).usage is None


async def test_an_answer_that_hits_the_output_limit_says_so(provider, call, kind):
    provider.script(Say("and th", cut_short=True))
    assert (await call(kind)).cut_short


async def test_a_long_run_of_identical_chunks_is_an_answer(provider, call, kind):
    provider.script(Say("| -- " * 150, chunks=150))
    assert (await call(kind)).message.text == "| -- " * 150


async def test_text_that_a_database_would_refuse_is_made_storable(provider, call, kind):
    provider.script(Say("a\0b"))
    assert (await call(kind)).message.text == "a\ufffdb"


@pytest.mark.parametrize(("kind", "wire"), [("compatible", "openai"), ("anthropic",) * 2, ("openai", "responses")])
async def test_a_tool_loop_with_reasoning_runs_on_every_wire(provider, start, profile, kind, wire):
    models = await start(profile(kind, reasoning=True))
    model = models.get(kind)
    provider.script(Call(("read", {"path": "ä"}), ("read", {}), text="Looking.", reasoning="two files"), Say("Done."))
    first = (await models.complete(model, ask(tools=(READ,), effort="high"))).message
    assert [(each.name, json.loads(each.arguments)) for each in first.calls] == [("read", {"path": "ä"}), ("read", {})]
    last = await models.complete(model, ask("hi", first, *results(first), tools=(READ,), effort="high"))
    request = provider.requests[-1]
    assert (last.message.text, last.usage.prompt) == ("Done.", request.prompt_tokens)
    assert (request.wire, request.system, request.tools) == (wire, "Be brief.", ["read"])
    assert request.messages == [("user", "hi"), ("assistant", "Looking."), *[("tool", "contents")] * 2]


async def test_a_compatible_server_gets_the_name_verbatim_and_only_chat_requests(provider, call):
    for name in ("openai/gpt-5.4", "gpt-5.4", "anthropic/claude-sonnet-4-5", "custom_openai/x"):
        await call(prompt=ask(tools=(READ,), effort="high"), model=name, reasoning=True)
        request = provider.requests[-1]
        assert (request.wire, request.model, request.body["reasoning_effort"]) == ("openai", name, "high")


async def test_thinking_goes_back_unchanged_to_its_own_model_and_to_no_other(provider, start, profile):
    models = await start(profile("anthropic"), profile("anthropic", name="b", model="claude-haiku-4-5"), profile())
    history = []
    for name in ("anthropic", "b", "compatible", "anthropic"):
        provider.script(Call(("read", {}), reasoning=f"thoughts of {name}"), Say("ok"))
        history.append(Message("user", "go"))
        for _ in range(2):
            answer = await models.complete(models.get(name), ask(*history, tools=(READ,), effort="low"))
            history += [answer.message, *results(answer.message)]
    last = provider.requests[-1].body
    assert last["thinking"]["budget_tokens"] == 1024
    assert json.dumps(last).count("thoughts of") == json.dumps(last).count("thoughts of anthropic") == 2
    assert provider.refused == []


async def test_claude_can_take_over_another_models_tool_loop(provider, call):
    foreign = Message("assistant", "", calls=(ToolCall("x", "read", "{}"),), origin="other/model")
    await call("anthropic", ask("go", foreign, *results(foreign), "and hurry", tools=(READ,), effort="high"))
    assert "thinking" not in provider.requests[0].body


@pytest.mark.parametrize("model", ["claude-sonnet-4-5", "claude-opus-4-6", "claude-sonnet-5", "claude-next"])
async def test_every_effort_fits_the_output_limit_that_was_asked_for(provider, start, profile, model):
    models = await start(profile("anthropic", model=model, reasoning=True))
    for effort in ("off", "minimal", "low", "medium", "high", "xhigh"):
        for limit in (500, 4096):
            await models.complete(models.get("anthropic"), ask(effort=effort, max_output=limit))
            assert provider.requests[-1].body["max_tokens"] == limit
    assert provider.requests[-1].body["thinking"]["type"] in ("enabled", "adaptive")


@pytest.mark.parametrize(
    ("model", "effort", "sent"),
    [
        ("gpt-5.4", "off", "none"),
        ("gpt-5.4", "minimal", "low"),
        ("gpt-5", "off", "minimal"),
        ("gpt-5", "xhigh", "high"),
        ("o3", "off", "low"),
        ("gpt-4o", "high", None),
    ],
)
async def test_an_effort_becomes_the_nearest_that_the_model_takes(provider, call, model, effort, sent):
    await call("openai", ask(effort=effort), model=model)
    assert provider.requests[0].body.get("reasoning_effort") == sent


async def test_a_damaged_history_is_accepted_by_a_strict_server(provider, call, kind, profile):
    provider.models[profile(kind).model] = Rules(id_pattern="[a-zA-Z0-9]{9}")
    calls = (ToolCall("x" * 83, "no.such tool", '{"path": '), ToolCall("0", "read", "[1]"), ToolCall("1", "read", ""))
    history = [
        Message("assistant", "A reminder."),
        Message("tool", "orphan", call_id="gone"),
        Message("assistant", " ", calls=calls),
        Message("tool", "", call_id="0"),
        Message("user", "steered"),
        Message("tool", "late", call_id="x" * 83),
        Message("assistant", "", calls=(ToolCall("0", "read", '{"n": NaN}'),)),
        Message("tool", "again", call_id="0"),
        Message("assistant", ""),
    ]
    await call(kind, ask(*history, "so?", tools=(READ,), stable=len(history)))
    outputs = [text for role, text in provider.requests[0].messages if role == "tool"]
    assert outputs == ["late", "(no output)", "(No result was recorded.)", "again"]
    assert "orphan" in provider.requests[0].text


async def test_cache_markers_reach_anthropic_only(provider, call, kind):
    step = Message("assistant", "", calls=(ToolCall("a", "read", "{}"),))
    await call(kind, ask("one", Message("assistant", "two"), "three", step, *results(step), tools=(READ,), stable=2))
    assert json.dumps(provider.requests[0].body).count("cache_control") == (3 if kind == "anthropic" else 0)


@pytest.mark.parametrize("vision", [True, False])
async def test_an_image_goes_only_to_a_model_with_vision(provider, call, kind, vision):
    photo = Message("user", "see", attached=(Attached("cat.png", 765, blob="b", media_type="image/png"),))
    await call(kind, ask(photo, images={"b": b"\x89PNG\r\n\x1a\n"}), vision=vision)
    request = provider.requests[0]
    assert (request.images, "cat.png" in request.text) == (int(vision), not vision)


async def test_a_model_that_refuses_tools_still_chats(provider, start, profile):
    provider.models["acme/chat-1"] = Rules(tools=False)
    models = await start(profile())
    step = Message("assistant", "", calls=(ToolCall("a", "read", '{"path": "a"}'),))
    history = ("go", step, *results(step, "4417"), "and?")
    with pytest.raises(NoToolSupport):
        await models.complete(models.get("compatible"), ask(*history, tools=(READ,)))
    assert not models.get("compatible").tools
    await models.complete(models.get("compatible"), ask(*history))
    assert provider.requests[0].last_user == '<attachment name="tool result">\n4417\n</attachment>\n\nand?'


async def test_cancelling_hangs_up_on_the_server(provider, call, kind):
    provider.script(Hang("so far"))
    seen = []
    task = asyncio.create_task(call(kind, on_text=seen.append))
    await until(lambda: seen)
    task.cancel()
    await until(lambda: provider.cancelled == 1)
    assert task.cancelled()


async def test_one_connection_serves_call_after_call(provider, start, profile, kind):
    models = await start(profile(kind))
    provider.respond = lambda _: Say("one two", chunks=2, gap=0.001)
    for _ in range(3):
        await models.complete(models.get(kind), ask())
    assert len(provider.connections) == 1


async def test_more_calls_run_at_once_than_litellm_would_allow(provider, start, profile):
    models = await start(profile())
    gate = asyncio.Event()
    provider.respond = lambda request: Say(request.last_user, gate=gate)
    sent = [str(number) for number in range(501)]
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    answers = asyncio.gather(*(models.complete(models.get("compatible"), ask(text)) for text in sent))
    await until(lambda: provider.served == len(sent))
    gate.set()
    assert [answer.message.text for answer in await answers] == sent
