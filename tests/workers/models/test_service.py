import asyncio
import json
import sys

import pytest

from tests.emulators.provider import Fail, Rules, Say, embedding
from tests.workers.models.conftest import ask
from transom.adapter import File
from transom.config.schema import Profile
from transom.conversations.messages import Attached, Message
from transom.errors import ConfigError, Refused, RetryLater
from transom_workers.models.records import Overflow, Usage

# An audit hook sees every connection and name look-up, whichever library makes it.
FRESH_PROCESS = """
import asyncio, json, os, sys
reached = set()
def audit(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        reached.add(args[1][0] if event == "socket.connect" else args[0])
sys.addaudithook(audit)
from transom.config.schema import Config
from transom_workers.models import Models
async def main():
    from transom.adapter import File
    compatible, anthropic = json.loads(sys.argv[1])
    settings = {"home": ".", "database_url": "", "transcription": {"profile": "compatible"}}
    models = Models(Config(profiles=[compatible], **settings), print)
    await models.start()
    await models.check("compatible")
    await models.embed("compatible", "e", ["one"])
    await models.transcribe(File("a.ogg", "audio/ogg", b"OggS"))
    await models.aclose()
    early = "litellm" in sys.modules
    models = Models(Config(profiles=[compatible, anthropic], **settings), print)
    await models.start()
    await models.check("anthropic")
    await models.aclose()
    print(json.dumps([early, sorted(reached), "FROM_DOTENV" in os.environ]))
asyncio.run(main())
"""


async def test_litellm_loads_only_for_a_litellm_name_and_then_offline_and_quietly(provider, profile, tmp_path):
    (tmp_path / ".env").write_text("FROM_DOTENV=1\n")
    profiles = [{**profile(kind).model_dump(), "api_key": provider.key} for kind in ("compatible", "anthropic")]
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", FRESH_PROCESS, json.dumps(profiles), cwd=tmp_path, **pipes
    )
    output, errors = await process.communicate()
    assert errors.decode() == ""
    assert json.loads(output) == [False, ["127.0.0.1"], False]


async def test_traits_come_from_the_profile_then_the_catalogue_then_a_default(start, profile):
    stated = profile("anthropic", name="stated", context_window=10_000, vision=False, input_usd_per_million=6)
    models = await start(profile("anthropic"), stated, profile(), profile("anthropic", name="new", model="claude-9"))
    known, stated, unknown = (models.get(name) for name in ("anthropic", "stated", "compatible"))
    assert (known.window, known.max_output, known.reasoning, known.vision) == (200_000, 16_384, True, True)
    assert (stated.window, stated.max_output, stated.vision) == (10_000, 2500, False)
    assert stated.prices.cache_read == pytest.approx(0.6e-6)
    assert (unknown.window, unknown.tools, unknown.vision, unknown.prices) == (32_768, True, False, None)
    assert models.get("new").prices is None


@pytest.mark.parametrize(
    ("name", "window", "vision"),
    [
        ("anthropic/claude-sonnet-99", 200_000, True),
        ("openrouter/anthropic/claude-sonnet-99.5", 200_000, True),
        ("anthropic/another-makers-model", 32_768, False),
        ("ollama/claude-distilled", 8192, False),
    ],
)
async def test_a_claude_newer_than_the_catalogue_gets_what_every_claude_has(start, name, window, vision):
    model = (await start(Profile(name="p", model=name))).get("p")
    assert (model.window, model.vision, model.prices is None) == (window, vision, "ollama" not in name)


async def test_cached_tokens_are_priced_as_such(start, profile):
    prices = (await start(profile("anthropic"))).get("anthropic").prices
    usage = Usage(prompt=3_000_000, output=1_000_000, cache_read=1_000_000, cache_write=1_000_000)
    assert prices.cost(usage) == pytest.approx(3 + 0.3 + 3.75 + 15)


@pytest.mark.parametrize(
    ("fields", "swap", "sent"),
    [
        ({"model": "anthropic/claude-sonnet-4-5"}, None, "anthropic/claude-sonnet-4-5"),
        ({"model": "gpt-4o"}, None, "openai/gpt-4o"),
        ({"model": "ollama/qwen3"}, None, "ollama_chat/qwen3"),
        ({"model": "openrouter/auto"}, None, "openrouter/openrouter/auto"),
        ({"model": "anthropic/claude-sonnet-4-5"}, "claude-haiku-4-5", "anthropic/claude-haiku-4-5"),
        ({"model": "openrouter/a/b"}, "openai/gpt-4o", "openrouter/openai/gpt-4o"),
    ],
)
async def test_a_name_is_routed_to_its_profiles_provider(start, fields, swap, sent):
    models = await start(Profile(name="p", **fields))
    assert models.body(models.get("p", swap), ask())["model"] == sent


async def test_a_name_with_no_provider_stops_the_start(start):
    with pytest.raises(ConfigError, match=r'"p" names no known provider.*base_url'):
        await start(Profile(name="p", model="antropic/claude"))


async def test_another_model_borrows_the_server_but_not_the_traits(provider, start, profile):
    models = await start(profile(context_window=1000, tools=False))
    other = models.get("compatible", "openai/gpt-4o-mini")
    await models.complete(other, ask())
    assert (other.window, other.tools, provider.requests[0].model) == (128_000, True, "openai/gpt-4o-mini")


