"""The index as an admin may see it. Being an admin opens no collection."""

from dataclasses import replace

from transom.config.schema import Rag
from transom.identity.rights import Viewer
from transom.knowledge.reports import CollectionStatus, IndexStatus, Search, SearchResult, Size, SkippedPage
from transom.logs import redact
from transom_workers.knowledge.engines import Engines


async def status(engines: Engines, rag: Rag, viewer: Viewer, page: SkippedPage) -> IndexStatus:
    closed = viewer.closed_collections
    report, sizes = await engines.index.status(), await engines.index.collection_sizes()
    collections = [
        CollectionStatus(each.name, each.roles, each.groups, sizes.get(each.name, Size()), each.name in closed)
        for each in rag.collections
    ]
    named = [(each.path, each.reason) for each in report.skipped if viewer.may_read_document(each.collections)]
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


async def search(engines: Engines, viewer: Viewer, wanted: Search) -> SearchResult:
    """Find only what both the viewer and the person whom they search as may read."""
    theirs = replace(viewer, person=wanted.person, room=wanted.person.dm).closed_collections
    found = await engines.index.search(wanted.words, viewer=replace(viewer, recipient=wanted.person))
    passages = tuple(hit.source for hit in found.hits)
    holders = {hit.path: hit.collections for hit in found.hits}
    return SearchResult(
        passages, redact(found.note), tuple(sorted(theirs)), tuple(sorted(viewer.closed_collections - theirs)), holders
    )
