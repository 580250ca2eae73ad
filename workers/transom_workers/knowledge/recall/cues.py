"""What a question says of the message that it is after. Apart from ISO dates and names, English only."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from transom_workers.knowledge.recall.lines import MONTHS

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4})"
_DATES = [
    re.compile(rf"\b{pattern}\b", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}-(?P<month>\d\d)-{_DAY}",
        rf"{_DAY} (?:of )?{_MONTH}(?:\.?,? ?{_YEAR})?",
        rf"{_MONTH}\.? {_DAY}(?:, ?{_YEAR}| (?P<year_too>\d{{4}}))?",
        rf"{_MONTH}\.?,? (?:of )?{_YEAR}",
        rf"(?:in|of|during|last|early|mid|late)[ -]{_MONTH}",  # Alone, "may" and "march" are more often verbs.
    )
]
_UNITS = {"day": 1, "week": 7, "month": 30}
_NUMBERS = {"last": 1, "a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_AGO = re.compile(rf"\b(\d{{1,3}}|{'|'.join(_NUMBERS)}) (day|week|month)s? ago\b|\b(last) (week|month)\b")
_ASKS_WHEN = re.compile(r"\b(?:when (?:did|was|were|is|are|will|do|does|has|have)|how long)\b", re.IGNORECASE)
_ASKS_AMOUNT = re.compile(r"\bhow (?:many|much|long)\b", re.IGNORECASE)
_YOUR_WORDS = re.compile(
    r"\b(?:did you|you (?:said|told|gave|wrote|showed|listed|\w+ed (?:me|earlier|before)|suggested|recommended)"
    r"|your (?:earlier |last |first )?(?:answer|advice|suggestion|list|plan|code))\b",
    re.IGNORECASE,
)
_OWN_WORDS = re.compile(r"\b(?:my|(?:did|do|have|was|am) I|I (?:said|told|mentioned|asked))\b", re.IGNORECASE)
TIME_WORDS = re.compile(
    r"\b(?:yesterday|today|tomorrow|ago|last|next|recently|week|weekend|month|years?)\b", re.IGNORECASE
)
FIRST_PERSON = re.compile(r"\b(?:I|me|my|we|our)\b", re.IGNORECASE)

# People tell of a day's events up to a week afterwards.
_TOLD_WITHIN = timedelta(days=8)
_DAY_LONG = timedelta(days=1)
_YEARS_BACK = 5


@dataclass(frozen=True, slots=True)
class Period:
    start: float
    end: float
    one_day: bool
    """It stands for one named date, which says more than a month or "last week" does."""


@dataclass(frozen=True, slots=True)
class Cues:
    topic: str
    """The question without the names of speakers, who seldom say their own."""
    speakers: tuple[str, ...]
    periods: tuple[Period, ...]
    asks_when: bool
    asks_amount: bool
    about_asker: bool
    about_answer: bool
    """It asks what the assistant said."""


def read_cues(query: str, speakers: Sequence[str], now: datetime) -> Cues:
    topic, named, lowered = query, [], query.lower()
    for speaker in speakers:
        first = speaker.partition(" ")[0]
        if len(first) > 1 and first.lower() in lowered:
            name = re.compile(rf"\b(?:{re.escape(speaker)}|{re.escape(first)})(?:['’]s)?(?!\w)", re.IGNORECASE)
            if name.search(query):
                named.append(speaker)
                topic = name.sub("", topic)
    periods = (*_dates(query, now), *_distances(lowered, now))
    return Cues(
        topic,
        tuple(named),
        periods,
        asks_when=bool(_ASKS_WHEN.search(query)),
        asks_amount=bool(_ASKS_AMOUNT.search(query)),
        about_asker=bool(_OWN_WORDS.search(query)),
        about_answer=bool(_YOUR_WORDS.search(query)),
    )


def _dates(query: str, now: datetime) -> Iterator[Period]:
    for pattern in _DATES:
        for match in pattern.finditer(query):
            parts = match.groupdict()
            month = int(parts["month"]) if parts["month"].isdigit() else MONTHS.index(parts["month"][:3].title()) + 1
            year, day = parts.get("year") or parts.get("year_too"), parts.get("day")
            for each in [int(year)] if year else range(now.year - _YEARS_BACK, now.year + 1):
                with suppress(ValueError, OverflowError):  # No such date.
                    start = datetime(each, month, int(day or 1), tzinfo=now.tzinfo)
                    start, end = (start - _DAY_LONG, start) if day else (start, start + 30 * _DAY_LONG)
                    yield Period(start.timestamp(), (end + _TOLD_WITHIN).timestamp(), one_day=bool(day))
        query = pattern.sub("", query)  # "8 May 2023" must not be read again as all of May.


def _distances(query: str, now: datetime) -> Iterator[Period]:
    for match in _AGO.finditer(query.replace("yesterday", "1 day ago")):
        number, unit = filter(None, match.groups())
        length = _UNITS[unit] * _DAY_LONG
        middle = now - (_NUMBERS.get(number) or int(number)) * length
        yield Period((middle - length).timestamp(), (middle + length).timestamp(), one_day=False)
