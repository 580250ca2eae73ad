"""Text in any script, as the terms that it is searched by."""

import unicodedata
from functools import lru_cache
from itertools import pairwise

import regex
from Stemmer import Stemmer

from transom_workers.knowledge.search.lexicon import (
    FUNCTION_WORDS,
    SMALL_TALK,
    TRAILING_SMALL_TALK,
    UNSPACED_SMALL_TALK,
)

VERSION = 1
"""Terms are stored. Raise this when the same text would give other terms, and they are made again."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[[{_UNSPACED}]&&\w]+|[\w--[{_UNSPACED}]]+", regex.V1)
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_HAN = regex.compile(r"\p{Han}")
_PART = regex.compile(r"\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\d_]+|\d+")
_CONTRACTION = regex.compile(r"(?<=\w)(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b", regex.IGNORECASE)
# Accents, vowel points, soft hyphens and joiners, which people leave out when they type. Indic vowel signs are letters.
_OPTIONAL_MARKS = regex.compile("[\u00ad\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u200c\u200d\ufe0f]")
_COLOUR = regex.compile(r"\x1b\[[\d;]*m")
_STEMMERS = {"LATIN": "english", "CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic", "DEVANAGARI": "hindi"}
_LAUGHTER = regex.compile(r"a?(?:h[aeiu]|j[aei]|х[аи]){2,}[hjх]?|k{2,}")
_DRAWN_OUT = regex.compile(r"(.)\1+")
_IDLE = frozenset(_DRAWN_OUT.sub(r"\1", word) for word in SMALL_TALK)
_UNSPACED_IDLE = regex.compile(r"\L<phrases>", phrases=UNSPACED_SMALL_TALK)
_LONGEST_WORD = 80
_LONGEST_QUERY = 2000


def words(text: str) -> list[str]:
    """Words as written, less their accents. In a script without spaces, a whole run is one word."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text)))
    found: list[str] = _WORD.findall(_CONTRACTION.sub("", _COLOUR.sub("", text)))
    return found


def terms(text: str) -> list[str]:
    """Stems, with `parseHTTPHeader` both whole and in parts, and pairs of characters where there are no spaces."""
    found: list[str] = []
    for word in words(text):
        if not word.isascii() and _IS_UNSPACED.match(word):
            # Pairs find words with no dictionary. One Han character is often a word too.
            found += [a + b for a, b in pairwise(word)] + (_HAN.findall(word) if len(word) > 1 else [word])
        else:
            found += _terms_of(word[:_LONGEST_WORD])
    return found


def is_small_talk(text: str) -> bool:
    """Whether there is nothing to look up: only greetings, thanks, assent, laughter and function words."""
    chatting = False
    for word in words(_UNSPACED_IDLE.sub(" ", text).casefold()):
        if word in FUNCTION_WORDS:
            chatting = word in ("you", "your") or (chatting and word in ("a", "been", "doing", "for", "the", "to"))
        elif _is_idle(word) or (chatting and word in TRAILING_SMALL_TALK):
            chatting = True
        else:
            return False
    return True


def gist(query: str) -> str:
    """A query of bounded cost. Whoever pastes a long text asks about it at the start or at the end."""
    half = _LONGEST_QUERY // 2
    return query if len(query) <= _LONGEST_QUERY else f"{query[:half]}\n{query[-half:]}"


def _is_idle(word: str) -> bool:
    clipped = _DRAWN_OUT.sub(r"\1", word)
    return word in SMALL_TALK or (clipped != word and clipped in _IDLE) or bool(_LAUGHTER.fullmatch(word))


@lru_cache(maxsize=32_768)
def _terms_of(word: str) -> tuple[str, ...]:
    parts = [part.casefold() for part in _PART.findall(word)]
    whole = ["".join(parts)] if len(parts) > 1 else []
    return tuple(_stem(part) for part in whole + parts if part not in FUNCTION_WORDS)


def _stem(word: str) -> str:
    language = _STEMMERS.get(unicodedata.name(word[0], "").partition(" ")[0])
    # A stemmer must not be shared between threads, and costs next to nothing to make.
    return str(Stemmer(language, 0).stemWord(word)) if language else word
