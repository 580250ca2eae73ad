"""Finding, indexing and deleting a channel's messages, on both databases."""

import time

import numpy as np
from sqlalchemy import func, select

from transom.config import Config
from transom.events import Address
from transom.identity.people import Scope
from transom.identity.rights import ANYONE, Viewer
from transom.knowledge import channels
from transom.knowledge.channels import Said
from transom.knowledge.tables import CHANNEL_MESSAGES, CHANNEL_PASSAGES, CHANNEL_TERMS
from transom_workers.knowledge.recall import channel as channel_recall
from transom_workers.knowledge.recall.channel import ChannelRecall
from transom_workers.knowledge.recall.recall import Recall

TOP = Address("slack", "C1")
DAY = 86_400


def said(id, text, days_ago, thread=""):
    return Said(TOP.chat, thread, id, 0, "Ann", text, time.time() - days_ago * DAY)


async def filled(store, messages, embedder=None):
    config = Config.model_validate({"home": "/", "database_url": "sqlite:///unused"})
    channel = await store.write(channels.switch_on, "scope", TOP, ("C1",), 30)
    await store.write(channels.fill, channel, [(said, "U1") for said in messages], ())
    recall = ChannelRecall(config, store, Recall(config, store, embedder))
    await recall.index()
    return channel, recall


def sizes(tx):
    tables = (CHANNEL_MESSAGES, CHANNEL_PASSAGES, CHANNEL_TERMS)
    return [tx.scalar(select(func.count()).select_from(table)) for table in tables]


async def test_an_old_match_is_found_with_its_answer_under_a_pile_of_newer_talk(store):
    old = [said("q", "Which vendor do we take for the badges?", 20), said("a", "Go with Acme", 19, thread="q")]
    channel, recall = await filled(store, [*old, *(said(str(n), f"lunch at {n}", n / 100) for n in range(450))])
    found = await recall.find(channel, "who makes the badges?", "main", max_tokens=200)
    assert {"q", "a"} <= {each.message for each in found.values()}
    assert await recall.find(channel.within(10 * DAY), "badges", "main", max_tokens=200) == {}


async def test_the_index_goes_with_an_edit_a_deletion_expiry_and_switching_off(store):
    channel, recall = await filled(store, [said("1", "red", 20), said("2", "green", 2), said("3", "blue", 1)])
    assert await store.read(sizes) == [3, 3, 6]  # A message is found by its speaker too.
    await store.write(channels.reword, TOP, "3", "cyan")
    await store.write(channels.add, channel, said("3", "blue", 1))
    assert await store.read(sizes) == [3, 2, 4]
    assert "cyan" in [each.text for each in (await recall.find(channel, "cyan", "main", max_tokens=99)).values()]
    await store.write(channels.remove, Address("discord", TOP.chat), "2")
    await store.write(channels.remove, TOP, "3")
    await store.write(channels.prune, time.time() + 15 * DAY)
    assert await store.read(sizes) == [1, 1, 2]
    await store.write(channels.set_days, channel, 0)
    assert await store.read(channels.find, Viewer(ANYONE, Scope("scope", direct=False))) is None
    await store.write(channels.prune, time.time())
    assert await store.read(sizes) == [0, 0, 0]


async def test_a_flood_is_indexed_whole_but_only_part_of_it_is_embedded(sqlite_store, monkeypatch):
    class Embedder:
        name = "ones"

        async def embed(self, texts):
            return [np.ones(8, np.float32) for _ in texts]

    monkeypatch.setattr(channel_recall, "_VECTORS_AT_ONCE", 5)
    await filled(sqlite_store, [said(str(number), "red", 1) for number in range(8)], Embedder())
    vectors = await sqlite_store.read(lambda tx: tx.scalars(select(CHANNEL_PASSAGES.c.vector)).all())
    assert sorted(map(bool, vectors)) == [False] * 3 + [True] * 5
