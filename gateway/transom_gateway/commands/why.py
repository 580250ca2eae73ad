"""`/why`: what an answer was made from, and whether the admins may read it."""

import re

from transom import reading
from transom.broker import Broker
from transom.errors import Forbidden, Refused
from transom.kept import Answer
from transom.markdown import escape
from transom.people import FOR_ADMINS
from transom.store import Store, Tx, answers
from transom_gateway.commands.call import Call, Response
from transom_gateway.views.why import why_text

_ARGUMENT = re.compile(r"(?P<action>share|unshare)?\s*(?P<turn>[0-9]{1,15})?")
"""A button names the turn."""


async def why(store: Store, broker: Broker, call: Call) -> Response:
    if not (asked := _ARGUMENT.fullmatch(call.argument.strip().lower())):
        raise Refused("Send `/why` alone or as a reply to an answer. `/why share` lets the admins read that answer.")
    person, http = call.inbound.person, call.config.http
    answer = await store.read(_find, call, int(asked["turn"] or 0))
    if asked["action"]:
        return await _share(store, call, answer, asked["action"] == "share")
    if (found := await store.read(reading.read, call.config, person, answer, in_room=True)) is None:
        raise Forbidden("Only whoever asked for that answer, or an admin, can see what it was made from.", "use /why")
    if not reading.is_own(person, answer):
        await store.write(reading.audit_reading, person, answer, "/why")
    return Response(why_text(found, f"{http.url}/answers/{answer.turn}" if http.console else ""))


def _find(tx: Tx, call: Call, turn: int) -> Answer:
    """Only ever an answer of this room, since the room may see what is said of it."""
    event, here = call.event, call.conversation
    if turn or event.quoted:
        found = answers.get(tx, turn) if turn else event.quoted and answers.posted_as(tx, here.address, event.quoted.id)
        if not found or found.conversation.scope != here.scope:
            raise Refused("That is not an answer of mine from here, or it is no longer kept.")
        return found
    # Slack has no replies but threads, so a thread under an answer stands for that answer until it has its own.
    found = answers.latest(tx, here, asked_by=None if call.may_use(FOR_ADMINS) else event.person)
    if not (found := found or answers.posted_as(tx, here.address, here.address.thread)):
        raise Refused("No answer to you is kept here yet. Ask something, or send /why as a reply to an older answer.")
    return found


async def _share(store: Store, call: Call, answer: Answer, shared: bool) -> Response:
    if not answer.conversation.direct:
        raise Refused("Admins can already read the answers in a group.")
    await store.write(answers.share, answer.turn, shared)
    if not shared:
        return Response("The admins can no longer read that answer.")
    withheld = await store.read(reading.withheld_if_shared, call.config, call.inbound.person, answer)
    sentences = (
        "The admins can now read that answer in the console, with what it was made from.",
        escape(withheld),
        f"`/why unshare {answer.turn}` takes that back.",
    )
    return Response(" ".join(filter(None, sentences)))
