"""Write a long DM: `DATABASE USER TURNS SUMMARY_EVERY`. This runs in the release's environment, on its modules."""

import asyncio
import sys
import time

from transom.options import Options
from transom.store import Store, Tx, conversations, inbox, transcript
from transom.transcript import Message, View

from transom.events import Address, Event, Sender
from transom.turns import Inbound
from transom_workers import tokens

SUMMARY = "They counted the days, and each time one more came. " * 60


def write(tx: Tx, user: str, turns: int, summary_every: int) -> None:
    for number in range(1, turns + 1):
        event = Event(str(-number), Address("telegram", user), Sender(user, f"User {user}"), "", 0, direct=True)
        here = conversations.enter(tx, event.address, event.scope, True)
        conversations.heard(tx, here.id, event, joined=True)
        turn = inbox.add(tx, here, Inbound(event, Options("main"), admin=False), "done")
        view, at = View(here.id, here.session), time.time() - (turns - number) * 60
        for message in (Message("user", f"What follows day {number}?"), Message("assistant", "The next one does.")):
            size = tokens.count(message.text)
            last = transcript.append(
                tx, view, message, turn=turn, tokens=size, profile="main", person=event.person, at=at
            )
        if number % summary_every == 0:
            transcript.add_summary(tx, view, transcript.summary(tx, view), last.id, SUMMARY, tokens.count(SUMMARY))


async def main(database: str, user: str, *sizes: str) -> None:
    store = Store(f"sqlite:///{database}")
    await store.open()
    await store.write(write, user, *map(int, sizes))
    await store.aclose()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
