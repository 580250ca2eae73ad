import time

from tests.support.servers import Redis
from transom.broker.shared import RedisBroker
from transom_gateway.rates import PerMinute


def test_a_minutes_allowance_may_go_at_once_and_comes_back_evenly(monkeypatch):
    limit = PerMinute(2)

    def allows(now):
        monkeypatch.setattr(time, "monotonic", lambda: now)
        return limit.allows("a", f"sent at {now}")

    assert [now for now in (100, 101, 102, 129, 131, 132, 161) if allows(now)] == [100, 101, 131, 161]


async def test_a_process_keeps_its_own_count_while_redis_is_away():
    with Redis() as redis:
        broker = RedisBroker(redis.url)
        limit = PerMinute(2, broker)
        assert limit.allows("a")
    assert [limit.allows("a"), limit.allows("a")] == [True, False]
    await broker.aclose()


async def test_a_shared_count_from_before_the_clock_went_back_holds_nobody_up(redis_url, monkeypatch):
    broker, now = RedisBroker(redis_url), time.time()
    assert [PerMinute(1, broker).allows("a") for _ in range(2)] == [True, False]
    monkeypatch.setattr(time, "time", lambda: now - 3600)
    assert PerMinute(1, broker).allows("a")
    await broker.aclose()
