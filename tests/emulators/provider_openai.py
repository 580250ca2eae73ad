"""OpenAI's chat completions format."""

import re

from tests.emulators.provider_script import Fail, Request, event, halves, only, require, without

PARAMETERS = (
    "model messages stream stream_options max_tokens max_completion_tokens tools tool_choice parallel_tool_calls "
    "reasoning_effort temperature top_p stop seed user"
)
FIELDS = {"system": "", "developer": "", "user": "", "assistant": "tool_calls", "tool": "tool_call_id"}
EFFORTS = (None, "none", "minimal", "low", "medium", "high", "xhigh", "max")
DONE = "data: [DONE]\n\n"
UNANSWERED = (
    "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'."
)


def read(body, rules, signer):
    only(body, PARAMETERS, "request")
    require(body.get("reasoning_effort") in EFFORTS, "Invalid value for 'reasoning_effort'.", "invalid_value")
    require(body.get("messages"), "'messages' must not be empty.")
    require(body.get("tools") != [], "'tools' must not be empty.")
    request = Request(body, "openai", schemas=body.get("tools", []))
    for tool in request.schemas:
        _check_schema(tool["function"]["name"], tool["function"].get("parameters", {"type": "object"}))
    waiting = set()
    for number, message in enumerate(body["messages"]):
        role, where = message["role"], f"messages[{number}]"
        require(role in FIELDS, f"{where}: invalid role")
        if role == "assistant":
            message = _take_reasoning(message, request, rules, where)
        only(message, f"role content name {FIELDS[role]}", where)
        text = _text(message.get("content") or "", request, role, where)
        require(message.get("content") or message.get("tool_calls"), f"{where}: content must not be empty")
        if role == "tool":
            require(message["tool_call_id"] in waiting, f"{where}: must respond to a preceding 'tool_calls'.")
            waiting.remove(message["tool_call_id"])
        else:
            require(not waiting, UNANSWERED)
        for call in message.get("tool_calls") or ():
            only(call, "id type function", where)
            _check_id(call["id"], rules, where)
            require(call["id"] not in waiting, f"{where}: duplicate tool call id")
            waiting.add(call["id"])
            request.calls.append((call["id"], call["function"]["name"], call["function"]["arguments"]))
        if role in ("system", "developer"):
            request.system += text
        else:
            request.messages.append((role, text))
    require(not waiting, UNANSWERED)
    return request


def _take_reasoning(message, request, rules, where):
    field = rules.reasoning_field
    if field not in message:
        demanded = rules.reasoning_back == "demanded" and message.get("tool_calls")
        require(not demanded, f"The `{field}` in the thinking mode must be passed back to the API.")
        return message
    require(rules.reasoning_back != "refused", f"'{where}': property '{field}' is unsupported")
    if message[field].strip():
        request.replayed.append(message[field])
    return without(message, field)


def _text(content, request, role, where):
    if isinstance(content, str):
        return content
    for part in content:
        only(part, f"type {part['type']}", where)
        if part["type"] == "text":
            require(part["text"], f"{where}: text must not be empty")
        else:
            require(part["type"] == "image_url" and role == "user", f"{where}: invalid content type")
            require(part["image_url"]["url"].startswith("data:image/"), f"{where}: invalid image")
            request.images += 1
    return "\n".join(part["text"] for part in content if part["type"] == "text")


def _check_schema(name, schema):
    invalid = f"Invalid schema for function '{name}'"
    is_plain = schema.get("type") == "object" and schema.keys().isdisjoint(("oneOf", "anyOf", "allOf", "enum", "not"))
    require(is_plain, f"{invalid}: the top level must be a plain object.", "invalid_function_parameters")
    for each in schema.get("properties", {}).values():
        require(each.get("type") != "array" or "items" in each, f"{invalid}: array schema missing items.")


def _check_id(call_id, rules, where):
    if rules.id_pattern:
        require(re.fullmatch(rules.id_pattern, call_id), f"Tool call id {call_id} must match {rules.id_pattern}.")
    else:
        problem = f"Invalid '{where}.tool_calls[0].id': string too long. Expected a string with maximum length 40."
        require(len(call_id) <= 40, problem, "string_above_max_length")


def overflow(size, window):
    text = f"This model's maximum context length is {window} tokens. However, your messages resulted in {size} tokens."
    return Fail(400, text, code="context_length_exceeded")


def error(fail):
    kind = "server_error" if fail.status >= 500 else "invalid_request_error"
    return {"error": {"message": fail.message, "type": kind, "param": None, "code": fail.code}}


def write(reply, request):
    """The events before the text, one for each piece of it, and those after it."""
    envelope = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": reply.model}

    def delta(finish=None, **fields):
        return event({**envelope, "choices": [{"index": 0, "delta": fields, "finish_reason": finish}]})

    head = delta(role="assistant", content="")
    if reply.reasoning:
        head += "".join(delta(**{reply.rules.reasoning_field: half}) for half in halves(reply.reasoning))
    pieces = [delta(content=piece) for piece in reply.pieces]
    if reply.step.error:
        return head, pieces, event(error(reply.step.error))
    tail = "".join(delta(tool_calls=[fragment]) for fragment in call_fragments(reply))
    tail += delta(finish_reason(reply))
    if reply.usage and request.body.get("stream_options", {}).get("include_usage"):
        tail += event({**envelope, "choices": [], "usage": usage(reply)})
    return head, pieces, tail + DONE


def call_fragments(reply):
    for index, (call_id, name, arguments) in enumerate(reply.calls):
        yield {"index": index, "id": call_id, "type": "function", "function": {"name": name, "arguments": ""}}
        for half in halves(arguments):
            yield {"index": index, "function": {"arguments": half}}


def finish_reason(reply):
    return reply.finish_reason(done="stop", called="tool_calls", length="length", filtered="content_filter")


def usage(reply):
    prompt, cached, output = reply.usage
    apart = reply.rules.reasoning_apart
    counts = {"prompt_tokens": prompt, "completion_tokens": output, "total_tokens": prompt + output + apart}
    if apart:
        counts["completion_tokens_details"] = {"reasoning_tokens": apart}
    return {**counts, "prompt_tokens_details": {"cached_tokens": cached}}
