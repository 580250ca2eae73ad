import asyncio

import pytest

from tests.adapters.telegram.conftest import Host, running
from tests.emulators.telegram_text import units
from tests.support.waiting import until
from transom.adapter import Button, Chunk, File, MenuItem, Post
from transom.config.schema import Telegram
from transom.errors import RetryLater
from transom.events import Remark, Sender
from transom_adapters.telegram import TelegramAdapter

HELLO = Post(Chunk("hello", "hello"), "k")
PHOTO = File("cat.jpg", "image/jpeg", b"\xff\xd8cat")


def entity(text, part, kind, **more):
    return {"type": kind, "offset": units(text[: text.index(part)]), "length": units(part), **more}


async def test_a_message_is_confirmed_only_after_it_is_stored(api, host):
    host.open.clear()
    await api.say(api.dm(1), 1, "hi")
    await until(lambda: host.offers)
    assert api.unacknowledged == 1
    host.open.set()
    await until(lambda: not api.unacknowledged)
    event = await host.next()
    assert (event.text, event.direct, event.sender) == ("hi", True, Sender("1", "User 1", "user1"))


async def test_a_message_that_was_never_stored_reaches_the_next_process(api, adapter):
    stuck, fresh = Host(), Host()
    stuck.open.clear()
    async with running(adapter, stuck):
        await api.say(api.dm(1), 1, "hi")
        await until(lambda: stuck.offers)
    async with running(TelegramAdapter(Telegram(**api.settings)), fresh):
        assert (await fresh.next()).text == "hi"


async def test_a_message_the_store_put_off_is_offered_again_before_later_ones(api, host):
    host.failures.append(RetryLater("The database is down."))
    for text in ("one", "two"):
        await api.say(api.dm(1), 1, text)
    assert [(await host.next()).text for _ in range(2)] == ["one", "two"]


async def test_an_unreadable_update_does_not_block_the_rest(api, host):
    api.push("message", {"message_id": 1, "date": "never"})
    await api.say(api.dm(1), 1, "next")
    assert (await host.next()).text == "next"


async def test_a_second_poller_is_reported(api, adapter):
    async with running(adapter, Host()) as first:
        await api.ready()
        async with running(TelegramAdapter(Telegram(**api.settings)), Host()):
            with pytest.raises(RetryLater, match="Another program"):
                await asyncio.wait_for(first, 30)


async def test_an_outage_is_reported_and_the_next_run_repeats_nothing(api, adapter):
    host = Host()
    async with running(adapter, host) as run:
        host.open.clear()
        await api.say(api.dm(1), 1, "before")
        await until(lambda: host.offers)
        api.outage(True)
        host.open.set()
        with pytest.raises(RetryLater, match="Bad Gateway"):
            await asyncio.wait_for(run, 30)
    api.outage(False)
    await api.say(api.dm(1), 1, "after")
    async with running(adapter, host):
        assert [(await host.next()).text for _ in range(2)] == ["before", "after"]


async def test_a_webhook_is_removed_and_what_it_missed_is_kept(api, adapter):
    api.webhook = "https://example.org/hook"
    await api.say(api.dm(1), 1, "while down")
    async with running(adapter, host := Host()):
        assert (await host.next()).text == "while down"


@pytest.mark.parametrize(
    ("typed", "addressed", "text"),
    [
        ("@demo_bot, hi", True, "hi"),
        ("@Demo_Bot\n  indented", True, "  indented"),
        ("😀 ask @Demo_Bot", True, "😀 ask @Demo_Bot"),
        ("@Demo_Bot2 hi", False, "@Demo_Bot2 hi"),
        ("lunch?", False, "lunch?"),
        ("/status", True, "/status"),
        ("/status@Demo_Bot", True, "/status@Demo_Bot"),
        ("/status@other_bot", False, "/status@other_bot"),
        ("/var/log is full", False, "/var/log is full"),
        ("/tmp is full", False, "/tmp is full"),
        ("/tmp is full, @Demo_Bot", True, "/tmp is full, @Demo_Bot"),
        ("/Think high is 91 prime?", True, "/Think high is 91 prime?"),
    ],
)
async def test_what_addresses_the_bot_in_a_topic(api, host, typed, addressed, text):
    topic = api.thread(api.group(1), 42)
    await api.say(topic, 1, typed)
    event = await host.next()
    assert (event.addressed, event.text, event.address, event.quoted) == (addressed, text, topic, None)
    assert (event.groups, event.bot_name) == ((topic.chat,), "Demo_Bot")


async def test_a_reply_to_the_bot_is_addressed_quoted_and_no_topic(api, adapter, host):
    group = api.group(1)
    sent = await adapter.send(group, HELLO)
    await api.say(group, 1, "why?", reply_to=sent)
    event = await host.next()
    assert (event.addressed, event.address, event.quoted) == (
        True,
        group,
        Remark(sent, "Demo", "hello", user=event.bot_id),
    )
    await api.say(group, 1, "why?", reply_to=sent, extra={"quote": {"text": "ell", "position": 1}})
    assert (await host.next()).quoted.text == "ell"


async def test_a_forwarded_command_addresses_nobody(api, host):
    await api.say(api.group(1), 1, "/new@Demo_Bot", forwarded=True)
    event = await host.next()
    assert (event.forwarded, event.addressed) == (True, False)


