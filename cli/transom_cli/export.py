"""`transom export`."""

import sys

from transom import export
from transom.config import Config
from transom.errors import Refused
from transom.store import Tx, archive, audit, conversations
from transom.text import storable
from transom_cli import wiring
from transom_cli.console import printable, say, table, when


async def list_conversations(config: Config) -> None:
    async with wiring.open_store(config) as store:
        found = await store.read(archive.listing)
    if not found:
        say("There are no conversations yet.")
        return
    rows = [(each.id, each.address.key, each.scope, each.messages, when(each.active_at)) for each in found]
    table([("NUMBER", "CONVERSATION", "SCOPE", "MESSAGES", "LAST ACTIVE"), *rows])


async def write_conversation(config: Config, wanted: str, format: str) -> None:
    async with wiring.open_store(config) as store:
        if (found := await store.read(archive.find, storable(wanted.strip()))) is None:
            raise Refused(f"There is no conversation {wanted}. `transom export` lists them.")
        await store.write(_record, found[0], format)
        items, title, on_screen = export.items(store, found[0]), found[1].key, sys.stdout.isatty()
        write = export.as_jsonl if format == "jsonl" else export.as_markdown
        async for text in write(title, items):
            # A file gets every character, in UTF-8 whatever the locale.
            sys.stdout.buffer.write(f"{printable(text) if on_screen else text}\n".encode())
        sys.stdout.buffer.flush()


def _record(tx: Tx, conversation: int, format: str) -> None:
    here = conversations.get(tx, conversation)
    owner = here.scope if here.direct else ""
    audit.record(tx, "export", audit.OPERATOR, subject=owner, place=here.address.key, detail=format)
