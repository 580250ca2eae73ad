"""Hiding from a viewer what was made from documents that are closed to them. Every route hides with this."""

from dataclasses import dataclass, replace

from transom.conversations.messages import Message
from transom.knowledge.provenance import NOTHING, Provenance, includes_any

WITHHELD = "[Withheld: it may hold text from a document that may not be read here.]"


@dataclass(frozen=True, slots=True)
class Redactor:
    closed: tuple[int, ...] = ()
    """The sorted numbers of the scope's documents that the viewer may not read now."""
    unchecked: tuple[int, ...] = ()
    """Those whose stored passages may hold hidden text. Nobody reads the passages, but what was posted stays open."""

    def hides(self, provenance: Provenance, *, told: bool = True) -> bool:
        """With `told`, what the bot said on the way to this text was said to the viewer."""
        runs = provenance.passages if told else provenance.passages + provenance.said
        return includes_any(runs, self.closed) or includes_any(provenance.passages, self.unchecked)

    def message(self, message: Message, *, told: bool = True) -> Message:
        """The same object if nothing is hidden. Otherwise it keeps its place in its exchange, and what was posted."""
        if not self.hides(message.provenance, told=told):
            return message
        if message.role == "user" and message.attached:  # What they typed is their own, unlike what they quoted.
            return replace(message, attached=(), provenance=NOTHING)
        calls = tuple(replace(call, arguments="{}") for call in message.calls)
        bare = replace(message, calls=calls, reasoning="", thinking=(), omissions=(), continues="")
        if message.role != "assistant" or self.hides(message.provenance.once_said(), told=told):
            return replace(bare, text=WITHHELD, sources=(), provenance=NOTHING)
        sources = tuple(each for each in message.sources if not self.hides(each.provenance))
        return replace(bare, sources=sources, provenance=message.provenance.once_said())
