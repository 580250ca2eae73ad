"""The models that a worker may call."""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from transom.adapter import File
from transom.config.schema import Config, Profile
from transom.errors import ConfigError, Refused
from transom.text import storable
from transom.transcript import Message
from transom_workers.models import traits, wire
from transom_workers.models.backends import Backends
from transom_workers.models.discovery import discover
from transom_workers.models.draft import Draft
from transom_workers.models.failures import Failure
from transom_workers.models.records import Answer, Model, NoToolSupport, Prompt
from transom_workers.models.retrying import with_retries
from transom_workers.models.routes import BUILTIN

EMBEDDING_BATCH = 96
"""The most texts in one request that every large provider takes."""

_TRAITS = (
    "context_window",
    "max_output_tokens",
    "reasoning",
    "vision",
    "tools",
    "input_usd_per_million",
    "output_usd_per_million",
)
_AUDIO_SUFFIXES = {
    "audio/flac": ".flac",
    "audio/mp4": ".m4a",
    "audio/mpeg": ".mp3",
    "audio/ogg": ".ogg",
    "audio/opus": ".ogg",
    "audio/wav": ".wav",
    "audio/webm": ".webm",
    "audio/x-m4a": ".m4a",
    "audio/x-wav": ".wav",
}


class Models:
    """Each method calls one model. Fallbacks and budgets are the caller's."""

    def __init__(self, config: Config, announce: Callable[[str], None]) -> None:
        self._config = config
        self._announce = announce
        self._profiles = {profile.name: profile for profile in config.profiles}
        self._models: dict[tuple[str, str], Model] = {}
        self._backends = Backends(config.home, announce)

    async def start(self) -> None:
        found = None
        if not self._profiles:
            found, advice = await discover()
            self._profiles[found.name] = found
        for profile, name in self._callable():
            await self._backends.load(profile, name)
        models = [self.get(profile.name, name) for profile, name in self._callable()]
        self._require_prices(models)
        if found:
            self._announce(f"Using {models[0].name}, {advice}")

    async def aclose(self) -> None:
        await self._backends.aclose()

    def get(self, profile_name: str, model: str | None = None) -> Model:
        """The profile's model, or another on its server."""
        profile = self._profile(profile_name)
        key = (profile_name, model or profile.model)
        if key not in self._models:
            self._models[key] = self._describe(profile, key[1])
            self._backends.register(self._models[key])
        return self._models[key]

    def body(self, model: Model, prompt: Prompt) -> dict[str, Any]:
        """The request that `complete` sends, without the key and the images' bytes."""
        return wire.body(model, prompt, image_data=False)

    async def complete(self, model: Model, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Answer:
        """`on_text` gets all the visible text so far, and starts again when an attempt fails."""

        async def attempt(on_progress: Callable[[], None]) -> Answer:
            draft = Draft(on_text)
            # Built anew each time, because litellm changes what it is given.
            body = wire.body(model, prompt)
            async with aclosing(self._backends.chat(model).stream(model, body)) as events:
                async for event in events:
                    on_progress()
                    draft.add(event)
            return draft.finish(model.origin)

        try:
            return await with_retries(model, attempt)
        except NoToolSupport:
            self._models[model.profile.name, model.profile.model] = replace(model, tools=False)
            raise

    async def embed(self, profile_name: str | None, model_name: str, texts: Sequence[str]) -> list[list[float]]:
        """A vector for each text. With no profile, `model_name` is a litellm name."""
        profile = self._profile(profile_name) if profile_name else Profile(name="context.rag", model=model_name)
        model = await self._served(profile, model_name, "make embeddings")
        vectors: list[list[float]] = []
        for start in range(0, len(texts), EMBEDDING_BATCH):
            # One empty text would fail its whole batch.
            vectors += await self._embed_batch(model, [text or " " for text in texts[start : start + EMBEDDING_BATCH]])
        return vectors

    async def transcribe(self, file: File) -> str:
        settings = self._config.transcription
        if not settings.profile:
            raise Refused(
                "Voice and audio are not set up. An admin can add [transcription] to transom.toml, with a profile "
                'and a model such as "whisper-1". Until then, please type the message.'
            )
        profile = self._profile(settings.profile)
        model = await self._served(profile, settings.model or profile.model, "transcribe")
        # Servers judge the format by the name, and voice notes come with none or with ".opus".
        suffix = _AUDIO_SUFFIXES.get(file.media_type.partition(";")[0]) or PurePath(file.name).suffix.lower()
        upload = replace(file, name=f"audio{suffix}")
        return storable(
            await with_retries(model, lambda _: self._backends.remote(model).transcribe(model, upload))
        ).strip()

    async def check(self, profile_name: str) -> str:
        """Make one tiny call and describe the model, or raise what a turn would."""
        model = self.get(profile_name)
        output = min(model.max_output, 1024 if model.reasoning else 32)
        prompt = Prompt("", (Message("user", "Reply with the word OK."),), output, effort="off")
        await self.complete(model, prompt)
        abilities = [name for name in ("tools", "vision", "reasoning") if getattr(model, name)]
        return ", ".join([f"{model.name} answers", f"window {model.window:,} tokens", *abilities])

    def _profile(self, name: str) -> Profile:
        if name not in self._profiles:
            raise ConfigError(f'There is no profile "{name}". Choose one with /model: {", ".join(self._profiles)}.')
        return self._profiles[name]

    def _callable(self) -> list[tuple[Profile, str]]:
        """Every chat model that the config can lead to."""
        models = [(profile, profile.model) for profile in self._profiles.values()]
        compression = self._config.context.compression
        if compression.enabled and compression.model:
            lenders = [self._profile(compression.profile)] if compression.profile else self._profiles.values()
            models += [(profile, compression.model) for profile in lenders]
        return models

    def _describe(self, profile: Profile, name: str) -> Model:
        swapped = profile
        if name != profile.model:
            swapped = profile.model_copy(update={"model": name, **dict.fromkeys(_TRAITS)})
        route = self._backends.route(profile, name)
        model = traits.describe(swapped, route, traits.look_up(route))
        return replace(model, name=route.name) if route.provider == BUILTIN else model

    async def _served(self, profile: Profile, name: str, job: str) -> Model:
        """A model for something other than chat."""
        if profile.provider == BUILTIN:
            raise ConfigError(f'Profile "{profile.name}" is the built-in model, which cannot {job}. Name another.')
        await self._backends.load(profile, name)
        return self._describe(profile, name)

    async def _embed_batch(self, model: Model, texts: list[str]) -> list[list[float]]:
        async def attempt(_: Callable[[], None]) -> list[list[float]]:
            vectors = await self._backends.remote(model).embed(model, texts)
            if len(vectors) != len(texts):
                raise Failure("server", f"it sent {len(vectors)} embeddings for {len(texts)} texts")
            return vectors

        return await with_retries(model, attempt)

    def _require_prices(self, models: list[Model]) -> None:
        limits = self._config.limits
        if not (limits.daily_usd or limits.daily_usd_per_user):
            return
        for model in models:
            if model.prices is None:
                own = model.profile.model == self._profiles[model.profile.name].model
                where = "that profile" if own else "a profile of its own, named in [context.compression]"
                raise ConfigError(
                    f'A dollar limit is set, but the price of {model.name} (profile "{model.profile.name}") is not '
                    f"known. State input_usd_per_million and output_usd_per_million in {where}, or limit tokens."
                )
