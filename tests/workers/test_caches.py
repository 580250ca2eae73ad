import weakref

from tests.support.waiting import until
from transom_workers import caches
from transom_workers.caches import ExpiringCache


async def test_a_value_is_let_go_although_nobody_uses_the_cache_again(monkeypatch):
    monkeypatch.setattr(caches, "IDLE_SECONDS", 0.03)
    monkeypatch.setattr(caches, "_SWEEP_SECONDS", 0.01)
    cache, value = ExpiringCache(10, len), {1}
    cache.put("a", value)
    held = weakref.ref(value)
    del value
    assert held()
    await until(lambda: held() is None)


async def test_the_least_recently_used_make_room_and_a_huge_value_is_kept_alone():
    cache = ExpiringCache(10, len)
    for key in "abac":
        cache.put(key, "four")
    assert set(cache) == {"a", "c"}
    cache.put("a", "more than there is room for")
    assert set(cache) == {"a"}