async def test_a_dollar_limit_needs_a_price_for_every_model(start, profile):
    priced = profile(input_usd_per_million=1, output_usd_per_million=2)
    await start(priced, Profile(name="local", model="ollama/qwen3"), limits={"daily_usd": 5})
    with pytest.raises(ConfigError, match=r"acme/chat-1.*input_usd_per_million"):
        await start(profile(), limits={"daily_usd_per_user": 5})
    with pytest.raises(ConfigError, match="acme/small"):
        await start(priced, limits={"daily_usd": 5}, context={"compression": {"model": "acme/small"}})


async def test_the_shown_body_is_what_the_server_gets_without_key_or_image_bytes(provider, start, profile):
    models = await start(profile(vision=True))
    model = models.get("compatible")
    await models.complete(model, ask())
    assert models.body(model, ask()) == provider.requests[0].body
    photo = Message("user", "", attached=(Attached("a.png", 765, blob="b", media_type="image/png"),))
    shown = json.dumps(models.body(model, ask(photo, images={"b": bytes(5000)})))
    assert "5,000 bytes left out" in shown
    assert provider.key not in shown + repr(model)


async def test_embeddings_come_back_in_order_across_batches_and_retries(provider, start, profile, served):
    models = await start(profile(served))
    texts = [f"text {number}" for number in range(100)]
    provider.script(Fail(500))
    vectors = await models.embed(served, "acme/embed", texts)
    assert vectors == [embedding(text) for text in texts]
    assert [request.model for request in provider.requests] == ["acme/embed"] * 3


async def test_embeddings_need_no_usage_and_an_empty_text_fails_nothing(provider, start, profile, served):
    provider.models["e"] = Rules(usage=False)
    vectors = await (await start(profile(served))).embed(served, "e", ["one two", ""])
    assert len(vectors) == 2


async def test_embeddings_are_tried_only_as_often_as_the_profile_says(provider, start, profile, served):
    models = await start(profile(served, retries=0))
    provider.script(Fail(500))
    with pytest.raises(RetryLater):
        await models.embed(served, "e", ["one"])
    assert len(provider.requests) == 1


async def test_embeddings_with_no_profile_take_a_litellm_name(provider, start, profile, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", provider.key)
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url + "/v1")
    await (await start(profile())).embed(None, "openai/text-embedding-3-small", ["a"])
    assert provider.requests[0].model == "text-embedding-3-small"


@pytest.mark.parametrize("name", ["whisper-1", "acme/ears"])
async def test_a_voice_note_is_transcribed_whatever_it_was_called(provider, start, profile, served, name):
    models = await start(profile(served), transcription={"profile": served, "model": name})
    provider.script(Fail(500))
    assert await models.transcribe(File("voice", "audio/ogg; codecs=opus", b"OggS")) == provider.transcript
    assert provider.requests[1].body == {"model": name, "filename": "audio.ogg", "data": b"OggS"}


async def test_audio_without_a_transcription_profile_names_the_fix(start, profile):
    with pytest.raises(Refused, match=r"\[transcription\]"):
        await (await start(profile())).transcribe(File("a.ogg", "audio/ogg", b"OggS"))


async def test_a_check_makes_one_small_call(provider, start, profile):
    report = await (await start(profile())).check("compatible")
    assert report == "acme/chat-1 answers, window 32,768 tokens (assumed; set context_window in the profile), tools"
    assert [request.body["max_tokens"] for request in provider.requests] == [1024]


async def test_a_model_that_only_thinks_in_the_room_it_has_passes_the_check(provider, start, profile):
    provider.script(Say("", reasoning="on and on", cut_short=True))
    assert "answers" in await (await start(profile())).check("compatible")


@pytest.mark.parametrize(
    ("fields", "like"),
    [
        ({"model": "azure/Prod_gpt-5.4-mini-eu"}, "azure/gpt-5.4-mini"),
        ({"model": "azure/gpt-4", "base_model": "gpt-5.4"}, "azure/gpt-5.4"),
    ],
)
async def test_an_azure_deployment_is_treated_as_the_model_behind_it(provider, start, fields, like):
    server = {"provider": "azure", "base_url": provider.url, "api_key": provider.key}
    models = await start(Profile(name="deployed", **fields, **server), Profile(name="plain", model=like, **server))
    deployed, plain = models.get("deployed"), models.get("plain")
    assert (deployed.window, deployed.prices, deployed.reasoning) == (plain.window, plain.prices, True)
    await models.complete(deployed, ask(effort="high"))
    sent = provider.requests[0].body
    assert (sent["reasoning_effort"], sent["max_completion_tokens"]) == ("high", 4096)


async def test_an_embedding_batch_that_llama_server_finds_too_large_is_an_overflow(provider, start, profile, served):
    """The index halves a batch on this error, and gives up on any other."""
    provider.script(Fail(500, "input (900 tokens) is too large to process. increase the physical batch size"))
    with pytest.raises(Overflow):
        await (await start(profile(served))).embed(served, "e", ["one", "two"])
    assert len(provider.requests) == 1
