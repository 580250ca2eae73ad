"""Servers that want their requests otherwise, and the sampling parameters that each takes."""

import pytest

from tests.emulators.provider import Call, Fail, Rules, Say
from tests.workers.models.conftest import READ, ask, results
from transom.config.schema import Profile
from transom.errors import Refused
from transom.programs import Sampling
from transom_workers.models.routes import route_for

NAME = "acme/chat-1"
SAMPLING = {"temperature": 0.2, "top_p": 0.9, "seed": 7}


def sampling_of(request):
    return {name: request.body[name] for name in SAMPLING if name in request.body}


async def test_azures_reasoning_model_refuses_each_field_only_once(provider, start, profile):
    provider.models[NAME] = Rules(reasons=True)
    models = await start(profile(base_url=f"{provider.url}/openai/v1/", retries=0, **SAMPLING))
    model = models.get("compatible")
    for _ in range(2):
        answer = await models.complete(model, ask())
        assert (answer.message.text, answer.left_off, len(provider.refused)) == ("re: hi", ("temperature", "top_p"), 3)
    assert provider.requests[-1].body == models.body(model, ask())
    assert provider.requests[-1].body["max_completion_tokens"] == 4096
    await models.complete(model, ask(sampling=Sampling(temperature=1)))
    assert sampling_of(provider.requests[-1]) == {"temperature": 1, "seed": 7}


async def test_mistrals_chunks_are_read_and_its_reasoning_is_not_sent_back(provider, start, profile):
    models = await start(profile(base_url=f"{provider.url}/mistral/v1", retries=0))
    provider.script(Call(("read", {}), reasoning="I should look."), Say("It is blue.", chunks=3))
    model = models.get("compatible")
    step = (await models.complete(model, ask(tools=(READ,), sampling=Sampling(seed=1)))).message
    answer = await models.complete(model, ask("hi", step, *results(step), tools=(READ,), sampling=Sampling(seed=2)))
    assert (step.reasoning, answer.message.text, answer.left_off) == ("I should look.", "It is blue.", ("seed",))
    assert provider.refused == ["seed", "stream_options"] and answer.usage


async def test_an_output_limit_is_lowered_to_the_one_that_the_server_names(provider, start, profile):
    provider.models[NAME] = Rules(max_output=2000)
    models = await start(profile())
    for _ in range(2):
        await models.complete(models.get("compatible"), ask())
    assert ([each.body["max_tokens"] for each in provider.requests], len(provider.refused)) == ([2000, 2000], 1)


async def test_a_change_that_does_not_help_is_not_kept(provider, start, profile):
    models = await start(profile(**SAMPLING))
    provider.script(Fail(400, "Unknown parameter: seed"), Fail(400, "No."))
    with pytest.raises(Refused):
        await models.complete(models.get("compatible"), ask())
    await models.complete(models.get("compatible"), ask())
    assert sampling_of(provider.requests[-1]) == SAMPLING


@pytest.mark.parametrize(
    ("kind", "model", "prompt", "taken"),
    [
        ("compatible", NAME, ask(), "temperature top_p seed"),
        ("openai", "gpt-4o", ask(), "temperature top_p seed"),
        ("openai", "gpt-5.4", ask(effort="high"), "seed"),
        ("openai", "gpt-5.4", ask(effort="high", tools=(READ,)), ""),
        ("anthropic", "claude-sonnet-4-5", ask(), "top_p"),
        ("anthropic", "claude-sonnet-4-6", ask(effort="high"), "top_p"),
        ("anthropic", "claude-sonnet-5", ask(), ""),
    ],
)
async def test_each_sampling_parameter_is_either_sent_or_reported(provider, call, kind, model, prompt, taken):
    answer = await call(kind, prompt, model=model, **SAMPLING)
    sent = sampling_of(provider.requests[-1])
    assert answer.left_off == tuple(name for name in SAMPLING if name not in sent)
    assert sent == {name: SAMPLING[name] for name in taken.split()}


async def test_extra_fields_arrive_as_they_were_written(provider, call, kind):
    provider.models["m"] = Rules(own_fields=("top_k", "template"))
    extra = {"top_k": 20, "template": {"think": False}}
    await call(kind, model="m", extra_body=extra)
    assert provider.requests[0].body.items() >= extra.items()


async def test_gemini_takes_sampling_and_extra_fields_in_its_own_form(provider, call):
    server = {"provider": "gemini", "base_url": provider.url + "/v1beta", "model": "gemini-2.5-flash"}
    answer = await call(**server, **SAMPLING, extra_body={"generationConfig": {"topK": 3}})
    sent = provider.requests[-1].body["generationConfig"]
    assert sent.items() >= {"temperature": 0.2, "top_p": 0.9, "topK": 3}.items()
    assert answer.left_off == (() if "seed" in sent else ("seed",))


@pytest.mark.parametrize(("effort", "shown"), [(None, "Let me see."), ("max", "Let me see."), ("off", "")])
async def test_a_claude_that_thinks_unasked_shows_it(provider, call, effort, shown):
    provider.script(Say("Yes.", reasoning="Let me see."))
    answer = await call("anthropic", ask(effort=effort), model="claude-sonnet-5")
    assert answer.message.reasoning == shown
    assert provider.requests[0].body.get("output_config") == ({"effort": "max"} if effort == "max" else None)


async def test_an_effort_that_is_too_high_steps_down(provider, call):
    provider.respond = lambda request: (
        Say("a") if request.body.get("reasoning_effort") in ("high", None) else Fail(400, "Invalid reasoning_effort")
    )
    await call(prompt=ask(effort="max"), reasoning=True)
    assert [request.body.get("reasoning_effort") for request in provider.requests] == ["max", "xhigh", "high"]


async def test_openrouter_is_known_by_its_list_of_models(provider, call):
    provider.models["anthropic/claude-sonnet-5"] = Rules()
    await call(base_url=f"{provider.url}/api/v1", model="anthropic/claude-sonnet-5")
    assert "cache_control" in provider.requests[0].body["messages"][0]["content"][0]


@pytest.mark.parametrize(
    ("address", "key"), [("https://api.openai.com/v1", "ours"), ("https://api.openai.com.example/v1", "no-key")]
)
def test_a_key_from_the_environment_goes_only_to_its_provider(monkeypatch, address, key):
    monkeypatch.setenv("OPENAI_API_KEY", "ours")
    assert route_for(Profile(name="p", model="m", base_url=address), "m", provider_of=None).key == key
