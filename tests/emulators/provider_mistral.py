"""Mistral's format: OpenAI's, with fewer fields allowed, and content that may be a list of typed chunks."""

from dataclasses import replace

from tests.emulators import provider_openai
from tests.emulators.provider_script import Fail, event, halves

PARAMETERS = "model messages stream max_tokens tools tool_choice temperature top_p random_seed reasoning_effort"


def read(body, rules, signer):
    if unknown := [name for name in body if name not in PARAMETERS.split()]:
        raise Fail(422, unknown[0], code="extra_forbidden")
    plain = {name: value for name, value in body.items() if name != "random_seed"}
    strict = replace(rules, reasoning_back="refused", id_pattern="[a-zA-Z0-9]{9}")
    return replace(provider_openai.read(plain, strict, signer), body=body)


def overflow(size, window):
    return Fail(400, f"Prompt contains {size} tokens, too large for model with {window} maximum context length")


def error(fail):
    message = fail.message
    if fail.code == "extra_forbidden":
        message = {"detail": [{"type": fail.code, "loc": ["body", message], "msg": "Extra inputs are not permitted"}]}
    return {"object": "error", "message": message, "type": "invalid_request_error", "param": None, "code": None}


def write(reply, request):
    """The counts come unasked, with the finish reason."""

    def send(finish=None, usage=None, **delta):
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return event({"id": "1", "object": "chat.completion.chunk", "choices": choices, "usage": usage})

    def text(piece):
        return [{"type": "text", "text": piece}]

    head = send(role="assistant", content="")
    for half in filter(None, halves(reply.reasoning)):
        head += send(
            content=[{"type": "thinking", "thinking": [*text(half), {"type": "reference", "reference_ids": [1]}]}]
        )
    pieces = [send(content=piece if number else text(piece)) for number, piece in enumerate(reply.pieces)]
    tail = "".join(send(tool_calls=[fragment]) for fragment in provider_openai.call_fragments(reply))
    tail += send(provider_openai.finish_reason(reply), provider_openai.usage(reply), content="")
    return head, pieces, tail + provider_openai.DONE
