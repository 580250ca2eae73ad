"""A model provider that speaks the formats of OpenAI, Anthropic, Gemini and OpenRouter, and refuses what they refuse.

async with Provider() as p:
    p.script(Call(("read", {"path": "a"})), Say("done"))
    Profile(name="a", model="any", base_url=p.url + "/v1", api_key=p.key)
    Profile(name="b", model="claude-sonnet-4-5", provider="anthropic", base_url=p.url, api_key=p.key)

Gemini is at `/v1beta`, its OpenAI-compatible form at `/v1beta/openai`, OpenRouter at `/api/v1`, Azure at
`/openai/v1` and Mistral at `/mistral/v1`.
"""

import asyncio
import itertools
import re
import zlib
from collections import deque
from functools import partial

from aiohttp import web

from tests.emulators import (
    provider_anthropic,
    provider_azure,
    provider_gemini,
    provider_gemini_openai,
    provider_mistral,
    provider_openai,
    provider_openrouter,
    provider_responses,
)
from tests.emulators.provider_script import (
    Call,
    Cut,
    Fail,
    Hang,
    Reply,
    Request,
    Rules,
    Say,
    Signer,
    reference_count,
    require,
    without,
)
from transom_workers import tokens

__all__ = ["Call", "Cut", "Fail", "Hang", "Provider", "Request", "Rules", "Say", "reference_count"]

EMBEDDING_WIDTH = 64
CHATS = {
    "/v1/chat/completions": provider_openai,
    "/v1/responses": provider_responses,
    "/v1/messages": provider_anthropic,
    "/v1beta/models/{model}:streamGenerateContent": provider_gemini,
    "/v1beta/openai/chat/completions": provider_gemini_openai,
    "/api/v1/chat/completions": provider_openrouter,
    "/openai/v1/chat/completions": provider_azure,
    "/mistral/v1/chat/completions": provider_mistral,
}


def acknowledge(request):
    return Say("re: " + request.last_user.rstrip().rpartition("\n")[2])


