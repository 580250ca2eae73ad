"""Finding a model when the config names none."""

import os

from transom.config.schema import DISCOVERED, Profile
from transom.model_names import HOSTED
from transom_workers.models.builtin import AUTO
from transom_workers.models.routes import BUILTIN, OLLAMA, key_variable, ollama_url

_CHOOSE = "To choose another, run `transom init` or add a profile to transom.toml."
_IMPROVE = "For better answers, set ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY or OPENROUTER_API_KEY"


async def discover() -> tuple[Profile, str]:
    """A profile, and the words that follow the model's name when people are told of it."""
    for provider, model in HOSTED.items():
        if variable := key_variable(provider):
            return Profile(name=DISCOVERED, model=model), f"because {variable} is set. {_CHOOSE}"
    if profile := await _ask_ollama(ollama_url(os.environ.get("OLLAMA_HOST", ""))):
        return profile, f"from Ollama. {_IMPROVE}. {_CHOOSE}"
    builtin = Profile(name=DISCOVERED, provider=BUILTIN, model=AUTO)
    return builtin, f"a small built-in model that is often wrong. {_IMPROVE}, or start Ollama."


async def _ask_ollama(url: str) -> Profile | None:
    """The most recently pulled model that can chat and runs on that machine."""
    import aiohttp

    timeout = aiohttp.ClientTimeout(10, connect=2)
    try:
        async with aiohttp.ClientSession(timeout=timeout, raise_for_status=True, trust_env=True) as http:
            async with http.get(f"{url}/api/tags") as response:
                pulled = (await response.json())["models"]
            for name in (model["name"] for model in pulled if not model.get("remote_host")):
                async with http.post(f"{url}/api/show", json={"model": name}) as response:
                    shown = await response.json()
                if "completion" in shown.get("capabilities", ["completion"]):
                    return Profile(name=DISCOVERED, provider=OLLAMA, base_url=url, model=name)
    except (aiohttp.ClientError, TimeoutError, ValueError, LookupError, TypeError):
        # Nothing is listening, or something that is not Ollama.
        return None
    return None
