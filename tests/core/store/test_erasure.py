from tests.core.store.rows import everything, put
from transom.events import Address, Event, Sender
from transom.store import erasure, outbox
from transom.turns import reply_to

ANN = erasure.Person("slack", "U1")


def said_by(user):
    return Event(f"from-{user}", Address("slack", "C1"), Sender(user, "Ann"), "", 0, direct=False)


def group(tx):
    return put(tx, "conversations", platform="slack", chat="C1", thread="", direct=False)


async def test_replies_that_wait_for_others_stay(store):
    def fill(tx):
        here = group(tx)
        put(tx, "pins", conversation=here, person=ANN.id)
        for user in ("U1", "U2"):
            outbox.add(tx, here, reply_to(said_by(user), f"for {user}"))

    await store.write(fill)
    await store.write(erasure.erase, ANN)
    assert ["for U2" in row["body"] for row in (await store.read(everything))["outbox"]] == [True]
