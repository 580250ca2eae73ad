"""A 👍 or 👎 on an answer is kept, and a 👎 in a DM offers to show that answer to the admins."""

from transom.access import identify
from transom.adapter import Button, Reaction
from transom.config import Config
from transom.events import person_id
from transom.kept import Answer
from transom.store import Tx, answers, marks, outbox
from transom.turns import Destination, Reply

_OFFER = (
    "Sorry about that answer. The admins see that it was marked 👎, but cannot read it. If you share it, they can "
    "read your question, the answer, and the earlier messages and memory that it was made from."
)
_OFFER_AGAIN_SECONDS = 86_400


def take_reaction(tx: Tx, config: Config, reaction: Reaction) -> Destination | None:
    """Return where something is now to be posted."""
    if (answer := answers.posted_as(tx, reaction.address, reaction.message_id)) is None:
        return None
    person, here = identify(tx, config, person_id(reaction.address.platform, reaction.user)), answer.conversation
    if person.shut_out or (here.direct and not person.may_dm):
        return None
    if reaction.removed:
        answers.take_back(tx, answer.turn, person.id, reaction.verdict)
        return None
    answers.rate(tx, answer.turn, person.id, reaction.verdict)
    can_be_shared = config.http.console and here.direct and not answer.shared
    return _offer_to_share(tx, answer) if reaction.verdict == "down" and can_be_shared else None


def _offer_to_share(tx: Tx, answer: Answer) -> Destination | None:
    here = answer.conversation
    if not marks.is_first(tx, here.id, "notice", f"share:{answer.turn}", _OFFER_AGAIN_SECONDS):
        return None
    button = Button("Share with the admins", f"/why share {answer.turn}", lasting=True)
    outbox.add(tx, here.id, Reply(_OFFER, buttons=(button,), person=answer.person))
    return here.destination
