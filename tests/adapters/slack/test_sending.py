from dataclasses import replace

import pytest

from tests.emulators.slack import SlackEmulator
from tests.emulators.slack_api import MANIFEST
from transom.adapter import File
from transom.errors import ConfigError, Refused, RetryLater
from transom_adapters.slack import indicators
from transom_adapters.slack.adapter import OPTIONAL_SCOPES, SCOPES

PAGE = File("page.html", "text/html", b"<h1>A real file</h1>")


def test_the_manifest_has_one_command_and_exactly_the_scopes_in_use():
    assert [command["command"] for command in MANIFEST["features"]["slash_commands"]] == ["/transom"]
    assert set(MANIFEST["oauth_config"]["scopes"]["bot"]) == SCOPES | OPTIONAL_SCOPES


async def test_markdown_is_the_same_on_send_and_on_edit(rig, e):
    post = rig.post("**ok** [doc](https://example.org/a_(b)) x<y & z <!channel>")
    expected = "*ok* <https://example.org/a_(b)|doc> x&lt;y &amp; z &lt;!channel&gt;"
    message_id = await rig.adapter.send(e.group(1), post)
    (shown,) = e.posts(e.group(1))
    assert shown.raw == expected
    await rig.adapter.edit(e.group(1), message_id, post)
    assert (shown.raw, shown.text, shown.pings) == (expected, "ok doc x<y & z <!channel>", [])


@pytest.mark.parametrize("in_thread", [False, True])
async def test_a_send_whose_answer_was_lost_is_posted_once(rig, e, in_thread):
    address = e.thread(e.group(1), 1) if in_thread else e.dm(1)
    e.lost_answers = 1
    with pytest.raises(RetryLater):
        await rig.send(address, "hello", key="chunk-1")
    message_id = await rig.send(address, "hello", key="chunk-1")
    assert [post.id for post in e.posts(address)] == [message_id]


async def test_a_send_that_never_arrived_is_made_again(idle, e):
    e.outage(True)
    with pytest.raises(RetryLater):
        await idle.send(e.dm(1), "hello", key="chunk-1")
    e.outage(False)
    await idle.send(e.dm(1), "hello", key="chunk-1")
    assert len(e.posts(e.dm(1))) == 1


async def test_an_uploaded_file_can_be_deleted(rig, e):
    await rig.adapter.delete(e.dm(1), await rig.send(e.dm(1), PAGE))
    assert e.posts(e.dm(1)) == []


async def test_typing_signs_are_added_once_and_taken_away(rig, e, monkeypatch):
    events = [await rig.hear(address, "hi") for address in (e.dm(1), e.thread(e.group(1), 1))]
    for event in events * 2:
        await rig.adapter.typing(event.address, event.id)
    assert (len(e.signs), len(rig.calls("reactions.add"))) == (2, 2)
    await rig.stop()
    assert not e.signs
    await rig.start()
    monkeypatch.setattr(indicators, "SHOWN_SECONDS", 0.2)
    await rig.adapter.typing(events[0].address, events[0].id)
    await rig.until(lambda: len(rig.calls("reactions.remove")) == 3)


async def test_the_sign_in_page_is_not_taken_for_a_file(rig, e):
    (attachment,) = (await rig.hear(e.dm(1), "", files=(PAGE,))).attachments
    assert await rig.adapter.download(attachment, 1000) == PAGE.data
    e.scopes.remove("files:read")
    with pytest.raises(Refused, match="files:read"):
        await rig.adapter.download(attachment, 1000)


async def test_the_token_goes_only_to_slacks_file_host(rig, e):
    (attachment,) = (await rig.hear(e.dm(1), "", files=(PAGE,))).attachments
    async with SlackEmulator() as elsewhere:
        for ref in (f"{elsewhere.url}/files-pri/F1", ""):
            with pytest.raises(Refused, match="Upload a copy"):
                await rig.adapter.download(replace(attachment, ref=ref), 1000)
        assert elsewhere.calls == []


async def test_no_proxy_is_obeyed(idle, e, monkeypatch):
    async with SlackEmulator() as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        idle.configure()
        await idle.start()
        assert (await idle.hear(e.dm(1), "hi")).text == "hi"
        assert proxy.calls == []


async def test_a_missing_scope_is_named(idle, e):
    e.scopes.remove("chat:write")
    for call in (idle.adapter.check(), idle.send(e.dm(1), "hello")):
        with pytest.raises(ConfigError, match=r"chat:write.*reinstall"):
            await call


async def test_the_wrong_kind_of_app_token_is_named(idle, e):
    adapter = idle.configure(app_token=e.settings["bot_token"])
    for call in (adapter.check(), adapter.run(idle.host)):
        with pytest.raises(ConfigError, match=r"slack\.app_token.*xapp-"):
            await call


async def test_a_channel_without_the_bot_says_how_to_add_it(rig, e):
    e.block(e.group(1))
    with pytest.raises(Refused, match="/invite"):
        await rig.send(e.group(1), "hello")
