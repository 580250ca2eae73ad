import asyncio
import logging
import traceback
from dataclasses import replace

import pytest

from tests.adapters.telegram.conftest import Host, running
from tests.emulators.telegram import TelegramEmulator
from tests.support.waiting import until
from transom.adapter import Button, Chunk, File, Post
from transom.config.schema import Telegram
from transom.errors import ConfigError, Refused, RetryLater
from transom_adapters.telegram import TelegramAdapter

HELLO = Post(Chunk("hello", "hello"), "k")


def post(adapter, markdown):
    (chunk,) = adapter.render(markdown)
    return Post(chunk, "k")


def calls(api, method):
    return [call.params for call in api.calls if call.method == method]


async def test_stray_markup_is_all_visible(api, adapter):
    text = "set max_size, use 2*3 and List<int> & go"
    await adapter.send(api.dm(1), post(adapter, text))
    assert [sent.text for sent in api.posts(api.dm(1))] == [text]


async def test_a_parse_error_gets_exactly_one_plain_resend(api, adapter):
    api.reject_markup = True
    await adapter.send(api.dm(1), post(adapter, "**ask** @alice in [doc](https://example.org) about List<int>"))
    assert [params.get("parse_mode") for params in calls(api, "sendMessage")] == ["HTML", None]
    (sent,) = api.posts(api.dm(1))
    assert sent.text.replace("\u200b", "") == "ask @alice in doc (https://example.org) about List<int>"
    assert (sent.pings, sent.unfurls) == ([], False)


async def test_other_refusals_get_no_resend(api, adapter):
    with pytest.raises(Refused, match="thread not found"):
        await adapter.send(replace(api.group(1), thread="9"), HELLO)
    assert len(calls(api, "sendMessage")) == 1


async def test_a_topic_gets_its_id_and_general_gets_none(api, adapter):
    general = api.group(1)
    for address in (api.thread(general, 42), general):
        await adapter.typing(address, "1")
        await adapter.send(address, HELLO)
        await adapter.send(address, Post(File("a.txt", "text/plain", b"a"), "k"))
    assert [str(call.params.get("message_thread_id", "")) for call in api.calls] == ["42"] * 3 + [""] * 3


async def test_an_edit_shows_no_preview_and_may_change_nothing(api, adapter):
    sent = await adapter.send(api.dm(1), HELLO)
    for _ in range(2):
        await adapter.edit(api.dm(1), sent, post(adapter, "see https://example.org"))
    (shown,) = api.posts(api.dm(1))
    assert (shown.text, shown.edits, shown.unfurls) == ("see https://example.org", 1, False)


async def test_a_reply_to_a_deleted_message_is_still_sent(api, adapter):
    await adapter.send(api.dm(1), replace(HELLO, reply_to="5"))
    assert len(api.posts(api.dm(1))) == 1


async def test_a_button_too_long_for_telegram_does_not_lose_the_message(api, adapter):
    await adapter.send(api.dm(1), replace(HELLO, buttons=(Button("Long", "/" + "é" * 32), Button("Short", "/a"))))
    assert api.posts(api.dm(1))[0].buttons == ["Short"]


@pytest.mark.parametrize(("data", "methods"), [(b"\x89PNG", ["sendPhoto"]), (b"odd", ["sendPhoto", "sendDocument"])])
async def test_a_png_goes_as_a_photo_if_telegram_takes_it(api, adapter, data, methods):
    file = File("carte é.png", "image/png", data)
    await adapter.send(api.dm(1), Post(file, "k"))
    assert [call.method for call in api.calls] == methods
    assert [sent.file for sent in api.posts(api.dm(1))] == [file]


async def test_a_429_names_its_wait_and_is_not_retried(api, adapter):
    api.throttle(api.dm(1), 5)
    with pytest.raises(RetryLater) as raised:
        await adapter.send(api.dm(1), HELLO)
    assert (raised.value.after, len(api.calls)) == (5, 1)


async def test_a_send_follows_an_upgraded_group_and_an_edit_does_not(api, adapter, host):
    old, new = api.group(1), api.group(2)
    draft = await adapter.send(old, HELLO)
    await api.migrate(old, new, announce=False)
    await adapter.send(old, HELLO)
    with pytest.raises(Refused):
        await adapter.edit(old, draft, post(adapter, "changed"))
    assert ([sent.text for sent in api.posts(new)], host.moves) == (["hello"], [(old.chat, new.chat)])


async def test_hundreds_of_replies_go_out_at_once(api, adapter, host):
    chats = [api.dm(user) for user in range(1, 301)]
    await asyncio.gather(*(adapter.send(chat, HELLO) for chat in chats))
    assert [len(api.posts(chat)) for chat in chats] == [1] * 300


async def test_a_send_outlives_the_poll(api, adapter):
    async with running(adapter, Host()):
        sends = [asyncio.create_task(adapter.send(api.dm(1), HELLO)) for _ in range(20)]
        await asyncio.sleep(0)
    assert len(set(await asyncio.gather(*sends))) == 20


async def test_a_download_is_limited_by_its_real_size(api, adapter, host):
    await api.say(api.dm(1), 1, "", files=[File("a.txt", "text/plain", b"x" * 1000)])
    (attachment,) = (await host.next()).attachments
    assert len(await adapter.download(attachment, 1000)) == 1000
    with pytest.raises(Refused, match="limit of 999 bytes"):
        await adapter.download(replace(attachment, size=0), 999)
    with pytest.raises(Refused):
        await adapter.download(replace(attachment, ref="gone"), 1000)


async def test_check_warns_of_privacy_mode(api, adapter):
    assert await adapter.check() == "@Demo_Bot"
    api.sees_all = False
    assert "/setprivacy" in await adapter.check()


@pytest.mark.parametrize("token", ["123:not-the-real-one", "123:not the/real#one", ""])
async def test_a_bad_token_is_a_config_error_that_does_not_quote_it(api, token):
    adapter = TelegramAdapter(Telegram(token=token, api_url=api.url))
    with pytest.raises(ConfigError, match="@BotFather") as raised:
        await adapter.run(Host())
    assert "real" not in "".join(traceback.format_exception(raised.value))


async def test_no_log_or_error_holds_the_token_or_the_text(caplog):
    caplog.set_level(logging.DEBUG)
    async with TelegramEmulator() as api:
        adapter = TelegramAdapter(Telegram(**api.settings))
        async with running(adapter, Host()):
            await api.say(api.dm(1), 1, "private words")
            await until(lambda: not api.unacknowledged)
            await adapter.send(api.dm(1), post(adapter, "private words"))
    with pytest.raises(RetryLater, match="Cannot connect") as raised:
        await adapter.send(api.dm(1), HELLO)
    written = caplog.text + "".join(traceback.format_exception(raised.value))
    assert api.settings["token"].partition(":")[2] not in written
    assert "private words" not in written
