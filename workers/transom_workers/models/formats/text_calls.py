"""Tool calls that a model wrote as text, because its server has no parser for them. Code is never taken for one."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from transom_workers.models.records import ToolSpec

_MARKERS = {
    "<tool_call>": "</tool_call>",  # Hermes, Qwen, GLM
    "<function_call>": "</function_call>",
    "<function=": "</function>",  # Llama, Qwen Coder
    "<|python_tag|>": "<|eom_id|>",  # Llama
    "[TOOL_CALLS]": "</s>",  # Mistral
    "<|tool_call|>": "<|/tool_call|>",  # Granite, Phi
    "<|tool_call>": "<tool_call|>",  # Gemma
    "<|tool_calls_section_begin|>": "<|tool_calls_section_end|>",  # Kimi
    "<\uff5ctool▁calls▁begin\uff5c>": "<\uff5ctool▁calls▁end\uff5c>",  # DeepSeek
}
"""How a call opens and closes. One that is never closed runs to the end of the reply."""
_MARKER = re.compile("|".join(map(re.escape, _MARKERS)))
_CODE_OR_MARKER = re.compile(
    r"(?P<fence>```|~~~).*?(?:(?P=fence)|\Z)|`[^`\n]*`"
    # Prose may name a marker. In a call, data follows it, perhaps after the tool's name.
    rf"|(?P<marker>{_MARKER.pattern})(?=\s*+(?:[\w.:-]++>?\s*+)?(?:[{{\[]|<[^/]|</function))",
    re.DOTALL,
)
_PART_OF_A_MARKER = re.compile(r"[<\[][^\s<\[]*\Z")
_NAME_THEN_ARGUMENTS = re.compile(r"(?:<function=)?([\w.-]+)(?:>|\[ARGS\])?(.*?)(?:</function>)?", re.DOTALL)
_PARAMETER = re.compile(r"\s*<parameter=([^>]+)>\n?(.*?)\n?</parameter>\s*", re.DOTALL)
_BARE_STARTS = ('{"name":', '[{"name":', '{"type":"function"')


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    """The reply without its calls."""
    calls: tuple[tuple[str, str], ...] = ()
    """The name and the arguments of each call, if all can be run."""
    unparsed: bool = False
    """It held a call that cannot be run."""


def read(text: str, tools: Sequence[ToolSpec]) -> Reading:
    """Calls are run only if they are the whole reply, and each names a tool that was offered."""
    offered = {tool.name: tool for tool in tools}
    prose, bodies = _separated(text)
    if not bodies and offered and _json_calls(text):
        prose, bodies = "", [text]
    if not bodies:
        return Reading(text)
    parsed = [_json_calls(body) or _named_call(body.strip(), offered) for body in bodies]
    calls = [call for some in parsed for call in some]
    if prose.strip() or not all(parsed) or any(name not in offered for name, _ in calls):
        return Reading(prose.strip(), unparsed=True)
    return Reading("", tuple((name, json.dumps(arguments, ensure_ascii=False)) for name, arguments in calls))


def visible(text: str) -> str:
    """What may be shown of a reply that is still being written: what comes before anything that may be a call."""
    start = "".join(text[:64].split())
    if any(bare.startswith(start) or start.startswith(bare) for bare in _BARE_STARTS):
        return ""
    if found := [text.index(marker) for marker in _MARKERS if marker in text]:  # Far quicker than `_MARKER`.
        return text[: min(found)]
    tail = _PART_OF_A_MARKER.search(text, max(len(text) - 32, 0))
    return text[: tail.start()] if tail and any(each.startswith(tail[0]) for each in _MARKERS) else text


def _separated(text: str) -> tuple[str, list[str]]:
    """The text outside the markers, and that inside each pair of them."""
    if not any(marker in text for marker in _MARKERS):
        return text, []
    prose, bodies, position = "", [], 0
    while found := _CODE_OR_MARKER.search(text, position):
        if not found["marker"]:
            prose += text[position : found.end()]
            position = found.end()
            continue
        prose += text[position : found.start()]
        body, closing, _ = text[found.end() :].partition(_MARKERS[found["marker"]])
        # With no closing marker, the next call's opening one is what ends a call.
        bodies += [body] if closing else body.split(found["marker"])
        position = found.end() + len(body) + len(closing)
    return prose + text[position:], bodies


def _json_calls(body: str) -> list[tuple[str, Any]]:
    """`{"name": …, "arguments": {…}}`, or a list of those. Llama says `parameters`."""
    parsed = _json(body)
    calls = []
    for item in parsed if isinstance(parsed, list) else [parsed]:
        match item:
            case {"name": str(name), "arguments": given, **rest} | {"name": str(name), "parameters": given, **rest}:
                arguments = _json(given) if isinstance(given, str) else given
                if not isinstance(arguments, dict) or rest.keys() - {"id", "type"}:
                    return []
                calls.append((name, arguments))
            case _:
                return []
    return calls


def _named_call(body: str, offered: Mapping[str, ToolSpec]) -> list[tuple[str, Any]]:
    """A tool's name, and then its arguments as JSON or as `<parameter=…>` elements."""
    found = _NAME_THEN_ARGUMENTS.fullmatch(body)
    if not found or found[1] not in offered:
        return []
    name, rest = found.groups()
    if isinstance(arguments := _json(rest), dict):
        return [(name, arguments)]
    if _PARAMETER.sub("", rest).strip():
        return []
    schemas = offered[name].parameters.get("properties", {})
    return [(name, {key: _typed(value, schemas.get(key)) for key, value in _PARAMETER.findall(rest)})]


def _typed(value: str, schema: object) -> Any:
    """An element holds only text, so the schema says whether `12` is a number."""
    is_text = isinstance(schema, Mapping) and schema.get("type") == "string"
    parsed = None if is_text else _json(value)
    return value if parsed is None else parsed


def _json(text: str) -> Any:
    try:
        # Small models write line breaks into strings as they are.
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
