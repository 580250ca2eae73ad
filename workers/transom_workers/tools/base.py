"""What a tool is, and what it knows about the turn that calls it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from transom.adapter import File
from transom.omissions import Omission
from transom.people import OWNER_FILES, Person, Resource, Scope, built_in_roles, may_use
from transom.provenance import NOTHING, Document, Provenance
from transom.sources import Source
from transom.transcript import View
from transom_workers.citations import Numbering
from transom_workers.models.records import ToolSpec


@dataclass(frozen=True, slots=True)
class Caller:
    """Set from the stored turn. Nothing that a model writes can change it."""

    view: View
    scope: str
    person: str
    admin: bool
    direct: bool
    profile: str
    timezone: str
    turn: int = 0
    roles: frozenset[str] | None = None
    """The person's, as of this run of the turn. With None, `admin` stands for them."""
    group: str = ""
    """As in `Scope`."""
    numbering: Numbering = field(default_factory=Numbering, compare=False)
    """Numbers whatever is found for this turn."""
    channel_memory: bool = False
    """It is switched on in their group."""
    name: str = ""
    """The person's display name."""

    @property
    def identity(self) -> Person:
        return Person(self.person, self.name, built_in_roles(self.admin) if self.roles is None else self.roles)

    @property
    def room(self) -> Scope:
        return Scope(self.scope, self.direct, self.group)

    @property
    def owner(self) -> bool:
        """An admin in private, or the terminal: the only callers who see the root USER.md or change root files."""
        return self.may_use(OWNER_FILES)

    def may_use(self, resource: Resource) -> bool:
        return may_use(self.identity, self.room, resource)


@dataclass(frozen=True, slots=True)
class Output:
    text: str
    files: tuple[File, ...] = ()
    """To be posted in the chat."""
    failed: bool = False
    outside: bool = False
    """Strangers may have written it."""
    framed: bool = False
    """All of its text that is not the tool's own has been through `framing` already."""
    sources: tuple[Source, ...] = ()
    """What its text offers to be cited, as `Caller.numbering` numbered it."""
    documents: tuple[Document, ...] = ()
    """The indexed files that it holds the text or the names of."""
    provenance: Provenance = NOTHING
    """That of any text in it which had one already."""
    omissions: tuple[Omission, ...] = ()
    """What it lacks. The model is told of each after the text."""
    continues: str = ""
    """The `Omission.rest` that it supplies."""

    @classmethod
    def error(cls, cause: str) -> "Output":
        return cls(f"Error: {cause}", failed=True)


@dataclass(frozen=True, slots=True)
class Tool:
    spec: ToolSpec
    run: Callable[[Caller, Mapping[str, Any]], Awaitable[Output]]
    """Gets arguments that match the schema. The text of a `Refused` goes back to the model as the result."""
    side_effects: bool = False
    """Such a call runs alone, in the order written, and is never repeated after a crash."""
    approval: Callable[[Mapping[str, Any]], str] | None = None
    """If set, each call waits for an admin, who is shown this text."""
    outside: bool = False
    """Strangers may have written its results, and its errors."""
    harmless: Callable[[Caller, Mapping[str, Any]], bool] | None = None
    """After outside text, a call with side effects waits for the asker's tap, unless this says that it need not."""
    address: Callable[[Mapping[str, Any]], str] | None = None
    """Where a call goes, if the model chooses that. After outside text, a new address waits for the asker's tap."""
    audited_as: Literal["exec", "mcp"] | None = None
    """Each call is entered in the audit log before it runs."""
    applies: Callable[[Caller], bool] = lambda caller: True
    """Where it could do nothing it is not offered, and costs no tokens."""
    schema: Mapping[str, Any] | None = None
    """What arguments are checked against, where the model is shown a looser schema."""


def always(caller: Caller, arguments: Mapping[str, Any]) -> bool:
    """For a tool whose every call is `harmless`."""
    return True
