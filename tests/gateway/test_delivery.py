import asyncio
import time
from dataclasses import replace

import pytest

from tests.emulators.discord import DiscordEmulator
from tests.emulators.slack import SlackEmulator
from tests.emulators.telegram import TelegramEmulator
from tests.support.rows import accept
from tests.support.waiting import until
from transom.adapter import File, Pace, Post
from transom.broker import Draft
from transom.config.schema import Discord, Slack, Telegram
from transom.conversations import blobs, conversations
from transom.db.store import StoreUnavailable
from transom.errors import Refused, RetryLater
from transom.tasks import Backoff
from transom.turns import claims, outbox
from transom.turns.records import Reply
from transom_adapters.discord import DiscordAdapter
from transom_adapters.slack import SlackAdapter
from transom_adapters.telegram import TelegramAdapter
from transom_gateway.delivery import posting
from transom_gateway.delivery.delivery import Delivery
from transom_gateway.delivery.pacing import Pacer
from transom_gateway.delivery.posting import MAX_CHUNKS, Poster


def paragraphs(count):
    """Each fills one Telegram message."""
    return [f"Part {number}." + " word" * 600 for number in range(count)]


THREE = paragraphs(3)
ADAPTERS = {
    "telegram": (TelegramAdapter, Telegram),
    "discord": (DiscordAdapter, Discord),
    "slack": (SlackAdapter, Slack),
}


class Gateway:
    """The delivering half of one, with a database and a lead that it can lose, and a hook around each send."""

    def __init__(self, chat, store, expiry):
        self.database_is_down = False
        self.leads = asyncio.Event()
        self.leads.set()
        self.refusals = 0
        self.around_send = lambda send, post: send()
        self._store = store
        kind, settings = ADAPTERS[chat.name]
        adapter, pacer = kind(settings(**chat.settings)), Pacer(Pace())
        adapter.can_stream = lambda to: False  # These tests are about drafts that are messages.
        send, self.adapter = adapter.send, adapter
        adapter.send = lambda to, post: self.around_send(lambda: send(to, post), post)
        self.delivery = Delivery(adapter, self, pacer, Poster(adapter, self, pacer, expiry, self.leads.wait))

    @property
    def writable(self):
        return self._store.writable

    async def read(self, step, *arguments):
        return await self._store.read(step, *arguments)

    async def write(self, step, *arguments):
        if self.database_is_down:
            self.refusals += 1
            raise StoreUnavailable("The disk is full.")
        return await self._store.write(step, *arguments)

    write_urgently = write

    async def deliver(self, to):
        await asyncio.wait_for(self.delivery.settled(to), 60)

    async def crash_after_a_send(self, to, after=0, handoff=None):
        sends = 0

        async def then_die(send, post):
            nonlocal sends
            id = await send()
            sends += 1
            return id if sends <= after else await asyncio.Future()

        self.around_send = then_die
        self.delivery.ready(to, handoff)
        await until(lambda: sends > after)
        await self.delivery.close(0)

    def lose_the_database_during_the_next_send(self):
        async def once(send, post):
            self.database_is_down, self.around_send = True, lambda send, post: send()
            return await send()

        self.around_send = once


class Rig:
    def __init__(self, chat, store):
        self.chat = chat
        self.store = store
        self.gateways = []

    def gateway(self, expiry=3600):
        self.gateways.append(Gateway(self.chat, self.store, expiry))
        return self.gateways[-1]

    async def reply(self, *texts, user=1, files=()):
        def write(tx):
            here = conversations.enter(tx, self.chat.dm(user), "scope", True)
            ids = tuple(blobs.put(tx, here.id, 1, file) for file in files)
            outbox.add(tx, here.id, Reply("\n\n".join(texts), ids))
            return here.destination

        return await self.store.write(write)

    async def turn(self):
        here = await self.store.write(accept, self.chat.dm(1))
        return await self.store.write(claims.claim, here.id, 600)

    async def finish(self, turn, *texts):
        await self.store.write(claims.finish, turn, "done", Reply("\n\n".join(texts)))
        return turn.conversation.destination

    async def handoff(self, text, *, beside_gateway=True):
        turn = replace(await self.turn(), is_beside_gateway=beside_gateway)
        closed = await self.store.write(claims.finish, turn, "done", Reply(text))
        return turn.conversation.destination, closed.handoff

    async def draft(self, gateway, turn, *texts):
        gateway.delivery.draft(Draft(turn.conversation.destination, turn.id, "\n\n".join(texts), ""))
        await until(lambda: self.texts()[-len(texts) :] == list(texts))

    def texts(self, user=1):
        return [post.text for post in self.chat.posts(self.chat.dm(user))]

    def calls(self, user=1):
        return [call for call in self.chat.calls if call.params.get("chat_id") == str(user)]


