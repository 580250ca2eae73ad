"""Everything that a worker's turns share, put together once."""

import asyncio
from collections.abc import Callable

from transom.broker import Broker
from transom.config import Config
from transom.store import Store, blobs
from transom_workers import tokens
from transom_workers.budget import Budget
from transom_workers.context.builder import Builder
from transom_workers.context.compression import Compressor
from transom_workers.context.extras import Lookups
from transom_workers.knowledge.index import Index
from transom_workers.knowledge.recall import Recall
from transom_workers.knowledge.search.local import LocalEmbedder
from transom_workers.models import Models
from transom_workers.tools import Caller, Toolbox
from transom_workers.tools.lookup import lookup_tools
from transom_workers.tools.schedule import schedule_tool
from transom_workers.workspace import Workspace


class Services:
    def __init__(self, config: Config, store: Store, broker: Broker, announce: Callable[[str], None]) -> None:
        self.config = config
        self.store = store
        self.broker = broker
        self.models = Models(config, announce)
        self.workspace = Workspace(config.workspace, config.agents.defaults.bootstrap_max_chars)
        embedder = LocalEmbedder()
        self.index = Index(config, store, self.models, embedder)
        self.recall = Recall(config, store, embedder)
        self.lookups = Lookups(config, store, self.index, self.recall)
        extra = [*lookup_tools(config, self.lookups, self.recall), schedule_tool(store)]
        indexed = self.index if config.context.rag.active else None
        self.toolbox = Toolbox(config, self.workspace, extra=extra, indexed=indexed, results=self._full_result)
        self.budget = Budget(config.limits, store, self.models)
        self.builder = Builder(config, store, self.workspace, self.toolbox, self.lookups)
        self.compressor = Compressor(config, store, self.models, self.budget, self.recall)

    async def start(self) -> None:
        # The vocabulary is loaded here too, because the built-in model does not import litellm, which would load it.
        await asyncio.gather(
            asyncio.to_thread(self.workspace.seed), asyncio.to_thread(tokens.encoding), self.models.start()
        )

    async def aclose(self) -> None:
        for service in (self.compressor, self.recall, self.budget, self.models):
            await service.aclose()

    async def _full_result(self, caller: Caller, id: str) -> str | None:
        file = (await self.store.read(blobs.get, caller.view.conversation, [id])).get(id)
        return file.data.decode() if file and file.name == "result" else None
