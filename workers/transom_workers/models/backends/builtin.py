"""A small model that runs in this process, for a first chat with no key and no server."""

import asyncio
import json
import logging
import os
import threading
from collections.abc import AsyncGenerator, Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from transom.errors import ConfigError
from transom.text import decode_text, excerpt
from transom_workers.models.backends.protocol import Finish, Json, StreamEvent, TextDelta
from transom_workers.models.failures import Failure, kind_of, scrub
from transom_workers.models.records import Model, Usage

log = logging.getLogger(__name__)

AUTO = "auto"
CANDIDATES = (
    "Qwen/Qwen3-0.6B",
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
)
"""Best first. A CPU runs them at four bytes a weight, so anything larger is too slow and too big for a laptop."""


class Builtin:
    def __init__(self, name: str, runner: Any) -> None:
        self.name = name
        self._runner = runner
        self._thread = ThreadPoolExecutor(1, "builtin-model")
        self._turn = asyncio.Lock()

    async def aclose(self) -> None:
        self._thread.shutdown(wait=False)

    async def stream(self, model: Model, body: Json) -> AsyncGenerator[StreamEvent, None]:
        if "seed" in body:
            raise Failure("rejected", words="unsupported parameter: seed")
        loop = asyncio.get_running_loop()
        async with self._turn:
            chunks = self._generate(body)
            try:
                while chunk := await loop.run_in_executor(self._thread, next, chunks, None):
                    choice = chunk.choices[0]
                    yield TextDelta(choice.delta.content or "")
                    if choice.finish_reason:
                        yield Finish(choice.finish_reason)
                    if chunk.usage:
                        yield Usage(chunk.usage.prompt_tokens, chunk.usage.completion_tokens)
            finally:
                # Dropping the stream is what stops the engine.
                self._thread.submit(chunks.close)

    def _generate(self, body: Json) -> Generator[Any, None, None]:
        from mistralrs import ChatCompletionRequest

        request = ChatCompletionRequest(
            model="default",
            messages=list(body["messages"]),  # The engine takes no subclass of list.
            max_tokens=body["max_tokens"],
            stream=True,
            enable_thinking=False,
            # Models this small ramble when sampled freely, and loop when not sampled at all.
            temperature=body.get("temperature", 0.2),
            top_p=body.get("top_p", 0.9),
            repetition_penalty=1.1,
        )
        try:
            yield from self._runner.send_chat_completion_request(request)
        except ValueError as error:
            raise Failure(kind_of(400, str(error), with_tools=False), str(error)) from None


async def load(name: str, home: Path, announce: Callable[[str], None]) -> Builtin:
    """Fetch and load a Hugging Face model, a folder, or for `auto` the first candidate that works."""
    loop = asyncio.get_running_loop()
    loaded: Future[Builtin] = Future()
    loaded.set_running_or_notify_cancel()

    def work() -> None:
        try:
            loaded.set_result(_load(name, home, lambda text: loop.call_soon_threadsafe(announce, text)))
        except BaseException as error:
            loaded.set_exception(error)

    # Not the loop's executor, which would keep the process alive after Ctrl-C until the download ended.
    threading.Thread(target=work, name="builtin-load", daemon=True).start()
    return await asyncio.wrap_future(loaded)


def _load(name: str, home: Path, announce: Callable[[str], object]) -> Builtin:
    if not (find_spec("mistralrs") and find_spec("huggingface_hub")):
        raise ConfigError(
            "The built-in model is not installed. Install Transom with its `local` extra (in the checkout: "
            "pip install '.[local]'), or set a provider's API key, or start Ollama."
        )
    # The choice is remembered, so that later starts do not ask the network again for a model that could not be had.
    choice = home / "builtin-model"
    names = [name]
    if name == AUTO:
        remembered = decode_text(choice.read_bytes()).strip() if choice.is_file() else ""
        names = sorted(CANDIDATES, key=lambda candidate: candidate != remembered)
    for candidate in names:
        try:
            runner = _run(_fetch(candidate, announce))
        except Exception as error:
            problem = excerpt(scrub(str(error), None), 160)
            log.info("The built-in model %s is not available: %s", candidate, problem)
            continue
        if name == AUTO:
            home.mkdir(parents=True, exist_ok=True)
            choice.write_text(candidate + "\n")
        return Builtin(candidate, runner)
    raise ConfigError(
        f"The built-in model could not be fetched or loaded ({candidate}: {problem}). Check the connection to "
        "Hugging Face and the free disk space, or set a provider's API key, or start Ollama."
    )


def _fetch(name: str, announce: Callable[[str], object]) -> Path:
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache

    cached = try_to_load_from_cache(name, "config.json")
    if isinstance(cached, str) and _is_whole(folder := Path(cached).parent):
        return folder
    # One small file first, so that no download is announced for a model that cannot be had.
    folder = Path(hf_hub_download(name, "config.json")).parent
    announce(f"Downloading {name} from Hugging Face. This happens once.")
    files = [file for file in list_repo_files(name) if "/" not in file]
    # The weights go last: once they are there, so is everything else.
    for suffix in (".json", ".jinja", ".safetensors"):
        for file in files:
            if file.endswith(suffix):
                hf_hub_download(name, file)
    return folder


def _is_whole(folder: Path) -> bool:
    """An interrupted download leaves a snapshot with some of its files."""
    index = folder / "model.safetensors.index.json"
    weights = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else ["model.safetensors"]
    return all((folder / name).exists() for name in weights)


def _run(folder: Path) -> Any:
    # Its log would otherwise go to stdout, in among the replies.
    os.environ.setdefault("RUST_LOG", "off")
    from mistralrs import Runner, Which

    return Runner(Which.Plain(model_id=str(folder)), token_source="none")
