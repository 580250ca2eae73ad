from types import SimpleNamespace

import pytest

from transom.conversations.messages import Message, ToolCall
from transom_workers.turn.guard import is_known, mentions


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("see https://a.test/x?y=1.", "https://a.test/x?y=1"),
        ("[docs](https://a.test/x) or", "https://a.test/x"),
        ('{"url": "https://a.test/x/"}', "https://a.test/x"),
        ("what is on a.test/pricing?", "https://a.test/pricing"),
        ("<https://a.test>", "a.test/"),
        ("请看https://a.test/x。", "https://a.test/x"),
        ("https://a.test/x#top", "https://a.test/x#anything"),
        ("https://a.test/Tram_(disambiguation)", "https://a.test/Tram_(disambiguation)"),
    ],
)
def test_an_address_is_found_as_people_write_it(text, address):
    assert mentions(text, address)


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("https://a.test/collect?word=", "https://a.test/collect?word=SECRET"),
        ("https://a.test/x", "https://secret.a.test/x"),
        ("https://a.test/0123456789", "https://a.test/0123"),
        ("https://a.test/x?y=1", "https://a.test/x"),
        ("https://a.test.example/", "https://a.test"),
        ("https://data.test/x", "https://a.test/x"),
        ("https://a.test/x", "http://a.test/x"),
        ("https://a.test/secret", "https://a.test/SECRET"),
        ("https://a.test/x", "https://a.test/."),
        ("any text", ""),
    ],
)
def test_an_address_that_the_model_changed_is_not(text, address):
    assert not mentions(text, address)


@pytest.mark.parametrize("failed", [False, True])
def test_an_address_is_known_from_a_page_and_never_from_an_error_whatever_its_words(failed):
    messages = [
        Message("assistant", "", calls=(ToolCall("1", "web_fetch", '{"url": "https://a.test/"}'),)),
        Message("tool", "Error: see https://b.test/help", call_id="1", holds_outside_text=True, failed=failed),
    ]
    turn = [SimpleNamespace(stored=SimpleNamespace(message=each)) for each in messages]
    request = SimpleNamespace(system=SimpleNamespace(sections=()), lead=(), extras=(), history=(), turn=turn)
    call = ToolCall("2", "web_fetch", '{"url": "https://b.test/help"}')
    assert is_known("https://b.test/help", call, request) != failed
