"""What a model can do and what it costs: the profile's word, then its server's, the catalogue's, and a default."""

import json
import mmap
import re
from dataclasses import replace
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, get_args

from transom.config.schema import Profile
from transom.turns.options import Effort
from transom_workers.models.records import Model, Prices
from transom_workers.models.routes import BUILTIN, OLLAMA, Route
from transom_workers.models.servers import Entry, Facts

_LONGEST_ENTRY = 65_536


def path() -> Path:
    spec = find_spec("litellm")
    assert spec and spec.origin
    return Path(spec.origin).with_name("model_prices_and_context_window_backup.json")


@lru_cache(maxsize=256)
def entry(name: str) -> Entry:
    """Empty if there is none. The file holds thousands, so only this one is parsed."""
    key = f"{json.dumps(name)}: ".encode()
    with path().open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        position = text.rfind(key + b"{")
        if position < 0:
            return {}
        start = position + len(key)
        value = text[start : start + _LONGEST_ENTRY].decode(errors="ignore")
    found: Entry = json.JSONDecoder().raw_decode(value)[0]
    # Tables inside an entry have names too.
    return found if "litellm_provider" in found else {}


DEFAULT_WINDOW = 32_768
LOCAL_WINDOWS = {BUILTIN: 2048, OLLAMA: 8192}
"""On one's own machine the window is a choice: a larger one costs memory and, on a CPU, a long wait."""
_ANY_CLAUDE: Entry = {"max_input_tokens": 200_000, "supports_vision": True}
"""What holds for every Claude, and so for one that is newer than the catalogue."""
MAX_OUTPUT = 8192
MAX_REASONING_OUTPUT = 16_384
_OLLAMA_EFFORTS: tuple[Effort, ...] = ("off", "low", "medium", "high")
"""Any other level is refused, or taken for `off`."""
_NO_FACTS = Facts()
_INPUT, _OUTPUT = "input_cost_per_token", "output_cost_per_token"
_CACHE_READ, _CACHE_WRITE = "cache_read_input_token_cost", "cache_creation_input_token_cost"
_TIER_KEY = re.compile(rf"({_INPUT}|{_OUTPUT}|{_CACHE_READ}|{_CACHE_WRITE})_above_(\d+)k_tokens")


class Window(NamedTuple):
    tokens: int
    source: str


def look_up(route: Route) -> Entry:
    """The entry for exactly this model. litellm's own look-up guesses, and prices its guesses at zero."""
    if route.provider in LOCAL_WINDOWS:
        return {}
    name = route.base_model or route.name
    bare = name.rpartition("/")[2]
    names = [f"{route.provider}/{name}", name, bare, bare.replace(".", "-")]
    return next(filter(None, map(entry, names)), {})


def with_base_model(route: Route) -> Route:
    """People name an Azure deployment after its model, as in `prod-MODEL-eu`. The longest part is the most exact."""
    if route.provider != "azure" or route.base_model:
        return route
    words = route.name.lower().replace("_", "-").split("-")
    parts = ["-".join(words[start:end]) for end in range(1, len(words) + 1) for start in range(end)]
    listed = [part for part in parts if entry(f"azure/{part}").get("max_input_tokens")]
    return replace(route, base_model=max(listed, key=len, default=None))


