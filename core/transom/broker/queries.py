"""A worker's answer to a query, as a record. Any broker carries it as text."""

from dataclasses import dataclass, replace

from transom.broker.protocol import Broker, WorkerQuery
from transom.codec import decode, encode
from transom.kept import Replayed
from transom.knowledge import IndexStatus, SearchResult
from transom.ledger import Ledger


@dataclass(frozen=True, slots=True)
class QueryResult:
    text: str = ""
    """Markdown: the answer, or why there is none."""
    ledger: Ledger | None = None
    """The answer to a preview."""
    index: IndexStatus | None = None
    passages: SearchResult | None = None
    replayed: Replayed | None = None

    def encoded_for(self, query: WorkerQuery) -> str:
        if query.typed:
            return encode(self)
        return encode(self.ledger) if self.ledger else self.text


async def ask_worker(broker: Broker, query: WorkerQuery, seconds: float) -> QueryResult:
    return decode(QueryResult, await broker.ask(replace(query, typed=True), seconds))
