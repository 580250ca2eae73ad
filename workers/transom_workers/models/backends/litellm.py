"""Every provider that litellm knows. Making the first back end imports litellm, so do it off the event loop."""

import gc
import logging
import os
import sys
import threading
import warnings
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import cache, partial
from typing import Any, ClassVar

import aiohttp
import httpx
import httpx2

from transom.adapter import File
from transom.programs import Sampling
from transom_workers.models import traits
from transom_workers.models.backends.protocol import Finish, Json, StreamEvent
from transom_workers.models.failures import Failure, from_response
from transom_workers.models.formats.chunks import read_chunk, read_embeddings
from transom_workers.models.records import Model
from transom_workers.models.routes import COMPATIBLE, OLLAMA

_ENVIRONMENT = {
    # No downloads of price lists, header tables or tokenizers, and no reading of a stray .env file.
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_MODE": "PRODUCTION",
    # Retries are ours. For embeddings, litellm reads max_retries=0 as "not given" and takes this instead.
    "DEFAULT_MAX_RETRIES": "0",
    # A table or a ruler repeats itself honestly. A real loop ends at the output limit.
    "REPEATED_STREAMING_CHUNK_LIMIT": str(sys.maxsize),
    # Workers bound their own concurrency; a second queue here would look like a silent model.
    "AIOHTTP_CONNECTOR_LIMIT": "100000",
    "AIOHTTP_CONNECTOR_LIMIT_PER_HOST": "100000",
    "AIOHTTP_KEEPALIVE_TIMEOUT": "120",
}
_NO_CONNECTION = (httpx.ConnectError, httpx.ConnectTimeout, aiohttp.ClientConnectorError)
_LOST_CONNECTION = (httpx.TransportError, httpx2.TransportError, aiohttp.ClientPayloadError)
_importing = threading.Lock()


class LiteLLMBackend:
    _open: ClassVar[set["LiteLLMBackend"]] = set()
    """litellm's connections belong to the process, so the last back end to close is the one that closes them."""

    def __init__(self) -> None:
        with _importing:
            os.environ.update(_ENVIRONMENT)  # Each time, because litellm reads some of them on every call.
            self._litellm = _import_litellm()
        self._open.add(self)

    async def aclose(self) -> None:
        self._open.discard(self)
        if not self._open:
            await self._litellm.close_litellm_async_clients()
            self._litellm.in_memory_llm_clients_cache.flush_cache()

    def provider_of(self, name: str) -> str | None:
        prefix, slash, _ = name.partition("/")
        if slash and prefix in self._litellm.provider_list:
            return prefix
        try:
            return str(self._litellm.get_llm_provider(name)[1])
        except self._litellm.BadRequestError:
            return None

    def register(self, model: Model) -> None:
        """On every call to a model that it does not know, litellm searches its whole catalogue many times over."""
        route = model.route
        if traits.entry(route.litellm_name) or traits.entry(route.name).get("litellm_provider") == route.provider:
            return
        entry = {
            "litellm_provider": route.provider,
            "mode": "chat",
            "max_input_tokens": model.window,
            "max_output_tokens": model.max_output,
            "input_cost_per_token": 0,
            "output_cost_per_token": 0,
            "supports_function_calling": True,
            "supports_vision": model.vision,
            "supports_reasoning": model.reasoning,
        }
        self._litellm.register_model({route.litellm_name: entry})

    async def stream(self, model: Model, body: Json) -> AsyncGenerator[StreamEvent, None]:
        options = _connection(model)
        if model.route.provider in (COMPATIBLE, "openrouter") and "reasoning_effort" in body:
            # The profile says that the model takes an effort, whatever litellm believes.
            options["allowed_openai_params"] = ["reasoning_effort"]
        if model.route.base_model:
            options["base_model"] = model.route.base_model
        if "extra_body" in body and (model.route.is_claude or model.route.provider == OLLAMA):
            # For these, litellm knows no `extra_body`, and passes on any argument that is new to it.
            body = {name: value for name, value in body.items() if name != "extra_body"} | body["extra_body"]
        with _classified(body):
            self._require_sampling(model, body)
            stream = await self._litellm.acompletion(**body, **options)
        with _classified(body, accepted=True):
            try:
                async for chunk in stream:
                    for event in read_chunk(chunk.model_dump(warnings=False)):
                        # litellm makes up a finish reason for a stream that merely ended.
                        if stream.received_any_finish_reason or not isinstance(event, Finish):
                            yield event
                    # After its usage chunk, all that litellm has left is its costly success logging.
                    if not chunk.choices and getattr(chunk, "usage", None):
                        break
            finally:
                await stream.aclose()

    def _require_sampling(self, model: Model, body: Json) -> None:
        """litellm leaves out in silence what it believes that a model refuses, so this refuses in its place."""
        given = {each.name: body[each.name] for each in fields(Sampling) if each.name in body}
        if not given:
            return
        route = model.route
        others = {name: body[name] for name in ("reasoning_effort", "thinking", "tools") if name in body}
        translate = partial(
            self._litellm.get_optional_params, route.base_model or route.name, custom_llm_provider=route.provider
        )
        whole = translate(**others, **given)
        for name in given:
            if translate(**others, **(given | {name: None})) == whole:
                raise Failure("rejected", words=name)
        if "seed" in given and _goes_to_responses(model, body):
            raise Failure("rejected", words="seed")

    async def embed(self, model: Model, texts: Sequence[str]) -> list[list[float]]:
        body = {"model": _name_outside_chat(model), "input": list(texts)}
        with _classified(body):
            response = await self._litellm.aembedding(**body, **_connection(model))
            return read_embeddings(response.data)

    async def transcribe(self, model: Model, file: File) -> str:
        name, upload = _name_outside_chat(model), (file.name, file.data, file.media_type)
        with _classified({}):
            response = await self._litellm.atranscription(model=name, file=upload, **_connection(model))
        return str(response.text or "")