@pytest.fixture
async def rig(request, sqlite_store):
    async with getattr(request, "param", TelegramEmulator)() as chat:
        rig = Rig(chat, sqlite_store)
        yield rig
        for gateway in rig.gateways:
            await gateway.delivery.close(0)
        assert chat.refused == []


async def test_a_short_answer_is_one_send_and_no_restart_repeats_it(rig):
    to = await rig.reply("hello")
    for _ in range(3):
        await rig.gateway().deliver(to)
    assert [call.method for call in rig.calls()] == ["sendMessage"]
    assert rig.texts() == ["hello"]


async def test_a_429_on_the_second_of_three_chunks_is_waited_out(rig):
    gateway, to = rig.gateway(), await rig.reply(*THREE)
    rig.chat.throttle(to.address, 1, after=1)
    await gateway.deliver(to)
    assert rig.texts() == THREE
    assert [call.params["text"][:6] for call in rig.calls()] == ["Part 0", "Part 1", "Part 1", "Part 2"]


async def test_a_throttled_chat_gets_no_call_while_others_are_served(rig):
    gateway, to = rig.gateway(), await rig.reply(*THREE)
    rig.chat.throttle(to.address, 600, after=1)
    gateway.delivery.ready(to)
    await until(lambda: len(rig.calls()) == 2)
    gateway.delivery.ready(await rig.reply("more"))
    await gateway.deliver(await rig.reply("meanwhile", user=2))
    assert (rig.texts(2), len(rig.calls())) == (["meanwhile"], 2)


async def test_a_reply_outlasts_an_outage_of_the_platform(rig):
    gateway, to = rig.gateway(), await rig.reply("hello")
    rig.chat.outage(True)
    gateway.delivery.ready(to)
    await until(rig.calls)
    rig.chat.outage(False)
    await gateway.deliver(to)
    assert rig.texts() == ["hello"]


async def test_a_reply_to_a_chat_that_has_blocked_the_bot_is_logged_and_dropped(rig, caplog):
    to = await rig.reply(*THREE)
    rig.chat.block(to.address)
    await rig.gateway().deliver(to)
    assert await rig.store.read(outbox.next_for, to.conversation) is None
    assert "blocked" in caplog.text
    assert len(rig.calls()) == 2


@pytest.mark.parametrize("error", [Refused("Not that."), ValueError("A fault of ours.")])
async def test_a_chunk_that_cannot_be_posted_becomes_a_notice_under_a_key_of_its_own(rig, error):
    gateway, keys = rig.gateway(), []

    async def refuse_the_second(send, post):
        keys.append(post.key)
        if len(keys) == 2:
            raise error
        return await send()

    gateway.around_send = refuse_the_second
    await rig.reply(*THREE)
    await gateway.deliver(await rig.reply("next"))
    first, notice, last = rig.texts()
    assert (first, last) == (THREE[0], "next")
    assert "could not post my answer" in notice
    assert len(set(keys)) == 4, "Discord would take a key it knows for a repeat, and post nothing"


async def test_an_expired_reply_is_logged_and_not_posted(rig, caplog):
    await rig.gateway(expiry=0).deliver(await rig.reply("stale"))
    assert rig.calls() == []
    assert "Dropped a reply" in caplog.text


