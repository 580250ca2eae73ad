"""The tools that search the indexed files and the earlier conversation."""

from collections.abc import Mapping
from typing import Any

from transom.config import Config
from transom_workers.context.extras import Lookups, located
from transom_workers.knowledge.recall import Recall, render
from transom_workers.tools.arguments import spec
from transom_workers.tools.base import Caller, Output, Tool

_RECALL_TOKENS = 2000


def lookup_tools(config: Config, lookups: Lookups, recall: Recall) -> list[Tool]:
    async def search(caller: Caller, arguments: Mapping[str, Any]) -> Output:
        found = await lookups.search(arguments["query"], caller.profile)
        chunks = [f"[{located(hit)}]\n{hit.text}" for hit in found.hits] or ["Nothing matches."]
        return Output("\n\n".join([*chunks, *([f"({found.note})"] if found.note else [])]))

    async def look_back(caller: Caller, arguments: Mapping[str, Any]) -> Output:
        found = await recall.find(caller.view, arguments["query"], through=None, max_tokens=_RECALL_TOKENS)
        earlier = [each for each in found if each.turn != caller.turn]
        return Output("\n".join(render(earlier, caller.timezone)) or "Nothing earlier in this conversation matches.")

    tools = [Tool(spec("search", "Search the indexed files.", "query"), search)] if config.context.rag.active else []
    return [*tools, Tool(spec("recall", "Search this conversation's earlier messages.", "query"), look_back)]
