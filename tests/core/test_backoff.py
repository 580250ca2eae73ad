from types import SimpleNamespace

from transom import tasks
from transom.tasks import Backoff


def test_pauses_double_up_to_the_longest_and_can_start_over():
    pauses = Backoff(0.5, 3)
    assert [pauses.pause() for _ in range(5)] == [0.5, 1, 2, 3, 3]
    pauses.reset()
    assert pauses.pause() == 0.5


def test_only_an_attempt_that_lasted_starts_them_over(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(tasks, "time", clock)
    pauses, waited = Backoff(0, 60, reset_after=3), []
    for lasted in (1, 1, 1, 1, 1, 4, 1):
        clock.now += lasted
        waited.append(pauses.pause())
        clock.now += waited[-1]
    assert waited == [0, 1, 2, 4, 8, 0, 1]