@cache
def _import_litellm() -> Any:
    # pydantic's remark on one of litellm's types would be printed in the middle of a terminal chat.
    warnings.filterwarnings("ignore", message=".* is using the `ReadOnly` qualifier")
    # The import makes a mass of objects that live for ever. Left to the collector, they slow it and every later turn.
    gc.disable()
    try:
        import litellm
    finally:
        gc.freeze()
        gc.enable()
    litellm.suppress_debug_info = True
    litellm.drop_params = True
    # Otherwise a missing count is replaced by litellm's estimate, which cannot be told from the provider's.
    litellm.disable_token_counter = True
    # Their records can quote requests, and every failure reaches us as an exception anyway.
    for name in ("LiteLLM", "openai", "httpx2"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    return litellm


def _connection(model: Model) -> Json:
    route = model.route
    # Retries and timeouts are ours, so litellm's are put out of the way.
    timeout = model.profile.deadline_seconds + 60
    options: Json = {"api_base": route.address, "api_key": route.key, "max_retries": 0, "timeout": timeout}
    if route.login:
        options["extra_headers"] = {"Authorization": route.authorization}
    return options


def _goes_to_responses(model: Model, body: Json) -> bool:
    """Whether litellm will use OpenAI's responses API, which has no seed."""
    from litellm.responses.bridge_check import responses_api_bridge_check

    route = model.route
    chosen, _ = responses_api_bridge_check(
        route.name,
        route.provider,
        tools=body.get("tools"),
        reasoning_effort=body.get("reasoning_effort"),
        api_base=route.address,
        base_model=route.base_model,
    )
    return bool(chosen.get("mode") == "responses")


def _name_outside_chat(model: Model) -> str:
    provider = {COMPATIBLE: "openai", OLLAMA: "ollama"}.get(model.route.provider, model.route.provider)
    return f"{provider}/{model.route.name}"


@contextmanager
def _classified(body: Json, accepted: bool = False) -> Iterator[None]:
    try:
        yield
    except Failure:
        raise
    except Exception as error:
        raise _classify(error, body, accepted) from None


def _classify(error: Exception, body: Json, accepted: bool) -> Failure:
    """litellm's own classes miss several overflows and take an over-long id for one, so the HTTP error is read."""
    chain = list(_causes(error))
    if any(isinstance(link, _NO_CONNECTION) for link in chain):
        return Failure("unreachable")
    if any(isinstance(link, _LOST_CONNECTION) for link in chain):
        return Failure("cut")
    text = " ".join(f"{link} {getattr(link, 'code', '') or ''}" for link in chain)
    for link in chain:
        if isinstance(link, httpx.HTTPStatusError | httpx2.HTTPStatusError):
            response = link.response
            return from_response(response.status_code, _body_of(response) or text, response.headers, body)
    headers = getattr(error, "litellm_response_headers", None) or {}
    status = getattr(error, "status_code", 500)
    # litellm calls an error inside a stream a 400, though the server had taken the request.
    return from_response(500 if accepted and status == 400 else status, text, headers, body)


def _body_of(response: httpx.Response | httpx2.Response) -> str:
    try:
        return response.text
    except (httpx.ResponseNotRead, httpx2.ResponseNotRead):
        return ""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
