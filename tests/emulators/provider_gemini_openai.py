"""Gemini's OpenAI-compatible form. Calls come whole, with no index, and carry their signature in `extra_content`."""

from dataclasses import replace

from tests.emulators import provider_gemini, provider_openai
from tests.emulators.provider_gemini import check_signatures, overflow
from tests.emulators.provider_script import event, without

__all__ = ["error", "overflow", "read", "write"]


def read(body, rules, signer):
    messages, steps = [], []
    for message in body["messages"]:
        if calls := message.get("tool_calls"):
            steps.append([call.get("extra_content", {}).get("google", {}).get("thought_signature") for call in calls])
            message = {**message, "tool_calls": [without(call, "extra_content") for call in calls]}
        elif message["role"] == "user":
            steps = []
        messages.append(message)
    plain = provider_openai.read({**body, "messages": messages}, replace(rules, reasoning_back="refused"), signer)
    request = replace(plain, body=body, wire="gemini-openai")
    check_signatures(steps, request, signer)
    return request


def error(fail):
    return [provider_gemini.error(fail)]


def write(reply, request):
    """The events before the text, one for each piece of it, and those after it."""
    envelope = {"id": "response-1", "object": "chat.completion.chunk", "created": 1, "model": reply.model}
    if reply.usage and request.body.get("stream_options", {}).get("include_usage"):
        envelope["usage"] = provider_openai.usage(reply)

    def send(delta, **choice):
        return event({**envelope, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, **choice}]})

    pieces = [send({"content": piece}) for piece in reply.pieces]
    if reply.step.error:
        return "", pieces, event(provider_gemini.error(reply.step.error))
    calls = [
        {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
        for call_id, name, arguments in reply.calls
    ]
    closing = {}
    signed = calls[0] if calls else closing
    signed["extra_content"] = {"google": {"thought_signature": reply.signature}}
    reason = reply.finish_reason(done="stop", called="stop", length="length", filtered="content_filter: SAFETY")
    tail = "".join(send({"tool_calls": [call]}) for call in calls) + send(closing, finish_reason=reason)
    return "", pieces, tail + provider_openai.DONE
