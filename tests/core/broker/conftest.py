import pytest

from tests.support.waiting import until
from transom.broker import WorkerQuery
from transom.broker.shared import RedisBroker
from transom.events import Address, Event, Sender
from transom.tasks import Tasks
from transom.turns.options import Options
from transom.turns.records import Conversation, Inbound

_HERE = Conversation(1, Address("telegram", "2"), "telegram-user-2", True, 1, {}, True, False, {})
TO = _HERE.destination
_EVENT = Event("1", TO.address, Sender("2", "Ann"), "", 0, True)
QUERY = WorkerQuery("search", _HERE, Inbound(_EVENT, Options("m")))


@pytest.fixture
async def connect():
    brokers = []

    def connect(url):
        brokers.append(RedisBroker(url))
        return brokers[-1]

    yield connect
    for broker in brokers:
        await broker.aclose()


@pytest.fixture
async def tasks(connect):
    """They end before the brokers close."""
    running = Tasks()
    yield running
    await running.cancel()


async def take(broker):
    job = await broker.take_job()
    job.finish()
    return job.conversation


async def hearing(tasks, sender, listener, signal):
    """Start a listener, and return its list of signals once this one has come through."""
    heard = []
    tasks.start(listener.listen(type(signal), heard.append))
    await comes_through(sender, signal, heard)
    return heard


async def comes_through(sender, signal, heard):
    async def arrived():
        await sender.publish(signal)
        return signal in heard

    await until(arrived)
