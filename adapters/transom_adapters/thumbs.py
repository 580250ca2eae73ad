"""Which reactions are a verdict on an answer."""

from transom.adapter import Verdict

_VERDICTS: dict[str, Verdict] = {
    "👍": "up",
    "+1": "up",
    "thumbsup": "up",
    "👎": "down",
    "-1": "down",
    "thumbsdown": "down",
}


def of_emoji(emoji: str) -> Verdict | None:
    """A skin tone is a second character."""
    return _VERDICTS.get(emoji[:1])


def of_name(name: str) -> Verdict | None:
    """As Slack names one: `+1`, or `+1::skin-tone-3`."""
    return _VERDICTS.get(name.partition("::")[0])
