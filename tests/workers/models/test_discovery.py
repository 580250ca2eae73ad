import json

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.workers.models.conftest import READ, ask, results
from transom.config.schema import DISCOVERED
from transom_workers.models.routes import ollama_url
from transom_workers.models.servers import discover

SHOWN = {
    "nomic-embed-text:latest": {"capabilities": ["embedding"]},
    "qwen3:4b": {"capabilities": ["completion", "tools"], "model_info": {"qwen3.context_length": 40960}},
}


@pytest.fixture
async def ollama(monkeypatch):
    """The requests that a small stand-in for Ollama gets."""
    requests = []

    async def handle(request):
        body = json.loads(await request.read() or "{}")
        requests.append((request.path, body))
        if request.path == "/api/tags":
            return web.json_response({"models": [{"name": name} for name in SHOWN]})
        if request.path == "/api/show":
            return web.json_response(SHOWN[body.get("model") or body["name"]])
        calls = {"tool_calls": [{"function": {"name": "read", "arguments": {"path": "a"}}}]}
        message = {"content": "hello"} if body["messages"][-1]["role"] == "tool" else {"content": "", **calls}
        end = {"message": {"content": ""}, "done": True, "done_reason": "stop", "prompt_eval_count": 9, "eval_count": 1}
        lines = [{"message": {"role": "assistant", **message}, "done": False}, end]
        return web.Response(text="".join(json.dumps({"model": body["model"], **line}) + "\n" for line in lines))

    app = web.Application()
    app.router.add_route("*", "/api/{name}", handle)
    async with TestServer(app, host="127.0.0.1") as server:
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.port}")
        yield requests


async def test_the_first_key_wins_and_people_are_told(start, announced, monkeypatch, ollama):
    for provider in ("openrouter", "gemini", "openai", "anthropic"):
        variable = f"{provider.upper()}_API_KEY"
        monkeypatch.setenv(variable, "a-key-for-" + provider)
        model = (await start()).get(DISCOVERED)
        assert (model.route.provider, model.route.key) == (provider, "a-key-for-" + provider)
        assert model.prices and model.window >= 200_000 and model.tools
        assert announced[-1].startswith(f"Using {model.name}, because {variable} is set.")
    assert ollama == []


async def test_ollamas_chat_model_is_found_and_given_its_window(start, announced, ollama):
    models = await start(limits={"daily_usd": 1})
    model = models.get(DISCOVERED)
    assert announced[0].startswith("Using qwen3:4b, from Ollama.")
    ollama.clear()
    step = (await models.complete(model, ask(tools=(READ,)))).message
    answer = await models.complete(model, ask("hi", step, *results(step), tools=(READ,)))
    assert (step.calls[0].name, answer.message.text, answer.usage.prompt) == ("read", "hello", 9)
    assert [(path, body["options"]["num_ctx"]) for path, body in ollama] == [("/api/chat", 8192)] * 2


async def test_something_else_on_ollamas_port_leaves_the_builtin_model(provider, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", provider.url)
    profile, advice = await discover()
    assert (profile.provider, profile.model) == ("builtin", "auto")
    assert "ANTHROPIC_API_KEY" in advice


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8080", "http://127.0.0.1:8080"),
        ("[::]", "http://[::1]:11434"),
        ("box:1/ollama", "http://box:1/ollama"),
        ("https://box/", "https://box"),
    ],
)
def test_ollama_host_is_read_in_each_of_its_forms(host, url):
    assert ollama_url(host) == url
