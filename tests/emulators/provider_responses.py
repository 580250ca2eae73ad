"""OpenAI's responses format, to which litellm switches for newer models that get both tools and an effort."""

from tests.emulators.provider_openai import EFFORTS, error, overflow
from tests.emulators.provider_script import Request, event, only, require

__all__ = ["error", "overflow", "read", "write"]

PARAMETERS = (
    "model input instructions stream max_output_tokens tools tool_choice reasoning store include text user "
    "temperature top_p"
)


def read(body, rules, signer):
    only(body, PARAMETERS, "request")
    require(body.get("reasoning", {}).get("effort") in EFFORTS, "Invalid value for 'reasoning.effort'.")
    request = Request(body, "responses", body.get("instructions") or "", schemas=body.get("tools", []))
    waiting = set()
    for item in body["input"]:
        if item.get("type") == "function_call":
            require(len(item["call_id"]) <= 64, "Invalid 'call_id': string too long.", "string_above_max_length")
            waiting.add(item["call_id"])
            request.calls.append((item["call_id"], item["name"], item["arguments"]))
        elif item.get("type") == "function_call_output":
            require(item["call_id"] in waiting, "No tool call found for function call output.")
            waiting.remove(item["call_id"])
            request.messages.append(("tool", _text(item["output"], request)))
        elif item["role"] in ("system", "developer"):
            request.system += _text(item["content"], request)
        else:
            only(item, "type role content", "input")
            request.messages.append((item["role"], _text(item["content"], request)))
    require(not waiting, "No tool output found for function call.")
    return request


def _text(content, request):
    if isinstance(content, str):
        return content
    request.images += sum(part["type"] == "input_image" for part in content)
    return "\n".join(part["text"] for part in content if "text" in part)


def write(reply, request):
    """The events before the text, one for each piece of it, and those after it."""

    def send(kind, **fields):
        return event({"type": f"response.{kind}", **fields}, named=True)

    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": reply.model}
    head = send("created", response={**response, "status": "in_progress", "output": []})
    output, tail = [], ""
    if reply.pieces:
        message = {"id": "msg_1", "type": "message", "role": "assistant"}
        head += send("output_item.added", output_index=0, item={**message, "status": "in_progress", "content": []})
        text = {"type": "output_text", "text": "".join(reply.pieces), "annotations": []}
        output.append({**message, "status": "completed", "content": [text]})
        tail += send("output_item.done", output_index=0, item=output[0])
    place = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
    pieces = [send("output_text.delta", delta=piece, **place) for piece in reply.pieces]
    if failure := reply.step.error:
        failed = {"status": "failed", "output": [], "error": {"code": "server_error", "message": failure.message}}
        return head, pieces, send("failed", response={**response, **failed})
    for index, (call_id, name, arguments) in enumerate(reply.calls, len(output)):
        call = {"id": f"fc_{index}", "type": "function_call", "call_id": call_id, "name": name}
        output.append({**call, "arguments": arguments, "status": "completed"})
        tail += send("output_item.added", output_index=index, item={**call, "arguments": "", "status": "in_progress"})
        tail += send("function_call_arguments.delta", item_id=call["id"], output_index=index, delta=arguments)
        tail += send("output_item.done", output_index=index, item=output[-1])
    reason = reply.finish_reason(done=None, called=None, length="max_output_tokens", filtered="content_filter")
    status = "incomplete" if reason else "completed"
    response |= {"status": status, "output": output}
    if reason:
        response["incomplete_details"] = {"reason": reason}
    if reply.usage:
        prompt, cached, written = reply.usage
        response["usage"] = {"input_tokens": prompt, "output_tokens": written, "total_tokens": prompt + written}
        response["usage"]["input_tokens_details"] = {"cached_tokens": cached}
    return head, pieces, tail + send(status, response=response)
