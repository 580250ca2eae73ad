"""Which of the things that a request lacked bear on its answer, so that the asker is told of them."""

import re
from collections.abc import Iterable, Iterator

from transom.omissions import Omission, Topic

# Where a question has none of these words, it falls to the model to speak up: it reads every omission.
_WORDS: dict[Topic, str] = {
    "chat": r"\b(?:miss(?:ed)?|catch(?:ing)? (?:\w+ )?up|fill me in|summar\w+|sum up|recap|tl;?dr|digest|going on"
    r"|happen\w+|discuss\w+|decid\w+|decisions?|agreed?|said|says?|mention\w*|talk\w*|wrote|posted"
    r"|(?:any|every)(?:one|body)|earlier|above|so far|today|yesterday|this (?:morning|week)"
    r"|thread|channel|chat|conversation|messages)\b"
    r"|r[eé]sum[eéi]|zusammenfass|verpasst|perd[ií]|manqué|пропусти|总结|總結|まとめ|要約|요약",
    "files": r"\b(?:files?|documents?|docs?|attach\w+|reports?|contracts?|papers?|pdf|pages?|sections?|chapters?"
    r"|tables?|(?:spread)?sheets?|rows?|slides?|deck|images?|photos?|pictures?|screenshots?)\b",
    "memory": r"\b(?:remember\w*|memory|know about)\b",
}
_FILE_NAME = re.compile(r"([\w-]{2,})\.\w{2,4}\b")


def to_disclose(omissions: Iterable[Omission], question: str) -> Iterator[tuple[Omission, bool]]:
    """Each comes with whether it is certain to bear on this question."""
    for omission in omissions:
        is_certain = omission.tell == "always" or _is_about(omission, question.casefold())
        if is_certain or omission.tell == "sometimes":
            yield omission, is_certain


def _is_about(omission: Omission, question: str) -> bool:
    if not omission.topic:
        return False
    names_it = not set(_FILE_NAME.findall(omission.text.casefold())).isdisjoint(re.findall(r"[\w-]+", question))
    return names_it or bool(re.search(_WORDS[omission.topic], question))
