"""Profiles for each kind of server that has its own rules on reasoning, as the provider emulator plays them."""

from tests.emulators.provider import Rules

_SERVERS = {
    # The path, litellm's name for the provider (none for the direct back end), the model and its rules.
    "claude": ("", "anthropic", "claude-sonnet-4-5", Rules()),
    "gemini": ("/v1beta", "gemini", "gemini-3.5-flash", Rules()),
    "gemini-compatible": ("/v1beta/openai", None, "gemini-3.5-flash", Rules()),
    "openrouter-claude": ("/api/v1", None, "anthropic/claude-sonnet-5", Rules()),
    "openrouter-gemini": ("/api/v1", None, "google/gemini-3.5-flash", Rules()),
    "litellm-openrouter-claude": ("/api/v1", "openrouter", "anthropic/claude-sonnet-5", Rules()),
    "litellm-openrouter-gemini": ("/api/v1", "openrouter", "google/gemini-3.5-flash", Rules()),
    "deepseek": ("/v1", None, "deepseek-v4-pro", Rules(reasoning_back="demanded")),
    "ollama-compatible": ("/v1", None, "qwen3", Rules(reasoning_field="reasoning")),
    "responses": ("/v1", "openai", "gpt-5.4", Rules()),
}
HOSTS = [name for name in _SERVERS if name != "responses"]
"""Those that take reasoning back."""


def hosted(provider, host, **keys):
    """Have the emulator play this host, and return the keys of a profile called `main` on it."""
    path, litellm_provider, model, rules = _SERVERS[host]
    provider.models[model] = rules
    reach = {"base_url": provider.url + path, "provider": litellm_provider, "api_key": provider.key}
    return {"name": "main", "model": model, "reasoning": True, "retries": 0, **reach, **keys}
