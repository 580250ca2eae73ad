"""Ledgers to look at."""

from dataclasses import replace
from typing import get_args

from hypothesis import strategies as st

from transom.traces.ledger import Calibration, Entry, Kind, Ledger, State

ENTRIES = (
    Entry("tools", "read", 410, "t1"),
    Entry("tools", "web_fetch", 520, "t2"),
    Entry("prompt", "rules", 640, "p1"),
    Entry("prompt", "runtime", 90, "p2"),
    Entry("file", "AGENTS.md", 5000, "f1", chars=19_980, raw_chars=31_200, state="truncated"),
    Entry("file", "SOUL.md", 400, "f2", chars=1600, raw_chars=1600),
    Entry("file", "TOOLS.md", 0, state="missing"),
    Entry("skills", "deploy", 60, "s1"),
    Entry("history", "user #1", 20, "h1", excerpt="why is the build red?"),
    Entry("results", "read #2", 3000, "h2", excerpt="Traceback (most recent call last)"),
    Entry("history", "assistant #3", 300, "h3", excerpt="The lock file is stale."),
    Entry("clock", "clock", 30, "c1"),
    Entry("retrieved", "src/app.py:10-42", 500, "r1", excerpt="def main():"),
    Entry("message", "user #4", 10, "h4", excerpt="fix it"),
    Entry("framing", "framing", 20),
)
LEDGER = Ledger(
    "main", "claude", 100_000, ENTRIES, True, 0, 50_000, Calibration(10_000, 11_000, 1.1), reported=12_050, cached=9000
)


def next_turn(*, without=(), **digests):
    """The request after LEDGER, with some labels gone and some entries (by their old digest) rewritten."""
    entries = (
        *ENTRIES[:11],
        Entry("history", "user #4", 10, "h4"),
        Entry("history", "assistant #5", 200, "h5"),
        Entry("clock", "clock", 30, "c2"),
        Entry("message", "user #6", 5, "h6"),
        Entry("framing", "framing", 28),
    )
    kept = (entry for entry in entries if entry.label not in without)
    return replace(LEDGER, entries=tuple(replace(e, digest=digests.get(e.digest, e.digest)) for e in kept))


words = st.one_of(
    st.text(max_size=120), st.sampled_from(["```\n# x", "**b** [a](http://x) <b>", "仓库" * 60, "\x1b[2J", "a/b" * 70])
)
entries = st.builds(
    Entry,
    kind=st.sampled_from(get_args(Kind)),
    label=words,
    tokens=st.integers(0, 2_000_000),
    digest=st.sampled_from("ab"),
    chars=st.integers(0, 20_000),
    raw_chars=st.integers(0, 900_000),
    state=st.sampled_from(get_args(State)),
    excerpt=words,
)
ledgers = st.builds(
    Ledger,
    profile=words,
    model=words,
    window=st.integers(0, 2_000_000),
    entries=st.lists(entries, max_size=12, unique_by=lambda entry: entry.label).map(tuple),
    sent=st.booleans(),
    at=st.just(0),
    compact_at=st.integers(0, 100_000),
    reported=st.none() | st.integers(0, 3_000_000),
    notes=st.lists(words, max_size=2).map(tuple),
)
