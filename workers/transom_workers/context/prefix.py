"""What every step of a turn starts with. Claude signs its thinking to these bytes, and providers cache them."""

from dataclasses import dataclass, replace

from transom.provenance import Provenance
from transom_workers.context.parts import Part, SentMessage
from transom_workers.context.request import Request
from transom_workers.context.system import System


@dataclass(frozen=True, slots=True)
class Prefix:
    """All of a request but the turn's own messages, kept until that turn ends."""

    origin: str
    system: System
    lead: tuple[Part, ...]
    history: tuple[SentMessage, ...]
    extras: tuple[Part, ...]
    left_out_through: int
    notes: tuple[str, ...]
    thinking_after: int
    roles: frozenset[str] = frozenset()
    """The asker's at the time, which chose its tools and prompt files."""

    @classmethod
    def of(cls, request: Request, roles: frozenset[str]) -> "Prefix":
        return cls(
            request.model.origin,
            request.system,
            request.lead,
            request.history,
            request.extras,
            request.left_out_through,
            request.notes,
            request.thinking_after,
            roles,
        )

    @property
    def provenance(self) -> Provenance:
        texts = (each.provenance for each in (*self.lead, *self.extras))
        return Provenance.union([*texts, *(said.message.passed_on for said in self.history)])

    def applied_to(self, request: Request) -> Request:
        return replace(
            request,
            system=self.system,
            lead=self.lead,
            history=self.history,
            extras=self.extras,
            left_out_through=self.left_out_through,
            notes=self.notes,
            thinking_after=self.thinking_after,
        )
