"""When a repeating reminder is next due."""

from datetime import datetime
from zoneinfo import ZoneInfo


def next_time(cron: str, timezone: str, after: float) -> float:
    """Raises ValueError for an expression that is malformed or never matches.

    The expression is walked on the wall clock, so a time that occurs twice when the clocks go back fires once, and
    one that is skipped when they go forward fires an hour late.
    """
    from croniter import croniter

    zone = ZoneInfo(timezone)
    times = croniter(cron, datetime.fromtimestamp(after, zone).replace(tzinfo=None))
    while True:
        wall: datetime = times.get_next(datetime)
        if (due := wall.replace(tzinfo=zone, fold=0).timestamp()) > after:
            return due