async def test_a_reply_that_expires_while_the_platform_is_away_is_not_posted(rig, monkeypatch):
    gateway, to = rig.gateway(), await rig.reply("stale")
    gateway.leads.clear()
    gateway.delivery.ready(to)
    await until(lambda: gateway.leads._waiters)
    tomorrow = time.time() + 86400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    gateway.leads.set()
    await gateway.deliver(to)
    assert rig.calls() == []


async def test_a_crash_between_send_and_record_repeats_that_chunk_only(rig):
    to = await rig.reply(*THREE)
    await rig.gateway().crash_after_a_send(to, after=1)
    await rig.gateway().deliver(to)
    assert rig.texts() == [THREE[0], THREE[1], THREE[1], THREE[2]]


@pytest.mark.parametrize("rig", [DiscordEmulator, SlackEmulator], indirect=True)
async def test_where_a_post_can_be_recognised_a_crash_in_mid_send_repeats_nothing(rig):
    to = await rig.reply("hello")
    await rig.gateway().crash_after_a_send(to)
    await rig.gateway().deliver(to)
    assert rig.texts() == ["hello"]


async def test_two_crashes_repeat_a_chunk_once_and_then_it_is_said(rig):
    to = await rig.reply("hello")
    for _ in range(2):
        await rig.gateway().crash_after_a_send(to)
    await rig.gateway().deliver(to)
    *copies, notice = rig.texts()
    assert copies == ["hello", "hello"]
    assert "interrupted more than once" in notice


async def test_a_reply_that_was_stored_as_begun_is_also_repeated_at_most_once(rig):
    to, handoff = await rig.handoff("hello")
    await rig.gateway().crash_after_a_send(to, handoff=handoff)
    await rig.gateway().crash_after_a_send(to)
    await rig.gateway().deliver(to)
    assert rig.texts().count("hello") == 2


@pytest.mark.parametrize("beside_gateway", [True, False])
async def test_a_handoff_that_comes_after_a_sweep_has_posted_its_reply_posts_nothing(rig, beside_gateway):
    to, handoff = await rig.handoff("hello", beside_gateway=beside_gateway)
    gateway = rig.gateway()
    await gateway.deliver(to)
    gateway.delivery.ready(to, handoff)
    await gateway.deliver(to)
    assert rig.texts() == ["hello"]


async def test_a_begun_reply_is_not_in_doubt_while_it_waits_for_the_platform(rig):
    to, handoff = await rig.handoff("hello")
    gateway = rig.gateway()
    gateway.leads.clear()
    gateway.delivery.ready(to, handoff)
    await until(lambda: rig.store.read(lambda tx: outbox.next_for(tx, to.conversation).in_doubt == 0))
    gateway.leads.set()
    await gateway.deliver(to)
    assert rig.texts() == ["hello"]


async def test_crashes_just_before_every_send_do_not_lose_a_reply_in_silence(rig):
    to = await rig.reply("hello")
    for _ in range(5):
        await rig.store.write(lambda tx: outbox.begin(tx, outbox.next_for(tx, to.conversation)))
    await rig.gateway().deliver(to)
    (notice,) = rig.texts()
    assert "/retry" in notice


async def test_restarts_while_the_platform_is_away_put_nothing_in_doubt(rig):
    to = await rig.reply("hello")
    for _ in range(3):
        gateway = rig.gateway()
        gateway.leads.clear()
        gateway.delivery.ready(to)
        await until(lambda waiting=gateway.leads: waiting._waiters)
        await gateway.delivery.close(0)
    await rig.gateway().deliver(to)
    assert rig.texts() == ["hello"]


@pytest.mark.parametrize("replaced", [False, True])
async def test_a_send_that_could_not_be_recorded_is_not_repeated_after_stepping_down(rig, replaced):
    gateway, to = rig.gateway(), await rig.reply(*THREE)
    gateway.lose_the_database_during_the_next_send()
    gateway.delivery.ready(to)
    await until(lambda: gateway.refusals)
    await gateway.delivery.close(0)
    gateway.database_is_down = False
    if replaced:
        await gateway.delivery.catch_up()
        gateway = rig.gateway()
    await gateway.deliver(to)
    assert rig.texts() == THREE


