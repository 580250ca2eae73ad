"""Every kind of message is read, named as unreadable, or ignored on purpose."""

import discord
import pytest

from tests.adapters.rig import FakeHost

POLL = {
    "question": {"text": "Lunch?"},
    "answers": [{"answer_id": n, "poll_media": {"text": text}} for n, text in enumerate(["Soup", "Pie"], 1)],
    "expiry": "2030-01-01T00:00:00+00:00",
    "allow_multiselect": False,
    "layout_type": 1,
}
CARD = {
    "type": "rich",
    "author": {"name": "CI"},
    "title": "Build 812",
    "description": "failed",
    "fields": [{"name": "Step", "value": "lint"}],
    "footer": {"text": "main"},
}
LINK = {"type": 2, "style": 5, "label": "Log", "url": "https://a.org"}
MENU = {"type": 3, "custom_id": "m", "options": [{"label": "Mute", "value": "1"}, {"label": "Fix", "value": "2"}]}
SECTION = {"type": 9, "components": [{"type": 10, "content": "Disk full"}], "accessory": LINK}
CONTAINER = {"type": 17, "components": [SECTION, {"type": 14}, {"type": 1, "components": [MENU]}, {"type": 99}]}


class Follower(FakeHost):
    def __init__(self):
        super().__init__()
        self.changes = []

    async def edited(self, event):
        self.changes.append((event.id, event.text))

    async def deleted(self, address, message_id):
        self.changes.append((message_id, address.chat))


async def test_of_discords_types_only_what_people_and_apps_say_is_read(rig, e):
    for kind in (*discord.MessageType, discord.MessageType.default):
        await e.say(e.group(1), 1, kind.name, extra={"type": kind.value})
    await rig.until(lambda: rig.host.texts.count("default") == 2)
    assert rig.host.texts[:-1] == ["default", "reply", "chat_input_command", "context_menu_command"]


@pytest.mark.parametrize(
    ("typed", "extra", "text"),
    [
        ("", {"poll": POLL}, "[poll: Lunch? Soup / Pie]"),
        (
            "Alert",
            {"embeds": [CARD, {"type": "link", "title": "Ad"}]},
            "Alert\nCI\nBuild 812\nfailed\nStep: lint\nmain",
        ),
        ("", {"components": [CONTAINER], "flags": 1 << 15}, "Disk full\n[Log](https://a.org)\n[menu: Mute / Fix]"),
        ("", {"sticker_items": [{"id": "1", "name": "wave", "format_type": 1}]}, "[sticker: wave]"),
    ],
    ids=["poll", "embed", "components", "sticker"],
)
async def test_words_outside_the_text_are_read_also_in_a_quote(rig, e, typed, extra, text):
    event = await rig.hear(e.group(1), typed, extra=extra)
    assert (event.text, event.unreadable) == (text, "")
    assert (await rig.hear(e.group(1), "why?", reply_to=event.id)).quoted.text == text


async def test_a_cards_picture_is_fetched_only_from_discords_copy(rig, e):
    copied = {"url": "https://a.org/cpu.png", "proxy_url": f"{e.url}/external/cpu.png"}
    gallery = {"type": 12, "items": [{"media": copied}, {"media": {"url": "https://a.org/disk.png"}}]}
    (file,) = (await rig.hear(e.group(1), "", extra={"components": [gallery]})).attachments
    assert (file.name, file.media_type, file.ref) == ("cpu.png", "image/png", copied["proxy_url"])


async def test_a_message_with_nothing_known_is_unreadable_and_a_bare_mention_is_not(rig, e):
    assert (await rig.hear(e.dm(1), "", extra={"activity": {"type": 3}})).unreadable == "an unknown kind of message"
    assert not (await rig.hear(e.group(1), "", mention=True)).unreadable


async def test_edits_and_deletions_are_reported_and_a_preview_is_not(idle, e):
    idle.host = host = Follower()
    await idle.start()
    thread = e.thread(e.group(1), 42)
    first, second, third = [(await idle.hear(thread, text)).id for text in "abc"]
    await e.unfurl(thread, first)
    await idle.adapter.edit(thread, await idle.send(thread, "draft"), idle.post("final"))
    await e.edit(thread, first, "A")
    await e.delete(thread, first)
    await e.delete(thread, second, third)
    await idle.until(lambda: len(host.changes) == 4)
    assert host.changes[0] == (first, "A")
    assert sorted(host.changes[1:]) == [(each, thread.chat) for each in (first, second, third)]
