"""Gemini's own format, `streamGenerateContent`, with Gemini 3's rules for thought signatures."""

import base64
import json
import re

from tests.emulators.provider_script import Fail, Request, event, only, require

PARAMETERS = "model stream contents systemInstruction tools toolConfig generationConfig safetySettings"
PARTS = "text thought thoughtSignature inlineData functionCall functionResponse"
STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
SKIP = "skip_thought_signature_validator"
"""What Google says to send in place of a signature, for a call that another model made."""
UNSIGNED = "Function call is missing a thought_signature in functionCall parts."
UNANSWERED = "The number of function response parts must be equal to the number of function call parts."


def read(body, rules, signer):
    fields = _camel_cased(body)
    only(fields, PARAMETERS, "request")
    require(fields.get("contents"), "contents is not specified")
    system = "".join(part["text"] for part in fields.get("systemInstruction", {}).get("parts", []))
    schemas = [schema for tool in fields.get("tools", []) for schema in _camel_cased(tool)["functionDeclarations"]]
    request = Request(body, "gemini", system, schemas=schemas)
    waiting, steps = [], []
    for content in fields["contents"]:
        role, parts = content.get("role", "user"), [_camel_cased(part) for part in content["parts"]]
        require(role in ("user", "model") and parts, "contents.parts must not be empty.")
        answered = [part["functionResponse"]["name"] for part in parts if "functionResponse" in part]
        require(sorted(answered) == sorted(waiting), UNANSWERED)
        calls = [part for part in parts if "functionCall" in part]
        waiting = [part["functionCall"]["name"] for part in calls]
        if calls:
            steps.append([part.get("thoughtSignature") for part in calls])
        elif role == "user" and not answered:
            steps = []
        _note(role, parts, request)
    require(not waiting, UNANSWERED)
    check_signatures(steps, request, signer)
    return request


def _camel_cased(fields):
    """Google takes each field under its JSON name or its protobuf name."""
    return {re.sub(r"_(\w)", lambda match: match[1].upper(), name): value for name, value in fields.items()}


def _note(role, parts, request):
    texts = []
    for part in parts:
        only(part, PARTS, "contents.parts")
        if call := part.get("functionCall"):
            request.calls.append((call.get("id", ""), call["name"], json.dumps(call["args"], ensure_ascii=False)))
        elif result := part.get("functionResponse"):
            request.messages.append(("tool", result["response"].get("content") or json.dumps(result["response"])))
        elif "inlineData" in part:
            request.images += 1
        elif part.get("thought"):
            request.replayed.append(part["text"])
        else:
            texts.append(part["text"])
    if texts:
        request.messages.append(("assistant" if role == "model" else "user", "\n".join(texts)))


def check_signatures(steps, request, signer):
    """`steps` has the calls' signatures for each step since the user last spoke. A step's first call needs one."""
    for signatures in steps:
        require(signatures[0], UNSIGNED)
        for signature in filter(None, signatures):
            if signature not in (SKIP, base64.b64encode(SKIP.encode()).decode()):
                require(signer.is_genuine(signature, request.model, ""), "Corrupted thought signature.")
                request.signatures.append(signature)


def overflow(size, window):
    return Fail(400, f"The input token count ({size}) exceeds the maximum number of tokens allowed ({window}).")


def error(fail):
    fields = {"code": fail.status, "message": fail.message, "status": STATUSES.get(fail.status, "INVALID_ARGUMENT")}
    if fail.retry_after is not None:
        wait = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{fail.retry_after}s"}
        fields["details"] = [wait]
    return {"error": fields}


def write(reply, request):
    """The events before the text, one for each piece of it, and those after it. No marker ends the stream."""
    envelope = {"modelVersion": reply.model, "responseId": "response-1"}

    def send(*parts):
        return event({"candidates": [{"content": {"parts": parts, "role": "model"}, "index": 0}], **envelope})

    head = send({"text": reply.reasoning, "thought": True}) if reply.reasoning else ""
    pieces = [send({"text": piece}) for piece in reply.pieces]
    if reply.step.error:
        return head, pieces, event(error(reply.step.error))
    calls = [{"functionCall": {"name": name, "args": json.loads(arguments)}} for _, name, arguments in reply.calls]
    closing = {"text": ""}
    signed = calls[0] if calls else closing
    signed["thoughtSignature"] = reply.signature
    reason = reply.finish_reason(done="STOP", called="STOP", length="MAX_TOKENS", filtered="SAFETY")
    candidate = {"finishReason": reason, "index": 0}
    if not reply.step.filtered:
        candidate["content"] = {"parts": [closing], "role": "model"}
    last = {"candidates": [candidate], **envelope}
    if reply.usage:
        prompt, cached, output = reply.usage
        counts = {"promptTokenCount": prompt, "candidatesTokenCount": output, "totalTokenCount": prompt + output}
        last["usageMetadata"] = counts | ({"cachedContentTokenCount": cached} if cached else {})
    return head, pieces, (send(*calls) if calls else "") + event(last)
