"""An answer's page: all that it was made from, the feedback on it, and Replay."""

from collections import Counter, defaultdict

from aiohttp import web

from transom import reading
from transom.broker import WorkerQuery
from transom.broker.queries import ask_worker
from transom.codec import encode
from transom.errors import RetryLater
from transom.kept import Replay
from transom.ledger import Ledger
from transom.options import Options
from transom.people import WEB
from transom.reading import Reading
from transom.store import Tx, answers, names, requests
from transom.turns import Inbound
from transom_gateway.views.diff import cache_verdict, change_rows
from transom_gateway.views.why import left_out
from transom_web.console.answer_layout import rows, timeline
from transom_web.console.rendering import redirect, render
from transom_web.routing import ID, Audience, Problem, Route, Visit

SHOWN_HISTORY = 20
REPLAY_SECONDS = 120


async def _open(visit: Visit, how: str) -> Reading:
    """One that may not be read looks like one that does not exist."""
    person = visit.person
    answer = await visit.store.read(answers.get, int(visit.request.match_info["id"]))
    found = await visit.store.read(reading.read, visit.config, person, answer) if answer else None
    if not found:
        raise Problem(
            404, "There is no such answer", "No model wrote it, it is no longer kept, or it is not yours to read."
        )
    is_shown_a_group = visit.is_admin and not found.answer.conversation.direct
    if is_shown_a_group or not reading.is_own(person, found.answer):
        await visit.store.write(reading.audit_reading, person, found.answer, how)
    return found


async def _at_step(visit: Visit, last: Reading) -> Reading:
    """With the parts of the request that the address names."""
    if (step := visit.number("step")) is None:
        return last
    if found := await visit.store.read(reading.read, visit.config, visit.person, last.answer, step):
        return found
    raise Problem(404, "There is no such step", f"This answer took {len(last.requests)} calls to a model.")


def _ledger_before(tx: Tx, visit: Visit, found: Reading) -> Ledger | None:
    earlier = answers.before(tx, found.answer)
    readable = earlier and reading.read(tx, visit.config, visit.person, earlier)
    return readable.ledger if readable else None


def _profiles(visit: Visit) -> list[str]:
    return [name for name in visit.config.profile_names if visit.may_use(visit.config.profile_resource(name))]


async def _page(visit: Visit) -> web.Response:
    last = await _open(visit, "page")
    shown, answer = await _at_step(visit, last), last.answer
    before = await visit.store.read(_ledger_before, visit, shown)
    parts = rows(shown, before)
    history = [row for row in parts if row.part.place == "history"]
    folded = history[: -max(visit.number("history") or 0, SHOWN_HISTORY)]
    verdicts = await visit.store.read(answers.verdicts, answer.turn)
    is_own = reading.is_own(visit.person, answer)
    can_share = is_own and answer.conversation.direct
    return render(
        visit,
        "answer.html",
        last=last,
        shown=shown,
        is_own=is_own,
        withheld_if_shared=can_share
        and await visit.store.read(reading.withheld_if_shared, visit.config, visit.person, answer),
        asker=(await visit.store.read(names.of, [answer.person])).get(answer.person),
        verdicts=verdicts,
        rows=parts,
        folded=folded,
        spans=list(timeline(last)),
        left_out=left_out(shown.ledger),
        changes=list(change_rows(before, shown.ledger)) if before else None,
        cache=cache_verdict(before, shown.ledger) if before else "",
        profiles=_profiles(visit),
    )


async def _body(visit: Visit) -> web.Response:
    shown = await _at_step(visit, await _open(visit, "raw request"))
    body = await visit.store.read(requests.body_of, shown.shown) if shown.is_whole else None
    if body is None:
        raise Problem(404, "That request cannot be shown whole", "A part of it was deleted, or is not yours to read.")
    headers = {"Content-Disposition": f'attachment; filename="request-{shown.answer.turn}.json"'}
    return web.Response(text=body, content_type="application/json", headers=headers)


async def _feedback(visit: Visit) -> web.Response:
    answer, person = (await _open(visit, "feedback")).answer, visit.person
    match (await visit.request.post()).get("choice"):
        case "up":
            await visit.store.write(answers.rate, answer.turn, person.id, "up")
        case "down":
            await visit.store.write(answers.rate, answer.turn, person.id, "down")
        case "neither":
            await visit.store.write(answers.take_back, answer.turn, person.id)
        case "share" | "unshare" as choice if reading.is_own(person, answer):
            await visit.store.write(answers.share, answer.turn, choice == "share")
        case _:
            raise Problem(400, "That cannot be done here", "Open the answer's page afresh, and use its buttons.")
    return redirect(f"/answers/{answer.turn}")


async def _replay(visit: Visit) -> web.Response:
    found, form, person = await _open(visit, "replay"), await visit.request.post(), visit.person
    ticked = set(map(str, form.getall("without", ())))
    without = [row for row in rows(found, None) if str(row.position) in ticked and row.can_be_left_out]
    wanted = Replay(found.answer.turn, str(form.get("profile", "")), frozenset(row.position for row in without))

    event = visit.adapters[WEB].event(person, conversation="", id="", text="")
    inbound = Inbound(event, Options(visit.config.default_profile), admin=False).sent_by(person)
    query = WorkerQuery("replay", found.answer.conversation, inbound, encode(wanted))
    try:
        result = await ask_worker(visit.process.broker, query, REPLAY_SECONDS)
    except RetryLater:
        advice = "No worker is running, or the model took over two minutes. A call that was made is still charged."
        raise Problem(504, "The replay did not come back", advice) from None
    withheld = _withheld_by_reason(found)
    status = 200 if result.replayed else 409
    return render(
        visit,
        "replay.html",
        status=status,
        last=found,
        wanted=wanted,
        without=without,
        withheld=withheld,
        result=result,
    )


def _withheld_by_reason(found: Reading) -> dict[str, Counter[str]]:
    """How many parts of each kind a replay goes without."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in rows(found, None):
        if row.part.withheld:
            counts[row.part.withheld][row.kind] += 1
    return counts


async def _back(visit: Visit) -> web.Response:
    """A replay is not kept, so its address alone leads to the answer."""
    return redirect(f"/answers/{visit.request.match_info['id']}#replay")


ROUTES = (
    Route("GET", f"/answers/{ID}", _page, Audience.SIGNED_IN),
    Route("GET", f"/answers/{ID}/request.json", _body),
    Route("POST", f"/answers/{ID}/feedback", _feedback, Audience.SIGNED_IN),
    Route("POST", f"/answers/{ID}/replay", _replay, Audience.SIGNED_IN),
    Route("GET", f"/answers/{ID}/replay", _back, Audience.SIGNED_IN),
)
