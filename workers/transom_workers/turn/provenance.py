"""The provenance of what enters a turn by other ways than its request: people's messages, and tools' results."""

from collections.abc import Sequence

from transom.config.schema import Rag
from transom.conversations.messages import Message
from transom.db.store import Store, Tx
from transom.knowledge import origins
from transom.knowledge.provenance import NOTHING, Provenance
from transom.turns.records import Inbound
from transom_workers.tools import Output

_WRITING_TOOLS = ("write", "edit", "remember", "exec", "schedule")


class Origins:
    """Finds the documents behind a text. Where no files are indexed, it asks nothing of the store."""

    def __init__(self, store: Store, rag: Rag, scope: str) -> None:
        self._store = store
        self._rag = rag
        self._scope = scope

    async def of_question(self, messages: Sequence[Inbound]) -> Provenance:
        return await self._store.read(self.of_question_in, messages) if self._rag.active else NOTHING

    def of_question_in(self, tx: Tx, messages: Sequence[Inbound]) -> Provenance:
        """A reminder is in a model's words, and any quotation or forward may be of an answer."""
        if messages[0].purpose == "reminder":
            return origins.written(tx, self._scope)
        events = [each.event for each in messages]
        ids = [remark.id for event in events for remark in (*event.quotations, event.forward) if remark]
        return Provenance.union(origins.of_posts(tx, self._scope, ids, bots=ids).values()) if ids else NOTHING

    async def of_brought_answers(self) -> Provenance:
        """A program that brings its own history does not say which answers it holds."""
        return await self._store.read(origins.everything_said, self._scope) if self._rag.active else NOTHING

    async def of_result(self, output: Output, step: Message) -> Provenance:
        """Any tool may hand back its arguments, or what a model once wrote into the scope's files."""
        known = output.provenance | step.provenance.once_said()
        if not self._rag.active:
            return known
        quotes_the_channel = any(source.message for source in output.sources)
        known |= await self._store.read(origins.everything_said if quotes_the_channel else origins.written, self._scope)
        if not output.documents:
            return known
        read = await self._store.write(origins.record, self._scope, output.documents, self._rag)
        return Provenance.union([known, *read.values()])

    def before_calls(self, tx: Tx, step: Message) -> None:
        if step.provenance and any(call.name in _WRITING_TOOLS for call in step.calls):
            origins.note_written(tx, self._scope, step.provenance)
