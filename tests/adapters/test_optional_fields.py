"""Each field that a platform may leave out is taken from its payloads in turn, and the message still arrives."""

from copy import deepcopy
from functools import reduce
from operator import getitem

import pytest

from tests.adapters.rig import rigged
from tests.adapters.test_contract import NOTES, PLATFORMS
from transom_adapters import unreadable

REQUIRED = {
    "telegram": """
        message_id date chat id type is_bot first_name offset length file_id file_unique_id width height
        chat_instance data inline_keyboard
    """,
    "discord": """
        id channel_id author content timestamp edited_timestamp tts mention_everyone mentions mention_roles attachments
        embeds pinned type username discriminator avatar global_name roles filename size url proxy_url name value text
        application_id token version attachment_size_limit data user custom_id component_type style message
    """,
    "slack": "type ts channel user id elements",
}
"""By the platform's reference, wherever they occur. All else may be missing, though Slack promises nothing."""
RICH = {
    "telegram": {"quote": {"text": "earlier", "is_manual": True}, "link_preview_options": {"is_disabled": True}},
    "discord": {
        "embeds": [
            {
                "type": "rich",
                "title": "Alert",
                "description": "Disk full",
                "footer": {"text": "eu"},
                "fields": [{"name": "Host", "value": "db1", "inline": True}],
                "image": {"url": "https://example.org/a.png", "width": 9},
            }
        ],
        "sticker_items": [],
    },
    "slack": {
        "blocks": [{"type": "rich_text", "block_id": "b", "elements": []}],
        "attachments": [
            {"title": "Alert", "title_link": "https://example.org", "fields": [{"title": "Host", "value": "db1"}]},
            {"is_share": True, "author_name": "Ann", "author_id": "U7", "text": "earlier", "fallback": "earlier"},
        ],
    },
}
BROKEN = {
    "telegram": [{"poll": {"id": "1"}, "text": ""}, {"document": {"file_name": "a"}}],
    "discord": [{"sticker_items": [{}]}, {"embeds": [{"type": "rich", "fields": 7}]}],
    "slack": [{"blocks": [{"type": "rich_text_section", "elements": [{"type": "user"}]}]}, {"files": [None]}],
}


@pytest.fixture(params=PLATFORMS)
async def idle(request):
    async with rigged(*PLATFORMS[request.param]) as rig:
        yield rig


def optional_paths(value, required, path=()):
    inside = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, each in inside:
        if isinstance(key, str) and key not in required:
            yield (*path, key)
        yield from optional_paths(each, required, (*path, key))


async def without_each(rig, monkeypatch, act, required):
    """Yield the path of each optional field, and the event that `act` gives when its payload lacks that field."""
    outlet = {"telegram": "push", "discord": "dispatch", "slack": "push_event"}[rig.emulator.name]
    deliver, paths, path = getattr(rig.emulator, outlet), [], ()

    def lacking(*arguments):
        payload = deepcopy(arguments[-1])
        if payload.get("type") == "app_mention":  # This second copy of the message would hide the loss of the first.
            return
        if path:
            del reduce(getitem, path[:-1], payload)[path[-1]]
        else:
            paths.extend(optional_paths(payload, required))
        deliver(*arguments[:-1], payload)

    monkeypatch.setattr(rig.emulator, outlet, lacking)
    await act()
    await rig.next()
    assert paths
    for path in paths:
        await act()
        yield path, await rig.next()


@pytest.mark.parametrize("place", ["dm", "thread", "forward"])
async def test_a_message_is_read_without_any_one_optional_field(rig, e, monkeypatch, place):
    address = e.thread(e.group(1), 1) if place == "thread" else e.dm(1)
    earlier = await rig.hear(address, "earlier", files=[NOTES])
    how = {"forwarded": True} if place == "forward" else {"reply_to": earlier.id, "extra": RICH[e.name]}

    async def ask():
        await e.say(address, 1, "why?", mention=place == "thread", files=[NOTES], **how)

    async for path, event in without_each(rig, monkeypatch, ask, REQUIRED[e.name].split()):
        assert (event.address.chat, event.direct) == (address.chat, place != "thread"), path
        assert event.unreadable != unreadable.PART, path
        held_the_words = path[-1] in ("text", "caption", "attachments", "is_share", "message_snapshots")
        assert "why?" in event.text or held_the_words, path


@pytest.mark.parametrize("idle", ["discord"], indirect=True)
@pytest.mark.parametrize("direct", [True, False])
async def test_a_command_is_read_without_any_one_optional_field(rig, e, monkeypatch, direct):
    address = e.dm(1) if direct else e.group(1)
    # An interaction has `channel`, `channel_id` or both, and in a server always names that and its member.
    required = {*REQUIRED["discord"].split(), "guild_id", "member", "flags"} - {"channel_id"}
    async for path, event in without_each(rig, monkeypatch, lambda: e.command(address, 1, "status"), required):
        assert (event.address, event.direct, event.text) == (address, direct, "/status"), path


async def test_a_message_that_cannot_be_read_arrives_and_says_so(rig, e):
    for number, fields in enumerate(BROKEN[e.name]):
        event = await rig.hear(e.dm(1), f"why {number}?", extra=fields)
        assert (event.unreadable, event.text) == (unreadable.PART, fields.get("text", f"why {number}?"))
    assert (await rig.hear(e.group(1), "why?", mention=True, extra=BROKEN[e.name][1])).addressed


@pytest.mark.parametrize("idle", ["discord", "slack"], indirect=True)
async def test_such_a_message_in_history_costs_no_other(rig, e):
    await rig.hear(e.dm(1), "before")
    await rig.stop()
    e.retry_seconds = ()
    await e.say(e.dm(1), 1, "odd", extra=BROKEN[e.name][0])
    await e.say(e.dm(1), 1, "after")
    await rig.start()
    await rig.until(lambda: rig.host.texts == ["before", "odd", "after"])
