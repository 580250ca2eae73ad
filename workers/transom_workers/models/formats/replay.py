"""Reasoning that a server wants back in a tool loop: kept as it came, and put back where it was.

It is stored in `Message.thinking`, as Claude's own blocks, or as the fields that a message or a call carried.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy

from transom.text import storable
from transom_workers import tokens
from transom_workers.models.backends.protocol import Json
from transom_workers.models.records import ReasoningField

TEXT_FIELDS = ("reasoning_content", "reasoning")
BLOCK_FIELDS = ("reasoning_details", "thinking_blocks")
CALL_FIELDS = ("extra_content", "provider_specific_fields")
"""Where Gemini's thought signature comes: from a compatible server, and from litellm."""

_DETAIL_TEXT = {"reasoning.text": "text", "reasoning.summary": "summary"}
_READABLE = {*TEXT_FIELDS, *_DETAIL_TEXT.values(), "thinking"}
_SEALED = {"signature", "thought_signature", "data"}
_SEALED_CHARS_PER_TOKEN = 5
"""Four bytes to a token, written in base64."""
_SKIP_SIGNATURE = "skip_thought_signature_validator"


class Collector:
    """Joins the pieces in which a stream delivers it."""

    def __init__(self) -> None:
        self.chars = 0
        """Of the plain text, which servers also send beside the other forms."""
        self._texts: dict[str, list[str]] = {}
        self._details: list[tuple[Json, list[str]]] = []
        """Each with the pieces of its text."""
        self._signed: list[Json] = []
        self._unsigned: list[str] = []

    def add(self, fields: Json) -> None:
        if name := next((name for name in TEXT_FIELDS if name in fields), None):
            self._texts.setdefault(name, []).append(fields[name])
            self.chars += len(fields[name])
        for detail in fields.get("reasoning_details", ()):
            self._add_detail(detail)
        for block in fields.get("thinking_blocks", ()):
            self._add_block(block)

    @property
    def text(self) -> str:
        """What people can read of it."""
        plain = "".join(map("".join, self._texts.values()))
        details = ("".join(pieces) for _, pieces in self._details)
        return storable(plain or "\n\n".join(filter(None, details)))

    def blocks(self, call_fields: dict[str, Json]) -> tuple[Json, ...]:
        """`call_fields` has what each call carried, by its id."""
        blocks = [*self._signed, *({"type": "call", "id": id, "fields": fields} for id, fields in call_fields.items())]
        if self._details:
            details = [_with_text(detail, pieces) for detail, pieces in self._details]
            blocks.append({"type": "message", "fields": {"reasoning_details": details}})
        elif self._texts and not blocks:
            # Beside anything that is signed, the plain text is only a copy to show.
            texts = {name: storable("".join(pieces)) for name, pieces in self._texts.items()}
            blocks.append({"type": "message", "fields": texts})
        return tuple(blocks)

    def _add_detail(self, detail: Json) -> None:
        """OpenRouter sends a detail's text in pieces, and then its signature, all under one index."""
        last, pieces = self._details[-1] if self._details else ({}, [])
        key = _DETAIL_TEXT.get(detail.get("type", ""))
        same = all(last.get(name) == detail.get(name) for name in ("type", "index"))
        new = [detail[key]] if key and detail.get(key) else []
        if key and same and not last.get("signature"):
            last |= {name: value for name, value in detail.items() if value} | {key: ""}
            pieces += new
        else:
            self._details.append((dict(detail), new))

    def _add_block(self, block: Json) -> None:
        """Claude's text arrives in pieces and its signature last. Only signed or redacted blocks can be sent back."""
        if block.get("type") == "redacted_thinking":
            self._signed.append({"type": "redacted_thinking", "data": block["data"]})
        elif block.get("signature"):
            # litellm repeats the whole text beside the signature for some providers, and none of it for others.
            earlier, last = "".join(self._unsigned), block.get("thinking") or ""
            text = last if last.startswith(earlier) else earlier + last
            self._signed.append({"type": "thinking", "thinking": text, "signature": block["signature"]})
            self._unsigned = []
        else:
            self._unsigned.append(block.get("thinking") or "")


def _with_text(detail: Json, pieces: Sequence[str]) -> Json:
    return detail | {_DETAIL_TEXT[detail["type"]]: "".join(pieces)} if pieces else detail


def restore(entry: Json, blocks: Sequence[Json]) -> None:
    """Put the blocks back on a request's assistant message. It gets copies, since litellm changes what it is given."""
    for block in deepcopy(blocks):
        if block["type"] == "message":
            entry |= block["fields"]
        elif block["type"] == "call":
            for call in entry.get("tool_calls", ()):
                call |= block["fields"] if call["id"] == block["id"] else {}
        else:
            entry.setdefault("thinking_blocks", []).append(block)


def needs_call_ids(blocks: Sequence[Json]) -> bool:
    """Whether the calls must go back under the ids that the server gave them. Claude's blocks never name a call."""
    return any(block["type"] in ("message", "call") for block in blocks)


def stand_in(entry: Json, demanded: ReasoningField) -> None:
    """Give an assistant message what its server takes in place of reasoning that cannot go back."""
    if demanded == "reasoning_content":
        entry.setdefault("reasoning_content", " ")
    elif calls := entry.get("tool_calls"):
        if demanded == "extra_content":
            calls[0].setdefault("extra_content", {"google": {"thought_signature": _SKIP_SIGNATURE}})
        else:
            detail = {"type": "reasoning.encrypted", "format": "google-gemini-v1", "index": 0}
            entry.setdefault("reasoning_details", [{**detail, "id": calls[0]["id"], "data": _SKIP_SIGNATURE}])


def count(blocks: Sequence[Json]) -> int:
    """The tokens that the blocks add to a request. A signature seals the whole of what the text may only summarise."""
    strings = list(_strings("", blocks))
    readable = sum(tokens.count(text) for name, text in strings if name in _READABLE)
    sealed = sum(len(text) for name, text in strings if name in _SEALED)
    return max(readable, sealed // _SEALED_CHARS_PER_TOKEN)


def _strings(name: str, value: object) -> Iterator[tuple[str, str]]:
    """Every string in a JSON value, with the name of its field."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _strings(key, item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(name, item)
