"""OpenAI-compatible servers, through OpenAI's SDK. Bodies stay plain dicts, since its typed ones double the CPU."""

import json
import logging
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import aclosing, contextmanager

import httpx2
import openai

from transom.adapter import File
from transom_workers.models.backends.protocol import PADDING, Finish, Json, StreamEvent
from transom_workers.models.failures import Failure, from_response
from transom_workers.models.formats.chunks import read_chunk, read_embeddings
from transom_workers.models.records import Model
from transom_workers.models.routes import Route, key_owner

# Workers bound their own concurrency; a second queue here would look like a silent model.
_LIMITS = httpx2.Limits(max_connections=100_000, keepalive_expiry=120)
_CHUNKS = openai.AsyncStream[object]


class OpenAIBackend:
    def __init__(self) -> None:
        # Their records quote requests and addresses, and every failure reaches us as an exception anyway.
        for name in ("openai", "httpx2"):
            logging.getLogger(name).setLevel(logging.WARNING)
        self._http = openai.DefaultAioHttpClient(limits=_LIMITS)
        self._clients: dict[Route, openai.AsyncOpenAI] = {}

    async def aclose(self) -> None:
        await self._http.aclose()

    async def stream(self, model: Model, body: Json) -> AsyncGenerator[StreamEvent, None]:
        with _classified(body):
            fields = {name: value for name, value in body.items() if name != PADDING}
            content = json.dumps(fields, ensure_ascii=False).encode().ljust(body.get(PADDING, 0))
            post = self._client(model.route).post
            stream = await post("/chat/completions", content=content, cast_to=object, stream=True, stream_cls=_CHUNKS)
            async with stream, aclosing(_data_lines(stream.response.aiter_bytes())) as lines:
                async for line in lines:
                    for event in _read_line(line, body):
                        yield event

    async def embed(self, model: Model, texts: Sequence[str]) -> list[list[float]]:
        body = {"model": model.route.name, "input": list(texts)}
        with _classified(body):
            response = await self._client(model.route).post("/embeddings", body=body, cast_to=httpx2.Response)
            return read_embeddings(response.json()["data"])

    async def transcribe(self, model: Model, file: File) -> str:
        transcriptions = self._client(model.route).audio.transcriptions.with_raw_response
        with _classified({}):
            response = await transcriptions.create(model=model.route.name, file=(file.name, file.data, file.media_type))
            return str(json.loads(response.content)["text"] or "")

    def _client(self, route: Route) -> openai.AsyncOpenAI:
        if route not in self._clients:
            headers: dict[str, str | openai.Omit] = {"Authorization": route.authorization}
            if key_owner(route.address) != "openai":
                # The SDK would fill these from the environment, for any server.
                headers |= {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
            self._clients[route] = openai.AsyncOpenAI(
                base_url=route.address,
                api_key=route.key,
                default_headers=headers,  # type: ignore[arg-type]
                http_client=self._http,
                max_retries=0,
                timeout=None,
            )
        return self._clients[route]


async def _data_lines(blocks: AsyncIterator[bytes]) -> AsyncGenerator[bytes, None]:
    """The SDK's own reader hides `[DONE]`, which on some servers is the only sign that an answer is whole."""
    rest = b""
    async for block in blocks:
        *lines, rest = (rest + block).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                yield line[5:].strip()
    if rest.startswith(b"data:"):
        yield rest[5:].strip()


def _read_line(line: bytes, body: Json) -> list[StreamEvent]:
    if line == b"[DONE]":
        return [Finish("stop")]
    if not line.startswith(b"{"):
        return []
    text = line.decode(errors="replace")
    chunk = json.loads(text)
    if error := chunk.get("error"):
        code = error.get("code") if isinstance(error, dict) else None
        raise from_response(code if isinstance(code, int) else 500, text, {}, body)
    return read_chunk(chunk)


@contextmanager
def _classified(body: Json) -> Iterator[None]:
    try:
        yield
    except openai.APIStatusError as error:
        raise from_response(error.status_code, error.response.text, error.response.headers, body) from None
    except openai.APIConnectionError:
        raise Failure("unreachable") from None
    except (httpx2.RequestError, OSError):
        raise Failure("cut") from None
    except (openai.OpenAIError, ValueError, LookupError, TypeError, AttributeError):
        raise Failure("server", "its reply is not in OpenAI's format") from None
