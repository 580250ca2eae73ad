"""Messages put straight into the store, as intake would."""

from itertools import count

from transom.conversations import conversations
from transom.events import Event, Sender
from transom.identity import accounts
from transom.identity.people import Account
from transom.turns import inbox
from transom.turns.options import Options
from transom.turns.records import Inbound

_ids = count(1)


def accept(tx, address, text="hi", state="waiting", queue="followup", user="1"):
    """Return the conversation."""
    event = Event(str(next(_ids)), address, Sender(user, "Ann"), text, 0, direct=True)
    here = conversations.enter(tx, address, event.scope, event.direct)
    behind = bool(inbox.depth(tx, here.id))
    inbox.add(
        tx,
        here,
        Inbound(event, Options("main", queue=queue), asker=accounts.register(tx, Account.sender_of(event)).person),
        state,
        behind=behind,
    )
    return here


async def id_of_person(store, key):
    """The id of the person who has the account `telegram-user-1`. They are added if need be."""
    return (await store.write(accounts.register, Account.from_key(key))).person
