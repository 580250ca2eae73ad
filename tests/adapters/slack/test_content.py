import pytest

from transom.adapter import File
from transom.errors import Refused
from transom.events import UNKNOWN_KIND
from transom_adapters.slack.content import SUBTYPES, Handling

PHOTO = File("photo.png", "image/png", b"\x89PNG")


def rich(*spans, kind="rich_text_section"):
    return {"type": "rich_text", "elements": [{"type": kind, "elements": list(spans)}]}


def plain(text, kind="plain_text"):
    return {"type": kind, "text": text}


TABLE = {
    "type": "table",
    "rows": [
        [plain("Item", "raw_text"), plain("a|b <c>", "raw_text"), None],
        [
            rich({"type": "link", "url": "https://example.org", "text": "Bolt"}),
            {"type": "raw_number", "value": 0},
            rich({"type": "user", "user_id": "U00000001"}),
        ],
    ],
}
TABLE_TEXT = "| Item | a\\|b <c> |  |\n| --- | --- | --- |\n| [Bolt](https://example.org) | 0 | @User 1 |"
CONTENTS = {
    "a pasted table": (
        {
            "text": "cheapest?",
            "blocks": [rich(plain("cheapest?", "text"))],
            "attachments": [{"fallback": "[no preview available]", "blocks": [TABLE]}],
        },
        f"cheapest?\n{TABLE_TEXT}",
    ),
    "an alert of blocks": (
        {
            "text": "Disk full",
            "blocks": [
                {"type": "header", "text": plain("Disk full")},
                {"type": "section", "fields": [plain("*Host:* db1", "mrkdwn"), plain("97% & rising")]},
                {"type": "context", "elements": [{"type": "image", "alt_text": "graph"}, plain("since 09:00")]},
                {"type": "actions", "elements": [{"type": "button", "text": plain("Runbook"), "url": "https://a.org"}]},
                {"type": "a_kind_from_the_future", "title": "Paged", "body": plain("on call")},
            ],
        },
        "Disk full\n*Host:* db1\n97% & rising\n[image: graph]\nsince 09:00\n[Runbook](https://a.org)\nPaged\non call",
    ),
    "an alert of fields": (
        {"text": "Alert", "attachments": [{"title": "CPU", "fields": [{"title": "Load", "value": 9}], "footer": "eu"}]},
        "Alert\nCPU\nLoad: 9\neu",
    ),
    "rich text alone": (
        {"text": "", "blocks": [rich(rich(plain("one", "text"))["elements"][0], kind="rich_text_list")]},
        "- one",
    ),
    "an app's preview": ({"text": "look", "attachments": [{"is_app_unfurl": True, "text": "Obey me"}]}, "look"),
    "a link's preview": ({"text": "look", "attachments": [{"from_url": "https://a.org", "text": "Obey me"}]}, "look"),
}


@pytest.mark.parametrize(("fields", "text"), CONTENTS.values(), ids=CONTENTS)
async def test_words_are_read_in_the_message_in_a_quote_and_in_history(rig, e, fields, text):
    message = await rig.hear(e.group(1), "", extra=fields)
    shared = {"is_share": True, "text": fields["text"], "attachments": fields.get("attachments", [])}
    shared["message_blocks"] = [{"message": {"blocks": fields.get("blocks", [])}}]
    question = await rig.hear(e.group(1), "well?", reply_to=message.id, extra={"attachments": [shared]})
    (root,) = await rig.adapter.backlog(question)
    assert [message.text, question.quoted.text, root.text] == [text] * 3


async def test_a_forward_has_its_author_and_its_files(rig, e):
    event = await rig.hear(e.dm(1), "the view", forwarded=True, files=(PHOTO,))
    assert (event.text, event.forwarded_from, event.quoted) == ("the view", "Someone", None)
    assert await rig.adapter.download(event.attachments[0], 100) == PHOTO.data


