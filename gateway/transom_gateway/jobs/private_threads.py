"""The first release stored a private thread in its channel's scope, where `/pins` and `/schedules` would show it."""

from transom.adapter import HasPrivateThreads
from transom.conversations import conversations
from transom.db.store import Store
from transom.errors import Refused
from transom.events import Event, Sender
from transom_gateway.settings import conversation_of


async def set_apart(store: Store, adapter: HasPrivateThreads, platform: str) -> None:
    """Ask the platform about each such thread, once, and give the private ones scopes of their own."""
    for thread in await store.read(conversations.unsorted_threads, platform):
        try:
            is_private = await adapter.is_private(thread.address)
        except Refused:  # It is gone or hidden, and nobody can say who was meant to read it.
            is_private = True
        if is_private:
            in_thread = Event("", thread.address, Sender("", ""), "", 0, direct=False, private_thread=True)
            await store.write(conversation_of, in_thread)
        else:
            await store.write(conversations.mark_public, thread.id)
