import pytest

from transom_workers.turn.guard import mentions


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
