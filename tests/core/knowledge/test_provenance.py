import random

from transom.knowledge.provenance import MOST_RUNS, NOTHING, Provenance, includes_any


def test_a_long_chats_provenance_stays_small_and_loses_no_document():
    chance, said, seen = random.Random(1), NOTHING, set()
    for _ in range(300):
        found = chance.sample(range(1, 100_000), 5)
        seen.update(found)
        said = Provenance.union([said, *(Provenance(passages=((each, each),)) for each in found)]).once_said()
        assert len(said.said) <= MOST_RUNS
    assert all(includes_any(said.said, [each]) for each in seen)
    assert not includes_any(said.said, [0, 100_000])
