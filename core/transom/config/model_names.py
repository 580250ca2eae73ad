"""The models that Transom picks by itself, or names as examples in its messages and docs. Providers retire them."""

HOSTED = {
    "anthropic": "anthropic/claude-sonnet-5",
    "openai": "openai/gpt-5.4",
    "gemini": "gemini/gemini-flash-latest",
    "openrouter": "openrouter/anthropic/claude-sonnet-4.6",
}
"""By provider, in the order in which their keys are looked for."""

CHAT = HOSTED["anthropic"]
TRANSCRIPTION = "gpt-transcribe"
