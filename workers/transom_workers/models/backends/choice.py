"""Which back end serves a model. Each is made when it is first needed, since litellm is slow to import."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from transom.config.schema import Profile
from transom_workers.models.backends import builtin
from transom_workers.models.backends.openai import OpenAIBackend
from transom_workers.models.backends.protocol import Backend, ChatBackend
from transom_workers.models.failures import Failure
from transom_workers.models.records import Model
from transom_workers.models.routes import BUILTIN, KEY_VARIABLES, Route, is_direct, route_for

if TYPE_CHECKING:
    from transom_workers.models.backends.litellm import LiteLLMBackend


class Backends:
    def __init__(self, home: Path, announce: Callable[[str], None]) -> None:
        self._home = home
        self._announce = announce
        self._builtins: dict[str, builtin.Builtin] = {}
        self._openai: Backend | None = None
        self._litellm: LiteLLMBackend | None = None
        self._loading = asyncio.Lock()

    async def load(self, profile: Profile, name: str) -> None:
        """Get ready to call the model `name` on this profile's server."""
        async with self._loading:
            if profile.provider == BUILTIN:
                if name not in self._builtins:
                    self._builtins[name] = await builtin.load(name, self._home, self._announce)
            elif is_direct(profile):
                self._openai = self._openai or OpenAIBackend()
            else:
                self._litellm = self._litellm or await asyncio.to_thread(_load_litellm)

    async def aclose(self) -> None:
        for backend in filter(None, (*self._builtins.values(), self._openai, self._litellm)):
            await backend.aclose()
        self._builtins.clear()
        self._openai = self._litellm = None

    def route(self, profile: Profile, name: str) -> Route:
        if profile.provider == BUILTIN:
            return Route(BUILTIN, self._builtins[name].name)
        return route_for(profile, name, self._provider_of)

    def register(self, models: Sequence[Model]) -> None:
        for model in models:
            if self._litellm and not model.route.direct and model.route.provider != BUILTIN:
                self._litellm.register(model)

    def chat(self, model: Model) -> ChatBackend:
        return self._builtins[model.profile.model] if model.route.provider == BUILTIN else self.remote(model)

    def remote(self, model: Model) -> Backend:
        _require_key(model.route)
        backend = self._openai if model.route.direct else self._litellm
        assert backend, "load() comes first"
        return backend

    def _provider_of(self, name: str) -> str | None:
        assert self._litellm, "load() comes first"
        return self._litellm.provider_of(name)


def _load_litellm() -> "LiteLLMBackend":
    from transom_workers.models.backends.litellm import LiteLLMBackend

    return LiteLLMBackend()


def _require_key(route: Route) -> None:
    if not route.key and route.provider in KEY_VARIABLES:
        raise Failure("key", f"none is set, nor is {KEY_VARIABLES[route.provider][0]}")
    if route.key and not (route.key.isascii() and route.key.isprintable()):
        raise Failure("key", "it holds a character that no key has, such as a curly quote")
