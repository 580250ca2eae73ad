"""Whether a text is in English, which is all that the stemmer for Latin letters and the local embedder know."""

import unicodedata
from enum import Enum, auto

import regex

from transom_workers.knowledge.search.lexicon import ONLY_ENGLISH

_PLAIN_WORD = regex.compile(r"\W{0,2}([\p{L}\p{M}'’-]+)[.,;:!?)»”\"]{0,3}")
_ENGLISH_SHARE = 0.04
"""English prose has about three times this share of `ONLY_ENGLISH`. Other prose has a little, in names and titles."""
_PROSE_SHARE = 0.7
_ENOUGH_WORDS = 30
"""Fewer words with no accent among them may be English all the same: a heading, a list or keywords."""


class Language(Enum):
    ENGLISH = auto()
    OTHER = auto()
    UNKNOWN = auto()
    """Code, a table, or too few words to tell."""


def language_of(text: str) -> Language:
    written = unicodedata.normalize("NFC", text).casefold().split()
    plain = [match[1] for each in written if (match := _PLAIN_WORD.fullmatch(each))]
    if sum(word in ONLY_ENGLISH for word in plain) > _ENGLISH_SHARE * len(plain):
        return Language.ENGLISH
    is_prose = len(plain) > _PROSE_SHARE * len(written)
    is_telling = len(plain) >= _ENOUGH_WORDS or not all(word.replace("’", "").isascii() for word in plain)
    return Language.OTHER if is_prose and is_telling else Language.UNKNOWN
