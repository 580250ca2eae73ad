from contextlib import AsyncExitStack

import pytest

from tests.emulators.provider import Provider
from transom.config.schema import Config, Profile
from transom.conversations.messages import Message
from transom_workers.models import Models, completing
from transom_workers.models.records import Prompt, ToolSpec

READ = ToolSpec("read", "Read a file.", {"type": "object", "properties": {"path": {"type": "string"}}})


def ask(*messages, system="Be brief.", max_output=4096, **fields):
    """A prompt. Plain strings are user messages."""
    messages = tuple(Message("user", each) if isinstance(each, str) else each for each in messages or ["hi"])
    return Prompt(system, messages, max_output, **fields)


def results(message, text="contents"):
    return [Message("tool", text, call_id=call.id) for call in message.calls]


@pytest.fixture(autouse=True)
def _short_backoff(monkeypatch):
    monkeypatch.setattr(completing, "FIRST_BACKOFF_SECONDS", 0.001)


@pytest.fixture
async def provider():
    async with Provider() as provider:
        yield provider


@pytest.fixture
def announced():
    return []


@pytest.fixture
async def start(tmp_path, announced):
    async with AsyncExitStack() as stack:

        async def start(*profiles, **tables):
            models = Models(Config(home=tmp_path, database_url="unused", profiles=profiles, **tables), announced.append)
            stack.push_async_callback(models.aclose)
            await models.start()
            return models

        yield start


@pytest.fixture
def profile(provider):
    """A profile named for the kind of server that the emulator plays for it."""

    def profile(kind="compatible", **fields):
        kinds = {
            "compatible": {"model": "acme/chat-1", "base_url": provider.url + "/v1"},
            "openai": {"model": "gpt-5.4", "provider": "openai", "base_url": provider.url + "/v1"},
            "anthropic": {"model": "claude-sonnet-4-5", "provider": "anthropic", "base_url": provider.url},
        }
        return Profile(**{"name": kind, "api_key": provider.key, **kinds[kind], **fields})

    return profile


@pytest.fixture(params=["compatible", "openai", "anthropic"])
def kind(request):
    """A test that takes this is part of the contract: it runs on the direct back end, and on litellm in two formats."""
    return request.param


@pytest.fixture(params=["compatible", "openai"])
def served(request):
    """Each back end, for what only OpenAI's format offers: embeddings and transcription."""
    return request.param


@pytest.fixture
def call(start, profile):
    """One completion on a fresh profile."""

    async def call(kind="compatible", prompt=None, on_text=None, **fields):
        models = await start(profile(kind, **fields))
        return await models.complete(models.get(kind), prompt or ask(), on_text)

    return call
