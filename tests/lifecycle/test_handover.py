"""Ways in which a change of gateway could repeat a post or swap two messages, each judged by what the chat shows."""

import asyncio
import time

import pytest

from tests.emulators.slack import SlackEmulator
from tests.gateway.test_delivery import Rig
from tests.support.bot import USER, bot_on
from tests.support.proxy import Proxy
from tests.support.waiting import until
from transom.db import leases
from transom_gateway.delivery.delivery import Delivery


@pytest.mark.slow
@pytest.mark.timeout(300)
async def test_a_standby_that_gets_a_hung_database_back_first_repeats_no_post(deploy, servers, postgres, chat):
    lease, add_post = 16, chat.add_post
    async with (
        Proxy(postgres.port) as leaders,
        Proxy(postgres.port) as standbys,
        deploy(**servers, workers={"lease_seconds": lease}) as deployment,
    ):

        def post_and_hang(address, post):
            chat.add_post = add_post
            add_post(address, post)
            leaders.hang()
            standbys.hang()

        await deployment.start("worker")
        for proxy in (leaders, standbys):
            await deployment.start("gateway", database_url=proxy.url(servers["database_url"]))
            await deployment.ready()
        chat.add_post = post_and_hang
        await chat.say(chat.dm(USER), USER, "hi")
        await chat.wait_posts(chat.dm(USER), 1)
        await asyncio.sleep(lease + 1)
        standbys.resume()
        await asyncio.sleep(lease / 8)
        leaders.resume()
        await deployment.settled()
        assert [post.text for post in chat.posts(chat.dm(USER))] == ["re: hi"]


async def test_a_crash_behind_a_long_queue_of_writes_repeats_no_post(store, chat):
    rig, queue = Rig(chat, store), []
    busy, to = rig.gateway(), await rig.reply("hello")

    async def send_as_the_queue_fills(send, post):
        id = await send()
        queue.extend(asyncio.ensure_future(store.write(lambda tx: time.sleep(0.005))) for _ in range(600))
        await asyncio.sleep(0)
        return id

    busy.around_send, busy.write_urgently = send_as_the_queue_fills, store.write_urgently
    busy.delivery.ready(to)
    await until(lambda: queue)
    await queue[200]
    await busy.delivery.close(0)  # As in a crash, what is still queued is never written.
    for write in queue:
        write.cancel()

    successor = rig.gateway()
    await successor.deliver(to)
    await successor.delivery.close(0)
    assert rig.texts() == ["hello"]


async def test_a_replaced_gateway_lets_no_message_overtake_one_that_only_history_has(tmp_path, provider, monkeypatch):
    lease, close, sent = leases.GATEWAY + "slack", Delivery.close, asyncio.Event()

    def take_over(tx):
        leases.release(tx, lease, leases.holder(tx, lease))
        leases.hold(tx, lease, "another", 600)

    async def close_slowly(delivery, seconds):
        if not sent.is_set():
            bot.chat.store(bot.dm, {"user": bot.chat.user_id(USER), "text": "first"})  # Its event went elsewhere.
            await bot.say("second")
            await asyncio.sleep(1)
            sent.set()
        await close(delivery, seconds)

    async with bot_on(tmp_path, SlackEmulator, provider) as bot:
        bot.chat.retry_seconds = ()
        await bot.start(workers={"lease_seconds": 2}, agents={"defaults": {"queue": "followup"}})
        await bot.ask("before")
        monkeypatch.setattr(Delivery, "close", close_slowly)
        await bot.store.write(take_over)
        await until(sent.is_set)
        await bot.store.write(leases.release, lease, "another")
        await until(lambda: "re: second" in bot.texts())
        await bot.settled()
        assert bot.texts() == ["re: before", "re: first", "re: second"]
