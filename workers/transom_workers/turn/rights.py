"""A turn runs with the rights that its sender has when it is claimed, however long it has waited."""

from dataclasses import replace

from transom.access import identify, may_talk, rules_of
from transom.config import Config
from transom.errors import Forbidden
from transom.events import split_person_id
from transom.people import HOOK, TERMINAL, may_use
from transom.store import Tx
from transom.turns import Turn
from transom_workers.turn.durable import DurableTurn

_UNVERIFIED = "I could not check which groups you are in, so I did not answer that. Send it again in a minute."


def with_present_rights(tx: Tx, config: Config, turn: Turn) -> Turn:
    lead = turn.lead
    platform, _ = split_person_id(lead.event.person)
    rules = rules_of(tx, config, platform)
    if rules is None and platform not in (TERMINAL, HOOK):
        # No gateway has run since the upgrade, so what it stored still holds.
        return turn
    person = identify(tx, config, lead.event.person)
    # A heartbeat's profile is the operator's choice, and not that of whoever reads its reports.
    profile = config.profile_resource(lead.options.profile)
    has_profile = lead.purpose == "heartbeat" or may_use(person, turn.conversation.room, profile)
    refusal = ""
    if person.shut_out or (rules and not may_talk(person, rules, lead.event)):
        refusal = "You no longer have access here, so I did not answer that."
    elif not has_profile:
        refusal = f"You may no longer use the profile {lead.options.profile}. /model lists those that you may."
    messages = tuple(each.sent_by(person) for each in turn.messages)
    turn = replace(turn, messages=messages, refusal=_UNVERIFIED if refusal and person.unverified else refusal)
    if platform == HOOK and turn.conversation.direct:
        reader = identify(tx, config, turn.conversation.scope)
        return replace(turn, closed=config.context.rag.closed_to(reader, turn.conversation.room))
    return turn


async def refuse(run: DurableTurn, reason: str) -> None:
    """Only someone who is waiting for an answer is told."""
    if run.journal.turn.lead.purpose in ("reminder", "heartbeat"):
        run = replace(run, failure_reply=lambda tx, error: "")
    await run.fail(Forbidden(reason, "right lost while waiting"))
