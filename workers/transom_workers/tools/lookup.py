"""The tools that search the indexed files and the earlier conversation."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from transom_workers.framing import frame
from transom_workers.knowledge.index import Found
from transom_workers.knowledge.recall import Recall, render
from transom_workers.tools.arguments import spec
from transom_workers.tools.base import Caller, Output, Tool

_RECALL_TOKENS = 2000


def search_tool(find: Callable[[str, str], Awaitable[Found]]) -> Tool:
    """`find` takes the query and the caller's profile."""

    async def search(caller: Caller, arguments: Mapping[str, Any]) -> Output:
        found = await find(arguments["query"], caller.profile)
        chunks = [frame("passage", hit.text, source=hit.location) for hit in found.hits] or ["Nothing matches."]
        return Output("\n\n".join([*chunks, *([f"({found.note})"] if found.note else [])]), framed=True)

    return Tool(spec("search", "Search the indexed files.", "query"), search)


def recall_tool(recall: Recall) -> Tool:
    async def look_back(caller: Caller, arguments: Mapping[str, Any]) -> Output:
        found = await recall.find(caller.view, arguments["query"], through=None, max_tokens=_RECALL_TOKENS)
        earlier = [each for each in found if each.turn != caller.turn]
        text = "\n".join(render(earlier, caller.timezone)) or "Nothing earlier in this conversation matches."
        return Output(text, outside=any(each.message.holds_outside_text for each in earlier), framed=True)

    return Tool(spec("recall", "Search this conversation's earlier messages.", "query"), look_back)
