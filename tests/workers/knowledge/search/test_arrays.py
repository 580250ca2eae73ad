import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transom_workers.knowledge.search.bm25 import Postings, bag
from transom_workers.knowledge.search.vectors import Vectors, best, pack

NONE = np.zeros(0, np.intp)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(st.lists(st.sampled_from("abcd"), max_size=5), max_size=6), max_size=8))
def test_postings_count_right_however_the_rows_arrived(batches):
    postings = Postings()
    for batch in batches:
        postings = postings.extended([bag(row) for row in batch])
    rows = [row for batch in batches for row in batch]
    assert postings.lengths.tolist() == list(map(len, rows))
    for term in "abcde":
        found = zip(*postings.holding(term, np.arange(len(rows)) % 3 > 0), strict=True)
        assert list(found) == [(n, row.count(term)) for n, row in enumerate(rows) if term in row and n % 3]


@pytest.mark.parametrize("size", [50, 9000])
def test_the_nearest_vector_is_found_with_nearly_its_true_cosine(size):
    random = np.random.default_rng(0)
    matrix = random.standard_normal((size, 100), np.float32)
    query = matrix[37] + random.standard_normal(100, np.float32)
    vectors = Vectors()
    for rows in (range(10), range(10, size)):
        vectors.put(list(rows), [pack(matrix[row]) for row in rows])
    among = np.ones(size + 5, np.bool_)
    cosines, typical = vectors.cosines(query, among, NONE)
    assert best(cosines, 1).tolist() == [37]
    true = matrix[37] @ query / np.linalg.norm(matrix[37]) / np.linalg.norm(query)
    assert cosines[37] == pytest.approx(true, abs=0.01)
    assert cosines[-1] == pytest.approx(typical)
    among[37] = False
    assert vectors.cosines(query, among, NONE)[0][37] < 0.2
