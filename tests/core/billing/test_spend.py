import time
from functools import partial

from tests.core.db.rows import everything, put
from transom.billing import reservations, spend
from transom.conversations import conversations
from transom.conversations.messages import View
from transom.events import Address
from transom.identity.rights import UNRESTRICTED


async def test_rolling_up_leaves_few_rows_and_every_figure(store):
    today = spend.today()

    def fill(tx):
        for number in range(60):
            keys = {"day": today - number % 2, "group": "", "role": "member", "conversation": 1, "session": 1}
            put(tx, "model_calls", **keys, person=1, profile=f"p{number % 3}", usd=number / 4)

    def figures(tx):
        return spend.breakdown(tx, ["day", "profile"], spend.Filter()), spend.total(
            tx, spend.Filter(view=View(1, 1, UNRESTRICTED))
        )

    await store.write(fill)
    before = await store.read(figures)
    assert [await store.write(spend.roll_up, today, 20) for _ in range(2)] == [True, False]
    assert await store.read(figures) == before
    days = [row["day"] for row in (await store.read(everything))["model_calls"]]
    assert days.count(today) == 30 and days.count(today - 1) <= 6


async def test_a_servers_budget_counts_todays_calls_and_reservations_in_all_its_channels(store):
    def fill(tx):
        for usd, chat, servers in ((1, "10", "7"), (2, "11", "7"), (4, "12", "77")):
            id = conversations.enter(tx, Address("discord", chat), f"discord-group-{chat}", False).id
            tx.exec_driver_sql(f"UPDATE conversations SET groups = '{servers}' WHERE id = {id}")
            call = partial(put, tx, "model_calls", conversation=id, usd=usd)
            call(day=spend.today())
            call(day=spend.today() - 1)
            put(tx, "reservations", conversation=id, usd=usd * 10, until=time.time() + 50)
            put(tx, "reservations", conversation=id, usd=1000, until=time.time() - 1)

    await store.write(fill)
    drawn = {id: await store.read(reservations.drawn_by_group, "discord", id, 60) for id in ("7", "11", "77", "1")}
    assert drawn == {"7": 33, "11": 22, "77": 44, "1": 0}
    assert await store.read(reservations.drawn_by_everyone, 60) == 77
