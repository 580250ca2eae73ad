"""How often the passage that answers a question reaches the request: `python -m benchmarks.passages SET...`.

A SET is a folder with `questions.csv` and `corpora/` from brandonstarxel/chunking_evaluation (MIT; model-labelled by
that project), or one language's JSON file from google-deepmind/xquad (CC BY-SA 4.0; labelled by SQuAD's crowd workers
and XQuAD's translators). Every third question, or article, is also reported apart: tune on the rest.
"""

import argparse
import asyncio
import csv
import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from statistics import mean

from benchmarks.lookups import engines_with, looked_up, scratch, working_embedder
from transom.conversations.messages import Message
from transom.knowledge.sources import Source
from transom_workers.context.extras import Lookups
from transom_workers.knowledge.search.embedder import Embedder
from transom_workers.knowledge.search.words import Language, language_of, terms

_SMALL_TALK = Path(__file__).with_name("small_talk.txt")
_NO_ACCIDENT = 60
"""A shorter excerpt, such as a year, may stand in another passage by chance."""


@dataclass(frozen=True)
class Question:
    text: str
    file: str
    excerpts: tuple[range, ...]
    """The characters of the file that answer it."""
    held_out: bool
    history: tuple[Message, ...] = ()


@dataclass(frozen=True)
class Collection:
    files: dict[str, str]
    questions: list[Question]

    def after(self, earlier: Question, question: Question) -> Question:
        excerpt = earlier.excerpts[0]
        answer = self.files[earlier.file][excerpt.start : excerpt.stop]
        return replace(question, history=(Message("user", earlier.text), Message("assistant", answer)))

    def follow_ups(self) -> Iterator[Question]:
        """Questions that come after one on the same file, less the words that they repeat from it."""
        for earlier, question in pairwise(self.questions):
            if earlier.file == question.file and (text := _without_subject(question.text, earlier.text)):
                yield self.after(earlier, replace(question, text=text))

    def changes_of_subject(self) -> Iterator[Question]:
        half = len(self.questions) // 2
        for earlier, question in zip(self.questions[half:] + self.questions[:half], self.questions, strict=True):
            yield self.after(earlier, question)


def read_prose(folder: Path) -> Collection:
    files = {file.name: file.read_text("utf-8") for file in sorted(folder.glob("corpora/*.md"))}
    questions = []
    with (folder / "questions.csv").open(encoding="utf-8", newline="") as table:
        for number, row in enumerate(csv.DictReader(table), 1):
            excerpts = tuple(range(each["start_index"], each["end_index"]) for each in json.loads(row["references"]))
            questions.append(Question(row["question"], f"{row['corpus_id']}.md", excerpts, number % 3 == 0))
    return Collection(files, questions)


def read_xquad(file: Path) -> Collection:
    """Files are numbered, because the articles' titles are in English in every language."""
    files, questions = {}, []
    for number, article in enumerate(json.loads(file.read_bytes())["data"]):
        name, text = f"{number}.md", ""
        for paragraph in article["paragraphs"]:
            for each in paragraph["qas"]:
                answer = each["answers"][0]
                start = len(text) + answer["answer_start"]
                excerpt = range(start, start + len(answer["text"]))
                questions.append(Question(each["question"], name, (excerpt,), number % 3 == 2))
            text += f"{paragraph['context']}\n\n"
        files[name] = text
    return Collection(files, questions)


def _without_subject(question: str, earlier: str) -> str:
    """Empty unless at least two words are repeated. In English the first of them becomes "it"."""
    said, written = set(terms(earlier)), question.rstrip("?").split()
    repeated = [at for at, word in enumerate(written) if len(word) > 3 and said.intersection(terms(word))]
    if len(repeated) < 2:
        return ""
    kept = [word for at, word in enumerate(written) if at not in repeated]
    if language_of(question) is Language.ENGLISH:
        kept.insert(repeated[0], "it")
    return f"{' '.join(kept)}?"


def share_found(question: Question, sources: Sequence[Source], files: Mapping[str, str]) -> float:
    """An excerpt counts only if all of it is there, in one passage or in several, or word for word in a copy."""
    text, sent = files[question.file], set[int]()
    for source in sources:
        if source.path == question.file and source.where:
            line_start = sum(len(line) + 1 for line in text.split("\n")[: source.where.first - 1])
            start = text.find(source.text, line_start)
            sent.update(range(start, start + len(source.text)) if start >= 0 else ())

    def is_sent(excerpt: range) -> bool:
        written = text[excerpt.start : excerpt.stop].strip()
        in_a_copy = len(written) >= _NO_ACCIDENT and any(written in source.text for source in sources)
        return in_a_copy or all(at in sent or text[at].isspace() for at in excerpt)

    return mean(map(is_sent, question.excerpts))


async def report(label: str, lookups: Lookups, questions: Sequence[Question], files: Mapping[str, str]) -> None:
    shares, sizes = [], []
    for question in questions:
        parts = await looked_up(lookups, question.text, history=question.history)
        sources = [each.source for each in parts if each.source]
        shares.append(share_found(question, sources, files))
        sizes.append(sum(len(source.text) for source in sources))
    if held_out := [share for share, question in zip(shares, questions, strict=True) if question.held_out]:
        figures = f"{mean(shares):.3f}, held out {mean(held_out):.3f}"
        print(f"  {label:28} {figures}; {len(shares)} questions, {mean(sizes):,.0f} characters each")


async def measure(collection: Collection, embedder: Embedder) -> None:
    files, follow_ups = collection.files, list(collection.follow_ups())
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_bytes(text.encode())
        settings = {"source": Path(folder, "transom.toml"), "context": {"rag": {"index_paths": [folder]}}}
        async with scratch(**settings) as (config, store):
            engines = engines_with(embedder, config, store)
            await engines.index.build()
            lookups = Lookups(config, store, engines)
            await report("Questions", lookups, collection.questions, files)
            await report("After another subject", lookups, list(collection.changes_of_subject()), files)
            await report("Follow-ups", lookups, follow_ups, files)
            await report("Follow-ups, searched alone", lookups, [replace(q, history=()) for q in follow_ups], files)

            history = next(collection.changes_of_subject()).history
            messages = [line for line in _SMALL_TALK.read_text("utf-8").splitlines() if not line.startswith("#")]
            injecting = [text for text in messages if await looked_up(lookups, text, history=history)]
            print(f"  Small talk that gets passages: {len(injecting)} of {len(messages)} {injecting}")


async def main(sets: Sequence[Path]) -> None:
    embedder = await working_embedder()
    for path in sets:
        print(path.name)
        await measure(read_prose(path) if path.is_dir() else read_xquad(path), embedder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    asyncio.run(main(parser.parse_args().sets))
