"""Anthropic's messages format."""

import json
import re

from tests.emulators.provider_script import Fail, Request, event, halves, only, require, unmarked

PARAMETERS = "model messages system stream max_tokens tools tool_choice thinking output_config metadata"
SAMPLING = "temperature top_p top_k"
NEWER = re.compile(r"claude-(sonnet-5|opus-4-7)")
"""These take no sampling parameters, and show their thinking only when asked to."""
FIELDS = {
    "text": "text cache_control",
    "image": "source cache_control",
    "tool_use": "id name input cache_control",
    "tool_result": "tool_use_id content is_error cache_control",
    "thinking": "thinking signature",
}
ERRORS = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}
UNANSWERED = "`tool_use` ids were found without `tool_result` blocks immediately after."
FORGED = "Invalid `signature` in `thinking` block."
UNBOUND = f"{FORGED} The block is bound to a different conversation."


def read(body, rules, signer):
    only(body, f"{PARAMETERS} {SAMPLING}", "request")
    _check_sampling(body)
    require(body.get("max_tokens", 0) > 0, "max_tokens: Field required")
    require(body.get("messages"), "messages: at least one message is required")
    system = _blocks(body.get("system") or [], "system")
    request = Request(body, "anthropic", "".join(block["text"] for block in system), schemas=body.get("tools", []))
    turns = [(message["role"], _blocks(message["content"], "messages")) for message in body["messages"]]
    require(turns[-1][0] == "user", "The conversation must end with a user message.")
    waiting = set()
    for role, blocks in turns:
        require(role in ("user", "assistant") and blocks, "messages: all messages must have non-empty content")
        results = [block for block in blocks if block["type"] == "tool_result"]
        answered = [block["tool_use_id"] for block in results]
        require(set(answered) <= waiting, "unexpected `tool_use_id` found in `tool_result` blocks.")
        require(sorted(answered) == sorted(waiting) and blocks[: len(results)] == results, UNANSWERED)
        request.messages += [("tool", _text(_blocks(block["content"], "tool_result"))) for block in results]
        if len(blocks) > len(results):
            request.messages.append((role, _text(blocks)))
        waiting = {block["id"] for block in blocks if block["type"] == "tool_use"}
        for block in blocks:
            _note(block, request, rules)
    for tool in request.schemas:
        is_plain = tool["input_schema"].keys().isdisjoint(("oneOf", "allOf", "anyOf"))
        require(is_plain, "input_schema does not support oneOf, allOf, or anyOf at the top level")
    require(request.schemas or not request.calls, "`tools` must be defined when there are `tool_use` blocks.")
    marked = [*request.schemas, *system, *(block for _, blocks in turns for block in blocks)]
    marked += [part for block in marked if isinstance(block.get("content"), list) for part in block["content"]]
    require(sum("cache_control" in block for block in marked) <= 4, "A maximum of 4 blocks with cache_control.")
    _check_thinking(body, turns)
    _check_signatures(request, system, turns, signer)
    return request


def _blocks(content, where):
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    for block in blocks:
        require(block["type"] in FIELDS, f"{where}: invalid block type")
        only(block, f"type {FIELDS[block['type']]}", where)
        require(block.get("text", ".").strip(), f"{where}: text content blocks must contain non-whitespace text")
    return blocks


def _text(blocks):
    return "\n".join(block["text"] for block in blocks if block["type"] == "text")


def _note(block, request, rules):
    if block["type"] == "image":
        request.images += 1
    elif block["type"] == "tool_use":
        pattern = rules.id_pattern or "^[a-zA-Z0-9_-]+$"
        require(re.fullmatch(pattern, block["id"]), f"tool_use.id: String should match pattern '{pattern}'")
        require(all(block["id"] != known for known, _, _ in request.calls), "`tool_use` ids must be unique")
        require(isinstance(block["input"], dict), "tool_use.input: Input should be a valid dictionary")
        request.calls.append((block["id"], block["name"], json.dumps(block["input"], ensure_ascii=False)))


