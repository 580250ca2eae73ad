"""Telling the admins that someone has asked to pair."""

import logging

from transom.adapter import Adapter, Button, OpensDirect
from transom.errors import TransomError
from transom.events import Address, person_id
from transom.markdown import escape
from transom.store import Store, Tx, conversations, outbox, pairings
from transom.store.pairings import Pairing
from transom.text import excerpt
from transom.turns import Reply
from transom_gateway.access import Access
from transom_gateway.rates import PerMinute

log = logging.getLogger(__name__)

NOTICES_PER_MINUTE = 5


class PairingNotices:
    def __init__(self, store: Store, adapter: Adapter, access: Access) -> None:
        self._store = store
        self._adapter = adapter
        self._access = access
        self._notices = PerMinute(NOTICES_PER_MINUTE)

    async def tell_admins(self, request: Pairing) -> None:
        """A crowd of strangers must not flood the admins. Those that are not announced are still in `/pair list`."""
        if not self._notices.allows(""):
            return
        for admin in await self._store.read(self._access.named_admins):
            try:
                if address := await self._dm(admin):
                    await self._store.write(_post, address, admin, request)
            except TransomError as error:
                log.warning("Could not tell the admin %s of a request to pair. %s", admin, error)

    async def _dm(self, user: str) -> Address | None:
        known = await self._store.read(conversations.dm_of, person_id(self._adapter.name, user))
        if known is None and isinstance(self._adapter, OpensDirect):
            return await self._adapter.open_direct(user)
        return known


def _post(tx: Tx, address: Address, admin: str, request: Pairing) -> None:
    here = conversations.enter(tx, address, person_id(address.platform, admin), direct=True)
    if not pairings.waiting(tx, request.code):  # It has been decided already.
        return
    name = escape(excerpt(request.name, 80))
    text = f"{name} (`{request.user}`) asks to talk to me, with the code `{request.code}`. Anyone can take any name."
    buttons = (Button("Approve", f"/pair approve {request.code}"), Button("Deny", f"/pair deny {request.code}"))
    outbox.add(tx, here.id, Reply(text, buttons=buttons, person=person_id(request.platform, request.user)))