@pytest.mark.parametrize(
    ("typed", "part", "kind", "more", "text", "verbatim"),
    [
        ("😀 try /think high now", "/think high", "code", {}, "😀 try `/think high` now", "`/think high`"),
        ("@Demo_Bot 😀 a`b", "a`b", "code", {}, "😀 `` a`b ``", "`` a`b ``"),
        ("😀 he said /new", "he said /new", "blockquote", {}, "😀 he said /new", "he said /new"),
        ("/pair approve AB12", "AB12", "code", {}, "/pair approve AB12", "AB12"),
        (
            "see doc",
            "doc",
            "text_link",
            {"url": "https://a.org/"},
            "see [doc](https://a.org/)",
            "[doc](https://a.org/)",
        ),
        (
            "/think low fix:\nif a:\n\tb",
            "if a:\n\tb",
            "pre",
            {"language": "py"},
            "/think low fix:\n```py\nif a:\n\tb\n```",
            "```py\nif a:\n\tb\n```",
        ),
    ],
)
async def test_formatting_is_written_back_and_marked_verbatim(api, host, typed, part, kind, more, text, verbatim):
    await api.say(api.dm(1), 1, typed, entities=[entity(typed, part, kind, **more)])
    event = await host.next()
    assert event.text == text
    assert [event.text[start:end] for start, end in event.verbatim] == [verbatim]


async def test_an_album_shares_an_id_and_gives_the_largest_photos(api, adapter, host):
    await api.say(api.dm(1), 1, "compare", files=[PHOTO] * 3)
    events = [await host.next() for _ in range(3)]
    assert [event.text for event in events] == ["compare", "", ""]
    assert events[0].album and len({event.album for event in events}) == 1
    assert await adapter.download(events[2].attachments[0], 100) == PHOTO.data


async def test_a_question_about_an_earlier_photo_brings_the_photo(api, host):
    photo = await api.say(api.group(1), 2, "", files=[PHOTO])
    await api.say(api.group(1), 1, "what is this?", mention=True, reply_to=photo)
    first, question = await host.next(), await host.next()
    assert question.quoted == Remark(photo, "User 2", "[photo.jpg]", attachments=first.attachments, user="2")


@pytest.mark.parametrize(
    ("file", "name"),
    [
        (File("x", "audio/ogg", b"1"), "voice.ogg"),
        (File("song.mp3", "audio/mpeg", b"1"), "song.mp3"),
        (File("clip.mov", "video/quicktime", b"1"), "clip.mov"),
        (File("résumé.pdf", "application/pdf", b"1"), "résumé.pdf"),
    ],
)
async def test_files_keep_their_name_and_type(api, host, file, name):
    await api.say(api.dm(1), 1, "", files=[file])
    (attachment,) = (await host.next()).attachments
    assert (attachment.name, attachment.media_type, attachment.size) == (name, file.media_type, 1)


async def test_stickers_and_places_are_named(api, host):
    sticker = {"file_id": "s", "file_unique_id": "s", "type": "regular", "width": 9, "height": 9, "emoji": "👍"}
    await api.say(api.dm(1), 1, "", extra={"sticker": sticker | {"is_animated": False, "is_video": True}})
    await api.say(api.dm(1), 1, "", extra={"location": {"latitude": 52.5, "longitude": 13.4}})
    (attachment,) = (await host.next()).attachments
    assert (attachment.name, attachment.media_type) == ("sticker 👍", "video/webm")
    assert (await host.next()).text == "[location: 52.5, 13.4]"


async def test_only_a_message_near_the_limit_may_continue(api, host):
    for text in ("😀" * 2040, "a" * 2040):
        await api.say(api.dm(1), 1, text)
    assert [(await host.next()).may_continue for _ in range(2)] == [True, False]


async def test_edits_and_notices_start_nothing(api, host):
    await api.edit(api.dm(1), await api.say(api.dm(1), 1, "one"), "/new")
    await api.say(api.group(1), 1, "", extra={"new_chat_title": "Renamed"})
    await api.say(api.dm(1), 1, "two")
    assert [(await host.next()).text for _ in range(2)] == ["one", "two"]


async def test_an_edit_is_reported_and_a_moving_location_is_not(api, host):
    asked = await api.say(api.dm(1), 1, "one")
    place = await api.say(api.dm(1), 1, "", extra={"location": {"latitude": 1, "longitude": 2, "live_period": 60}})
    await api.unfurl(api.dm(1), place)
    await api.edit(api.dm(1), asked, "won")
    (edit,) = await until(lambda: host.edits)
    assert (edit.id, edit.text, edit.bot_id) == (asked, "won", "7000000001") and edit.edited_at


async def test_an_anonymous_admin_speaks_as_the_group(api, host):
    group = api.group(1)
    chat = {"id": int(group.chat), "type": "supergroup", "title": "Crew"}
    await api.say(group, 1087968824, "hi", bot=True, extra={"sender_chat": chat})
    assert (await host.next()).sender == Sender(group.chat, "Crew")


async def test_a_press_is_a_command_from_whoever_pressed(api, adapter, host):
    topic = api.thread(api.group(1), 42)
    sent = await adapter.send(topic, Post(HELLO.content, "k", buttons=(Button("Yes", "/approve 7"),)))
    await api.press(topic, 5, sent, "Yes")
    event = await host.next()
    assert (event.text, event.sender.id, event.address) == ("/approve 7", "5", topic)
    await until(lambda: not api.unanswered_presses)
    await adapter.send(topic, Post(HELLO.content, "k", reply_to=event.id))
    assert not api.refused


async def test_the_menu_holds_what_telegram_allows(api, adapter):
    host = Host()
    host.menu = (MenuItem("status", "x" * 300), MenuItem("no-dashes", "Left out"))
    async with running(adapter, host):
        assert (api.menu, api.refused) == (["status"], [])


async def test_an_upgraded_group_is_reported_once(api, host):
    old, new = api.group(1), api.group(2)
    await api.migrate(old, new)
    await api.say(new, 1, "hi")
    await host.next()
    assert host.moves == [(old.chat, new.chat)]
