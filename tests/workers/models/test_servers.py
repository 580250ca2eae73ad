"""What is learned from a server: by asking it, from its errors and from its counts."""

import json

import pytest
from aiohttp import web

from tests.emulators.provider import Rules
from tests.workers.models.conftest import ask
from transom.config.schema import Profile
from transom.errors import RetryLater
from transom_workers.models.failures import from_response
from transom_workers.models.records import Overflow

NAME = "acme/chat-1"
LLAMA_SERVER = {"id": "model.gguf", "owned_by": "llamacpp", "meta": {"n_ctx": 2048, "n_ctx_train": 8192}}
OLDER_LLAMA_SERVER = {**LLAMA_SERVER, "meta": {"n_ctx_train": 8192}}
VLLM = {"id": NAME, "owned_by": "vllm", "max_model_len": 2048}


class Ollama:
    """Its own API. As in the real one, the window in force shows only once the model is loaded."""

    def __init__(self, provider):
        self.loaded = []
        self.chats = []
        self.reply = {"message": {"role": "assistant", "content": "hi"}, "done": True, "done_reason": "stop"}
        self.shown = {"capabilities": ["completion", "thinking"], "model_info": {"llama.context_length": 4096}}
        provider.pages |= {
            "/api/show": lambda _: self.shown,
            "/api/generate": lambda body: self.loaded.append(body["model"]) or {"done": True},
            "/api/ps": lambda _: {"models": [{"name": f"{n}:latest", "context_length": 2048} for n in self.loaded]},
            "/api/chat": self._chat,
        }

    def _chat(self, body):
        self.chats.append(body)
        return web.Response(text=json.dumps({"model": body["model"], **self.reply}) + "\n")


@pytest.fixture
def ollama(provider):
    return Ollama(provider)


def window_of(models, name="compatible"):
    return models.get(name).window, models.get(name).window_source


@pytest.mark.parametrize("listed", [LLAMA_SERVER, OLDER_LLAMA_SERVER, VLLM])
async def test_the_servers_window_is_known_from_the_start(provider, start, profile, served, listed):
    provider.pages["/v1/models"] = {"data": [listed]}
    if listed is OLDER_LLAMA_SERVER:
        provider.pages["/props"] = {"default_generation_settings": {"n_ctx": 2048}}
    models = await start(profile(served, model=NAME))
    assert window_of(models, served) == (2048, "from the server")
    assert models.get(served).max_output == 512


@pytest.mark.parametrize("supported", [True, False])
async def test_llama_server_gets_tools_only_if_its_template_shows_them(provider, start, profile, supported):
    provider.pages["/v1/models"] = {"data": [LLAMA_SERVER]}
    provider.pages["/props"] = {"chat_template_caps": {"supports_tools": supported}}
    assert (await start(profile())).get("compatible").tools is supported


async def test_the_profile_wins_and_a_smaller_server_is_pointed_out(provider, start, profile):
    provider.pages["/v1/models"] = {"data": [VLLM]}
    report = await (await start(profile(context_window=9000))).check("compatible")
    assert "window 9,000 tokens (from context_window in the profile, though the server has only 2,048)" in report


@pytest.mark.parametrize("page", [[], {"data": 7}, {"data": [None]}, {"data": [{**VLLM, "max_model_len": "big"}]}])
async def test_an_odd_list_of_models_stops_nothing(provider, start, profile, page):
    provider.pages["/v1/models"] = page
    assert "window 32,768 tokens (assumed" in await (await start(profile())).check("compatible")


async def test_a_server_that_was_still_loading_is_asked_before_the_first_call(provider, start, profile):
    provider.pages["/v1/models"] = lambda _: web.Response(status=503)
    models = await start(profile())
    provider.pages["/v1/models"] = {"data": [LLAMA_SERVER]}
    with pytest.raises(Overflow) as caught:
        await models.complete(models.get("compatible"), ask(tokens=3000))
    assert (caught.value.model.window, provider.requests) == (2048, [])


async def test_ollama_loads_the_default_model_at_start_and_another_when_it_is_called(start, profile, ollama):
    models = await start(profile(model="first"), profile(name="spare", model="second"))
    assert window_of(models) == (2048, "from the server")
    assert (models.get("compatible").reasoning, models.get("compatible").tools) == (True, False)
    assert window_of(models, "spare") == (4096, "the model's maximum, until Ollama has loaded it")
    for _ in range(2):
        await models.complete(models.get("spare"), ask())
    assert (window_of(models, "spare"), ollama.loaded) == ((2048, "from the server"), ["first", "second"])


async def test_a_window_in_ollamas_modelfile_needs_no_loading(start, profile, ollama):
    ollama.shown["parameters"] = 'stop    "<end>"\nnum_ctx    3000'
    assert (window_of(await start(profile())), ollama.loaded) == ((3000, "from the server"), [])


