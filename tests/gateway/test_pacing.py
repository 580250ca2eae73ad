import asyncio
from types import SimpleNamespace

import pytest

from transom.adapter import Pace
from transom.events import Address
from transom.turns.records import Destination
from transom_gateway.delivery import pacing
from transom_gateway.delivery.pacing import Pacer


def dm(number):
    return Destination(number, Address("telegram", str(number)), True)


def topic(number):
    return Destination(100 + number, Address("telegram", "-1", str(number)), False)


class Clock:
    """Time that passes only while everything waits for it."""

    def __init__(self):
        self.now = 0
        self._sleepers = []

    async def sleep(self, seconds):
        self._sleepers.append((self.now + seconds, woken := asyncio.Event()))
        await woken.wait()

    async def times(self, pacer, destinations, meanwhile=None):
        """When each of these calls, all made now, may go."""

        async def call(to):
            await pacer.wait(to)
            return self.now

        calls = asyncio.gather(*map(call, destinations))
        while not calls.done():
            for _ in range(50):
                await asyncio.sleep(0)
            if meanwhile and not self.now:
                meanwhile()
            if self._sleepers:
                self._sleepers.sort(key=lambda sleeper: sleeper[0])
                self.now, woken = self._sleepers.pop(0)
                woken.set()
        return await calls


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(pacing, "asyncio", SimpleNamespace(sleep=clock.sleep, Lock=asyncio.Lock))
    return clock


async def test_a_chat_gets_a_burst_and_then_its_rate_and_holds_up_no_other(clock):
    assert await clock.times(Pacer(Pace(direct=1)), [*[dm(1)] * 5, dm(2)]) == [0, 0, 0, 1, 2, 0]


async def test_the_topics_of_a_group_share_its_rate(clock):
    assert await clock.times(Pacer(Pace(direct=1, group=3)), map(topic, range(5))) == [0, 0, 0, 3, 6]


async def test_all_chats_share_the_overall_rate_in_order_of_arrival(clock):
    assert await clock.times(Pacer(Pace(overall=0.5)), map(dm, range(6))) == [0, 0, 0, 0.5, 1, 1.5]


async def test_a_429_closes_its_chat_to_every_kind_of_call_even_with_pacing_off(clock):
    pacer = Pacer(Pace())
    pacer.close(topic(1), 5)
    pacer.close(topic(2), 1)
    pacer._forget_at = 0  # The next new chat has it forget the idle ones.
    assert pacer.allows_typing(dm(2))
    assert (pacer.draft_delay(topic(3)), pacer.allows_typing(topic(3))) == (5, False)
    assert await clock.times(pacer, [topic(3), dm(1)]) == [5, 0]


async def test_a_429_also_stops_a_call_that_was_already_in_the_overall_line(clock):
    pacer = Pacer(Pace(overall=1, burst=1))
    assert await clock.times(pacer, [topic(1), topic(2), dm(1)], lambda: pacer.close(topic(1), 5)) == [0, 5, 1]


async def test_drafts_leave_room_for_the_final_answer(clock):
    pacer = Pacer(Pace(direct=1))
    assert [pacer.draft_delay(dm(1)) for _ in range(3)] == [0, 0, 1]
    assert await clock.times(pacer, [dm(1)]) == [0]
