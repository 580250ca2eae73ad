from datetime import time as clock

import pytest

from transom_gateway import access
from transom_gateway.jobs.scheduling import is_active


def test_the_rate_limit_is_a_sliding_minute_that_forgets_quiet_people(monkeypatch):
    limit = access.PerMinute()

    def allows(key, now):
        monkeypatch.setattr(access.time, "monotonic", lambda: now)
        return limit.allows(key, f"sent at {now}", 2)

    assert [allows("a", now) for now in (0, 30, 59, 61, 62, 91)] == [True, True, False, True, False, True]
    assert allows("b", 1000) and list(limit._allowed) == ["b"]


@pytest.mark.parametrize(
    ("hours", "active"), [(None, [0, 8, 12, 22]), ("08:00-22:00", [8, 12]), ("22:00-08:00", [0, 22])]
)
def test_active_hours_may_run_past_midnight(hours, active):
    assert [hour for hour in (0, 8, 12, 22) if is_active(hours, clock(hour))] == active
