from transom.billing import spend
from transom.conversations import conversations, transcript
from transom.conversations.messages import View
from transom.events import Address
from transom.identity.people import NO_ACCOUNT, Person
from transom.identity.rights import UNRESTRICTED


async def test_a_channel_covers_its_public_threads_and_no_others(store):
    def room(tx, thread, chat="C1", private=False):
        scope = f"{chat}-{thread}" if private else chat
        here = conversations.enter(tx, Address("discord", chat, thread), scope, False, private=private)
        view = View(here.id, here.session, UNRESTRICTED)
        transcript.pin(tx, view, thread, profile="main", person=1)
        spend.record(tx, view, Person(1, NO_ACCOUNT, "", frozenset()), here.room, "main", spend.Spend(calls=1))
        return here

    def seen_from(tx, here):
        pins = transcript.pins_in_threads(tx, here, View(here.id, here.session, UNRESTRICTED))
        return [pin.text for pin in pins], spend.total(tx, spend.Filter(with_threads=here)).calls

    channel, public = await store.write(room, ""), await store.write(room, "public")
    await store.write(room, "secret", "C1", True)
    await store.write(room, "elsewhere", "C2")
    assert await store.read(seen_from, channel) == (["public"], 2)
    assert await store.read(seen_from, public) == ([], 1)