async def test_a_gateway_that_leads_again_does_not_send_what_another_has_sent_meanwhile(rig):
    frozen, to = rig.gateway(), await rig.reply(*THREE)
    frozen.leads.clear()
    frozen.delivery.ready(to)
    await until(lambda: frozen.leads._waiters)
    await rig.gateway().deliver(to)
    frozen.leads.set()
    await frozen.deliver(to)
    assert rig.texts() == THREE


async def test_a_shutdown_lets_the_send_under_way_be_recorded_and_starts_no_other(rig):
    gateway, to, answer = rig.gateway(), await rig.reply(*THREE), asyncio.Event()

    async def slowly(send, post):
        id = await send()
        await answer.wait()
        return id

    gateway.around_send = slowly
    gateway.delivery.ready(to)
    await until(rig.texts)
    asyncio.get_running_loop().call_soon(answer.set)
    async with gateway.delivery._poster.halted(60):
        await gateway.delivery.close(0)
    assert rig.texts() == THREE[:1]
    await rig.gateway().deliver(to)
    assert rig.texts() == THREE


@pytest.mark.parametrize("answer", [THREE, ["short"], []])
async def test_another_gateway_finishes_drafts_in_place(rig, answer):
    first, turn = rig.gateway(), await rig.turn()
    await rig.draft(first, turn, THREE[0], THREE[1][:-500])
    await first.delivery.close(60)
    ids = [post.id for post in rig.chat.posts(rig.chat.dm(1))]
    await rig.gateway().deliver(await rig.finish(turn, *answer))
    assert rig.texts() == answer
    assert [post.id for post in rig.chat.posts(rig.chat.dm(1))][:2] == ids[: len(answer)]


async def test_a_draft_posted_during_a_database_outage_is_still_replaced(rig):
    gateway, turn = rig.gateway(), await rig.turn()
    gateway.lose_the_database_during_the_next_send()
    await rig.draft(gateway, turn, "The ans")
    await until(lambda: gateway.refusals)
    gateway.database_is_down = False
    await gateway.deliver(await rig.finish(turn, "The answer."))
    assert rig.texts() == ["The answer."]


async def test_no_draft_is_posted_while_it_could_not_be_recorded(rig):
    gateway, turn = rig.gateway(), await rig.turn()

    def overfill(tx):
        tx.exec_driver_sql("PRAGMA max_page_count = 1")
        blobs.put(tx, turn.conversation.id, 1, File("big", "text/plain", bytes(2**20)))

    with pytest.raises(StoreUnavailable, match="full"):
        await rig.store.write(overfill)
    gateway.delivery.draft(Draft(turn.conversation.destination, turn.id, "The ans", ""))
    await until(lambda: gateway.delivery._active[turn.conversation.id].showing)
    await gateway.delivery.close(60)
    assert rig.calls() == []
    await rig.store.write(claims.renew, [turn], 600)
    await rig.draft(gateway, turn, "The answ")


async def test_a_leftover_draft_is_taken_down_although_the_first_try_meets_a_429(rig):
    gateway, turn = rig.gateway(), await rig.turn()
    await rig.draft(gateway, turn, "Never mi")
    delete = gateway.adapter.delete

    async def throttled(*_):
        gateway.adapter.delete = delete
        raise RetryLater("Slow down.", 0.01)

    gateway.adapter.delete = throttled
    await gateway.deliver(await rig.finish(turn))
    assert rig.texts() == []


async def test_a_draft_does_not_overtake_a_reply_whose_signal_was_lost(rig):
    await rig.finish(await rig.turn(), "first")
    await rig.draft(rig.gateway(), await rig.turn(), "seco")
    assert rig.texts() == ["first", "seco"]


