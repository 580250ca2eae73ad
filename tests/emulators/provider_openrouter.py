"""OpenRouter's format: OpenAI's, with comment lines, `reasoning_details` and errors inside the stream.

The model's name chooses who is behind it. Gemini demands its encrypted detail back with each call. Any other model
signs its text as Claude does, bound to all that came before.
"""

from dataclasses import replace

from tests.emulators import provider_openai
from tests.emulators.provider_anthropic import FORGED, UNBOUND
from tests.emulators.provider_gemini import UNSIGNED, check_signatures
from tests.emulators.provider_script import Fail, event, halves, require, unmarked, without

OWN_PARAMETERS = ("reasoning", "include_reasoning", "usage", "provider", "transforms")
OWN_FIELDS = ("reasoning", "reasoning_content", "reasoning_details")
COMMENT = ": OPENROUTER PROCESSING\n\n"
NOT_PRESERVED = "Gemini models require OpenRouter reasoning details to be preserved in each request."
DEFAULT_WINDOW = 131_072


def read(body, rules, signer):
    messages = [_plain(message) for message in body["messages"]]
    plain = provider_openai.read({**without(body, *OWN_PARAMETERS), "messages": messages}, rules, signer)
    request = replace(plain, body=body, wire="openrouter")
    if "gemini" in request.model:
        steps = _encrypted_steps(body["messages"])
        require(all(signatures[0] for signatures in steps), f"{NOT_PRESERVED} Upstream error: {UNSIGNED}", "upstream")
        check_signatures(steps, request, signer)
    else:
        _check_signed_text(request, messages, signer)
    return request


def _plain(message):
    """Text is the same to the model whether it came as a string or as a part that could hold a cache marker."""
    message = unmarked(without(message, *OWN_FIELDS))
    if isinstance(content := message.get("content"), str) and content:
        message["content"] = [{"type": "text", "text": content}]
    return message


def _encrypted_steps(messages):
    """A detail is matched to its call by the call's id."""
    steps = []
    for message in messages:
        if calls := message.get("tool_calls"):
            signatures = {detail.get("id"): detail.get("data") for detail in message.get("reasoning_details", ())}
            steps.append([signatures.get(call["id"]) for call in calls])
        elif message["role"] == "user":
            steps = []
    return steps


def _check_signed_text(request, plain_messages, signer):
    request.prefix = [unmarked(request.schemas)]
    for message, plain in zip(request.body["messages"], plain_messages, strict=True):
        for detail in message.get("reasoning_details", ()):
            text, signature = detail.get("text", ""), detail.get("signature", "")
            require(signer.is_genuine(signature, request.model, text), FORGED, "upstream")
            require(signer.is_bound_to(signature, request.prefix), UNBOUND, "upstream")
            request.replayed.append(text)
            request.signatures.append(signature)
        request.prefix.append(plain)


def overflow(size, window):
    text = f"This endpoint's maximum context length is {window} tokens. However, you requested about {size} tokens."
    return Fail(400, text)


def error(fail):
    """What the provider behind it said is only in the metadata."""
    if fail.code != "upstream":
        return {"error": {"code": fail.status, "message": fail.message}}
    metadata = {"raw": fail.message, "provider_name": "Upstream"}
    return {"error": {"code": fail.status, "message": "Provider returned error", "metadata": metadata}}


def listing(models):
    return {"data": [_listed(name, rules) for name, rules in models.items() if rules.exists]}


def _listed(name, rules):
    window = rules.window or DEFAULT_WINDOW
    prompt, completion = (f"{price / 1e6:.12f}".rstrip("0").rstrip(".") for price in rules.prices)
    return {
        "id": name,
        "name": name,
        "created": 1,
        "context_length": window,
        "architecture": {"input_modalities": ["text", *["image"] * rules.vision], "output_modalities": ["text"]},
        "pricing": {"prompt": prompt, "completion": completion},
        "top_provider": {"context_length": window, "max_completion_tokens": None, "is_moderated": False},
        "supported_parameters": ["max_tokens", "reasoning", *["tools", "tool_choice"] * rules.tools],
    }


def write(reply, request):
    """The events before the text, one for each piece of it, and those after it."""
    envelope = {"id": "gen-1", "object": "chat.completion.chunk", "created": 1, "model": reply.model}

    def send(delta, finish=None, **fields):
        delta = {"role": "assistant", "content": "", **delta}
        choice = {"index": 0, "delta": delta, "finish_reason": finish, "native_finish_reason": finish}
        return event({**envelope, "provider": "Upstream", "choices": [choice], **fields})

    head = COMMENT * 2 + "".join(map(send, _reasoning_deltas(reply)))
    pieces = [send({"content": piece}) + COMMENT for piece in reply.pieces]
    if reply.step.error:
        return head, pieces, send({}, "error", **error(reply.step.error)) + provider_openai.DONE
    tail = "".join(send({"tool_calls": [fragment]}) for fragment in provider_openai.call_fragments(reply))
    reason = provider_openai.finish_reason(reply)
    tail += send({"reasoning": None, "reasoning_details": []}, reason)
    if reply.usage:
        tail += send({}, reason, usage=provider_openai.usage(reply))
    return head, pieces, tail + provider_openai.DONE


def _reasoning_deltas(reply):
    """The text comes twice, in pieces, and its signature last under the same index."""
    is_gemini = "gemini" in reply.model
    place = {"format": "google-gemini-v1" if is_gemini else "anthropic-claude-v1", "index": 0}
    for half in filter(None, halves(reply.reasoning)):
        yield {"reasoning": half, "reasoning_details": [{"type": "reasoning.text", "text": half, **place}]}
    if is_gemini and reply.calls:
        encrypted = {"type": "reasoning.encrypted", "id": reply.calls[0][0], "data": reply.signature}
        yield {"reasoning_details": [{**encrypted, **place}]}
    elif reply.reasoning and not is_gemini:
        yield {"reasoning_details": [{"type": "reasoning.text", "signature": reply.signature, **place}]}
