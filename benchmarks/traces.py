"""What keeping every request costs in one long conversation that is never compacted: bytes, and CPU time."""

import argparse
import asyncio
import json
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from sqlalchemy import insert

from transom.config.schema import Profile
from transom.conversations import conversations
from transom.conversations.messages import Message, Stored
from transom.db.codec import decode, encode
from transom.db.store import Store
from transom.events import Address
from transom.traces import requests
from transom.traces.ledger import Calibration
from transom.traces.records import Header
from transom.turns.tables import TURNS
from transom_workers.context.extras import clock
from transom_workers.context.parts import SentMessage, part, say
from transom_workers.context.request import Request
from transom_workers.context.system import System
from transom_workers.context.trace import Packer
from transom_workers.models.formats import wire
from transom_workers.models.records import Model

QUESTION_BYTES, ANSWER_BYTES, SYSTEM_BYTES = 200, 800, 4000
MODEL = Model(Profile(name="main", model="main"), "main", 10**6, 1000, False, False, True, None)
History = tuple[SentMessage, ...]


def text(random, size):
    return random.randbytes(size // 2).hex()


def message(random, id, turn, role, size):
    return Stored(id, turn, Message(role, text(random, size)), size // 4, "main", time.time())


def keep(tx, here, turn, header, trees):
    """Return the CPU seconds that it took."""
    started = time.thread_time()
    tx.execute(insert(TURNS).values(id=turn, conversation=here.id, session=1, person=1, state="done", at=0))
    requests.add(tx, here.id, turn, requests.SentRequest(1, header, *trees))
    return time.thread_time() - started


def file_bytes(tx):
    return tx.exec_driver_sql("PRAGMA page_count").scalar() * tx.exec_driver_sql("PRAGMA page_size").scalar()


def rebuilt(tx, turn):
    return requests.body_of(tx, requests.of_turn(tx, turn)[-1])


async def measure(store, turns):
    here = await store.write(conversations.enter, Address("terminal", "kept"), 1, True)
    random, packer, history = Random(1), Packer(), ()
    system = System((), (), (part("prompt", "Rules", text(random, SYSTEM_BYTES)),), ())
    every, size = max(turns // 10, 1), await store.read(file_bytes)
    print("| Turn | Request, kB | Stored for each turn, kB | Packing, ms | Writing, ms |\n|--:|--:|--:|--:|--:|")
    for turn in range(1, turns + 1):
        is_reported = turn % every == 0
        if is_reported:  # As in a real turn, which reads its history afresh, and so shares no object with the last.
            history = decode(History, encode(history, History))
        question = message(random, 2 * turn, turn, "user", QUESTION_BYTES)
        extras = (clock(turn * 60, "UTC"),)
        request = Request(MODEL, system, (), history, extras, tuple(say([question], {}, turn)), Calibration())
        body = wire.body(MODEL, request.prompt())
        header = Header(replace(request.ledger(sent=True, at=time.time(), compact_at=0), entries=()))

        started = time.thread_time()
        trees = packer.pack(SimpleNamespace(id=turn, conversation=here), request, body)
        packing = time.thread_time() - started
        writing = await store.write(keep, here, turn, header, trees)

        history += tuple(say([question, message(random, 2 * turn + 1, turn, "assistant", ANSWER_BYTES)], {}, 0))
        if is_reported:
            sent = json.dumps(body, ensure_ascii=False)
            assert await store.read(rebuilt, turn) == sent
            before, size = size, await store.read(file_bytes)
            figures = (len(sent) / 1000, (size - before) / every / 1000, packing * 1000, writing * 1000)
            print(f"| {turn:,} | " + " | ".join(f"{each:,.1f}" for each in figures) + " |", flush=True)
    print(f"\nThe database is {size / 1e6:.1f} MB.")


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=1000, help="20 or more")
    turns = parser.parse_args().turns
    with TemporaryDirectory() as folder:
        store = Store(f"sqlite:///{Path(folder, 'transom.db')}")
        await store.open()
        try:
            await measure(store, turns)
        finally:
            await store.aclose()


if __name__ == "__main__":
    asyncio.run(main())