async def test_a_draft_that_comes_after_its_answer_is_not_shown(rig):
    gateway, turn = rig.gateway(), await rig.turn()
    to = await rig.finish(turn, "The answer.")
    await gateway.deliver(to)
    await rig.turn()
    gateway.delivery.draft(Draft(to, turn.id, "The ans", ""))
    await until(lambda: gateway.delivery._active[to.conversation].draft is None)
    assert rig.texts() == ["The answer."]


async def test_a_very_long_answer_is_its_opening_and_a_file(rig):
    long = paragraphs(MAX_CHUNKS + 1)
    to = await rig.reply(*long)
    await rig.gateway().deliver(to)
    opening, attached = rig.chat.posts(to.address)
    assert (opening.text, attached.file.data.decode()) == (long[0], "\n\n".join(long))


async def test_where_files_are_refused_a_long_answer_goes_as_messages_and_other_files_are_named(rig):
    async def no_files(send, post):
        if isinstance(post.content, File):
            raise Refused("No files here.")
        return await send()

    gateway, long = rig.gateway(), paragraphs(MAX_CHUNKS + 1)
    gateway.around_send = no_files
    await gateway.deliver(await rig.reply(*long, files=[File("map.png", "image/png", b"x")]))
    assert rig.texts() == [*long, "⚠️ I could not post map.png: No files here."]


@pytest.mark.parametrize(("limit", "value"), [("MAX_INLINE_CHUNKS", MAX_CHUNKS), ("_MAX_RENDERED_CHARS", 5000)])
async def test_where_files_are_refused_an_endless_answer_stops_with_a_notice(rig, monkeypatch, limit, value):
    async def no_files(send, post):
        if isinstance(post.content, File):
            raise Refused("No files here.")
        return await send()

    monkeypatch.setattr(posting, limit, value)
    gateway, long = rig.gateway(), paragraphs(MAX_CHUNKS + 2)
    gateway.around_send = no_files
    await gateway.deliver(await rig.reply(*long))
    *posted, notice = rig.texts()
    assert posted[0] == long[0] and len(posted) <= MAX_CHUNKS and "too long to post" in notice


async def test_an_upload_that_keeps_failing_is_named_and_lets_its_chat_go_on(rig, monkeypatch):
    async def no_uploads(send, post):
        if isinstance(post.content, File):
            raise RetryLater("The upload timed out.")
        return await send()

    monkeypatch.setattr(posting, "Backoff", lambda first, longest: Backoff(0.01, 0.01))
    gateway = rig.gateway()
    gateway.around_send = no_uploads
    await rig.reply("Here it is.", files=[File("map.png", "image/png", b"x")])
    await gateway.deliver(await rig.reply("next"))
    assert rig.texts() == ["Here it is.", "next", "⚠️ I could not post map.png: The upload timed out."]


@pytest.mark.parametrize("hangs", [False, True])
async def test_typing_that_is_throttled_or_hangs_does_not_hold_up_the_answer(rig, hangs):
    gateway, turn, tried = rig.gateway(), await rig.turn(), asyncio.Event()

    async def typing(to, message_id):
        tried.set()
        if hangs:
            await asyncio.Future()
        raise RetryLater("Slow down.", 600)

    gateway.adapter.typing = typing
    gateway.delivery.typing(turn.conversation.destination, "1")
    await tried.wait()
    await gateway.deliver(await rig.finish(turn, "The answer."))
    assert rig.texts() == ["The answer."]


async def test_a_stream_that_is_refused_half_way_goes_on_as_edits_of_its_message(rig):
    gateway, turn = rig.gateway(), await rig.turn()

    async def stream(to, message_id, stream):
        if message_id:
            raise Refused("The stream has ended.")
        return await gateway.adapter.send(to, Post(gateway.adapter.render(stream.markdown)[0], stream.key))

    gateway.adapter.can_stream, gateway.adapter.stream = lambda to: True, stream
    await rig.draft(gateway, turn, "The")
    await rig.draft(gateway, turn, "The ans")
    await gateway.deliver(await rig.finish(turn, "The answer."))
    assert rig.texts() == ["The answer."]
