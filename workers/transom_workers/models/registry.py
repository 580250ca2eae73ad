"""What is known of each model, and what this process learns of it from its server."""

import asyncio
import logging
from dataclasses import replace

from transom.config.schema import Profile
from transom_workers.models import servers, traits
from transom_workers.models.backends import Backends
from transom_workers.models.records import Model, Prompt, ReasoningField
from transom_workers.models.routes import BUILTIN, OLLAMA, Route, on_ollama
from transom_workers.models.traits import Window

log = logging.getLogger(__name__)

_NOT_LENT = (
    "base_model",
    "context_window",
    "max_output_tokens",
    "reasoning",
    "vision",
    "tools",
    "input_usd_per_million",
    "output_usd_per_million",
)
"""What a profile says of its own model, and so not of another on its server."""


class Registry:
    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._known: dict[Profile, KnownModel] = {}
        """By all that a profile says, so that one which a reload has changed is learned afresh."""

    def get(self, profile: Profile, name: str) -> "KnownModel":
        """The model `name` on this profile's server."""
        is_lent = name != profile.model
        key = profile.model_copy(update={"model": name, **dict.fromkeys(_NOT_LENT)}) if is_lent else profile
        if key not in self._known:
            route = self._backends.route(profile, name)
            if is_lent:
                route = replace(route, base_model=None)
            self._known[key] = KnownModel(key, traits.with_base_model(route))
        return self._known[key]


class KnownModel:
    """`model` is replaced by a truer one whenever something is learned."""

    def __init__(self, profile: Profile, route: Route) -> None:
        self._profile = profile
        self._route = route
        self._facts = servers.Facts()
        self._must_ask = True
        self._asking = asyncio.Lock()
        self._learned_window: Window | None = None
        self._refuses_tools = False
        self._demands: ReasoningField | None = None
        self._refused_efforts: set[tuple[str | None, bool]] = set()
        self._describe()

    @property
    def server_window(self) -> int | None:
        return self._facts.window

    async def ask_server(self, load_seconds: float) -> None:
        """Does nothing once the server has answered."""
        if not self._must_ask:
            return
        async with self._asking:
            if self._must_ask and (facts := await servers.ask(self._route, load_seconds)):
                self._facts = facts
                # On /v1, Ollama has no window until it has loaded the model, which a call can wait for.
                awaits_load = facts.is_ollama and not facts.window and self._route.provider != OLLAMA
                self._must_ask = awaits_load and load_seconds < self._profile.timeout_seconds
                if facts.window:
                    self._learned_window = None
                self._describe()

    def doubt_server(self) -> None:
        """It may have been started again with other settings, so ask it before the next call."""
        self._must_ask = True

    def narrow_window(self, window: Window) -> None:
        if window.tokens < self.model.window and not self._profile.context_window:
            log.warning("Profile %s has a window of %d tokens, %s", self._profile.name, window.tokens, window.source)
            self._learned_window = window
            self._describe()

    def drop_tools(self) -> None:
        log.warning("Profile %s takes no tools, and will chat without them", self._profile.name)
        self._refuses_tools = True
        self._describe()

    def drop_effort(self, prompt: Prompt) -> None:
        log.warning("Profile %s refuses the effort %r, and will use its own", self._profile.name, prompt.effort)
        self._refused_efforts.add(_effort_key(prompt))

    def keep_demand(self, field: ReasoningField | None) -> None:
        self._demands = field
        self._describe()

    def acceptable(self, prompt: Prompt) -> Prompt:
        """The prompt, without an effort that this model has refused."""
        return replace(prompt, effort=None) if _effort_key(prompt) in self._refused_efforts else prompt

    def _describe(self) -> None:
        route = on_ollama(self._route) if self._facts.is_ollama else self._route
        model = traits.describe(self._profile, route, traits.look_up(route), self._facts, self._learned_window)
        name = route.name if route.provider == BUILTIN else model.name
        self.model: Model = replace(
            model, name=name, tools=model.tools and not self._refuses_tools, demands=self._demands
        )


def _effort_key(prompt: Prompt) -> tuple[str | None, bool]:
    """Some servers refuse an effort only beside tools."""
    return prompt.effort, bool(prompt.tools)