def _check_signatures(request, system, turns, signer):
    """A thinking block is bound to the system prompt, the tools and every block before it, other thinking aside."""
    request.prefix = unmarked([system, request.schemas])
    for number, (role, blocks) in enumerate(turns):
        for position, block in enumerate(blocks):
            if block["type"] != "thinking":
                request.prefix.append([role, unmarked(block)])
                continue
            where, signature = f"messages.{number}.content.{position}", block["signature"]
            require(signer.is_genuine(signature, request.model, block["thinking"]), f"{where}: {FORGED}")
            require(signer.is_bound_to(signature, request.prefix), f"{where}: {UNBOUND}")
            request.replayed.append(block["thinking"])
            request.signatures.append(signature)


def _check_sampling(body):
    temperature = body.get("temperature", 1)
    require(0 <= temperature <= 1, "temperature: range: 0..1")
    if NEWER.match(body["model"]):
        require(temperature == 1, "`temperature` is deprecated for this model.")
        require("top_p" not in body, "`top_p` is deprecated for this model.")
    both = "`temperature` and `top_p` cannot both be specified for this model. Please use only one."
    require(not ("temperature" in body and "top_p" in body), both)
    if body.get("thinking", {}).get("type") in ("enabled", "adaptive"):
        require(temperature == 1, "`temperature` may only be set to 1 when thinking is enabled.")


def shows_thinking(body):
    thinking = body.get("thinking", {})
    display = thinking.get("display", "omitted" if NEWER.match(body["model"]) else "summarized")
    return thinking.get("type") in ("enabled", "adaptive") and display == "summarized"


def _check_thinking(body, turns):
    effort = body.get("output_config", {}).get("effort")
    require(effort in (None, "low", "medium", "high", "xhigh", "max"), "output_config.effort: invalid value")
    if body.get("thinking", {}).get("type") != "enabled":
        return
    budget = body["thinking"]["budget_tokens"]
    require(budget >= 1024, "thinking.budget_tokens: Input should be greater than or equal to 1024")
    require(body["max_tokens"] > budget, "`max_tokens` must be greater than `thinking.budget_tokens`.")
    opening = None
    for role, blocks in turns:
        if role == "assistant":
            opening = opening or blocks[0]
        elif blocks[0]["type"] != "tool_result":
            opening = None
    problem = "When `thinking` is enabled, a final `assistant` turn must start with a thinking block."
    require(opening is None or opening["type"] == "thinking", problem)


def overflow(size, window):
    return Fail(400, f"prompt is too long: {size} tokens > {window} maximum")


def error(fail):
    return {
        "type": "error",
        "error": {"type": ERRORS.get(fail.status, "invalid_request_error"), "message": fail.message},
    }


def write(reply, request):
    """The events before the text, one for each piece of it, and those after it."""
    index = -1

    def send(kind, **fields):
        return event({"type": kind, **fields}, named=True)

    def start(**block):
        nonlocal index
        index += 1
        return send("content_block_start", index=index, content_block=block)

    def delta(kind, **fields):
        return send("content_block_delta", index=index, delta={"type": kind, **fields})

    def stop():
        return send("content_block_stop", index=index)

    prompt, cached, output = reply.usage or (0, 0, 0)
    usage = {"input_tokens": prompt - cached, "cache_read_input_tokens": cached, "cache_creation_input_tokens": 0}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": reply.model, "content": []}
    head = send("message_start", message={**message, "usage": {**usage, "output_tokens": min(output, 1)}})
    if reply.reasoning:
        head += start(type="thinking", thinking="")
        head += "".join(delta("thinking_delta", thinking=half) for half in halves(reply.reasoning))
        head += delta("signature_delta", signature=reply.signature) + stop()
    if reply.pieces:
        head += start(type="text", text="")
    pieces = [delta("text_delta", text=piece) for piece in reply.pieces]
    if reply.step.error:
        return head, pieces, event(error(reply.step.error), named=True)
    tail = stop() if pieces else ""
    for call_id, name, arguments in reply.calls:
        tail += start(type="tool_use", id=call_id, name=name, input={})
        tail += "".join(delta("input_json_delta", partial_json=half) for half in halves(arguments))
        tail += stop()
    reason = reply.finish_reason(done="end_turn", called="tool_use", length="max_tokens", filtered="refusal")
    tail += send("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": output})
    return head, pieces, tail + send("message_stop")
