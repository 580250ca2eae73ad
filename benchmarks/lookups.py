"""What the quality benchmarks share: a throwaway store, and the product's own step that adds text to a request."""

import sys
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from transom.config.schema import Config
from transom.conversations.messages import Message, View
from transom.db.store import Store
from transom.identity.rights import UNRESTRICTED
from transom_workers.citations import Numbering
from transom_workers.context.extras import Lookups, Query
from transom_workers.context.parts import Part
from transom_workers.knowledge.engines import Engines
from transom_workers.knowledge.search.embedder import Embedder
from transom_workers.knowledge.search.local import LocalEmbedder
from transom_workers.models import Models

_NO_CONVERSATION = View(0, 0, UNRESTRICTED)


@asynccontextmanager
async def scratch(url: str | None = None, /, **settings: Any) -> AsyncIterator[tuple[Config, Store]]:
    """A config with these tables, in a home that is deleted afterwards. Without `url` the store is SQLite, there."""
    with tempfile.TemporaryDirectory() as home:
        url = url or f"sqlite:///{home}/transom.db"
        store = Store(url)
        await store.open()
        try:
            yield Config.model_validate({"home": home, "database_url": url, **settings}), store
        finally:
            await store.aclose()


async def working_embedder() -> LocalEmbedder:
    embedder = LocalEmbedder()
    await embedder.embed(["Fail now if there is no embedder, so that no figure carries the wrong label."])
    return embedder


def engines_with(embedder: Embedder | None, config: Config, store: Store) -> Engines:
    engines = Engines(config, store, Models(config, print))
    engines.embedder = embedder
    return engines


async def looked_up(
    lookups: Lookups, text: str, view: View = _NO_CONVERSATION, through: int = 0, history: Sequence[Message] = ()
) -> tuple[Part, ...]:
    """What a request would carry for a message after `history`, with the view's messages up to `through` compacted."""
    query = Query(
        view,
        "main",
        text,
        "UTC",
        overhears=False,
        hidden_through=through,
        room=sys.maxsize,
        replaced_turn=0,
        numbering=Numbering(),
        earlier=history,
    )
    return (await lookups.gather(query)).parts
