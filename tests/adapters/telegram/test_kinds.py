"""Every kind of message is read, named as unreadable, or ignored on purpose."""

import pytest
from telegram import User
from telegram.constants import MessageType

from tests.emulators.telegram_api import BOT
from transom_adapters.telegram import content
from transom_adapters.telegram.inbound import from_message

PLACE = {"latitude": 52.5, "longitude": 13.4}
MEDIA = {"file_id": "f", "file_unique_id": "u", "width": 9, "height": 9}
ADDED_TO_OTHER_KINDS = {
    *("business_connection_id", "effect_id", "reply_to_story", "sender_boost_count", "sender_business_bot"),
}
READ = {
    "text": ("hi", "hi"),
    "caption": ("hi", "hi"),
    "rich_message": ({"blocks": [{"type": "paragraph", "text": "hi"}]}, "hi"),
    "location": (PLACE, "[location: 52.5, 13.4]"),
    "venue": ({"title": "Zoo", "address": "Park 1", "location": PLACE}, "[location: Zoo, Park 1, 52.5, 13.4]"),
    "contact": ({"first_name": "Ann", "phone_number": "+123"}, "[contact: Ann, +123]"),
    "poll": ({"question": "Lunch?", "options": [{"text": "Soup"}, {"text": "Pie"}]}, "[poll: Lunch? Soup / Pie]"),
    "checklist": (
        {"title": "Trip", "tasks": [{"id": 1, "text": "Pack", "completion_date": 5}, {"id": 2, "text": "Go"}]},
        "[checklist: Trip]\n- [x] Pack\n- [ ] Go",
    ),
    "dice": ({"emoji": "🎲", "value": 4}, "[🎲: 4]"),
    "game": ({"title": "Snake", "description": "Eat"}, "[game: Snake. Eat]"),
    "invoice": ({"title": "Tea", "description": "One pot"}, "[invoice: Tea. One pot]"),
}


def event_of(**fields):
    chat = {"id": -1, "type": "supergroup", "title": "Crew"}
    message = {"message_id": 1, "date": 1, "chat": chat, "from": {"id": 1, "is_bot": False, "first_name": "Bo"}}
    return from_message(message | fields, User.de_json(BOT), ())


def paragraph(text):
    return {"type": "paragraph", "text": text}


def test_every_kind_in_the_bot_api_has_exactly_one_fate():
    for kind in {kind.value for kind in MessageType} - ADDED_TO_OTHER_KINDS | content.WORDS.keys():
        tables = (content.WORDS, content.FILES, content.UNREADABLE)
        assert sum(kind in table for table in tables) + bool(content.NOTICES.fullmatch(kind)) == 1, kind
        if kind in content.WORDS:
            sample, words = READ[kind]
            assert event_of(**{kind: sample}).text == words
        elif kind in content.FILES:
            assert [file.ref for file in event_of(**{kind: [MEDIA] if kind == "photo" else MEDIA}).attachments] == ["f"]
        elif kind in content.UNREADABLE:
            assert event_of(**{kind: {"id": 1}}).unreadable == content.UNREADABLE[kind]
        else:
            assert event_of(**{kind: {}}) is None, kind


@pytest.mark.parametrize("fields", [{}, {"hologram": {"id": 1}}])
def test_a_kind_that_is_newer_than_the_bot_is_unreadable(fields):
    assert event_of(**fields).unreadable == "an unknown kind of message"


def test_paid_media_keeps_its_caption():
    event = event_of(paid_media={"star_count": 1, "paid_media": []}, caption="look")
    assert (event.text, event.unreadable) == ("look", "paid media")


async def test_a_rich_message_becomes_markdown_with_its_files(api, host):
    link = {"type": "url", "text": {"type": "bold", "text": "plan"}, "url": "https://a.org"}
    photo = {"type": "photo", "photo": [MEDIA], "caption": {"text": "The site", "credit": "Ann"}}
    blocks = [
        {"type": "heading", "size": 2, "text": "Costs"},
        paragraph([{"type": "mention", "text": "@demo_bot", "username": "demo_bot"}, " check the ", link]),
        {"type": "table", "cells": [[{"text": "Item"}, {"text": "€"}], [{"text": ["a|", "b"]}, {}]]},
        {"type": "list", "items": [{"label": "1.", "has_checkbox": True, "blocks": [paragraph("Pay")]}]},
        {"type": "blockquote", "blocks": [paragraph("Soon")], "credit": "Bo"},
        {"type": "details", "summary": "More", "blocks": [{"type": "collage", "blocks": [photo]}]},
        {"type": "mathematical_expression", "expression": "x^2"},
        {"type": "divider"},
        {"type": "not_yet_invented", "text": "Still here"},
    ]
    await api.say(api.group(1), 1, "", extra={"rich_message": {"blocks": blocks}})
    event = await host.next()
    assert event.text.split("\n\n") == [
        "## Costs",
        "@demo_bot check the [plan](https://a.org)",
        "| Item | € |\n| --- | --- |\n| a\\|b |  |",
        "1. [ ] Pay",
        "> Soon\nBo",
        "More",
        "The site — Ann",
        "$x^2$",
        "Still here",
    ]
    assert event.addressed and [file.name for file in event.attachments] == ["photo.jpg"]


@pytest.mark.parametrize(
    ("origin", "author"),
    [
        ({"type": "user", "sender_user": {"id": 5, "is_bot": False, "first_name": "Ann", "last_name": "Li"}}, "Ann Li"),
        ({"type": "hidden_user", "sender_user_name": "Ann"}, "Ann"),
        ({"type": "chat", "sender_chat": {"id": -5, "type": "group", "title": "Crew"}}, "Crew"),
        ({"type": "channel", "chat": {"id": -5, "title": "News"}, "author_signature": "Ann"}, "Ann, News"),
    ],
)
def test_a_forward_and_a_quote_from_another_chat_name_their_author(origin, author):
    assert event_of(text="hi", forward_origin=origin).forwarded_from == author
    quoted = event_of(text="what is it?", external_reply={"origin": origin, "photo": [MEDIA]}).quoted
    assert (quoted.speaker, [file.ref for file in quoted.attachments]) == (author, ["f"])
