"""`/source`: the passage behind a citation. A button under the answer sends it too."""

import re

from transom.broker import Broker, WorkerQuery
from transom.broker.queries import ask_worker
from transom.codec import encode
from transom.errors import Refused
from transom.store import Store, transcript
from transom_gateway.commands.call import Call, Response
from transom_gateway.commands.reports import QUERY_SECONDS

_REFERENCE = re.compile(r"(?:(?P<turn>[0-9]{1,15})\.)?\[?(?P<number>[0-9]{1,3})\]?")
"""A button names the turn as well, since each answer counts from 1."""


async def source(store: Store, broker: Broker, call: Call) -> Response:
    if not (reference := _REFERENCE.fullmatch(call.argument.strip())):
        raise Refused("Give the number of a source under the last answer: `/source 2`.")
    turn, number = int(reference["turn"]) if reference["turn"] else None, int(reference["number"])
    cited = await store.read(transcript.cited, call.view, turn)
    if not (found := next((each for each in cited if each.number == number), None)):
        which = "That" if turn else "The last"
        raise Refused(f"{which} answer has no source {number}, or it is no longer kept, or may no longer be read here.")
    query = WorkerQuery("source", call.conversation, call.inbound, encode(found))
    return Response((await ask_worker(broker, query, QUERY_SECONDS)).text)
