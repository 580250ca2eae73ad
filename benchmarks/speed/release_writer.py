"""Write a DM of short turns: `DATABASE USER TURNS`. This runs in the release's environment, and uses its modules."""

import asyncio
import sys
import time

from transom.options import Options
from transom.store import Store, Tx, conversations, inbox, transcript
from transom.transcript import Message, View

from transom.events import Address, Event, Sender
from transom.turns import Inbound
from transom_workers import tokens


def write(tx: Tx, user: str, turns: int) -> None:
    for number in range(1, turns + 1):
        event = Event(str(-number), Address("telegram", user), Sender(user, f"User {user}"), "", 0, direct=True)
        here = conversations.enter(tx, event.address, event.scope, True)
        conversations.heard(tx, here.id, event, joined=True)
        turn = inbox.add(tx, here, Inbound(event, Options("main"), admin=False), "done")
        view, at = View(here.id, here.session), time.time() - (turns - number) * 60
        for message in (Message("user", f"What follows day {number}?"), Message("assistant", "The next one does.")):
            size = tokens.count(message.text)
            transcript.append(tx, view, message, turn=turn, tokens=size, profile="main", person=event.person, at=at)


async def main(database: str, user: str, turns: str) -> None:
    store = Store(f"sqlite:///{database}")
    await store.open()
    await store.write(write, user, int(turns))
    await store.aclose()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
