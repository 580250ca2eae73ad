"""The Knowledge pages. The index is in the workers, so one of them is asked."""

from typing import Literal

from aiohttp import web

from transom.broker import QueryResult, WorkerQuery
from transom.db.codec import encode
from transom.errors import RetryLater
from transom.identity import audit
from transom.identity.identification import identify
from transom.identity.people import WEB, Person
from transom.knowledge.reports import Search, SkippedPage
from transom.turns.options import Options
from transom.turns.records import Conversation, Inbound
from transom_web.console.oversight import PAGE, field, named_account
from transom_web.console.rendering import render
from transom_web.routing import Problem, Route, Visit

WORKER_SECONDS = 10


async def overview(visit: Visit) -> web.Response:
    if not visit.config.context.rag.active:
        return render(visit, "knowledge.html", index=None)
    start = visit.number("after") or 0
    index = (await _ask(visit, "index", SkippedPage(start, PAGE))).index
    if index is None:
        raise _failed()
    has_more = start + PAGE < index.skipped_in_all - index.skipped_unnamed
    return render(visit, "knowledge.html", index=index, next=has_more and start + PAGE)


async def search(visit: Visit) -> web.Response:
    words, person = field(visit, "q"), await _imagined_person(visit)
    found = None
    if words and not person.blocked:
        if person.id != visit.person.id:
            me = visit.person
            await visit.store.write(audit.record, "search", me.account.key, subject=person.account.key)
        found = (await _ask(visit, "passages", Search(words, person))).passages
        if found is None:
            raise _failed()
    return render(visit, "knowledge_search.html", person=person, found=found)


async def _imagined_person(visit: Visit) -> Person:
    account = named_account(visit) or visit.person.account
    if not visit.viewer.oversees(account):
        raise Problem(403, "That person is on another platform", "Ask an admin of theirs to search as them.")
    return await visit.store.read(identify, visit.config, account)


async def _ask(visit: Visit, task: Literal["index", "passages"], argument: object) -> QueryResult:
    """The visitor asks as in a DM, so the worker closes to them what it would close there."""
    me = visit.person
    event = visit.adapters[WEB].event(me, conversation="", id="", text="")
    inbound = Inbound(event, Options(visit.config.default_profile)).sent_by(me)
    dm = Conversation(
        0,
        event.address,
        me.dm.name,
        True,
        session=0,
        settings={},
        joined=True,
        stale=False,
        calibrations={},
        owner=me.id,
    )
    try:
        return await visit.process.broker.ask(WorkerQuery(task, dm, inbound, encode(argument)), WORKER_SECONDS)
    except RetryLater:
        raise Problem(503, "No worker answered", "The index is with the workers. Health shows if any runs.") from None


def _failed() -> Problem:
    return Problem(502, "The worker could not tell", "Its log has the cause. Try again in a moment.")


ROUTES = (
    Route("GET", "/knowledge", overview, menu="Knowledge"),
    Route("GET", "/knowledge/search", search),
)
