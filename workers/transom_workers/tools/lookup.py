"""The tools that search the indexed files and the earlier conversation."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from transom.conversations.messages import View
from transom.knowledge.provenance import Provenance
from transom_workers import citations
from transom_workers.knowledge.engines import Engines
from transom_workers.knowledge.index.records import Found
from transom_workers.knowledge.recall.lines import STILL_READING, render
from transom_workers.tools.base import Caller, Output, Tool, spec

_RECALL_TOKENS = 2000


def search_tool(find: Callable[[str, View, str], Awaitable[Found]]) -> Tool:
    """`find` takes the query, and the caller's view and profile."""

    async def search(caller: Caller, arguments: Mapping[str, Any]) -> Output:
        found = await find(arguments["query"], caller.view, caller.profile)
        sources = {hit: caller.numbering.add(hit.source) for hit in found.hits}
        lines = [citations.HOW_TO_CITE if sources else "Nothing matches."]
        lines += [citations.framed(source, source=hit.location) for hit, source in sources.items()]
        provenance = Provenance.union(hit.provenance for hit in found.hits)
        return Output(
            "\n\n".join(lines),
            framed=True,
            sources=tuple(sources.values()),
            provenance=provenance,
            omissions=found.omissions,
        )

    return Tool(spec("search", "Search the indexed files.", "query"), search)


def recall_tool(engines: Engines) -> Tool:
    async def look_back(caller: Caller, arguments: Mapping[str, Any]) -> Output:
        found = await engines.recall.find(caller.view, arguments["query"], through=None, max_tokens=_RECALL_TOKENS)
        earlier = [each for each in found if each.turn != caller.turn]
        text = "\n".join(render(earlier, caller.timezone)) or "Nothing earlier in this conversation matches."
        outside = any(each.message.holds_outside_text for each in earlier)
        provenance = Provenance.union(each.message.passed_on for each in earlier)
        unread = (STILL_READING,) if engines.recall.is_reading(caller.view) else ()
        return Output(text, outside=outside, framed=True, provenance=provenance, omissions=unread)

    return Tool(spec("recall", "Search this conversation's earlier messages.", "query"), look_back)
