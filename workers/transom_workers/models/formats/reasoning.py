"""Separating a model's tagged reasoning from its answer. When in doubt, text counts as the answer."""

import re
from collections.abc import Iterable

_REASONING_TAGS = {
    "<think>": "</think>",  # DeepSeek, Qwen, GLM and most others
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",  # EXAONE Deep, and Gemini's compatible form
    "<reasoning>": "</reasoning>",
    "<reason>": "</reason>",
    "[think]": "[/think]",  # Magistral
    "<seed:think>": "</seed:think>",  # Seed-OSS
    "◁think▷": "◁/think▷",  # Kimi
    "<|start_thinking|>": "<|end_thinking|>",  # Command A
    "<|begin_of_thought|>": "<|end_of_thought|>",  # OpenThoughts
    "<|channel>thought": "<channel|>",  # Gemma
    "<|channel|>analysis<|message|>": "<|end|>",  # gpt-oss
}
_ANSWER_TAGS = {
    "<answer>": "</answer>",
    "<|start_response|>": "<|end_response|>",
    "<|begin_of_solution|>": "<|end_of_solution|>",
    "<|start|>assistant<|channel|>final<|message|>": "<|return|>",
}
"""What some models put around the answer that follows their reasoning."""
_LONE_CLOSING = "\n</think>\n"
_ANY_CASE = re.IGNORECASE | re.ASCII


def _opening_with(tags: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"\s*({'|'.join(map(re.escape, tags))})", _ANY_CASE)


_OPENS_REASONING = _opening_with(_REASONING_TAGS)
_OPENS_ANSWER = _opening_with(_ANSWER_TAGS)
_CLOSING = {opening: re.compile(re.escape(closing), _ANY_CASE) for opening, closing in _REASONING_TAGS.items()}


def split(text: str) -> tuple[str, str]:
    """The reasoning and the answer in a finished reply. Only tags that open the reply count."""
    thoughts, rest, unclosed = _leading_blocks(text)
    if not thoughts and not unclosed:
        return _after_lone_closing(text)
    thoughts = [thought.strip() for thought in thoughts if thought.strip()]
    if not rest.strip():
        # Everything was inside the tags, so the last of it is all the answer there is.
        rest = thoughts.pop() if thoughts else ""
    return "\n\n".join(thoughts), _without_blank_start(_unwrapped(rest))


def visible(text: str) -> str:
    """What may be shown of a reply that is still being written."""
    thoughts, rest, unclosed = _leading_blocks(text)
    if unclosed or _may_become(rest, _REASONING_TAGS) or (thoughts and _may_become(rest, _ANSWER_TAGS)):
        return ""
    return _without_blank_start(_unwrapped(rest)) if thoughts else _after_lone_closing(text)[1]


def _may_become(text: str, tags: Iterable[str]) -> bool:
    start = text.lstrip()[:64].lower()
    return any(tag.startswith(start) for tag in tags)


def _leading_blocks(text: str) -> tuple[list[str], str, bool]:
    """The closed blocks at the start, what follows them, and whether that follows an unclosed tag."""
    thoughts: list[str] = []
    position = 0
    while opening := _OPENS_REASONING.match(text, position):
        closing = _CLOSING[opening[1].lower()].search(text, opening.end())
        if not closing:
            return thoughts, text[opening.end() :], True
        thoughts.append(text[opening.end() : closing.start()])
        position = closing.end()
    return thoughts, text[position:], False


def _unwrapped(answer: str) -> str:
    opening = _OPENS_ANSWER.match(answer)
    if not opening:
        return answer
    closing = re.escape(_ANSWER_TAGS[opening[1].lower()])
    return re.sub(closing, "", answer[opening.end() :], count=1, flags=_ANY_CASE).rstrip()


def _after_lone_closing(text: str) -> tuple[str, str]:
    """Some chat templates write the opening tag themselves, and the model closes it on a line of its own."""
    before, _, after = text.partition(_LONE_CLOSING)
    if not after.strip() or before.count("```") % 2 or before.count("~~~") % 2 or "<think>" in before:
        return "", text
    return before.strip(), _without_blank_start(after)


def _without_blank_start(text: str) -> str:
    """Indentation on a new line is kept, since it may be code."""
    blank = text[: len(text) - len(text.lstrip())]
    return text[blank.rfind("\n") + 1 :] if "\n" in blank else text.lstrip()
