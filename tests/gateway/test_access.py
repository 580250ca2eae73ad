from datetime import time as clock

import pytest

from transom_gateway.jobs.scheduling import is_active


@pytest.mark.parametrize(
    ("hours", "active"), [(None, [0, 8, 12, 22]), ("08:00-22:00", [8, 12]), ("22:00-08:00", [0, 22])]
)
def test_active_hours_may_run_past_midnight(hours, active):
    assert [hour for hour in (0, 8, 12, 22) if is_active(hours, clock(hour))] == active
