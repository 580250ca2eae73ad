"""How much of LoCoMo's evidence reaches the request: `python -m benchmarks.recall locomo10.json`.

LoCoMo (snap-research/LoCoMo, CC BY-NC 4.0) holds long conversations, and questions whose evidence turns were
labelled by its authors' annotators. Categories 1 to 4 are scored; category 5 has no answers.
"""

import argparse
import asyncio
import itertools
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np

from transom.config.schema import Config
from transom.events import Address
from transom.store import Store, Tx, conversations, transcript
from transom.transcript import Message, Stored, View
from transom_workers.knowledge.recall import Recall, render
from transom_workers.knowledge.recall.lines import cost
from transom_workers.knowledge.search.bm25 import Postings, bag, rarity, saturate
from transom_workers.knowledge.search.local import LocalEmbedder
from transom_workers.knowledge.search.vectors import best
from transom_workers.knowledge.search.words import terms
from transom_workers.tokens import count

Method = Callable[[str], Awaitable[list[Stored]]]


@dataclass(frozen=True)
class Turn:
    name: str
    message: Message
    at: float


@asynccontextmanager
async def scratch(**settings: Any) -> AsyncIterator[tuple[Config, Store]]:
    """A config with these tables, and an empty SQLite store, in a home that is deleted afterwards."""
    with tempfile.TemporaryDirectory() as home:
        url = f"sqlite:///{home}/transom.db"
        store = Store(url)
        await store.open()
        try:
            yield Config.model_validate({"home": home, "database_url": url, **settings}), store
        finally:
            await store.aclose()


def record(tx: Tx, chat: str, turns: Iterable[Turn]) -> tuple[View, list[Stored]]:
    conversation = conversations.enter(tx, Address("benchmark", chat), chat, False)
    view = View(conversation.id, conversation.session)
    return view, [
        transcript.append(
            tx, view, turn.message, turn=n, tokens=count(turn.message.text), profile="main", person="", at=turn.at
        )
        for n, turn in enumerate(turns)
    ]


def read_turns(conversation: dict[str, Any]) -> Iterator[Turn]:
    for number in itertools.takewhile(lambda n: f"session_{n}" in conversation, itertools.count(1)):
        start = datetime.strptime(conversation[f"session_{number}_date_time"], "%I:%M %p on %d %B, %Y").replace(
            tzinfo=UTC
        )
        for offset, turn in enumerate(conversation[f"session_{number}"]):
            photo = f" [image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            message = Message("user", turn["text"] + photo, speaker=turn["speaker"])
            yield Turn(turn["dia_id"], message, start.timestamp() + offset)


def as_direct_chat(turns: list[Turn]) -> list[Turn]:
    """One person becomes the user and the other the assistant. The questions still call them by name."""
    first = turns[0].message.speaker
    return [
        replace(turn, message=Message("user" if turn.message.speaker == first else "assistant", turn.message.text))
        for turn in turns
    ]


def last_ten(messages: list[Stored]) -> Method:
    async def find(_: str) -> list[Stored]:
        return messages[-10:]

    return find


def plain_bm25(messages: list[Stored], budget: int) -> Method:
    postings = Postings().extended([bag(terms(f"{each.message.speaker} {each.message.text}")) for each in messages])
    lengths, costs = postings.lengths / postings.lengths.mean(), [cost(each.message) for each in messages]

    async def find(question: str) -> list[Stored]:
        scores = np.zeros(len(messages), np.float32)
        for term in set(terms(question)):
            rows, counts = postings.holding(term, np.ones(len(messages), np.bool_))
            scores[rows] += rarity(len(rows), len(messages)) * saturate(counts, lengths[rows], 0.75)
        found, left = [], budget
        for row in best(scores, 200):
            if costs[row] <= left:
                found.append(messages[row])
                left -= costs[row]
        return found

    return find


async def recalling(recall: Recall, view: View, budget: int) -> Method:
    await recall.prepare(view, None)

    async def find(question: str) -> list[Stored]:
        found = await recall.find(view, question, through=None, max_tokens=budget)
        assert count("\n".join(render(found, "UTC"))) <= budget
        return found

    return find


async def main(path: Path, budget: int) -> None:
    embedder = LocalEmbedder()
    await embedder.embed(["Fail now if there is no embedder, so that no figure carries the wrong label."])
    # For each method and conversation, each question's evidence turns: found, and in all.
    results: dict[str, dict[int, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    async with scratch() as (config, store):
        fused, by_words = Recall(config, store, embedder), Recall(config, store, None)
        for number, sample in enumerate(json.loads(path.read_bytes())):
            turns = list(read_turns(sample["conversation"]))
            group, named = await store.write(record, f"group {number}", turns)
            direct, nameless = await store.write(record, f"direct {number}", as_direct_chat(turns))
            names = {each.id: turn.name for some in (named, nameless) for each, turn in zip(some, turns, strict=True)}
            methods = {
                "Baseline: the last 10 messages": last_ten(named),
                "Baseline: BM25 over single turns": plain_bm25(named, budget),
                "Recall, by words only": await recalling(by_words, group, budget),
                "Recall, with no speakers' names": await recalling(fused, direct, budget),
                "Recall": await recalling(fused, group, budget),
            }
            for question in sample["qa"]:
                evidence = set(re.findall(r"D\d+:\d+", " ".join(question["evidence"]))) & set(names.values())
                if question["category"] <= 4 and evidence:
                    for label, find in methods.items():
                        found = {names[each.id] for each in await find(question["question"])}
                        results[label][number].append((len(found & evidence), len(evidence)))

    questions = sum(map(len, results["Recall"].values()))
    print(f"Share of evidence turns within {budget:,} tokens; {questions} questions\n")
    print(f"{'':34}  mean by question  all turns pooled  mean in each conversation")
    for label, scores in results.items():
        pairs = [pair for each in scores.values() for pair in each]
        pooled = sum(found for found, _ in pairs) / sum(total for _, total in pairs)
        spread = " ".join(f"{mean(found / total for found, total in each):.2f}" for each in scores.values())
        print(f"{label:34}  {mean(found / total for found, total in pairs):16.3f}  {pooled:16.3f}  {spread}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="LoCoMo's JSON file")
    parser.add_argument("--max-tokens", type=int, default=2000)
    arguments = parser.parse_args()
    asyncio.run(main(arguments.path, arguments.max_tokens))
