"""The index as an admin may see it. Being an admin opens no collection."""

from transom.config.schema import Rag
from transom.knowledge.reports import CollectionStatus, IndexStatus, Search, SearchResult, Size, SkippedPage
from transom.logs import redact
from transom_workers.knowledge.engines import Engines


async def status(engines: Engines, rag: Rag, closed: frozenset[str], page: SkippedPage) -> IndexStatus:
    report, sizes = await engines.index.status(), await engines.index.collection_sizes()
    collections = [
        CollectionStatus(each.name, each.roles, each.groups, sizes.get(each.name, Size()), each.name in closed)
        for each in rag.collections
    ]
    named = [(each.path, each.reason) for each in report.skipped if closed.isdisjoint(each.collections)]
    return IndexStatus(
        Size(report.files, report.chunks, report.embedded),
        report.unread,
        report.embedder,
        redact(report.note),
        tuple(collections),
        skipped=tuple(named[page.start : page.start + page.limit]),
        skipped_in_all=len(report.skipped),
        skipped_unnamed=len(report.skipped) - len(named),
    )


async def search(engines: Engines, rag: Rag, closed: frozenset[str], wanted: Search) -> SearchResult:
    """Only what both the asker, to whom `closed` is closed, and the other person may read."""
    theirs = rag.closed_to(wanted.person, wanted.person.dm)
    found = await engines.index.search(wanted.words, closed=closed | theirs)
    passages = tuple(hit.source for hit in found.hits)
    holders = {hit.path: hit.collections for hit in found.hits}
    return SearchResult(passages, redact(found.note), tuple(sorted(theirs)), tuple(sorted(closed - theirs)), holders)