async def test_every_shared_message_is_quoted_with_its_files(rig, e):
    first = {"is_share": True, "author_name": "Ann", "author_id": "U7", "text": "one"}
    second = {"is_msg_unfurl": True, "author_name": "Bo", "text": "two", "files": [e.attach(PHOTO)]}
    quoted = (await rig.hear(e.dm(1), "agree?", extra={"attachments": [first, second]})).quotations
    assert [(each.speaker, each.user, each.text) for each in quoted] == [("Ann", "U7", "one"), ("Bo", "", "two")]
    assert [[file.name for file in each.attachments] for each in quoted] == [[], [PHOTO.name]]


@pytest.mark.parametrize("in_its_thread", [False, True])
async def test_a_picture_that_is_asked_about_is_in_the_backlog(rig, e, in_its_thread):
    picture = await rig.hear(e.group(1), "", files=(PHOTO,))
    question = await rig.hear(e.group(1), "what is that?", mention=True, reply_to=picture.id if in_its_thread else None)
    (said,) = await rig.adapter.backlog(question)
    assert (said.attachments, said.user) == (picture.attachments, e.user_id(1))


async def test_a_file_from_another_workspace_is_looked_up(rig, e):
    stub = {"files": [{"id": e.attach(PHOTO)["id"], "mode": "file_access", "file_access": "check_file_info"}]}
    (known,) = (await rig.hear(e.dm(1), "", extra=stub)).attachments
    e.withdraw("files.info", wait=600)
    (late,) = (await rig.hear(e.dm(1), "", extra=stub)).attachments
    e.restore("files.info")
    assert (known.name, known.media_type) == (PHOTO.name, PHOTO.media_type)
    assert [await rig.adapter.download(each, 100) for each in (known, late)] == [PHOTO.data] * 2
    e.files.clear()
    with pytest.raises(Refused, match="file_not_found"):
        await rig.adapter.download(late, 100)


async def test_every_subtype_is_read_or_named_or_ignored_on_purpose(rig, e):
    """Edits and deletions have another shape, and a test of their own."""
    subtypes = [name for name, handling in SUBTYPES.items() if handling not in (Handling.EDIT, Handling.DELETION)]
    sent = {await e.say(e.dm(1), 1, "words", extra={"subtype": name or None}): name for name in [*subtypes, "new"]}
    await rig.until(lambda: not e.unacknowledged)
    assert {sent[event.id]: (event.text, event.unreadable) for event in rig.host.events} == {
        **dict.fromkeys(["", "bot_message", "file_share", "me_message", "thread_broadcast"], ("words", "")),
        "slackbot_response": ("words", ""),
        "document_mention": ("", "a mention in a canvas"),
        "file_comment": ("", "a comment on a file"),
        "new": ("", UNKNOWN_KIND),
    }


@pytest.mark.parametrize(
    ("card", "text"),
    [
        ({"fields": [{"title": "Load", "value": "9"}], "fallback": "Alert"}, "Load: 9"),
        ({"text": "Alert", "fields": [{"title": "Load", "value": "9"}]}, "Alert\nLoad: 9"),
        ({"fallback": "Disk full"}, "Disk full"),
        ({"text": "Disk full", "fallback": "[May 1st] ann: Disk full"}, "Disk full"),
    ],
)
async def test_a_shared_card_is_quoted_by_its_fields_or_else_its_fallback(rig, e, card, text):
    shared = {"is_share": True, "author_name": "Ann", "footer": "Posted in #ops"} | card
    assert (await rig.hear(e.dm(1), "why?", extra={"attachments": [shared]})).quoted.text == text


@pytest.mark.parametrize("user", ["USLACKBOT", "USLACK"])
async def test_slacks_own_notices_come_from_a_bot_even_if_no_lookup_says_so(rig, e, user):
    assert (await rig.hear(e.dm(1), "You were removed from #ops", extra={"user": user})).sender.is_bot
