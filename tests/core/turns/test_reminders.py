from datetime import datetime
from zoneinfo import ZoneInfo

from transom.turns.reminders import next_time

BERLIN = ZoneInfo("Europe/Berlin")


def firings(cron, start, count):
    now, times = datetime.fromisoformat(start).timestamp(), []
    for _ in range(count):
        now = next_time(cron, "Europe/Berlin", now)
        times.append(f"{datetime.fromtimestamp(now, BERLIN):%d %H:%M%z}")
    return times


def test_a_time_that_occurs_twice_fires_once():
    assert firings("30 2 * * *", "2026-10-24T12:00+02:00", 2) == ["25 02:30+0200", "26 02:30+0100"]


def test_asking_inside_the_repeated_hour_does_not_go_back():
    assert firings("30 2 * * *", "2026-10-25T02:10+01:00", 1) == ["26 02:30+0100"]


def test_a_time_that_is_skipped_fires_an_hour_late():
    assert firings("30 2 * * *", "2026-03-28T12:00+01:00", 2) == ["29 03:30+0200", "30 02:30+0200"]
