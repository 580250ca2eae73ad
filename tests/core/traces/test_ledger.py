import pytest

from transom.traces.ledger import Calibration, extra_bytes

PROMPT, FILE, FILE_BYTES = 1000, 30_000, 180_000


def provider(counted, extra):
    """A tokenizer that is a little worse than ours at English, and much worse at Tamil."""
    return round(1.1 * counted + 0.6 * extra)


def after(*requests):
    calibration = Calibration()
    for counted, extra in requests:
        calibration = calibration.learn(counted, provider(counted, extra), extra)
    return calibration


def test_extra_bytes_measure_what_is_not_ascii():
    assert [extra_bytes(text) for text in ("plain", "é", "தமிழ்")] == [0, 1, 10]


@pytest.mark.parametrize(
    "request_",
    [(PROMPT, 0), (PROMPT + 50_000, 0), (PROMPT + FILE + 50_000, FILE_BYTES), (PROMPT + 2 * FILE, 2 * FILE_BYTES)],
    ids=["the file is gone", "English in its place", "English after it", "another such file"],
)
def test_each_kind_of_text_is_estimated_from_its_like(request_):
    calibration = after((PROMPT, 0), (PROMPT + FILE, FILE_BYTES), (PROMPT + FILE + 100, FILE_BYTES))
    assert calibration.estimate(*request_) == pytest.approx(provider(*request_), rel=0.03)


def test_a_wild_count_is_bounded_and_forgotten_after_one_request():
    skewed = Calibration(37_000, 150_000, 2.0)
    assert skewed.estimate(PROMPT) <= 3 * PROMPT
    assert skewed.learn(PROMPT, 1100).estimate(PROMPT + 10) == pytest.approx(1111, rel=0.03)
