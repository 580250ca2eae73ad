"""`transom export`."""

import json
import re
import sys
from collections.abc import AsyncIterator, Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from transom.config import Config
from transom.errors import Refused
from transom.markdown import escape, fenced
from transom.store import Store, Tx, archive, audit, conversations
from transom.store.archive import Pinned, Said, Summarised
from transom.text import storable
from transom_cli import wiring
from transom_cli.console import printable, say, table, when

PAGE = 500

_Item = Said | Summarised | Pinned
# JSON allows these as they are, but some readers end a line at them, and terminals obey them.
_UNSAFE_IN_A_LINE = re.compile("[\x7f-\x9f\u2028\u2029]")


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
        items, title, on_screen = _items(store, found[0]), found[1].key, sys.stdout.isatty()
        async for text in _jsonl(title, items) if format == "jsonl" else _markdown(title, items):
            # A file gets every character, in UTF-8 whatever the locale.
            sys.stdout.buffer.write(f"{printable(text) if on_screen else text}\n".encode())
        sys.stdout.buffer.flush()


def _record(tx: Tx, conversation: int, format: str) -> None:
    here = conversations.get(tx, conversation)
    owner = here.scope if here.direct else ""
    audit.record(tx, "export", audit.OPERATOR, subject=owner, place=here.address.key, detail=format)


async def _items(store: Store, conversation: int) -> AsyncIterator[_Item]:
    """A session opens with its pins, and a summary follows the last message that it stands for."""
    pins = sorted(await store.read(archive.pins, conversation), key=lambda pin: pin.session)
    summaries: dict[int, list[Summarised]] = {}
    for summary in await store.read(archive.summaries, conversation):
        summaries.setdefault(summary.through, []).append(summary)
    last = None
    while page := await store.read(archive.page, conversation, last, PAGE):
        for last in page:
            while pins and pins[0].session <= last.session:
                yield pins.pop(0)
            yield last
            for summary in summaries.get(last.id, ()):
                yield summary
    for pin in pins:
        yield pin


async def _jsonl(title: str, items: AsyncIterator[_Item]) -> AsyncIterator[str]:
    kinds = {Said: "message", Summarised: "summary", Pinned: "pin"}
    async for item in items:
        record: dict[str, Any] = {"type": kinds[type(item)], "conversation": title, **asdict(item)}
        record |= record.pop("message", {})
        record.pop("thinking", None)  # Signed blocks that only their provider can read.
        if "at" in record:
            record["at"] = datetime.fromtimestamp(record["at"], UTC).isoformat(timespec="milliseconds")
        yield _UNSAFE_IN_A_LINE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(record, ensure_ascii=False))


async def _markdown(title: str, items: AsyncIterator[_Item]) -> AsyncIterator[str]:
    """Every text is in a code block, where it keeps its spacing and cannot pass for a heading, a link or HTML."""
    yield f"# {_inline(title)}"
    session = None
    async for item in items:
        if item.session != session:
            session = item.session
            yield f"\n## Session {session}" if session else "\n## Heartbeats"
        for block in _blocks(item):
            yield f"\n{block}"


def _blocks(item: _Item) -> Iterator[str]:
    if isinstance(item, Pinned):
        yield from (f"### Pinned by {_inline(item.person)}", fenced(item.text))
        return
    if isinstance(item, Summarised):
        yield from (f"### Summary of the above · {when(item.at)}{' · undone' * item.undone}", fenced(item.text))
        return
    message = item.message
    # The role comes first, so that no display name can pass for the assistant.
    role = "Tool result" if message.role == "tool" else message.role.capitalize()
    name = item.profile if message.role == "assistant" else message.speaker
    yield f"### {role}{name and f', {_inline(name)}'} · {when(item.at)}{' · retracted' * item.retracted}"
    for file in message.attached:
        yield f"Attached: {_inline(file.name)}"
        if file.text:
            yield fenced(file.text)
    if message.text:
        yield fenced(message.text)
    for call in message.calls:
        yield from (f"Calls {_inline(call.name)}:", fenced(call.arguments))


def _inline(text: str) -> str:
    return escape(" ".join(text.split()))