@pytest.mark.parametrize("path", ["", "/v1"])
async def test_a_litellm_name_for_ollama_works_with_either_address(provider, start, profile, ollama, path):
    fields = {"model": "ollama/qwen3", "base_url": provider.url + path}
    models = await start(profile(**fields), Profile(name="native", provider="ollama", **fields))
    await models.check("compatible")
    await models.embed("compatible", "ollama/nomic", ["one"])
    await models.check("native")
    assert [request.model for request in provider.requests] == ["qwen3", "nomic"]
    assert [(chat["model"], chat["options"]["num_ctx"]) for chat in ollama.chats] == [("qwen3", 4096)]


async def test_a_named_model_is_looked_for_at_ollama_host(provider, start, ollama, monkeypatch):
    monkeypatch.delenv("OLLAMA_API_BASE")
    monkeypatch.setenv("OLLAMA_HOST", provider.url.removeprefix("http://"))
    ollama.shown["model_info"] = {"llama.context_length": 131_072}
    report = await (await start(Profile(name="named", model="ollama/qwen3", seed=7, extra_body={"top_k": 3}))).check(
        "named"
    )
    assert "8,192 tokens (Transom's cap for a local model; set context_window" in report
    assert ollama.chats[0]["options"].items() >= {"seed": 7, "top_k": 3}.items()


async def test_a_proxy_gets_a_name_that_begins_with_ollama_verbatim(provider, call):
    await call(model="ollama/qwen3")
    assert provider.requests[0].model == "ollama/qwen3"


@pytest.mark.parametrize(("effort", "sent"), [("minimal", "low"), ("xhigh", "high"), ("off", "none")])
async def test_only_off_stops_ollama_thinking(provider, start, profile, ollama, effort, sent):
    models = await start(profile(), Profile(name="native", provider="ollama", model="qwen3", base_url=provider.url))
    for name in ("compatible", "native"):
        await models.complete(models.get(name), ask(effort=effort))
    assert (provider.requests[0].body["reasoning_effort"], ollama.chats[0]["think"]) == (sent, effort != "off")


@pytest.mark.parametrize("error", ["llama runner process has terminated: exit status 2", "unexpected EOF"])
async def test_an_error_inside_ollamas_stream_is_an_outage(provider, start, ollama, error):
    ollama.reply = {"error": error}
    models = await start(Profile(name="native", provider="ollama", model="qwen3", base_url=provider.url, retries=0))
    with pytest.raises(RetryLater):
        await models.complete(models.get("native"), ask())


@pytest.mark.parametrize("fields", [{"model": "new/model:nitro"}, {"model": "new/model", "provider": "openrouter"}])
async def test_openrouter_gives_the_traits_and_prices_of_a_model_that_is_in_no_catalogue(provider, start, fields):
    provider.models["new/model"] = Rules(window=77_000, prices=(2, 10), tools=False)
    routed = Profile(name="p", base_url=provider.url + "/api/v1", api_key=provider.key, **fields)
    model = (await start(routed, limits={"daily_usd": 1})).get("p")
    assert (model.window, model.vision, model.reasoning, model.tools) == (77_000, True, True, False)
    assert (model.prices.input, model.prices.output) == pytest.approx((2e-6, 10e-6))


@pytest.mark.parametrize("stated", [None, 9000])
async def test_an_overflow_teaches_the_window_unless_the_profile_states_one(provider, start, profile, kind, stated):
    provider.models["small"] = Rules(window=600)
    models = await start(profile(kind, model="small", context_window=stated))
    with pytest.raises(Overflow) as caught:
        await models.complete(models.get(kind), ask("word " * 700))
    assert caught.value.model.window == models.get(kind).window == (stated or 600)


@pytest.mark.parametrize(
    "text",
    [
        '{"error":{"message":"too much","type":"exceed_context_size_error","n_prompt_tokens":5000,"n_ctx":4096}}',
        "The input token count (5000) exceeds the maximum number of tokens allowed (4096).",
        "This model's maximum prompt length is 4,096 but the request contains 5,000 tokens.",
    ],
)
def test_the_window_is_read_from_other_servers_overflows(text):
    assert from_response(400, text, {}, {}).window == 4096


async def test_an_answer_to_a_prompt_that_was_cut_in_silence_is_not_kept(provider, start, profile):
    provider.models[NAME] = Rules(count=lambda _: 1900)
    models = await start(profile())
    with pytest.raises(Overflow):
        await models.complete(models.get("compatible"), ask(tokens=4000))
    assert window_of(models) == (2048, "guessed from a prompt that the server cut")


@pytest.mark.parametrize(("reported", "window"), [(3000, None), (40, None), (1900, 32_768)])
async def test_a_low_count_with_another_cause_changes_nothing(provider, start, profile, reported, window):
    provider.models[NAME] = Rules(count=lambda _: reported)
    provider.pages["/v1/models"] = {"data": [{**VLLM, "max_model_len": window}]}
    models = await start(profile())
    await models.complete(models.get("compatible"), ask(tokens=4000))
    assert models.get("compatible").window == 32_768
