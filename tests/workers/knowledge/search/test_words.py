import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transom_workers.knowledge.search.bm25 import bag
from transom_workers.knowledge.search.words import Language, gist, language_of, terms


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("QX-7731", "The depot code is qx7731."),
        ("東門", "倉庫在東門旁邊"),
        ("门", "仓库在东门旁边"),
        ("API", "调用API接口"),
        ("サーバー", "ｻｰﾊﾞｰを再起動する"),
        ("창고", "창고는 동문 옆에 있다"),
        ("ประตู", "โกดังอยู่ข้างประตูตะวันออก"),
        ("книга", "У меня нет этой книги"),
        ("ΟΔΟΣ", "η οδός"),
        ("كتاب", "قرأت الكِتَاب"),
        ("किताब", "यह किताब मेरी है"),
        ("cafe strasse", "Café an der Straße"),
        ("parse_http_header", "parseHTTPHeader()"),
        ("retrying header", "MAX_HEADERS_RETRIES"),
        ("ısık", "IŞIK"),
        ("lodz", "Łódź"),
        ("Ana", "Ana’s"),
        ("error", "\x1b[31mERROR\x1b[0m in a log"),
    ],
)
def test_a_query_meets_the_text_in_any_script_and_spelling(query, text):
    assert terms(query) and set(terms(query)) <= set(terms(text))


def test_vowel_signs_do_not_split_a_word():
    assert len(terms("किताब")) == 1


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Where is the café in São Paulo?", Language.ENGLISH),
        ("Was ist in dem Lager an der Brücke?", Language.OTHER),
        ("Gudang itu terletak di dekat pintu timur. " * 5, Language.OTHER),
        ("session cookie signing", Language.UNKNOWN),
        ("| Größe | 4 | 17 |", Language.UNKNOWN),
        ("", Language.UNKNOWN),
    ],
)
def test_english_is_told_from_other_languages(text, language):
    assert language_of(text) is language


def test_a_long_query_keeps_both_its_ends():
    short = gist("first " + "filler " * 50_000 + "last")
    assert len(short) < 2100 and short.startswith("first") and short.endswith("last")


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_gives_terms_that_can_be_stored(text):
    assert all(terms(text))
    assert bool(bag(terms(text))) == bool(terms(text))