def describe(profile: Profile, route: Route, listed: Entry, facts: Facts = _NO_FACTS) -> Model:
    """`listed` is from the catalogue, and `facts` are from the server."""
    family = _ANY_CLAUDE if route.takes_cache_markers and "claude" in route.name else {}
    entry = {**(listed or family), **facts.traits}
    window = _window(profile, route, entry, facts)
    reasoning = _either(profile.reasoning, entry.get("supports_reasoning", False))
    ceiling = MAX_REASONING_OUTPUT if reasoning else MAX_OUTPUT
    max_output = min(entry.get("max_output_tokens") or ceiling, ceiling, window.tokens // 4)
    on_budget = route.is_claude and not entry.get("supports_adaptive_thinking")
    remote = route.provider != BUILTIN
    return Model(
        profile=profile,
        name=profile.model,
        window=window.tokens,
        max_output=profile.max_output_tokens or max_output,
        reasoning=remote and reasoning,
        vision=remote and _either(profile.vision, entry.get("supports_vision", False)),
        tools=remote and _either(profile.tools, entry.get("supports_function_calling") is not False),
        prices=_prices(profile, route, entry),
        route=route,
        efforts=get_args(Effort) if on_budget else _efforts(route, listed, facts),
        thinks_on_budget=on_budget,
        thinks_unasked=route.is_claude and any(map(entry.get, ("thinking_on_by_default", "thinking_always_on"))),
        window_source=window.source,
    )


def _window(profile: Profile, route: Route, entry: Entry, facts: Facts) -> Window:
    if stated := profile.context_window:
        # Ollama's own API takes any window that the model can hold.
        most = facts.max_window if route.provider == OLLAMA else facts.window
        doubt = f", though the server has only {most:,}" if most and most < stated else ""
        return Window(stated, f"from context_window in the profile{doubt}")
    if facts.window:
        return Window(facts.window, "from the server")
    if default := LOCAL_WINDOWS.get(route.provider):
        if facts.max_window and facts.max_window < default:
            return Window(facts.max_window, "from the server")
        return Window(default, "Transom's cap for a local model; set context_window in the profile for more")
    if facts.max_window:
        return Window(facts.max_window, "the model's maximum, until Ollama has loaded it")
    if listed := entry.get("max_input_tokens"):
        return Window(listed, "from litellm's catalogue" if "litellm_provider" in entry else "as for every Claude")
    return Window(DEFAULT_WINDOW, "assumed; set context_window in the profile")


def _either(stated: bool | None, known: object) -> bool:
    return bool(known) if stated is None else stated


def _efforts(route: Route, entry: Entry, facts: Facts) -> tuple[Effort, ...]:
    if route.provider == OLLAMA or facts.is_ollama:
        return _OLLAMA_EFFORTS
    if not entry:
        return get_args(Effort)
    can_stop = entry.get("litellm_provider") != "openai" and not entry.get("thinking_always_on")
    optional = {
        "off": entry.get("supports_none_reasoning_effort", can_stop),
        "minimal": entry.get("supports_minimal_reasoning_effort", not route.is_claude),
        "xhigh": entry.get("supports_xhigh_reasoning_effort", False),
        "max": entry.get("supports_max_reasoning_effort", False),
    }
    return tuple(effort for effort in get_args(Effort) if optional.get(effort, True))


def _prices(profile: Profile, route: Route, entry: Entry) -> Prices | None:
    """A stated price moves those of the cache and of long prompts in proportion."""
    tiers = _price_tiers(entry)
    listed = {**entry, **tiers.pop(0, {})}
    unlisted = 0.0 if route.provider in LOCAL_WINDOWS else None
    stated_input, stated_output = profile.input_usd_per_million, profile.output_usd_per_million
    prompt = listed.get(_INPUT, unlisted) if stated_input is None else stated_input / 1e6
    output = listed.get(_OUTPUT, unlisted) if stated_output is None else stated_output / 1e6
    if prompt is None or output is None:
        return None

    def in_tier(tier: Entry) -> Prices:
        def scaled(price: float, base: str, key: str) -> float:
            listed_here = tier.get(key) or listed.get(key) or tier.get(base)
            return float(price * (listed_here / listed[base]) if listed_here and listed.get(base) else price)

        fresh, read, written = (scaled(prompt, _INPUT, key) for key in (_INPUT, _CACHE_READ, _CACHE_WRITE))
        return Prices(fresh, scaled(output, _OUTPUT, _OUTPUT), read, written)

    return replace(in_tier({}), tiers=tuple((above, in_tier(tiers[above])) for above in sorted(tiers)))


def _price_tiers(entry: Entry) -> dict[int, dict[str, float]]:
    """Prices by the prompt size above which they hold. The catalogue lists them as ranges, or in the keys' names."""
    tiers = {int(tier["range"][0]): dict(tier) for tier in entry.get("tiered_pricing", ()) if "range" in tier}
    for key, price in entry.items():
        if match := _TIER_KEY.fullmatch(key):
            tiers.setdefault(int(match[2]) * 1000, {})[match[1]] = price
    return tiers
