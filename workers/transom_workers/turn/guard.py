"""Planted orders: once a model has read outside text, which of its calls wait for the asker's tap.

A step is judged by the request that it answers, and the verdict is stored with it. So a worker that takes the turn
over, or goes on after an approval, has nothing to remember.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from transom.conversations.messages import Message, ToolCall
from transom.errors import Refused
from transom_workers.context.request import Request
from transom_workers.tools import Caller, Toolbox

_WRITTEN_BY_OTHERS = ("pins", "retrieved", "overheard")
"""Unlike a summary or a recalled line, which may be the model's own words."""
_WRITING_TOOLS = ("write", "edit", "exec")
_STARTS_HERE = r"(?<![\w.@:/-])"
_ENDS_HERE = r"""/? (?: [.,;:!?*_]* (?: [\s)\]<>"'`|] | [^\x00-\x7f] | \Z ) | \# )"""


def with_calls_held(message: Message, request: Request, toolbox: Toolbox, caller: Caller) -> Message:
    """The model's answer to this request, with the calls marked that must wait."""
    if not message.calls or not holds_outside_text(request):
        return message
    calls = tuple(replace(call, held=_must_wait(call, request, toolbox, caller)) for call in message.calls)
    return replace(message, calls=calls, after_outside_text=True)


def _must_wait(call: ToolCall, request: Request, toolbox: Toolbox, caller: Caller) -> bool:
    try:
        tool, arguments = toolbox.check(caller, call)
    except Refused:
        # It will be refused before anyone is asked, unless its server has come back by then.
        return call.name != "exec"
    if tool.approval:
        return False  # It waits for an admin in any case.
    if tool.address:
        return not is_known(tool.address(arguments), call, request)
    return tool.side_effects and not (tool.harmless and tool.harmless(caller, arguments))


def holds_outside_text(request: Request) -> bool:
    """Earlier turns count while they are sent, because a page can tell the model to wait for the next message."""
    return (
        any(each.holds_outside_text for each in request.extras)
        or any(each.stored.message.holds_outside_text for each in (*request.history, *request.turn))
        or any(each.stored.message.after_outside_text for each in request.turn)
    )


def is_known(address: str, call: ToolCall, request: Request) -> bool:
    """Whether someone other than the model wrote this address, so that it can carry nothing that the model chose."""
    parts = (each for each in (*request.lead, *request.extras) if each.entry.kind in _WRITTEN_BY_OTHERS)
    texts = [each.text for each in (*request.system.sections, *parts)]
    messages = [each.stored.message for each in (*request.history, *request.turn)]
    texts += [message.text for message in messages if message.role == "user"]
    texts += [file.text for message in messages for file in message.attached]

    wrote_files = False
    for step, earlier, result in _results(messages):
        if result.holds_outside_text and (earlier.name, earlier.arguments) == (call.name, call.arguments):
            return True  # This very call has run before, and can tell nothing new.
        wrote_files |= step.after_outside_text and earlier.name in _WRITING_TOOLS
        may_be_own_file = wrote_files and not result.holds_outside_text
        if not (may_be_own_file or _may_echo(earlier, result, address)):
            texts.append(result.text)
    return any(mentions(text, address) for text in texts)


def mentions(text: str, address: str) -> bool:
    """The whole address, word for word. People leave out its scheme, and no server sees a fragment."""
    scheme, rest = _split(address)
    start = rf"(?: {re.escape(scheme)}:// | {_STARTS_HERE} )"
    return bool(rest and re.search(start + re.escape(rest) + _ENDS_HERE, text, re.VERBOSE | re.ASCII))


def _split(address: str) -> tuple[str, str]:
    scheme, separator, rest = address.strip().partition("#")[0].removesuffix("/").partition("://")
    return (scheme, rest) if separator else ("https", scheme)


def _results(messages: list[Message]) -> Iterator[tuple[Message, ToolCall, Message]]:
    """Each result, after the step and the call that asked for it."""
    asked: dict[str, tuple[Message, ToolCall]] = {}
    for message in messages:
        asked |= {call.id: (message, call) for call in message.calls}
        if message.call_id in asked:
            yield *asked[message.call_id], message


def _may_echo(call: ToolCall, result: Message, address: str) -> bool:
    """Whether a result may merely hand the model's own words back: errors and empty searches quote their call."""
    if call.name == "recall" or result.failed:
        return True
    try:
        written = json.dumps(json.loads(call.arguments or "{}", strict=False), ensure_ascii=False)
    except (ValueError, RecursionError):
        return True
    return call.name != "web_fetch" and _split(address)[1].casefold() in written.casefold()
