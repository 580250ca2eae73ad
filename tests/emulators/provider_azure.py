"""Azure's v1 address: OpenAI's format, with a first chunk that has no choices, and reasoning models' refusals."""

from tests.emulators import provider_openai
from tests.emulators.provider_openai import error, overflow
from tests.emulators.provider_script import event, require

__all__ = ["error", "overflow", "read", "write"]


def read(body, rules, signer):
    if rules.reasons:
        unsupported = "Unsupported parameter: '{}' is not supported with this model."
        instead = f"{unsupported.format('max_tokens')} Use 'max_completion_tokens' instead."
        require("max_tokens" not in body, instead, "unsupported_parameter")
        require("top_p" not in body, unsupported.format("top_p"), "unsupported_parameter")
        temperature = body.get("temperature", 1)
        problem = f"Unsupported value: 'temperature' does not support {temperature} with this model."
        require(temperature == 1, f"{problem} Only the default (1) value is supported.", "unsupported_value")
    return provider_openai.read(body, rules, signer)


def write(reply, request):
    head, pieces, tail = provider_openai.write(reply, request)
    filters = {"id": "", "object": "", "model": "", "choices": [], "prompt_filter_results": [{"prompt_index": 0}]}
    return event(filters) + head, pieces, tail
