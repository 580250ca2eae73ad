"""What a model can do and what it costs: the profile's word first, then litellm's catalogue, then a default."""

from typing import get_args

from transom.config.schema import Profile
from transom.options import Effort
from transom_workers.models import catalogue
from transom_workers.models.catalogue import Entry
from transom_workers.models.records import Model, Prices
from transom_workers.models.routes import BUILTIN, OLLAMA, Route

DEFAULT_WINDOW = 32_768
LOCAL_WINDOWS = {BUILTIN: 2048, OLLAMA: 8192}
"""On one's own machine the window is a choice: a larger one costs memory and, on a CPU, a long wait."""
_ANY_CLAUDE: Entry = {"max_input_tokens": 200_000, "supports_vision": True}
"""What holds for every Claude, and so for one that is newer than the catalogue."""
MAX_OUTPUT = 8192
MAX_REASONING_OUTPUT = 16_384


def look_up(route: Route) -> Entry:
    """The entry for exactly this model. litellm's own look-up guesses, and prices its guesses at zero."""
    if route.provider in LOCAL_WINDOWS:
        return {}
    bare = route.name.rpartition("/")[2]
    names = (route.litellm_name, route.name, bare, bare.replace(".", "-"))
    return next(filter(None, map(catalogue.entry, names)), {})


def describe(profile: Profile, route: Route, entry: Entry) -> Model:
    known = entry or (_ANY_CLAUDE if route.takes_cache_markers and "claude" in route.name else {})
    window = (
        profile.context_window or known.get("max_input_tokens") or LOCAL_WINDOWS.get(route.provider, DEFAULT_WINDOW)
    )
    reasoning = _either(profile.reasoning, entry.get("supports_reasoning", False))
    ceiling = MAX_REASONING_OUTPUT if reasoning else MAX_OUTPUT
    on_budget = route.is_claude and not entry.get("supports_adaptive_thinking")
    remote = route.provider != BUILTIN
    return Model(
        profile=profile,
        name=profile.model,
        window=window,
        max_output=profile.max_output_tokens or min(entry.get("max_output_tokens") or ceiling, ceiling, window // 4),
        reasoning=remote and reasoning,
        vision=remote and _either(profile.vision, known.get("supports_vision", False)),
        tools=remote and _either(profile.tools, entry.get("supports_function_calling") is not False),
        prices=_prices(profile, route, entry),
        route=route,
        efforts=get_args(Effort) if on_budget else _efforts(route, entry),
        thinks_on_budget=on_budget,
    )


def _either(stated: bool | None, known: object) -> bool:
    return bool(known) if stated is None else stated


def _efforts(route: Route, entry: Entry) -> tuple[Effort, ...]:
    if not entry:
        return get_args(Effort)
    optional = {
        "off": entry.get("supports_none_reasoning_effort", entry.get("litellm_provider") != "openai"),
        "minimal": entry.get("supports_minimal_reasoning_effort", not route.is_claude),
        "xhigh": entry.get("supports_xhigh_reasoning_effort", False),
    }
    return tuple(effort for effort in get_args(Effort) if optional.get(effort, True))


def _prices(profile: Profile, route: Route, entry: Entry) -> Prices | None:
    unlisted = 0.0 if route.provider in LOCAL_WINDOWS else None
    listed = entry.get("input_cost_per_token", unlisted)
    stated_input, stated_output = profile.input_usd_per_million, profile.output_usd_per_million
    prompt = listed if stated_input is None else stated_input / 1e6
    output = entry.get("output_cost_per_token", unlisted) if stated_output is None else stated_output / 1e6
    if prompt is None or output is None:
        return None

    def cached(key: str) -> float:
        """A stated price moves the cache's prices in proportion."""
        return float(prompt * entry[key] / listed if listed and entry.get(key) else prompt)

    return Prices(prompt, output, cached("cache_read_input_token_cost"), cached("cache_creation_input_token_cost"))
