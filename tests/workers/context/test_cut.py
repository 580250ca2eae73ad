"""When a summary is worth its cost."""

import pytest

from transom_workers.context.cut import CutPlan


@pytest.mark.parametrize(
    ("messages", "before", "floor", "summarised", "worthwhile"),
    [
        (2, 1000, 500, False, False),
        (2, 1050, 980, False, True),
        (2, 1050, 980, True, False),
        (6, 1200, 980, True, True),
        (6, 2000, 1100, True, False),
        (12, 2000, 1100, True, True),
    ],
)
def test_a_request_that_stays_near_the_threshold_is_not_summarised_on_every_turn(
    messages, before, floor, summarised, worthwhile
):
    assert CutPlan(messages, 1, before, floor, "").is_worthwhile(1000, summarised) == worthwhile
