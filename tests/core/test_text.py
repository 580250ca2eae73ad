import gzip
import random

import pytest

from transom.text import decode_text, excerpt, is_binary, storable

TEXTS = [
    "",
    "仓库 😀",
    "café",
    "Müller",
    "It’s “fine” – 5 €",
    "x = 1 # °C, 3 m³\n",
    "¿Qué tal, señor? Informações",
    "Be brief. Don’t guess.\n" * 200,
    'model = "a"\n' * 30_000 + "# Zürich £5\n",
    "C++ a+AGE-b ~{ab~}",
    "# coding: latin-1\ncafé",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_reads_the_same_however_it_was_saved(encoding):
    assert [decode_text(text.replace("\n", "\r\n").encode(encoding)) for text in TEXTS] == TEXTS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Où est le café ? Ça coûte 5 €, n’est-ce pas ?", "cp1252"),
        ('model = "a"\n' * 300 + "# Zürich £5\n", "cp1252"),
        ("Speak like a café owner.", "utf-16-le"),
        ("Speak like a café owner.", "utf-16-be"),
        ("Привет, отвечай кратко и по делу, пожалуйста. Это важно для нас.", "cp1251"),
        ("Zażółć gęślą jaźń, proszę odpowiadać krótko.", "cp1250"),
        ("仓库在东门旁边，请用中文回答所有的问题。", "gbk"),
        ("日本語で簡潔に答えてください。よろしくお願いします。", "shift_jis"),
    ],
)
def test_an_encoding_with_no_mark_is_recognised_from_a_sentence(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_utf_8_cut_inside_a_character_loses_only_that_character():
    assert decode_text("Grüße aus Köln é".encode()[:-1]) == "Grüße aus Köln \ufffd"


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", gzip.compress(b"hello", mtime=0), bytes(8), random.Random(1).randbytes(300)],
)
def test_binary_data_is_not_text(data):
    assert is_binary(decode_text(data))


def test_what_a_database_would_refuse_is_replaced():
    assert storable("a\0b\ud800c😀") == "a\ufffdb\ufffdc😀"


def test_an_excerpt_is_one_short_line():
    assert (excerpt(" a\n\tb "), excerpt("abcdefgh", 5)) == ("a b", "abcd…")