class Provider:
    """`key=None` takes any key. `count=False` estimates tokens and `capture=False` keeps no requests, for speed."""

    def __init__(self, key="sk-emulator-0123456789", *, count=True, capture=True):
        self.key = key
        self.count = count
        self.capture = capture
        self.models: dict[str, Rules] = {}
        self.respond = acknowledge
        """Chooses the step once the script has run out."""
        self.transcript = "words from a recording"
        self.pages = {}
        """Further paths, each with its JSON, or with a function from the request's JSON to the response's."""
        self.requests: list[Request] = []
        """Those that passed validation."""
        self.refused: list[str] = []
        self.served = 0
        self.cancelled = 0
        self.connections = set()
        self._steps = deque()
        self._signer = Signer()
        self._ids = itertools.count(1)
        self._running = set()

    def script(self, *steps):
        self._steps.extend(steps)

    async def __aenter__(self):
        app = web.Application(client_max_size=256 << 20)
        for path, wire in CHATS.items():
            app.router.add_post(path, partial(self._serve, wire, partial(self._chat, wire)))
        app.router.add_post("/v1/embeddings", partial(self._serve, provider_openai, self._embed))
        app.router.add_post("/v1/audio/transcriptions", partial(self._serve, provider_openai, self._transcribe))
        app.router.add_get("/api/v1/models", self._list_models)
        app.router.add_post("/openai/deployments/{name}/chat/completions", partial(self._chat, provider_openai))
        app.router.add_route("*", "/{path:.*}", self._page)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        if self.count:
            await asyncio.to_thread(tokens.count, "")
        return self

    async def __aexit__(self, *exc_info):
        for task in self._running:
            task.cancel()
        await self._runner.cleanup()

    async def _serve(self, wire, handler, http):
        task = asyncio.current_task()
        self._running.add(task)
        if self.capture:
            self.connections.add(http.transport.get_extra_info("peername"))
        try:
            bearer = http.headers.get("Authorization", "").removeprefix("Bearer ")
            key = http.headers.get("x-api-key") or http.headers.get("x-goog-api-key") or bearer
            if self.key and key != self.key:
                raise Fail(401, f"Incorrect API key provided: {key}.", code="invalid_api_key")
            return await handler(http)
        except Fail as refusal:
            self.refused.append(refusal.message)
            return _failure(wire, refusal)
        except (asyncio.CancelledError, ConnectionError):
            self.cancelled += 1
            raise asyncio.CancelledError from None
        finally:
            self._running.discard(task)

    def _rules(self, model):
        rules = self.models.get(model) or Rules()
        if not rules.exists:
            raise Fail(404, f"The model `{model}` does not exist.", code="model_not_found")
        return rules

    def _accept(self, request):
        self.served += 1
        if self.capture:
            self.requests.append(request)

    async def _page(self, http):
        if http.path not in self.pages:
            raise web.HTTPNotFound
        page = self.pages[http.path]
        if callable(page):
            page = page(await http.json() if http.body_exists else None)
        return page if isinstance(page, web.Response) else web.json_response(page)

    async def _list_models(self, http):
        return web.json_response(provider_openrouter.listing(self.models))

    async def _chat(self, wire, http):
        body = await http.json()
        if wire is provider_gemini:  # It has these two in its address.
            body |= {"model": http.match_info["model"], "stream": http.query.get("alt") == "sse"}
        rules = self._rules(body["model"])
        require(body.get("stream"), "This emulator only streams.")
        require(not rules.max_bytes or http.content_length <= rules.max_bytes, rules.too_long)
        if rules.max_output and body["max_tokens"] > rules.max_output:
            most = f"This model supports at most {rules.max_output} completion tokens"
            raise Fail(400, f"max_tokens is too large: {body['max_tokens']}. {most}.", code="invalid_value")
        request = wire.read(without(body, *rules.own_fields), rules, self._signer)
        request.body = body
        require(rules.vision or not request.images, "Invalid content type. image_url is only supported by some models.")
        require(rules.tools or not (request.schemas or request.calls), f"{request.model} does not support tools")
        for name in request.tools:
            require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name), f"Invalid tool name {name!r}.")
        request.prompt_tokens = (rules.count or reference_count)(request) if self.count else http.content_length // 4
        if rules.window and request.prompt_tokens > rules.window:
            require(not rules.too_long, rules.too_long.format(size=request.prompt_tokens, window=rules.window))
            raise wire.overflow(request.prompt_tokens, rules.window)
        self._accept(request)
        step = self._steps.popleft() if self._steps else self.respond(request)
        if isinstance(step, Fail):
            return _failure(wire, step)
        if step.delay:
            await asyncio.sleep(step.delay)
        if step.gate:
            await step.gate.wait()
        return await _stream(http, step, *wire.write(self._reply(step, request, rules), request))

    def _reply(self, step, request, rules):
        reasoning = step.reasoning
        if request.wire == "anthropic":
            reasoning = (reasoning or "Let me think.") if provider_anthropic.shows_thinking(request.body) else ""
        calls = []
        if isinstance(step, Call):
            ids = itertools.chain(step.ids, (f"call_{number:024}" for number in self._ids))
            calls = [(next(ids), name, arguments) for name, arguments in step.calls]
        written = "".join([reasoning, step.text, *(name + arguments for _, name, arguments in calls)])
        output = tokens.count(written) if self.count else len(written) // 4 + 1
        usage = (request.prompt_tokens, int(request.prompt_tokens * rules.cached_share), output)
        edges = [len(step.text) * number // step.chunks for number in range(step.chunks + 1)]
        pieces = [step.text[start:end] for start, end in itertools.pairwise(edges) if end > start]
        # Gemini's signature stands for thinking that the client need not have seen.
        signed = "" if "gemini" in request.model else reasoning
        signature = self._signer.sign(request.model, signed, request.prefix)
        return Reply(request.model, pieces, reasoning, signature, calls, usage if rules.usage else None, step, rules)

    def _scripted_failure(self):
        """Embeddings and transcriptions take only failures from the script, and leave its answers to the chat."""
        if self._steps and isinstance(self._steps[0], Fail):
            return _failure(provider_openai, self._steps.popleft())
        return None

    async def _embed(self, http):
        body = await http.json()
        rules = self._rules(body["model"])
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        require(0 < len(texts) <= 2048 and all(texts), "'input' must hold 1 to 2048 texts, none of them empty.")
        require(body.get("encoding_format", "float") in ("float", "base64"), "Invalid value for 'encoding_format'.")
        sizes = [tokens.count(text) for text in texts]
        if rules.window and max(sizes) > rules.window:
            raise provider_openai.overflow(max(sizes), rules.window)
        self._accept(Request(body, "embeddings", messages=[("user", text) for text in texts], prompt_tokens=sum(sizes)))
        if (failure := self._scripted_failure()) is not None:
            return failure
        data = [{"object": "embedding", "index": at, "embedding": embedding(text)} for at, text in enumerate(texts)]
        usage = {"usage": {"prompt_tokens": sum(sizes), "total_tokens": sum(sizes)}} if rules.usage else {}
        return web.json_response({"object": "list", "model": body["model"], "data": data, **usage})

    async def _transcribe(self, http):
        form = await http.post()
        self._rules(form["model"])
        name, data = form["file"].filename, form["file"].file.read()
        known = re.search(r"\.(flac|m4a|mp3|mp4|mpeg|mpga|oga|ogg|wav|webm)$", name)
        require(known and data, "Invalid file format.")
        self._accept(Request({"model": form["model"], "filename": name, "data": data}, "transcriptions"))
        if (failure := self._scripted_failure()) is not None:
            return failure
        return web.json_response({"text": self.transcript})


def embedding(text):
    """Hashed words, so that texts which share words lie close together."""
    vector = [0.0] * EMBEDDING_WIDTH
    for word in re.findall(r"\w+", text.lower()) or [text]:
        vector[zlib.crc32(word.encode()) % EMBEDDING_WIDTH] += 1
    length = sum(value * value for value in vector) ** 0.5
    return [value / length for value in vector]


def _failure(wire, fail):
    in_body = wire in (provider_gemini, provider_gemini_openai)
    headers = {} if fail.retry_after is None or in_body else {"Retry-After": str(fail.retry_after)}
    return web.json_response(wire.error(fail), status=fail.status, headers=headers)


async def _stream(http, step, head, pieces, tail):
    if not (step.gap or isinstance(step, Cut | Hang)):
        return web.Response(text="".join([head, *pieces, tail]), content_type="text/event-stream")
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(http)
    await response.write(head.encode())
    for number, piece in enumerate(pieces):
        if number:
            await asyncio.sleep(step.gap)
        await response.write(piece.encode())
    if isinstance(step, Hang):
        await asyncio.Event().wait()
    if isinstance(step, Cut) and step.cleanly:
        await response.write_eof()
    elif isinstance(step, Cut):
        http.transport.close()
    else:
        await response.write_eof(tail.encode())
    return response
